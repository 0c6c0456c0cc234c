"""Chooses the events that a page has room for, each with the chain of its causes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from afsim_lite.reports.page import as_json, encoded
from afsim_lite.reports.wording import clipped
from afsim_lite.traces.database import Connection, events_where
from afsim_lite.traces.fields import COMMON, Record
from afsim_lite.traces.wording import sentence

FIRST_EVENTS = 8_000
LAST_EVENTS = 2_000
TROUBLE_EVENTS = 500
NEIGHBOURS = 20
LONGEST_CHAIN = 30
MOST_CAUSES = 8_000
BATCH = 2_000

IS_TROUBLE = "event IN ('MESSAGE_DISCARDED', 'EXCHANGE_REQUEST_FAILED') OR kind = 'empty'"


class Row(NamedTuple):
    """In the order that `trace-events.js` reads."""

    seq: int
    time: float
    event: str
    platform: str | None
    part: str | None
    cause: int | None
    source: str | None
    sentence: str
    fields: str


def excerpt(database: Connection, examples: Sequence[int], room: int) -> list[Row]:
    """Gives as many events as fit in `room` bytes, starting with the `examples` of findings."""
    wanted = list(dict.fromkeys(_by_importance(database, examples)))
    rows = _fetch(database, wanted)
    _add_causes(database, rows, wanted)
    chosen: dict[int, Row] = {}
    for seq in wanted:
        for row in _chain(rows, seq):
            if row.seq not in chosen:
                room -= len(encoded(as_json(row))) + 1
                if room < 0:
                    return sorted(chosen.values())
                chosen[row.seq] = row
    return sorted(chosen.values())


def _by_importance(database: Connection, examples: Sequence[int]) -> Iterator[int]:
    def numbers(clauses: str) -> list[int]:
        return [seq for (seq,) in database.execute(f"SELECT seq FROM events {clauses}").fetchall()]

    first = numbers(f"ORDER BY seq LIMIT {FIRST_EVENTS}")
    last = numbers(f"ORDER BY seq DESC LIMIT {LAST_EVENTS}")
    yield from examples
    yield from (*first[:100], *last[:100])
    for example in examples:
        yield from range(example - NEIGHBOURS, example + NEIGHBOURS)
    yield from numbers(f"WHERE {IS_TROUBLE} ORDER BY seq LIMIT {TROUBLE_EVENTS}")
    yield from (*first[:LAST_EVENTS], *last, *first)


def _add_causes(database: Connection, rows: dict[int, Row], wanted: list[int]) -> None:
    """Each generation may add its share only, which goes to the most important events."""
    generation = wanted
    for depth in range(1, LONGEST_CHAIN):
        causes = (rows[seq].cause for seq in generation if seq in rows)
        generation = list(dict.fromkeys(filter(None, causes)))
        missing = [seq for seq in generation if seq not in rows][: MOST_CAUSES // depth]
        if missing:
            rows.update(_fetch(database, missing))


def _chain(rows: dict[int, Row], seq: int) -> Iterator[Row]:
    for _ in range(LONGEST_CHAIN):
        if seq not in rows:
            return
        yield rows[seq]
        seq = rows[seq].cause or 0


def _fetch(database: Connection, numbers: list[int]) -> dict[int, Row]:
    # The numbers go as one text, since a long list is slow to pass.
    clause = "seq IN (SELECT unnest($numbers::JSON::BIGINT[]))"
    rows = {}
    for start in range(0, len(numbers), BATCH):
        for event in events_where(database, clause, numbers=str(numbers[start : start + BATCH])):
            rows[event["seq"]] = _row(event)
    return rows


def _row(whole: Record) -> Row:
    event = {field: _brief(value) for field, value in whole.items()}
    fields = (
        f"{field}={value:.7g}" if isinstance(value, float) else f"{field}={value}"
        for field, value in event.items()
        if field not in COMMON and value != ""
    )
    return Row(
        event["seq"],
        whole["time"],
        event["event"],
        event.get("platform"),
        event.get("part"),
        event.get("cause"),
        event.get("source"),
        sentence(event),
        " ".join(fields),
    )


def _brief(value: object) -> Any:
    if isinstance(value, float):
        return float(f"{value:.7g}") if abs(value) < 1e7 else value
    return clipped(value) if isinstance(value, str) else value
