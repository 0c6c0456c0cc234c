"""The story behind one event."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from afsim_lite.output.log import ONE_SECOND
from afsim_lite.traces.causes import Causes
from afsim_lite.traces.database import open_database
from afsim_lite.traces.fields import Record, event_ticks
from afsim_lite.traces.inputs import Inputs
from afsim_lite.traces.obstacles import Finding, advice, obstacles
from afsim_lite.traces.reader import NotInTrace, Trace
from afsim_lite.traces.selection import numbered
from afsim_lite.traces.wording import figure, sentence

# Of a chain that is too long to tell whole, this many events are kept from its start.
OPENING = 5
# Events that take time to bring their consequence about; any other delay is a timer's.
_LASTING = ("MESSAGE_QUEUED", "MESSAGE_PROCESSING_STARTED", "MESSAGE_TRANSMITTED")
_GRADUAL = ("WAYPOINT_REACHED", "COURSE_CHANGED", "FUEL_EVENT", "LEVEL_CHANGED")
# These need no timer, and nor does the end of a transfer: a PDU comes, or a stock runs out.
_UNTIMED = ("DIS_PDU_RECEIVED", "DIS_PROBLEM", "PLATFORM_CAPABILITY_CHANGED")


class Story(NamedTuple):
    """`chain` runs from the first cause to the event, but for `left_out` links in its middle."""

    chain: list[Record]
    left_out: int
    obstacles: list[Finding]


def story_of(trace: Trace, seq: int, most_recent: int) -> Story:
    with open_database(trace) as connection:
        ancestry = Causes(connection, 0, seq).ancestry(seq)
        recent = list(islice(ancestry, most_recent))
        if not recent:
            last = trace.last_event["seq"] if trace.last_event else 0
            raise NotInTrace(f"`{trace.path}` has no event {seq}; its last is event {last}")
        opening = deque(enumerate(ancestry, 1), maxlen=OPENING)
        numbers = recent + [number for _, number in opening]
        chain = [
            {name: value for name, value in event.items() if value is not None}
            for event, _ in numbered(trace, reversed(numbers))
        ]
        left_out = opening[-1][0] - len(opening) if opening else 0
        return Story(chain, left_out, obstacles(connection, chain[-1]))


def story_lines(story: Story, inputs: Inputs) -> Iterator[str]:
    event = story.chain[-1]
    yield f"Event {event['seq']}, at {figure(event['time'])} s: {sentence(event)}."
    yield ""
    yield "How it came about:"
    widths = len(str(event["seq"])), max(len(figure(each["time"])) for each in story.chain)
    indent = " " * (sum(widths) + 9)
    previous: Record | None = None
    for each in story.chain:
        if previous is not None and each.get("cause") != previous["seq"]:
            yield f"{indent}... {story.left_out:,} more events; --limit shows more"
        elif link := _link(previous, each):
            yield f"{indent}({link})"
        number, time = f"#{each['seq']}", figure(each["time"])
        yield f"  {number:>{widths[0] + 1}}  {time:>{widths[1]}} s  {sentence(each)}"
        if previous is None or each.get("source") != previous.get("source"):
            yield from _quotation(each, inputs, indent + "  ")
        previous = each
    if story.obstacles:
        yield ""
        yield "What stood in the way:"
    quoted = None
    for text, evidence in story.obstacles:
        if evidence is None:
            yield f"  {text}"
            continue
        yield f"  {text} (see #{evidence['seq']}, at {figure(evidence['time'])} s)"
        if evidence.get("source") != quoted:
            quoted = evidence.get("source")
            yield from _quotation(evidence, inputs, "    ")
    if hint := advice(event):
        yield ""
        yield f"help: {hint}"


def _link(cause: Record | None, event: Record) -> str:
    """What came between an event and its cause, where that does not go without saying."""
    if cause is None and event.get("cause"):
        return f"its cause, event {event['cause']}, is not in this trace"
    delay = event_ticks(event) - (event_ticks(cause) if cause else 0)
    later = f"{figure(delay / ONE_SECOND)} s {'later' if cause else 'into the run'}"
    if delay == 0 or event["event"] in (*_GRADUAL, "SIMULATION_COMPLETE"):
        return ""
    if event["event"] in _UNTIMED or (event.get("step") == "CANCEL" and event.get("offeror")):
        return later
    if event["event"] == "PLATFORM_ADDED":
        return f"{later}, its `creation_time` came"
    if cause is not None and "exchange" in cause and cause["exchange"] == event.get("exchange"):
        is_unanswered = cause.get("step") == "REQUESTED" and event.get("step") == "CANCEL"
        return f"{later}, still with no offer" if is_unanswered else later
    if cause is not None and cause["event"] in _LASTING:
        return ""
    return f"{later}, a timer set {'at that point' if cause else 'at the start'} went off"


def _quotation(event: Record, inputs: Inputs, indent: str) -> Iterator[str]:
    if source := event.get("source"):
        text = inputs.line(source)
        yield f"{indent}{source} | {text}" if text else f"{indent}{source}"
