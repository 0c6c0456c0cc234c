"""A trace's events as lines of text, JSON or CSV."""

from __future__ import annotations

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from afsim_lite.kernel.events import Event, EventKind, Value
from afsim_lite.models.events import EVENTS
from afsim_lite.output.csv_cells import csv_cell
from afsim_lite.output.log import MOST_REMEMBERED, LogFormat
from afsim_lite.text.safety import on_one_line
from afsim_lite.traces.fields import COMMON, FIELDS, Record, event_ticks, part_of
from afsim_lite.traces.selection import Line


class EventText:
    """The line that the run logged, and then the event's number."""

    def __init__(self, style: Callable[[str], str] = str) -> None:
        self._format = LogFormat(style)
        self._kinds = dict(EVENTS)

    def line(self, event: Record) -> str:
        kind = self._kinds.get(event["event"]) or self._add_kind(event)
        values = tuple(map(event.get, kind.logged_fields))
        if event["event"] not in EVENTS:
            values = tuple(map(_plain, values))
        platform, part = part_of(event)
        logged = Event(kind, 0, event_ticks(event), 0, platform, part, "", values, ())
        return f"{self._format.line(logged)[:-1]} Seq: {event['seq']}\n"

    def _add_kind(self, event: Record) -> EventKind:
        """A later release may write events that this one does not know."""
        fields = " ".join(name for name in event if name not in COMMON and name.isidentifier())
        kind = self._kinds[event["event"]] = EventKind(
            on_one_line(event["event"]), fields, None, ""
        )
        return kind


def _plain(value: Any) -> Value:
    """A later release may write lists or objects, which a log line shows as JSON."""
    return json.dumps(value) if isinstance(value, list | dict) else value


def as_text(lines: Iterable[Line], style: Callable[[str], str] = str) -> Iterator[str]:
    text = EventText(style)
    return (text.line(event) for event, _ in lines)


def as_json_lines(lines: Iterable[Line]) -> Iterator[str]:
    for event, line in lines:
        text = line.decode().strip()
        yield (text if text.isprintable() else json.dumps(event, separators=(",", ":"))) + "\n"


def as_csv(lines: Iterable[Line]) -> Iterator[str]:
    # `writerow` returns what `write` does, which here is the row's text.
    rows = csv.writer(SimpleNamespace(write=str), lineterminator="\n")
    yield rows.writerow(FIELDS)
    cell_of = lru_cache(MOST_REMEMBERED)(csv_cell)
    blank: dict[str, Value] = dict.fromkeys(FIELDS, "")
    for event, _ in lines:
        cells = blank.copy()
        for name, value in event.items():
            if name in cells:
                cells[name] = cell_of(value) if type(value) in (str, bool) else value
        yield rows.writerow(cells.values())
