"""The commands of a platform."""

from __future__ import annotations

from afsim_lite.builder.part_types import CATEGORY, PART_TYPES
from afsim_lite.builder.scripting import UPDATE_INTERVAL
from afsim_lite.builder.unsimulated import SIGNATURES, no_effect, not_simulated
from afsim_lite.models.links import DEFAULT_CHAIN
from afsim_lite.syntax import units, values
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.vocabulary import Command, Kind
from afsim_lite.text.words import Word


def _read_altitude(arguments: Arguments) -> float:
    altitude = values.read_quantity(arguments, units.LENGTH, values.ANY_SIGN)
    arguments.take_if("msl", "agl")  # there is no terrain, so the two agree
    return altitude


def _read_chain(arguments: Arguments) -> tuple[str, Word]:
    return arguments.name("a chain's name").text, arguments.last_name(
        "a commander's name or `SELF`"
    )


def _read_deletion(arguments: Arguments) -> tuple[str, Word | None]:
    kind = arguments.take_if("weapon", "zone")
    keyword = arguments.choice(PART_TYPES) if kind is None else kind.text
    return keyword, None if keyword in ("mover", "fuel") else arguments.last_name()


ALTITUDE = Kind("LENGTH [msl|agl]", _read_altitude, ("msl", "agl"))
USE_ROUTE = Command("use_route", values.name("ROUTE"), "Follows a route defined at the top level.")

PLATFORM_COMMANDS = [
    Command("side", values.NAME, "The side that it belongs to.", ""),
    CATEGORY,
    Command("count", values.integer(0), "Makes this many alike, named NAME-1, NAME-2 and so on."),
    Command("position", values.POSITION, "Where it stands.", (0.0, 0.0)),
    Command("altitude", ALTITUDE, "Its height above the ellipsoid.", 0.0),
    Command("heading", values.ANGLE, "Its direction, clockwise from north.", 0.0),
    Command("empty_mass", values.MASS, "Its mass without fuel and payload.", 0.0),
    Command(
        "fuel_mass",
        values.MASS,
        "Its fuel, unless a fuel part or an exclusive hook says otherwise.",
        0.0,
    ),
    Command(
        "payload_mass", values.MASS, "Its payload, unless an exclusive hook says otherwise.", 0.0
    ),
    Command("creation_time", values.TIME, "When it comes to exist.", 0.0),
    Command(
        "command_chain",
        Kind("CHAIN PLATFORM|SELF", _read_chain, ("SELF",)),
        "Names its commander in a chain.",
        repeatable=True,
    ),
    Command(
        "commander",
        Kind("PLATFORM|SELF", lambda arguments: (DEFAULT_CHAIN, arguments.last_name()), ("SELF",)),
        "Names its commander in the default chain.",
        key="command_chain",
        repeatable=True,
    ),
    USE_ROUTE,
    UPDATE_INTERVAL,
    Command("delete", Kind("KIND [NAME]", _read_deletion, tuple(PART_TYPES)), "Removes a part."),
    *no_effect("icon marking", values.NAME),
    *no_effect("length width height", values.LENGTH),
    *SIGNATURES,
    *not_simulated("weapon zone use_zone router"),
]
