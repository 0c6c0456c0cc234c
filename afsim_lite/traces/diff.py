"""Where two runs part, and what differs between them in total."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import NamedTuple

from afsim_lite.traces.fields import Record
from afsim_lite.traces.listing import EventText
from afsim_lite.traces.reader import Trace
from afsim_lite.traces.stats import TraceStats
from afsim_lite.traces.wording import figure

Figure = int | float | None

_SETTINGS = ("version", "numpy", "seed", "run", "end_time", "warmup", "left_out")


class Parting(NamedTuple):
    """After `shared` equal events come these two; None where a trace has ended."""

    shared: int
    first: Record | None
    second: Record | None

    def fields(self) -> list[str]:
        """Those that differ. Moving a line of the input changes `source`, but not the run."""
        first, second = self.first or {}, self.second or {}
        names = {**first, **second}
        return [name for name in names if name != "source" and first.get(name) != second.get(name)]


def parting(first: Trace, second: Trace) -> Parting | None:
    for shared, (one, other) in enumerate(zip_longest(first.lines(), second.lines())):
        if one is None or other is None or one[1] != other[1]:
            found = Parting(
                shared,
                one and first.parse(one[1], one[0]),
                other and second.parse(other[1], other[0]),
            )
            if found.fields():
                return found
    return None


def comparison_lines(
    first: Trace, second: Trace, point: Parting | None, count: int
) -> Iterator[str]:
    if point is None:
        yield f"The runs are the same: {count:,} identical events."
    else:
        events = {"A": point.first, "B": point.second}
        time = min(each["time"] for each in events.values() if each)
        yield f"The runs first differ at {figure(time)} s, after {point.shared:,} equal events:"
        for name, event in events.items():
            yield f"  {name}: {EventText().line(event)[:-1] if event else 'the trace ends here'}"
        if point.first and point.second and point.first["event"] == point.second["event"]:
            for name in point.fields():
                values = (json.dumps(each.get(name)) for each in (point.first, point.second))
                yield f"  {name} differs: {' and '.join(values)}"
    if settings := list(_changed_settings(first, second)):
        yield ""
        yield "How A and B were set up differently:"
        yield from (f"  {each}" for each in settings)


def _changed_settings(first: Trace, second: Trace) -> Iterator[str]:
    ones, others = _settings(first), _settings(second)
    for name in {**ones, **others}:
        if ones.get(name) != others.get(name):
            yield f"{name}: {ones.get(name, 'not set')} and {others.get(name, 'not set')}"
    hashes, other_hashes = first.input_hashes(), second.input_hashes()
    for name in {**hashes, **other_hashes}:
        if name not in hashes or name not in other_hashes:
            yield f"input {name}: only in {'A' if name in hashes else 'B'}"
        elif hashes[name] != other_hashes[name]:
            yield f"input {name}: edited"


def changed_totals(first: TraceStats, second: TraceStats) -> Iterator[tuple[str, Figure, Figure]]:
    ones, others = _totals(first), _totals(second)
    for name in {**ones, **others}:
        one, other = ones.get(name), others.get(name)
        # A count that is absent is zero.
        one = 0 if one is None and isinstance(other, int) else one
        other = 0 if other is None and isinstance(one, int) else other
        is_close = one is not None and other is not None and math.isclose(one, other, rel_tol=1e-11)
        if one != other and not is_close:
            yield name, one, other


def _settings(trace: Trace) -> dict[str, str]:
    settings = {name: json.dumps(trace.header.get(name)) for name in _SETTINGS}
    return settings | {f"-D {name}": str(value) for name, value in trace.header["defines"].items()}


def _totals(stats: TraceStats) -> Mapping[str, Figure]:
    moved = {f"{item} moved": quantity for item, quantity in stats.moved.items()}
    return {**stats.events, "last event's time": stats.end_time, **moved, **stats.metrics().values}
