"""Sensors that stay off."""

from collections.abc import Iterator

from afsim_lite.builder.lints.calls import TURN_ON
from afsim_lite.builder.lints.survey import Survey
from afsim_lite.builder.wiring import Station
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic


def warnings(survey: Survey) -> Iterator[Diagnostic]:
    def is_forgotten(sensor: Station) -> bool:
        """One that says `off` is meant to be."""
        return not ("on" in sensor.draft.settings or survey.calls.may_be_left_out(TURN_ON, sensor))

    for sensor in survey.always_faulty("sensor", is_forgotten):
        yield Diagnostic(
            Code.NEVER_TURNED_ON,
            f"the sensor `{sensor.label}` is never turned on, so it reports nothing",
            sensor.draft.place,
            "sensors start off: add `on` to it, or call `TurnOn()` from a script",
        )
