"""Reads the values of options: times, names with values, and globs of events."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import click

from afsim_lite.kernel.events import EventKind
from afsim_lite.models.events import events_matching
from afsim_lite.syntax import units
from afsim_lite.syntax.values import clock_seconds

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
