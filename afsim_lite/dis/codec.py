"""Entity State and the six logistics PDUs as bytes. Versions 6 and 7 lay them out alike."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from enum import IntEnum
from struct import Struct
from typing import NamedTuple

EntityId = tuple[int, ...]
EntityType = tuple[int, ...]
Vector = tuple[float, ...]

ZERO: Vector = (0.0, 0.0, 0.0)
NO_TYPE: EntityType = (0,) * 7
DEACTIVATED = 1 << 23
RESUPPLY, REPAIR = 1, 2
NOTHING_REPAIRED, ALL_REPAIRED = 0, 1
REPAIR_ENDED, REPAIR_INVALID, REPAIR_INTERRUPTED = 1, 2, 3
LARGEST_QUANTITY = (2.0 - 2.0**-23) * 2.0**127
# In metres and seconds. Far beyond any vehicle, and small enough for distances to stay exact.
FARTHEST, FASTEST = 1e9, 1e6


class Type(IntEnum):
    ENTITY_STATE = 1
    SERVICE_REQUEST = 5
    RESUPPLY_OFFER = 6
    RESUPPLY_RECEIVED = 7
    RESUPPLY_CANCEL = 8
    REPAIR_COMPLETE = 9
    REPAIR_RESPONSE = 10

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").title()


class EntityState(NamedTuple):
    id: EntityId
    force: int = 0
    type: EntityType = NO_TYPE
    alternative_type: EntityType = NO_TYPE
    velocity: Vector = ZERO
    location: Vector = ZERO
    orientation: Vector = ZERO
    appearance: int = 0
    dead_reckoning: int = 1
    acceleration: Vector = ZERO
    angular_velocity: Vector = ZERO
    character_set: int = 1
    marking: bytes = b""
    capabilities: int = 0


class Supply(NamedTuple):
    type: EntityType
    quantity: float


class Logistics(NamedTuple):
    """`code` is a request's service, a repair's code or a response's result."""

    type: Type
    customer: EntityId
    provider: EntityId
    code: int = 0
    supplies: tuple[Supply, ...] = ()

    def totals(self) -> dict[EntityType, float]:
        """The quantity of each type of supply, which may be listed more than once."""
        totals: dict[EntityType, float] = {}
        for type, quantity in self.supplies:
            totals[type] = totals.get(type, 0.0) + quantity
        return totals


class Pdu(NamedTuple):
    """A PDU of any other type has no `body`."""

    version: int
    exercise: int
    timestamp: int
    body: EntityState | Logistics | None


class Malformed(NamedTuple):
    """`problem` is one of a few fixed texts, and holds nothing that was received."""

    problem: str


_HEADER = Struct(">BBBBIH2x")
_STATE = Struct(">3HBB BBH4B BBH4B 3f3d3f IB15x 3f3f B11sI")
_SUPPLY = Struct(">BBH4Bf")
_PARAMETER_SIZE = 16
_NOT_PADDING = re.compile(rb"[^\0]")
_WRONG_LENGTH = Malformed("a PDU's length does not fit what it holds")


class _Layout(NamedTuple):
    fixed: Struct
    has_code: bool
    has_supplies: bool


_LAYOUTS = {
    Type.SERVICE_REQUEST: _Layout(Struct(">6HBB2x"), True, True),
    Type.RESUPPLY_OFFER: _Layout(Struct(">6HB3x"), False, True),
    Type.RESUPPLY_RECEIVED: _Layout(Struct(">6HB3x"), False, True),
    Type.RESUPPLY_CANCEL: _Layout(Struct(">6H"), False, False),
    Type.REPAIR_COMPLETE: _Layout(Struct(">6HH2x"), True, False),
    Type.REPAIR_RESPONSE: _Layout(Struct(">6HB3x"), True, False),
}


def encode(pdu: Pdu) -> bytes:
    body = pdu.body
    assert body is not None
    if isinstance(body, EntityState):
        type, family, data = Type.ENTITY_STATE, 1, _encode_state(body)
    else:
        type, family, data = body.type, 3, _encode_logistics(body)
    length = _HEADER.size + len(data)
    return _HEADER.pack(pdu.version, pdu.exercise, type, family, pdu.timestamp, length) + data


