"""A trace as a timeline for Perfetto, in the JSON form of the Trace Event Format."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import NamedTuple

from afsim_lite.output.files import open_output, writing
from afsim_lite.output.log import ONE_SECOND
from afsim_lite.traces.fields import Record, event_ticks, part_of, ticks_of
from afsim_lite.traces.reader import Trace

# Times are whole microseconds, so that round-off never makes two slices overlap.
TICKS_PER_UNIT = 1000
# The viewer draws a counter in steps, so a slope is cut into this many.
STEPS_PER_SLOPE = 16
_SHOWN_ELSEWHERE = ("time", "event", "platform", "part")
_MOVING = ("MESSAGE_QUEUED", "MESSAGE_PROCESSING_STARTED", "MESSAGE_TRANSMITTED")


class Anchor(NamedTuple):
    """Where a slice starts, and so where an arrow can."""

    pid: int
    tid: int
    ts: int


@dataclass
class Service:
    event: Record
    server: int
    anchor: Anchor
    came_from: Anchor | None


class Tracks:
    """Numbers a process for each platform and a thread for each track, and writes to them."""

    def __init__(self, write: Callable[[Record], object]) -> None:
        self.write = write
        self._processes: dict[str, int] = {}
        self._threads: dict[tuple[str, str], int] = {}

    def process(self, platform: str) -> int:
        if platform not in self._processes:
            pid = self._processes[platform] = self._next_number()
            name = {"name": platform or "simulation"}
            self.write({"ph": "M", "name": "process_name", "pid": pid, "tid": 0, "args": name})
        return self._processes[platform]

    def anchor(self, platform: str, track: str, ticks: int) -> Anchor:
        pid = self.process(platform)
        if (platform, track) not in self._threads:
            tid = self._threads[platform, track] = self._next_number()
            name = {"name": track or "events"}
            self.write({"ph": "M", "name": "thread_name", "pid": pid, "tid": tid, "args": name})
        return Anchor(pid, self._threads[platform, track], ticks // TICKS_PER_UNIT)

    def slice(self, name: str, start: Anchor, end: int, event: Record) -> None:
        duration = end // TICKS_PER_UNIT - start.ts
        self._put("X", name, start, cat=event["event"], dur=duration, args=_details(event))

    def instant(self, name: str, at: Anchor, event: Record) -> None:
        self._put("i", name, at, cat=event["event"], s="t", args=_details(event))

    def arrow(self, start: Anchor | None, end: Anchor, event: Record) -> None:
        if start is not None:
            name = f"message {event.get('message')}"
            self._put("s", name, start, cat="message", id=event["seq"])
            self._put("f", name, end, cat="message", id=event["seq"], bp="e")

    def count(self, platform: str, name: str, ticks: int, series: str, value: float) -> None:
        at = Anchor(self.process(platform), 0, ticks // TICKS_PER_UNIT)
        self._put("C", name, at, args={series: value})

    def _put(self, phase: str, name: str, at: Anchor, **rest: object) -> None:
        self.write({"ph": phase, "name": name, "pid": at.pid, "tid": at.tid, "ts": at.ts, **rest})

    def _next_number(self) -> int:
        return len(self._processes) + len(self._threads) + 1


class Messages:
    """A slice on a server's track for each service, and arrows from each stop to the next."""

    def __init__(self, tracks: Tracks) -> None:
        self._tracks = tracks
        # Services under way by platform and `seq`, and a heap of when each is due to end.
        self._serving: dict[str, dict[int, Service]] = defaultdict(dict)
        self._ends: list[tuple[int, int, str]] = []
        self._idle: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._servers: dict[tuple[str, str], int] = defaultdict(int)
        # The last slice of each message on the move, by `seq`; and of each at rest just now.
        self._moving: dict[int, Anchor | None] = {}
        self._resting: dict[int, Anchor | None] = {}
        self._latest: dict[int, Anchor | None] = {}

    def advance(self, now: int) -> None:
        self._resting.clear()
        self._latest.clear()
        self._finish_services(now)

    def add(self, event: Record, now: int) -> None:
        name, cause, (platform, part) = event["event"], event.get("cause") or 0, part_of(event)
        is_served = name == "MESSAGE_PROCESSED" and cause in self._moving
        anchor = self._moving.pop(cause, None) or self._resting.get(cause)
        anchor = anchor or self._latest.get(event["message"])
        if name == "MESSAGE_PROCESSING_STARTED":
            anchor = self._start_service(event, now, anchor)
        elif name != "MESSAGE_QUEUED" and not is_served:
            came_from = None if name == "MESSAGE_CREATED" else anchor
            anchor = self._tracks.anchor(platform, part, now)
            title = f"{name.removeprefix('MESSAGE_').lower()} {event.get('type')}"
            self._tracks.slice(title, anchor, now, event)
            self._tracks.arrow(came_from, anchor, event)
        if event.get("queue_length") is not None:
            self._tracks.count(platform, f"{part} queue", now, "length", event["queue_length"])
        if name in _MOVING:
            self._moving[event["seq"]] = anchor
        else:
            self._resting[event["seq"]] = self._latest[event["message"]] = anchor

    def interrupt(self, platform: str | None, part: str | None, now: int) -> None:
        """Cuts short the services of a part, of a platform, or with neither named, all."""
        for each in list(self._serving) if platform is None else [platform]:
            for service in list(self._serving[each].values()):
                owner = part_of(service.event)[1]
                if part in (None, owner):
                    self._close(service, now)
                    if platform is not None:
                        self._tracks.count(platform, f"{owner} queue", now, "length", 0)

    def _start_service(self, event: Record, now: int, came_from: Anchor | None) -> Anchor:
        self._finish_services(now)
        owner = platform, part = part_of(event)
        if not self._idle[owner]:
            self._servers[owner] += 1
            self._idle[owner].append(self._servers[owner])
        server = heappop(self._idle[owner])
        anchor = self._tracks.anchor(platform, f"{part} server {server}", now)
        end = now + ticks_of(event.get("service") or 0)
        self._serving[platform][event["seq"]] = Service(event, server, anchor, came_from)
        heappush(self._ends, (end, event["seq"], platform))
        return anchor

    def _finish_services(self, now: int) -> None:
        while self._ends and self._ends[0][0] <= now:
            end, seq, platform = heappop(self._ends)
            if service := self._serving[platform].get(seq):
                self._close(service, end)

    def _close(self, service: Service, end: int) -> None:
        event = service.event
        del self._serving[part_of(event)[0]][event["seq"]]
        self._tracks.slice(str(event.get("type")), service.anchor, end, event)
        self._tracks.arrow(service.came_from, service.anchor, event)
        heappush(self._idle[part_of(event)], service.server)


