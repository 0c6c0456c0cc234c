"""The movers, and the commands of a route."""

import math
from functools import partial

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.part_types import PartType
from afsim_lite.builder.platform_commands import ALTITUDE, USE_ROUTE
from afsim_lite.builder.site import Site
from afsim_lite.builder.unsimulated import no_effect, not_simulated
from afsim_lite.models.motion.mover import Mover, MoverSettings
from afsim_lite.syntax import units, values
from afsim_lite.syntax.vocabulary import Command, Kind
from afsim_lite.text.codes import Code

SPEED = values.quantity(units.SPEED)
_TURN_AND_CLIMB = not_simulated(
    "maximum_climb_rate default_climb_rate climb_rate maximum_flight_path_angle"
    " maximum_turn_rate turn_rate_limit bank_angle_limit roll_rate_limit body_g_limit turn_g_limit"
    " maximum_radial_acceleration default_radial_acceleration radial_acceleration"
    " maximum_linear_acceleration default_linear_acceleration linear_acceleration"
    " minimum_altitude maximum_altitude"
)


def _in_order(name: str, kind: Kind, description: str) -> Command:
    return Command(name, kind, description, key="position", repeatable=True)


ROUTE_COMMANDS = [
    _in_order("position", values.POSITION, "Starts a waypoint."),
    _in_order("label", values.NAME, "Names the waypoint that follows."),
    _in_order("altitude", ALTITUDE, "The altitude here and at later waypoints."),
    _in_order("speed", SPEED, "The speed from here on."),
    _in_order("pause_time", values.TIME, "How long to wait here."),
    _in_order("goto", values.name("LABEL"), "The waypoint to go to from here."),
    _in_order("stop", values.fixed(True), "Stops here, until a script steers on."),
    _in_order("execute", values.name("SCRIPT"), "Calls a script of the platform on arriving here."),
    *_TURN_AND_CLIMB,
]


def _settle(draft: Draft, site: Site, flies: bool) -> MoverSettings:
    settings = site.fill(MoverSettings, draft, flies=flies)
    if settings.minimum_speed > settings.maximum_speed:
        problem = "`minimum_speed` is above `maximum_speed`"
        site.problems.report(
            Code.CONFLICTING_COMMANDS, problem, draft.settings["minimum_speed"].span
        )
    return settings


for _medium, _ending in (("AIR", "extrapolate"), ("GROUND", "stop"), ("SURFACE", "stop")):
    PartType(
        "mover",
        f"WSF_{_medium}_MOVER",
        "Follows a route along geodesics at steady speeds, and turns at once.",
        script_class="WsfPlatformPart",
        model=Mover,
        settle=partial(_settle, flies=_medium == "AIR"),
        commands=[
            Command(
                "at_end_of_path",
                values.choice("extrapolate", "stop", "remove"),
                "What it does after the last waypoint.",
                _ending,
            ),
            Command("minimum_speed", SPEED, "No speed is set lower.", 0.0),
            Command("maximum_speed", SPEED, "No speed is set higher.", math.inf),
            USE_ROUTE,
            *no_effect("update_interval", values.TIME),
            *_TURN_AND_CLIMB,
        ],
        blocks=["route"],
    )
