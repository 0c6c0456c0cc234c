"""`WsfSimulation`, `WsfPlatform` and `WsfGeoPoint`."""

from collections.abc import Callable
from typing import Any

from afsim_lite.kernel.clock import to_seconds
from afsim_lite.models.geodesy import Point
from afsim_lite.models.host import Host
from afsim_lite.models.links import DEFAULT_CHAIN
from afsim_lite.models.platform import Platform
from afsim_lite.scripts.classes import ScriptClass
from afsim_lite.scripts.library.parts import EXECUTE_AT_TIME
from afsim_lite.scripts.missing_parts import looked_up
from afsim_lite.scripts.runtime import fail, finite, moderate, not_negative, out_of_range


def make_point(latitude: float, longitude: float, altitude: float) -> Point:
    if not -90 <= latitude <= 90:
        fail(f"a latitude lies between -90 and 90, but this is {latitude:.12g}")
    if not -180 <= finite(longitude) <= 180:
        longitude = (longitude + 180) % 360 - 180
    return Point(latitude, longitude, moderate(altitude, "an altitude"))


def _entry(host: Host, position: int) -> Platform:
    roster = host.world.roster()
    return roster[position] if 0 <= position < len(roster) else out_of_range(roster, position)


def _terminate(host: Host) -> None:
    host.scheduler.stopped = True


def _in_chain(audience: str, each: Platform, chain: str = DEFAULT_CHAIN) -> list[Platform]:
    return each.world.chains.members(each, audience, chain)


def _declare_in_chain(returns: str, name: str, description: str, find: Callable[..., Any]) -> None:
    platform.method(f"{returns} {name}()", description, find)
    platform.method(f"{returns} {name}(string chain)", "The same in a named chain.", find)


def _declare_place(owner: ScriptClass[Any], point: str) -> None:
    owner.method("double Latitude()", "In degrees north.", f"{point}latitude")
    owner.method("double Longitude()", "In degrees east.", f"{point}longitude")
    owner.method("double Altitude()", "In metres.", f"{point}altitude")
    for other in ("WsfPlatform", "WsfGeoPoint"):
        owner.method(
            f"double SlantRangeTo({other} other)",
            "The straight line in space, in metres.",
            lambda here, there: _place(here).slant_range_to(_place(there)),
        )
        owner.method(
            f"double GroundRangeTo({other} other)",
            "The geodesic on the ellipsoid, in metres.",
            lambda here, there: _place(here).ground_range_to(_place(there)),
        )


def _place(thing: Platform | Point) -> Point:
    return thing.location() if isinstance(thing, Platform) else thing


simulation = ScriptClass[None]("WsfSimulation", "The run as a whole; all members are static.")
simulation.static(
    "WsfPlatform FindPlatform(string name)",
    "Null if none exists now.",
    lambda host, name: host.world.platforms.get(name),
)
simulation.static(
    "WsfPlatform FindPlatform(int index)",
    "The same by index.",
    lambda host, index: host.world.platform_at(index),
)
simulation.static(
    "int PlatformCount()", "How many platforms exist now.", lambda host: len(host.world.platforms)
)
simulation.static(
    "WsfPlatform PlatformEntry(int position)", "One of those, counted from 0.", _entry
)
simulation.static(
    "double EndTime()", "When the run will end.", lambda host: to_seconds(host.world.end_time)
)
simulation.static(
    "int RunNumber()", "The number of this run.", lambda host: host.world.seeds.run_number
)
simulation.static("void Terminate()", "Ends the run once the present event is over.", _terminate)

platform = ScriptClass[Platform]("WsfPlatform", "A platform.")
platform.method("string Name()", "Its name.", "name")
platform.method("string Type()", "The name of its type.", "settings.type")
platform.method("string Side()", "Its `side`.", "settings.side")
platform.method("int Index()", "Its number in order of creation, from 1.", "index")
platform.method("double CreationTime()", "When it came to exist.", "created / 1e9")
platform.method(
    "bool CategoryMemberOf(string category)",
    "Whether it has that `category`.",
    lambda each, category: category in each.settings.categories,
)
_declare_in_chain(
    "WsfPlatform",
    "Commander",
    "Null if it has none.",
    lambda *given: next(iter(_in_chain("commander", *given)), None),
)
_declare_in_chain(
    "Array<WsfPlatform>",
    "Peers",
    "Its commander's other subordinates.",
    lambda *given: _in_chain("peers", *given),
)
_declare_in_chain(
    "Array<WsfPlatform>",
    "Subordinates",
    "Those that it commands.",
    lambda *given: _in_chain("subordinates", *given),
)
platform.method(
    "WsfProcessor Processor(string name)",
    "Null if it has none of that name.",
    lambda each, name: looked_up(each, ("processor", name), each.processors.get(name)),
)
platform.method(
    "WsfComm Comm(string name)",
    "Null if it has none of that name.",
    lambda each, name: looked_up(each, ("comm", name), each.comms.get(name)),
)
platform.method(
    "WsfFuel Fuel()",
    "Null if it has no fuel part.",
    lambda each: looked_up(each, ("fuel", "fuel"), each.fuel_part),
)
platform.method("void DeletePlatform()", "Cancels its exchanges and removes it.", Platform.delete)
platform.method(EXECUTE_AT_TIME, "Calls a script with no parameters then.", "execute_at(A)")
_declare_place(platform, "location().")
platform.method("WsfGeoPoint Location()", "Where it is now.", "location().copy()")
platform.method("double Heading()", "In degrees clockwise from north.", "heading()")
platform.method("double Speed()", "In metres a second.", "speed()")
platform.method("double EmptyMass()", "In kilograms.", "settings.empty_mass")
platform.method("double FuelMass()", "In kilograms.", "fuel.level()")
platform.method("double TotalMass()", "Empty mass, fuel and payload together.", "total_mass()")
platform.setting(
    "double",
    "PayloadMass",
    "the payload in kilograms; setting has no effect under an exclusive hook",
    "payload.level()",
    lambda each, kilograms: each.set_payload_mass(finite(not_negative(kilograms, "a mass"))),
)

point = ScriptClass[Point](
    "WsfGeoPoint", "A place on WGS-84.", construct=lambda: Point(0.0, 0.0, 0.0)
)
point.static(
    "WsfGeoPoint Construct(double latitude, double longitude, double altitude)",
    "A point, from degrees and metres.",
    lambda _, *coordinates: make_point(*coordinates),
)
_declare_place(point, "")
