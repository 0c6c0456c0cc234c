"""The members of `WsfPlatform` that steer it, and `WsfSensor`."""

from collections.abc import Callable
from typing import Any

from afsim_lite.models.geodesy import Point
from afsim_lite.models.motion.mover import Mover
from afsim_lite.models.motion.plans import Errand, Plan
from afsim_lite.models.motion.pursuit import Pursuit
from afsim_lite.models.platform import Platform
from afsim_lite.models.sensor import Sensor
from afsim_lite.scripts.classes import ScriptClass
from afsim_lite.scripts.library.parts import part
from afsim_lite.scripts.library.platforms import make_point, platform
from afsim_lite.scripts.missing_parts import left_out_part, looked_up
from afsim_lite.scripts.runtime import fail, moderate, not_negative
from afsim_lite.text.spelling import suggestion


def _steering(signature: str, description: str, order: Callable[..., None]) -> None:
    def steer(each: Platform, *arguments: Any) -> bool:
        if each.mover is None:
            cause = left_out_part(each, ("mover", "mover")) or "it has no mover"
            help = "give it one that is built in, such as `add mover WSF_GROUND_MOVER end_mover`"
            fail(f"`{each.name}` cannot be steered: {cause}", help)
        order(each.mover, *arguments)
        return True

    platform.method(f"bool {signature}", description, steer)


def _go_to_point(mover: Mover, goal: Point) -> None:
    mover.take_up(Errand(mover, goal))


def _go_to_place(
    mover: Mover, latitude: float, longitude: float, altitude: float | None = None
) -> None:
    altitude = mover.platform.location().altitude if altitude is None else altitude
    _go_to_point(mover, make_point(latitude, longitude, altitude))


def _go_to_platform(mover: Mover, target: Platform) -> None:
    if target is mover.platform:
        fail(f"`{target.name}` cannot go to itself")
    mover.take_up(Pursuit(mover, target))


def _go_to_speed(mover: Mover, speed: float) -> None:
    mover.set_speed(moderate(not_negative(speed, "a speed"), "a speed"))
    mover.steer(None)


def _follow_route(mover: Mover, name: str) -> None:
    routes = mover.world.settings.routes
    if name not in routes:
        fail(f"there is no route `{name}`", suggestion(name, routes, "routes"))
    mover.follow_route(routes[name])


def _select_mode(each: Sensor, name: str) -> None:
    if name not in each.own.modes:
        fail(f"`{each.label()}` has no mode `{name}`", suggestion(name, each.own.modes, "modes"))
    each.select_mode(name)


_steering(
    "GoToLocation(double latitude, double longitude)",
    "Leaves the route, goes there and stops; then `on_arrival` runs.",
    _go_to_place,
)
_steering(
    "GoToLocation(double latitude, double longitude, double altitude)",
    "The same, to another altitude.",
    _go_to_place,
)
_steering("GoToLocation(WsfGeoPoint point)", "The same, to a point.", _go_to_point)
_steering(
    "GoToPlatform(WsfPlatform other)",
    "Meets it, runs `on_arrival`, and stays with it.",
    _go_to_platform,
)
_steering(
    "GoToSpeed(double speed)",
    "Travels at so many metres a second, until a waypoint sets another.",
    _go_to_speed,
)
_steering(
    "FollowRoute(string name)",
    "Takes a top-level route, and heads for its first waypoint.",
    _follow_route,
)
_steering("ReturnToRoute()", "Heads for the waypoint that was next.", Mover.return_to_route)
_steering(
    "Stop()",
    "Gives up its route, errand or pursuit, and stays where it is.",
    lambda mover: mover.take_up(Plan(mover)),
)
_steering(
    "Pause()",
    "Halts until `Resume`, whatever orders come meanwhile.",
    lambda mover: mover.pause(True),
)
_steering("Resume()", "Goes on after `Pause`.", lambda mover: mover.pause(False))
platform.method(
    "WsfSensor Sensor(string name)",
    "Null if it has none of that name.",
    lambda each, name: looked_up(each, ("sensor", name), each.sensors.get(name)),
)

sensor = ScriptClass[Sensor]("WsfSensor", "A sensor.", part)
sensor.method("string CurrentMode()", "Its mode; `default` if it has none.", "mode")
sensor.method(
    "void SelectMode(string mode)",
    "Changes mode. Another frame time starts the frames anew.",
    _select_mode,
)
