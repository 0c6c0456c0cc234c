"""A trace's statistics, and two traces' differences, as tables for the terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from afsim_lite.output.tables import number_text, plain_table
from afsim_lite.traces.diff import Figure
from afsim_lite.traces.distributions import Distribution, Owner
from afsim_lite.traces.exchanges import ENDINGS
from afsim_lite.traces.reader import Trace
from afsim_lite.traces.stats import COUNTED, TraceStats
from afsim_lite.traces.wording import figure

_STATISTICS = ("mean", "p50", "p95", "p99", "max")


class Section(NamedTuple):
    """`figures` gives an owner's row. It is asked only for those that are shown."""

    title: str
    columns: Sequence[str]
    owners: Sequence[Owner]
    figures: Callable[[Owner], Iterable[Figure]]
    label: Callable[[Owner], str] = ".".join


def stats_heading(trace: Trace, stats: TraceStats) -> Iterator[str]:
    header = trace.header
    title = f"{header['name']}: run" if header["name"] else "Run"
    title += f" {header['run']}, seed {header['seed']}: {stats.events.total():,} events"
    yield f"{title} in {stats.end_time:,.12g} s" + ("" if stats.is_complete else " (incomplete)")
    if stats.end_time <= stats.measured_after:
        yield f"It ends within the warm-up of {figure(stats.warmup)} s, so nothing is measured."
    elif stats.warmup:
        yield f"All but the count of events is measured from {figure(stats.warmup)} s."


def stats_tables(stats: TraceStats, most_rows: int) -> Iterator[RenderableType]:
    for title, columns, owners, figures, label in _sections(stats):
        cells = [[label(each), *map(number_text, figures(each))] for each in owners[:most_rows]]
        yield from _table([title, *columns], cells, len(owners))


def _sections(stats: TraceStats) -> Iterator[Section]:
    events = [(name,) for name in stats.events]
    yield Section("Events", ["count"], events, lambda owner: [stats.events[owner[0]]])
    counted = [name for name in COUNTED.values() if any(n[name] for n in stats.parts.values())]
    yield _counts("Messages", stats.parts, counted)
    yield _by_reason("Discarded", stats.discards)
    waits = _distributions("Queue waits (s)", stats.waits)
    yield waits._replace(
        columns=[*waits.columns, "longest\nqueue"],
        figures=lambda owner: [*waits.figures(owner), stats.longest_queues.get(owner, 0)],
    )
    yield _distributions("Latency (s)", stats.latencies)
    yield Section(
        "Exchanges",
        [*ENDINGS, "moved"],
        [(item,) for item in stats.items],
        lambda owner: [*(stats.items[owner[0]][name] for name in ENDINGS), stats.moved[owner[0]]],
    )
    yield _counts("Transactors", stats.transactors, ENDINGS)
    yield _by_reason("Failed requests", stats.failures)
    yield _distributions("Request waits (s)", stats.request_waits)


def difference_table(
    changes: Sequence[tuple[str, Figure, Figure]], most_rows: int
) -> Iterator[RenderableType]:
    cells = [
        [name, number_text(one), number_text(other), _change(one, other)]
        for name, one, other in changes[:most_rows]
    ]
    return _table(["In total", "A", "B", "B - A"], cells, len(changes))


def _table(headings: list[str], rows: list[list[str]], total: int) -> Iterator[RenderableType]:
    if rows:
        yield Text()
        yield plain_table(headings, rows)
    if total > len(rows):
        yield Text(f"... and {total - len(rows):,} more; --limit shows more", "dim")


def _change(one: Figure, other: Figure) -> str:
    if one is None or other is None:
        return "-"
    return ("+" if other > one else "") + number_text(other - one)


def _counts(title: str, counts: Mapping[Owner, Mapping[str, int]], names: Sequence[str]) -> Section:
    return Section(title, names, sorted(counts), lambda owner: [counts[owner][n] for n in names])


def _by_reason(title: str, counts: Mapping[Owner, int]) -> Section:
    """The last name of each owner is a reason."""
    return Section(
        title,
        ["count"],
        sorted(counts, key=lambda owner: -counts[owner]),
        lambda owner: [counts[owner]],
        lambda owner: f"{'.'.join(owner[:-1])}: {owner[-1]}",
    )


def _distributions(title: str, times: Mapping[Owner, Distribution]) -> Section:
    return Section(
        title,
        ["count", *_STATISTICS],
        sorted(times),
        lambda owner: [times[owner].size, *map(times[owner].statistic, _STATISTICS)],
    )
