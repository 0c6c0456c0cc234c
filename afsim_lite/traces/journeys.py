"""Where a message or an exchange spent its time."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from afsim_lite.output.log import seconds_text
from afsim_lite.traces.causes import Causes
from afsim_lite.traces.database import Connection, events_where, open_database, rows_of
from afsim_lite.traces.fields import Record, event_ticks, part_of
from afsim_lite.traces.reader import NotInTrace, Trace
from afsim_lite.traces.wording import place, sentence

WAITING, SERVICE, TRANSIT = "waiting", "service", "transit"
# What a message is doing after an event that does not leave it at rest.
_ACTIVITIES = {
    "MESSAGE_QUEUED": WAITING,
    "MESSAGE_PROCESSING_STARTED": SERVICE,
    "MESSAGE_TRANSMITTED": TRANSIT,
}
_STAYS = ("MESSAGE_QUEUED", "MESSAGE_PROCESSING_STARTED")
_AT_REST = ("MESSAGE_CREATED", "MESSAGE_RECEIVED", "MESSAGE_PROCESSED")
_ENDINGS = ("EXCHANGE_COMPLETED", "EXCHANGE_REQUEST_FAILED")


@dataclass(eq=False)
class Stop:
    """An event of a journey. `spent` is in ticks, from the journey's start up to here."""

    event: Record
    text: str
    activity: str = WAITING
    duration: int = 0
    spent: Counter[str] = field(default_factory=Counter)
    onward: list[Stop] = field(default_factory=list, repr=False)

    def lead_to(self, event: Record, activity: str, text: str = "") -> Stop:
        duration = event_ticks(event) - event_ticks(self.event)
        stop = Stop(event, text or sentence(event), activity, duration, self.spent.copy())
        stop.spent[activity] += duration
        self.onward.append(stop)
        return stop


def follow_message(trace: Trace, number: int) -> Stop:
    """The journey's first stop. It branches wherever the message was copied."""
    with open_database(trace) as connection:
        events = _events_of(trace, connection, "message", number)
        comms, deletions = _comms_and_deletions(connection, events)
        causes = None
        stops = {events[0]["seq"]: Stop(events[0], sentence(events[0]))}
        by_part: dict[tuple[str, str], list[Stop]] = defaultdict(list)
        resting = dict.fromkeys([part_of(events[0])[0], None], stops[events[0]["seq"]])
        for event in events[1:]:
            before = stops.get(event.get("cause", 0))
            if before is None and event.get("reason") == "off":
                # Turning a part off is the cause of discarding what it held.
                before = next((each for each in by_part[part_of(event)] if not each.onward), None)
            if before is None:
                # A script had it: it raised other events first, or kept the message for later.
                causes = causes or Causes(connection, events[0]["seq"], events[-1]["seq"])
                known = (stops[seq] for seq in causes.ancestry(event["seq"]) if seq in stops)
                before = next(known, None)
                if before is None or before.event["event"] not in _AT_REST:
                    before = resting.get(part_of(event)[0], resting[None])
            stop = stops[event["seq"]] = before.lead_to(event, _activity(before.event, comms))
            if event["event"] in _STAYS:
                by_part[part_of(event)].append(stop)
            elif event["event"] in _AT_REST:
                resting[part_of(event)[0]] = resting[None] = stop
    for stop in stops.values():
        if not stop.onward and stop.event["event"] in _ACTIVITIES:
            deletion = deletions.get(part_of(stop.event)[0])
            if deletion is not None and stop.event["event"] in _STAYS:
                text = f"it was lost when {place(deletion)} was deleted"
                stop.lead_to(deletion, _activity(stop.event, comms), text)
            else:
                _leave_unfinished(trace, stop, _activity(stop.event, comms))
    return stops[events[0]["seq"]]


