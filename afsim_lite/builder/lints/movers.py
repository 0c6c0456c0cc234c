"""Movers that cannot set out."""

from collections.abc import Iterator

from afsim_lite.builder.lints.calls import MOVE, SET_SPEED
from afsim_lite.builder.lints.survey import Survey
from afsim_lite.builder.wiring import Station
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic


def warnings(survey: Survey) -> Iterator[Diagnostic]:
    def is_stranded(mover: Station) -> bool:
        group, calls = mover.group, survey.calls
        route = group.settings.route
        if mover.own.minimum_speed > 0 or calls.may_befall(SET_SPEED, group):
            return False
        if route and route[0].speed is not None:
            return False
        return len(route) > 1 or any(each.what == MOVE for each in calls.written_in(group.draft))

    for mover in survey.always_faulty("mover", is_stranded):
        yield Diagnostic(
            Code.NO_SPEED,
            f"`{mover.label}` is never given a speed to set out with, so it never moves",
            mover.draft.place,
            "add `speed` to the route's first waypoint, or call `GoToSpeed()` from a script",
        )