class Levels:
    """A counter for each container and fuel part."""

    def __init__(self, tracks: Tracks) -> None:
        self._tracks = tracks
        self._latest: dict[str, dict[str, Record]] = defaultdict(dict)

    def add(self, event: Record, now: int) -> None:
        platform, part = part_of(event)
        name = f"{part}.{event.get('stock')}"
        if previous := self._latest[platform].get(name):
            self._draw_slope(name, previous, now)
        self._latest[platform][name] = event
        self._tracks.count(platform, name, now, "level", event["level"])

    def stop(self, platform: str | None, now: int) -> None:
        for each in list(self._latest) if platform is None else [platform]:
            for name, event in self._latest.pop(each, {}).items():
                self._draw_slope(name, event, now)

    def _draw_slope(self, name: str, event: Record, end: int) -> None:
        start = event_ticks(event)
        if event.get("slope") and end > start:
            for step in range(1, STEPS_PER_SLOPE + 1):
                elapsed = (end - start) * step // STEPS_PER_SLOPE
                level = max(0.0, event["level"] + event["slope"] * elapsed / ONE_SECOND)
                self._tracks.count(part_of(event)[0], name, start + elapsed, "level", level)


class Exchanges:
    """A slice for each request's wait, and one on both transactors for each transfer."""

    def __init__(self, tracks: Tracks) -> None:
        self._tracks = tracks
        self._open: dict[int, Record] = {}

    def add(self, event: Record, now: int) -> None:
        step = event.get("step")
        if step in ("SUPPLIED", "CANCEL") or event["event"] == "EXCHANGE_COMPLETED":
            self._close(event["exchange"], now)
        if step in ("REQUESTED", "SUPPLIED"):
            self._open[event["exchange"]] = event

    def stop(self, now: int) -> None:
        for number in list(self._open):
            self._close(number, now)

    def _close(self, number: int, now: int) -> None:
        event = self._open.pop(number, None)
        if event is None:
            return
        sides = [("requestor", "part", "transactor")]
        name = f"waiting for {event.get('item')}"
        if event["step"] == "SUPPLIED":
            sides.append(("offeror", "offeror_part", "offeror_transactor"))
            name = f"{event.get('item')}: {event.get('offeror')} to {event.get('requestor')}"
        for side in sides:
            platform, part, transactor = (event.get(field) or "" for field in side)
            start = self._tracks.anchor(platform, f"{part}.{transactor}", event_ticks(event))
            if event["step"] == "SUPPLIED" or now > event_ticks(event):
                self._tracks.slice(name, start, now, event)


def write_timeline(trace: Trace, path: str) -> None:
    encode = json.JSONEncoder(separators=(",", ":")).encode
    with open_output(path) as stream, writing(path):
        separator = b'{"traceEvents":[\n'

        def write(entry: Record) -> None:
            nonlocal separator
            stream.write(separator + encode(entry).encode())
            separator = b",\n"

        _draw(trace, Tracks(write))
        stream.write(b"\n]}\n")


def _draw(trace: Trace, tracks: Tracks) -> None:
    messages, levels, exchanges = Messages(tracks), Levels(tracks), Exchanges(tracks)
    now = 0
    for event in trace:
        name, (platform, part) = event["event"], part_of(event)
        if (ticks := event_ticks(event)) != now:
            now = ticks
            messages.advance(now)
        if event.get("message") is not None:
            messages.add(event, now)
        elif event.get("level") is not None:
            levels.add(event, now)
        elif event.get("exchange") is not None and name != "EXCHANGE_REQUEST_FAILED":
            exchanges.add(event, now)
        else:
            tracks.instant(name, tracks.anchor(platform, part, now), event)
        if name.endswith("_TURNED_OFF"):
            messages.interrupt(platform, part, now)
        elif name == "PLATFORM_DELETED":
            messages.interrupt(platform, None, now)
            levels.stop(platform, now)
    messages.interrupt(None, None, now)
    levels.stop(None, now)
    exchanges.stop(now)
    if not trace.is_complete:
        tracks.instant("the trace is incomplete", tracks.anchor("", "", now), {"event": "TRACE"})


def _details(event: Record) -> Record:
    return {
        name: value
        for name, value in event.items()
        if value is not None and name not in _SHOWN_ELSEWHERE
    }