def follow_exchange(trace: Trace, number: int) -> Stop:
    """An exchange waits until its transfer starts, and is in service from then on."""
    with open_database(trace) as connection:
        events = _events_of(trace, connection, "exchange", number)
    first = stop = Stop(events[0], sentence(events[0]))
    activity = WAITING
    for event in events[1:]:
        stop = stop.lead_to(event, activity)
        if event.get("step") == "SUPPLIED":
            activity = SERVICE
    if not any(each["event"] in _ENDINGS or each.get("step") == "CANCEL" for each in events):
        _leave_unfinished(trace, stop, activity)
    return first


def branches(first: Stop) -> Iterator[tuple[Stop | None, list[Stop]]]:
    """Each run of stops to an end, with the earlier stop from which it parted."""
    pending: list[tuple[Stop | None, Stop]] = [(None, first)]
    while pending:
        fork, stop = pending.pop()
        run = [stop]
        while stop.onward:
            pending += [(stop, other) for other in reversed(stop.onward[1:])]
            stop = stop.onward[0]
            run.append(stop)
        yield fork, run


def journey_lines(first: Stop) -> Iterator[str]:
    runs = list(branches(first))
    stops = [stop for _, run in runs for stop in run]
    number_width = max(len(str(stop.event["seq"])) for stop in stops) + 1
    time_width = max(len(seconds_text(event_ticks(stop.event))) for stop in stops)
    indent = " " * (number_width + time_width + 8)
    for position, (fork, run) in enumerate(runs, 1):
        if fork is not None:
            yield ""
            yield f"Branch {position} of {len(runs)}, which parts at #{fork.event['seq']}:"
        elif len(runs) > 1:
            yield f"Branch 1 of {len(runs)}:"
        for stop in run:
            if stop.duration:
                yield f"{indent}({stop.activity} {seconds_text(stop.duration)} s)"
            number, time = f"#{stop.event['seq']}", seconds_text(event_ticks(stop.event))
            yield f"  {number:>{number_width}}  {time:>{time_width}} s  {stop.text}"
        spent = run[-1].spent
        parts = (f"{each} {seconds_text(spent[each])} s" for each in (WAITING, SERVICE, TRANSIT))
        yield f"  Total {seconds_text(spent.total())} s = {' + '.join(parts)}"


def _events_of(trace: Trace, connection: Connection, column: str, number: int) -> list[Record]:
    events = events_where(connection, f"{column} = $number ORDER BY seq", number=number)
    if not events:
        [(last,)] = rows_of(connection, f"SELECT max({column}) FROM events")
        known = f"its last is {column} {last}" if last else "it has none"
        raise NotInTrace(f"`{trace.path}` has no {column} {number}; {known}")
    return events


def _comms_and_deletions(
    connection: Connection, events: list[Record]
) -> tuple[set[tuple[str, str]], dict[str, Record]]:
    """Only a stay with no ending of its own needs the rest of the trace to explain it."""
    comms = {
        part_of(each)
        for each in events
        if each["event"] == "MESSAGE_TRANSMITTED" or each.get("reason") == "out_of_range"
    }
    causes = {each.get("cause") for each in events}
    if all(each["seq"] in causes for each in events if each["event"] in _STAYS):
        return comms, {}
    query = """SELECT event, platform, part, max(seq), max(time) FROM events
        WHERE event IN ('MESSAGE_TRANSMITTED', 'COMM_TURNED_OFF', 'PLATFORM_DELETED')
        GROUP BY ALL"""
    deletions = {}
    for name, platform, part, seq, time in rows_of(connection, query):
        if name == "PLATFORM_DELETED":
            deletions[platform] = {"seq": seq, "time": time, "platform": platform}
        else:
            comms.add((platform, part))
    return comms, deletions


def _activity(event: Record, comms: set[tuple[str, str]]) -> str:
    activity = _ACTIVITIES.get(event["event"], WAITING)
    return TRANSIT if activity == SERVICE and part_of(event) in comms else activity


def _leave_unfinished(trace: Trace, stop: Stop, activity: str) -> None:
    state = activity if activity == WAITING else f"in {activity}"
    end = "the run ended" if trace.is_complete else "the trace breaks off"
    stop.lead_to(trace.last_event or stop.event, activity, f"it was still {state} when {end}")
