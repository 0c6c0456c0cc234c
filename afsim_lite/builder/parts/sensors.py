"""WSF_GEOMETRIC_SENSOR."""

import math

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.links import EXTERNAL_LINKS
from afsim_lite.builder.part_types import PartType
from afsim_lite.builder.site import Site
from afsim_lite.builder.unsimulated import no_effect, not_simulated
from afsim_lite.models.sensor import Mode, Sensor, SensorSettings
from afsim_lite.syntax import values
from afsim_lite.syntax.vocabulary import Command
from afsim_lite.text.codes import Code

MODE_COMMANDS = [
    Command("frame_time", values.PERIOD, "The time between scans. Required."),
    Command("minimum_range", values.LENGTH, "Nearer platforms are not reported.", 0.0),
    Command("maximum_range", values.LENGTH, "Farther platforms are not reported.", math.inf),
    *no_effect("antenna_pattern", values.NAME),
    *no_effect("reports_location", values.fixed(None)),
    *not_simulated("azimuth_field_of_view elevation_field_of_view transmitter receiver"),
]


def _settle(draft: Draft, site: Site) -> SensorSettings:
    modes = {each.name: _mode(each, draft, site) for each in draft.each("mode")}
    modes = modes or {"default": _mode(draft, draft, site)}
    initial = draft.settings.get("initial_mode")
    if initial is not None and initial.value.text not in modes and not draft.has_mistakes():
        site.drafting.report_undefined("mode", initial.value, modes)
    return site.fill(
        SensorSettings,
        draft,
        modes=modes,
        initial_mode=draft.value("initial_mode") or next(iter(modes)),
        ignore_category=frozenset(draft.names("ignore_category")),
    )


def _mode(draft: Draft, sensor: Draft, site: Site) -> Mode:
    """What a mode does not set, it takes from its sensor."""
    whole = draft.derive()
    whole.settings = sensor.settings | draft.settings
    whole.is_incomplete = sensor.has_mistakes()
    site.require(whole, "frame_time")
    mode = site.fill(Mode, whole)
    if mode.minimum_range > mode.maximum_range:
        problem = "`minimum_range` is above `maximum_range`"
        site.problems.report(
            Code.CONFLICTING_COMMANDS, problem, whole.settings["minimum_range"].span
        )
    return mode


PartType(
    "sensor",
    "WSF_GEOMETRIC_SENSOR",
    "Each frame, sends a WSF_TRACK_MESSAGE for every other platform within range. It starts off.",
    script_class="WsfSensor",
    model=Sensor,
    settle=_settle,
    commands=[
        *MODE_COMMANDS,
        Command("ignore_same_side", values.FLAG, "Does not report its own side.", False),
        Command(
            "ignore_category",
            values.NAME,
            "Does not report platforms of this category.",
            repeatable=True,
        ),
        Command(
            "initial_mode", values.name("MODE"), "The mode it starts in; by default the first."
        ),
        *EXTERNAL_LINKS,
    ],
    blocks=["mode"],
    starts_on=False,
)
