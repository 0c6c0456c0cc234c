"""The fields of a trace's events, and what each may hold."""

from __future__ import annotations

import hashlib
from decimal import Decimal
from typing import Any

from afsim_lite.models.events import EVENTS
from afsim_lite.output.log import ONE_SECOND

TRACE_FORMAT = 1
HEADER_KEY = "afsim_lite_trace"

Record = dict[str, Any]

REQUIRED = ("seq", "time", "event")
COMMON = (*REQUIRED, "platform", "part", "cause", "source")
_WHOLE = "seq cause message priority queue_length exchange waypoint"
_REAL = """time latitude longitude altitude heading speed quantity rate level slope capacity
    size wait service latency distance proximity_limit"""
_NOT_TEXT: dict[str, type] = {
    **dict.fromkeys(_WHOLE.split(), int),
    **dict.fromkeys(_REAL.split(), float),
    "present": bool,
}
_DECLARED = (field for kind in EVENTS.values() for field in kind.fields)

FIELDS: dict[str, type] = {name: _NOT_TEXT.get(name, str) for name in (*COMMON, *_DECLARED)}


def ticks_of(seconds: float) -> int:
    """Undoes the writing of a time. In long runs, multiplying as floats would miss by a tick."""
    return round((seconds if abs(seconds) < 1e6 else Decimal(repr(seconds))) * ONE_SECOND)


def event_ticks(event: Record) -> int:
    return ticks_of(event["time"])


def part_of(event: Record) -> tuple[str, str]:
    return event.get("platform") or "", event.get("part") or ""


def text_hash(text: str) -> str:
    """How a header identifies an input file."""
    return hashlib.sha256(text.encode()).hexdigest()