def decode(datagram: bytes) -> Iterator[Pdu | Malformed]:
    """Every PDU in a datagram. After a bad header there is no telling where the next one starts."""
    if not _NOT_PADDING.search(datagram):
        yield Malformed("a datagram holds no PDU")
    end = 0
    while first := _NOT_PADDING.search(datagram, end):
        start = first.start()
        if len(datagram) - start < _HEADER.size:
            yield Malformed("a datagram ends within a PDU's header")
            return
        version, exercise, type, _, timestamp, length = _HEADER.unpack_from(datagram, start)
        end = start + length
        if version not in (6, 7):
            yield Malformed("a datagram is not DIS of version 6 or 7")
            return
        if length < _HEADER.size or end > len(datagram):
            yield Malformed("a PDU's length does not fit its datagram")
            return
        data = datagram[start + _HEADER.size : end]
        body: EntityState | Logistics | Malformed | None = None
        if type == Type.ENTITY_STATE:
            body = _decode_state(data)
        elif type in _LAYOUTS:
            body = _decode_logistics(Type(type), data)
        yield body if isinstance(body, Malformed) else Pdu(version, exercise, timestamp, body)


def dotted(numbers: EntityId | EntityType) -> str:
    return ":".join(map(str, numbers))


def _encode_state(state: EntityState) -> bytes:
    return _STATE.pack(
        *(*state.id, state.force, 0, *state.type, *state.alternative_type),
        *(*state.velocity, *state.location, *state.orientation),
        *(state.appearance, state.dead_reckoning, *state.acceleration, *state.angular_velocity),
        *(state.character_set, state.marking, state.capabilities),
    )


def _decode_state(data: bytes) -> EntityState | Malformed:
    if len(data) < _STATE.size:
        return _WRONG_LENGTH
    f = _STATE.unpack_from(data)
    if len(data) < _STATE.size + _PARAMETER_SIZE * f[4]:
        return _WRONG_LENGTH
    state = EntityState(
        id=f[0:3],
        force=f[3],
        type=f[5:12],
        alternative_type=f[12:19],
        velocity=f[19:22],
        location=f[22:25],
        orientation=f[25:28],
        appearance=f[28],
        dead_reckoning=f[29],
        acceleration=f[30:33],
        angular_velocity=f[33:36],
        character_set=f[36],
        marking=f[37].partition(b"\0")[0],
        capabilities=f[38],
    )
    motion = math.hypot(*state.velocity, *state.acceleration, *state.orientation)
    if not (math.hypot(*state.location) <= FARTHEST and motion <= FASTEST):
        return Malformed("an entity's place or motion is not a number, or is out of range")
    return state


def _encode_logistics(body: Logistics) -> bytes:
    layout = _LAYOUTS[body.type]
    extra = [body.code] * layout.has_code + [len(body.supplies)] * layout.has_supplies
    supplies = (_SUPPLY.pack(*each.type, each.quantity) for each in body.supplies)
    return layout.fixed.pack(*body.customer, *body.provider, *extra) + b"".join(supplies)


def _decode_logistics(type: Type, data: bytes) -> Logistics | Malformed:
    layout = _LAYOUTS[type]
    if len(data) < layout.fixed.size:
        return _WRONG_LENGTH
    fields, rest = layout.fixed.unpack_from(data), data[layout.fixed.size :]
    count = fields[-1] if layout.has_supplies else 0
    if count and len(rest) == 9 * count:
        return Malformed(
            "a PDU has quantities of one byte instead of four, as the DIS 6 bundle of Open-DIS"
            " for JavaScript writes them; its DIS 7 bundle is right"
        )
    if len(rest) < _SUPPLY.size * count:
        return _WRONG_LENGTH
    records = _SUPPLY.iter_unpack(rest[: _SUPPLY.size * count])
    supplies = tuple(Supply(each[:7], each[7]) for each in records)
    if not all(0.0 <= each.quantity < math.inf for each in supplies):
        return Malformed("a quantity is negative, infinite or not a number")
    return Logistics(type, fields[0:3], fields[3:6], fields[6] if layout.has_code else 0, supplies)
