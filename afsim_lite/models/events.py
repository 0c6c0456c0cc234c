"""Every event that a run can raise."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Final

from afsim_lite.kernel.events import EventKind
from afsim_lite.text.spelling import suggestion

EVENTS: Final[dict[str, EventKind]] = {}


def events_matching(globs: Iterable[str]) -> list[EventKind]:
    """Commas join globs, and case is ignored. One that matches nothing is a `ValueError`."""
    patterns = [pattern.strip().upper() for each in globs for pattern in each.split(",")]
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in EVENTS):
            raise ValueError(
                f"no event matches {pattern!r}; {suggestion(pattern, EVENTS, 'events')}"
            )
    return [kind for kind in EVENTS.values() if any(fnmatchcase(kind.name, p) for p in patterns)]


def _event(name: str, fields: str, parameters: str | None, description: str) -> EventKind:
    kind = EventKind(name, fields, parameters, description)
    EVENTS[name] = kind
    return kind


def _message_event(name: str, fields: str, detail: str, description: str) -> EventKind:
    return _event(
        name, f"message type {fields}", f"WsfPlatformPart WsfMessage {detail}", description
    )


def _exchange_event(name: str, fields: str, description: str) -> EventKind:
    common = "exchange item quantity rate requestor offeror"
    places = "transactor offeror_part offeror_transactor latitude longitude"
    return _event(name, f"{common} {fields} | {places}", "WsfExchangeProcessor Query", description)


def _switch_events(kind: str, script_class: str) -> tuple[EventKind, EventKind]:
    return (
        _event(f"{kind.upper()}_TURNED_OFF", "", script_class, f"A {kind} was turned off."),
        _event(f"{kind.upper()}_TURNED_ON", "", script_class, f"A {kind} was turned on."),
    )


SIMULATION_STARTING: Final = _event("SIMULATION_STARTING", "", "", "Initialization is over.")
SIMULATION_COMPLETE: Final = _event("SIMULATION_COMPLETE", "", "", "The run reached its end.")
PLATFORM_ADDED: Final = _event(
    "PLATFORM_ADDED",
    "type side latitude longitude altitude",
    "WsfPlatform",
    "A platform exists, and is about to initialize.",
)
PLATFORM_DELETED: Final = _event("PLATFORM_DELETED", "", "WsfPlatform", "A platform is going.")
PLATFORM_CAPABILITY_CHANGED: Final = _event(
    "PLATFORM_CAPABILITY_CHANGED",
    "capability present",
    "WsfPlatform string bool",
    "A platform began or ceased to offer an item that is paired with a capability.",
)
WAYPOINT_REACHED: Final = _event(
    "WAYPOINT_REACHED",
    "waypoint label latitude longitude altitude",
    "WsfPlatform",
    "A platform came to a waypoint of its route.",
)
FUEL_EVENT: Final = _event(
    "FUEL_EVENT",
    "kind quantity",
    "WsfPlatform string",
    "Fuel fell to `bingo`, `reserve` or `empty`.",
)
LEVEL_CHANGED: Final = _event(
    "LEVEL_CHANGED",
    "stock level slope | item capacity",
    None,
    "A container's or a fuel part's level jumped, or now changes by another `slope` a second.",
)
COURSE_CHANGED: Final = _event(
    "COURSE_CHANGED",
    "latitude longitude altitude heading speed",
    None,
    "A platform set out from here along a new geodesic, or stopped.",
)

# By kind of part: the event for turning off, then the one for turning on.
SWITCHED: Final = {
    "processor": _switch_events("processor", "WsfProcessor"),
    "comm": _switch_events("comm", "WsfComm"),
    "sensor": _switch_events("sensor", "WsfSensor"),
}

MESSAGE_CREATED: Final = _message_event(
    "MESSAGE_CREATED", "subtype priority size", "", "A source, sensor or script made a message."
)
MESSAGE_QUEUED: Final = _message_event(
    "MESSAGE_QUEUED", "queue_length", "int", "A message has to wait."
)
MESSAGE_PROCESSING_STARTED: Final = _message_event(
    "MESSAGE_PROCESSING_STARTED",
    "wait service queue_length",
    "int",
    "A server, or a comm's transmitter, took a message.",
)
MESSAGE_PROCESSED: Final = _message_event(
    "MESSAGE_PROCESSED",
    "latency",
    "int",
    "A processor is done delaying a message; `latency` is set if no link leads further.",
)
MESSAGE_IGNORED: Final = _message_event(
    "MESSAGE_IGNORED", "", "", "A message met `ignore_message`."
)
MESSAGE_DISCARDED: Final = _message_event(
    "MESSAGE_DISCARDED",
    "reason recipient",
    "string",
    "A message was lost: `off`, `servers_busy`, `queue_full`, `no_route` or `out_of_range`."
    " A sending comm names the `recipient`.",
)
MESSAGE_TRANSMITTED: Final = _event(
    "MESSAGE_TRANSMITTED",
    "message type recipient",
    "WsfComm WsfMessage",
    "The last bit of a message left a comm.",
)
MESSAGE_RECEIVED: Final = _event(
    "MESSAGE_RECEIVED",
    "message type sender",
    "WsfComm WsfComm WsfMessage",
    "A message reached a comm. Observers get the sending comm, then the receiving one.",
)

EXCHANGE_QUERIED: Final = _exchange_event("EXCHANGE_QUERIED", "step", "An exchange took a step.")
EXCHANGE_NEGOTIATED: Final = _exchange_event(
    "EXCHANGE_NEGOTIATED", "", "Quantity and rate are agreed, and the transfer starts."
)
EXCHANGE_COMPLETED: Final = _exchange_event(
    "EXCHANGE_COMPLETED",
    "outcome reason",
    "A transfer ended, `completed` or `cancelled`; `quantity` is what really moved.",
)
EXCHANGE_REQUEST_FAILED: Final = _exchange_event(
    "EXCHANGE_REQUEST_FAILED",
    "reason nearest distance proximity_limit",
    "A request came to nothing: `not_reserved`, `empty`, `busy`, `too_far`, `no_provider`, `full`;"
    " over DIS also `no_answer` or `not_repaired`. `nearest` is the platform of the offeror that"
    " the reason describes, with its `distance` and the `proximity_limit` between the two.",
)

DIS_PDU_RECEIVED: Final = _event(
    "DIS_PDU_RECEIVED",
    "partner pdu",
    None,
    "A remote entity sent a logistics PDU to a platform here, or an Entity State with news.",
)
DIS_OUTCOME_UNKNOWN: Final = _event(
    "DIS_OUTCOME_UNKNOWN",
    "exchange item quantity partner reason",
    None,
    "A remote partner may have booked an exchange otherwise than this side did.",
)
DIS_PROBLEM: Final = _event(
    "DIS_PROBLEM",
    "problem",
    None,
    "The first PDU to be lost for this reason. The `dis` metrics count the rest.",
)
