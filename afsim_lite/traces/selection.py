"""Picks a trace's events by name, place and time."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from afsim_lite.traces.fields import Record
from afsim_lite.traces.reader import Trace

# Reading this many lines one by one takes about as long as starting DuckDB.
LINES_BEFORE_DATABASE = 20_000

Line = tuple[Record, bytes]


class Selection(NamedTuple):
    """Names are globs, of which one must match; with none, any name will do."""

    event: tuple[str, ...] = ()
    platform: tuple[str, ...] = ()
    part: tuple[str, ...] = ()
    start: float = 0.0
    end: float = math.inf

    def globs(self) -> dict[str, tuple[str, ...]]:
        named = {"event": self.event, "platform": self.platform, "part": self.part}
        return {name: globs for name, globs in named.items() if globs}


def selected(trace: Trace, selection: Selection) -> Iterator[Line]:
    """Each chosen event with its line. The first ones come before the rest is read."""
    tests = [(name, _matcher(globs)) for name, globs in selection.globs().items()]
    for event, line in _candidates(trace, selection):
        if event["time"] > selection.end:
            return
        if event["time"] >= selection.start:
            for name, matches in tests:
                if not matches(event.get(name)):
                    break
            else:
                yield event, line


def _matcher(globs: tuple[str, ...]) -> Callable[[str | None], bool]:
    @lru_cache(1 << 16)
    def matches(name: str | None) -> bool:
        # A name such as `unit[1]` is found as it is typed, too.
        return name is not None and (name in globs or any(fnmatchcase(name, g) for g in globs))

    return matches


def _candidates(trace: Trace, selection: Selection) -> Iterator[Line]:
    is_narrowed = bool(selection.globs() or selection.start)
    for count, (event, line) in enumerate(trace.events_and_lines(), 1):
        yield event, line
        if is_narrowed and count == LINES_BEFORE_DATABASE:
            yield from numbered(trace, _likely_numbers(trace, selection, event["seq"]))
            return


def _likely_numbers(trace: Trace, selection: Selection, after: int) -> Iterator[int]:
    """DuckDB checks every line, and narrows by a looser test than the real one."""
    from afsim_lite.traces.database import open_database, rows_of

    conditions = ["seq > ?", "time BETWEEN ? AND ?"]
    values: list[object] = [after, selection.start, selection.end]
    for name, globs in selection.globs().items():
        conditions.append("(" + " OR ".join([f"{name} GLOB ?"] * len(globs)) + ")")
        values += (re.sub(r"\[.*\]|[][?\\\ud800-\udfff]", "*", glob) for glob in globs)
    query = f"SELECT seq FROM events WHERE {' AND '.join(conditions)}"
    with open_database(trace) as connection:
        yield from chain.from_iterable(rows_of(connection, query, values))


def numbered(trace: Trace, numbers: Iterator[int]) -> Iterator[Line]:
    """Finds events by ascending `seq`, and parses hardly any others."""
    wanted = next(numbers, None)
    for block in trace.blocks():
        if wanted is None:
            return
        last = trace.event_or_none(block[block.rfind(b"\n", 0, -1) + 1 :])
        if last is not None and last["seq"] < wanted:
            continue
        lines = block[:-1].split(b"\n")
        # Numbers are consecutive unless the file was edited, so a number gives its own line.
        while last is not None and wanted is not None and 0 <= last["seq"] - wanted < len(lines):
            line = lines[wanted - last["seq"] - 1]
            event = trace.event_or_none(line)
            if event is None or event["seq"] != wanted:
                break
            yield event, line
            wanted = next(numbers, None)
        if wanted is not None and (last is None or wanted <= last["seq"]):
            for line in lines:
                event = trace.event_or_none(line)
                if event is not None and event["seq"] == wanted:
                    yield event, line
                    wanted = next(numbers, None)
    if wanted is not None:
        trace.verify()
