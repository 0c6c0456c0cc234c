"""A trace's statistics, and two traces' differences, as tables for the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.console import RenderableType
from rich.text import Text

from afsim_lite.kernel.statistics import Samples
from afsim_lite.output.tables import MOST_ROWS, number_text, plain_table
from afsim_lite.traces.diff import Figure
from afsim_lite.traces.stats import COUNTED, Owner, TraceStats

Row = tuple[Owner, Sequence[Figure]]

_ENDINGS = ("completed", "cancelled", "failed", "unfinished")
_STATISTICS = ("mean", "p50", "p95", "p99", "max")


def stats_tables(stats: TraceStats, most_rows: int = MOST_ROWS) -> Iterator[RenderableType]:
    counts = [name for name in COUNTED.values() if any(each[name] for each in stats.parts.values())]
    waits = (
        (owner, [*figures, stats.longest_queues.get(owner, 0)])
        for owner, figures in _distributions(stats.waits)
    )
    items = (
        ((item,), [*(each[name] for name in _ENDINGS), stats.moved[item]])
        for item, each in stats.items.items()
    )
    sections: list[tuple[str, Sequence[str], Iterable[Row]]] = [
        ("Events", ["count"], (((name,), [count]) for name, count in stats.events.items())),
        ("Messages", counts, _counts(stats.parts, counts)),
        ("Discarded", ["count"], _by_reason(stats.discards)),
        ("Queue waits (s)", ["count", *_STATISTICS, "longest\nqueue"], waits),
        ("Latency (s)", ["count", *_STATISTICS], _distributions(stats.latencies)),
        ("Exchanges", [*_ENDINGS, "moved"], items),
        ("Transactors", _ENDINGS, _counts(stats.transactors, _ENDINGS)),
        ("Failed requests", ["count"], _by_reason(stats.failures)),
        ("Request waits (s)", ["count", *_STATISTICS], _distributions(stats.request_waits)),
    ]
    for title, columns, rows in sections:
        cells = [[".".join(owner), *map(number_text, figures)] for owner, figures in rows]
        yield from _table([title, *columns], cells, most_rows)


def difference_table(
    changes: Iterable[tuple[str, Figure, Figure]], most_rows: int
) -> Iterator[RenderableType]:
    cells = [
        [name, number_text(one), number_text(other), _change(one, other)]
        for name, one, other in changes
    ]
    return _table(["In total", "A", "B", "B - A"], cells, most_rows)


def _table(headings: list[str], rows: list[list[str]], most_rows: int) -> Iterator[RenderableType]:
    if rows:
        yield Text()
        yield plain_table(headings, rows[:most_rows])
    if len(rows) > most_rows:
        yield Text(f"... and {len(rows) - most_rows:,} more; --limit shows more", "dim")


def _change(one: Figure, other: Figure) -> str:
    if one is None or other is None:
        return "-"
    return ("+" if other > one else "") + number_text(other - one)


def _counts(counters: Mapping[Owner, Mapping[str, int]], names: Sequence[str]) -> Iterator[Row]:
    return ((owner, [each[name] for name in names]) for owner, each in sorted(counters.items()))


def _by_reason(counts: Mapping[Owner, int]) -> Iterator[Row]:
    for (*owner, reason), count in sorted(counts.items(), key=lambda each: -each[1]):
        yield (f"{'.'.join(owner)}: {reason}",), [count]


def _distributions(samples: Mapping[Owner, Samples]) -> Iterator[Row]:
    for owner, each in sorted(samples.items()):
        yield owner, [each.count, *map(each.statistic, _STATISTICS)]
