"""The arguments and options that several commands share."""

from __future__ import annotations

import codecs
import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

import click

from afsim_lite.builder.loading import Options
from afsim_lite.cli.values import Time, named_values
from afsim_lite.limits import Limits
from afsim_lite.text.spelling import suggestion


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
