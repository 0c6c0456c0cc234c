"""What a study is to run: the files, their variants and the settings that all runs share."""

from __future__ import annotations

import itertools
import math
import re
import shlex
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from afsim_lite.builder.loading import Options
from afsim_lite.limits import DEFAULT_LIMITS, Limits

MOST_VARIANTS = 10_000
COLUMNS = "run metric runs mean difference ci_low ci_high pooled variant error command"
NUMBER = re.compile(r"[-+]?([0-9]{1,99}\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")

Variant = dict[str, str]


class StudyError(Exception):
    """A study cannot start or go on, for a reason outside the scenario."""


class SettingError(ValueError):
    """A study was asked for something that makes no sense."""


class Design(NamedTuple):
    """`seed` and `end_time` are None where each variant's own hold."""

    files: tuple[str, ...]
    defines: dict[str, str]
    vary: dict[str, list[str]]
    seed: int | None
    end_time: float | None
    warmup: float
    skip_unsupported: bool
    encoding: str | None
    limits: Limits

    def variants(self) -> list[Variant]:
        """Every combination, with the last name changing fastest."""
        crossed = itertools.product(*self.vary.values())
        return [dict(zip(self.vary, values, strict=True)) for values in crossed]

    def options(self, variant: Variant, overlay: Mapping[str, str]) -> Options:
        defines = self.defines | variant
        return Options(defines, self.skip_unsupported, self.encoding, self.limits, overlay)

    def command(self, variant: Variant, run: int) -> str:
        """The shell command that does one run alone."""
        words = ["afsim-lite", "run"]
        words += [f"./{name}" if name.startswith("-") else name for name in self.files]
        for name, value in (self.defines | variant).items():
            words += ["-D", f"{name}={value}"]
        settings = {
            "--seed": self.seed,
            "--run-number": run,
            "--end-time": self.end_time,
            "--warmup": self.warmup or None,
            "--encoding": self.encoding,
        }
        for option, setting in settings.items():
            if setting is not None:
                words += [option, str(setting).removesuffix(".0")]
        for name, limit in self.limits._asdict().items():
            if limit != getattr(DEFAULT_LIMITS, name):
                words += ["--limit", f"{name}={limit}"]
        return shlex.join(words + ["--skip-unsupported"] * self.skip_unsupported)


def checked_sweep(
    vary: Mapping[str, Iterable[object]], defines: Mapping[str, str]
) -> dict[str, list[str]]:
    sweep = {}
    for name, given in vary.items():
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise SettingError(f"give the values of {name} as a list")
        values = [str(each).strip() for each in itertools.islice(given, MOST_VARIANTS + 1)]
        if not values or "" in values:
            raise SettingError(f"{name} is varied over an empty value")
        if len({as_number(each) for each in values}) < len(values):
            raise SettingError(f"{name} is given the same value twice")
        if name in defines:
            raise SettingError(f"{name} is both varied and fixed by -D")
        if name in COLUMNS.split():
            raise SettingError(f"`{name}` is a column of the results; rename that $define")
        sweep[name] = values
    if math.prod(map(len, sweep.values())) > MOST_VARIANTS:
        raise SettingError(f"the varied values make more than {MOST_VARIANTS:,} variants")
    return sweep


def as_number(value: str) -> int | float | str:
    """A varied value as a number, if it is one."""
    if not NUMBER.fullmatch(value):
        return value
    return int(value) if value.lstrip("+-").isdigit() else float(value)


def label(variant: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in variant.items())


def in_variants(named: list[Variant], among: int) -> str:
    """Words, to end a sentence, which variants it holds for; none if it holds for them all."""
    if len(named) == among:
        return ""
    more = f" and {len(named) - 4:,} more variants" if len(named) > 4 else ""
    return " with " + "; ".join(map(label, named[:4])) + more
