"""The arguments and options that several commands share."""

from __future__ import annotations

import codecs
import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

import click

from afsim_lite.builder.loading import Options, check
from afsim_lite.builder.scenario import Scenario
from afsim_lite.cli.remarks import SKIPPING_ADVICE
from afsim_lite.kernel.events import EventKind
from afsim_lite.limits import Limits
from afsim_lite.models.events import events_matching
from afsim_lite.syntax import units
from afsim_lite.syntax.values import clock_seconds
from afsim_lite.text.codes import NOTE, Code
from afsim_lite.text.render import as_text, tally
from afsim_lite.text.spelling import suggestion

_TIME = re.compile(r"\s*((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?)\s*(\w*)\s*")


class Time(click.ParamType[float]):
    name = "time"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        if isinstance(value, float):
            return value
        if (seconds := clock_seconds(value)) is not None:
            return seconds
        match = _TIME.fullmatch(value)
        unit = (match[2].lower() or "s") if match else ""
        if match is None or unit not in units.TIME.units:
            self.fail(f"{value!r} is not a time; write 90, 90s or '1.5 hr'", param, ctx)
        return float(match[1]) * units.TIME.units[unit]


def named_values(_: object, __: object, given: Sequence[str]) -> dict[str, str]:
    for each in given:
        if "=" not in each[1:]:
            raise click.BadParameter(f"{each!r} is not NAME=VALUE")
    return {name.strip(): value for name, value in (each.split("=", 1) for each in given)}


def event_kinds(_: object, __: object, globs: Sequence[str]) -> list[EventKind]:
    try:
        return events_matching(globs or ["*"])
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def logged_kinds(_: object, __: object, globs: Sequence[str]) -> list[EventKind]:
    """Unless they are asked for, the changes of level and course would drown the rest."""
    return [kind for kind in event_kinds(None, None, globs) if globs or kind.is_observable]


def _limits(_: object, __: object, given: Sequence[str]) -> Limits:
    raised = {}
    for name, value in named_values(None, None, given).items():
        if name not in Limits._fields:
            raise click.BadParameter(
                f"there is no limit {name!r}; {suggestion(name, Limits._fields, 'limits')}"
            )
        if not re.fullmatch("[1-9][0-9]{0,17}|[1-9][eE]1?[0-7]|[1-9][eE][89]", value):
            raise click.BadParameter(f"{name} needs a whole number above zero, such as 2000 or 1e9")
        raised[name] = int(float(value))
    return Limits(**raised)


def _encoding(_: object, __: object, name: str | None) -> str | None:
    try:
        return None if name is None else codecs.lookup(name).name
    except LookupError:
        raise click.BadParameter(f"{name!r} is not an encoding; try utf-8, gbk or cp1252") from None


defines_option = click.option(
    "-D",
    "defines",
    multiple=True,
    metavar="NAME=VALUE",
    callback=named_values,
    help="Set $<NAME>$, overriding any $define.",
)
skip_unsupported_option = click.option(
    "--skip-unsupported", is_flag=True, help="Leave out what is not simulated, and say what."
)


def run_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command `seed`, `end_time` and `warmup`."""
    for option in (
        click.option(
            "--warmup", type=Time(), default=0.0, help="Restart the metrics at this time."
        ),
        click.option("--end-time", type=Time(), help="Override end_time: 90, 90s or '1.5 hr'."),
        click.option("--seed", type=click.IntRange(0), help="Override random_seed."),
    ):
        command = option(command)
    return command


def scenario_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command `files`, and the `options` for reading them."""

    @click.argument("files", nargs=-1, required=True, type=click.Path(readable=False))
    @defines_option
    @skip_unsupported_option
    @click.option(
        "--encoding",
        metavar="NAME",
        callback=_encoding,
        help="The files' encoding, if the guess is wrong.",
    )
    @click.option(
        "--limit",
        "limits",
        multiple=True,
        metavar="NAME=N",
        callback=_limits,
        help=f"Change a limit: {', '.join(Limits._fields)}.",
    )
    @functools.wraps(command)
    def with_options(
        defines: dict[str, str],
        skip_unsupported: bool,
        encoding: str | None,
        limits: Limits,
        **rest: Any,
    ) -> None:
        command(options=Options(defines, skip_unsupported, encoding, limits), **rest)

    return with_options


def load_or_exit(files: Sequence[str], options: Options) -> Scenario:
    """Prints errors and warnings to stderr, and exits unless the scenario may run."""
    checked = check(files, options)
    shown = [each for each in checked.diagnostics if each.severity != NOTE]
    for diagnostic in shown:
        click.echo(as_text(diagnostic), err=True)
    if checked.scenario is None:
        verdict = f"Not run: {tally(shown)}."
        if any(each.code is Code.NOT_SIMULATED for each in shown):
            verdict += f" {SKIPPING_ADVICE}"
        click.echo(verdict, err=True)
        raise click.exceptions.Exit(1)
    return checked.scenario
