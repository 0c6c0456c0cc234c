"""A run's metrics as tables for the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from afsim_lite.kernel.metrics import Metrics
from afsim_lite.text.safety import on_one_line

MOST_ROWS = 30

Row = dict[str, int | float | None]


class Section(NamedTuple):
    """A table with a row for each owner that has the metric `key`."""

    title: str
    key: str
    columns: str


SECTIONS = (
    Section("Sources", "sent", "sent"),
    Section("Processors", "ignored", "received completed ignored discarded unfinished"),
    Section("Comms", "transmitted", "transmitted received discarded unfinished"),
    Section("Queues", "queue_mean", "wait_mean wait_p95 wait_max queue_mean queue_max utilization"),
    Section("Latency", "latency_mean", "latency_mean latency_p95 latency_max"),
    Section("Containers", "level", "level level_min level_mean in out adjusted"),
    Section(
        "Transactors",
        "refused",
        "completed cancelled failed refused unfinished utilization wait_mean",
    ),
    Section("Fuel", "burned", "remaining minimum burned empty_at"),
    Section("Your metrics", "count", "count mean min max p50 p95"),
)


def number_text(value: int | float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if isinstance(value, int) or 1e3 <= abs(value) < 1e15 else f"{value:.4g}"


def plain_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """Names in the first column, numbers in the rest. No cell is read as markup."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    table.add_column(Text(headings[0]), overflow="fold")
    for heading in headings[1:]:
        table.add_column(Text(heading), justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*(Text(on_one_line(cell)) for cell in row))
    return table


def summary_tables(metrics: Metrics) -> Iterator[RenderableType]:
    owners: dict[str, Row] = {}
    for name, value in metrics.values.items():
        owner = ".".join(metrics.owners[name])
        owners.setdefault(owner, {})[name[len(owner) + 1 :]] = value
    for section in SECTIONS:
        rows = [(owner, row) for owner, row in owners.items() if _is_shown(section, row)]
        if rows:
            columns = section.columns.split()
            headings = [section.title, *(each.replace("_", "\n") for each in columns)]
            cells = (
                [owner, *(number_text(row.get(each)) for each in columns)]
                for owner, row in rows[:MOST_ROWS]
            )
            yield Text()
            yield plain_table(headings, cells)
        if len(rows) > MOST_ROWS:
            yield Text(
                f"... and {len(rows) - MOST_ROWS:,} more; --summary FILE.json has them all", "dim"
            )
    if "dis" in owners:
        counts = ((name.replace("_", " "), number_text(n)) for name, n in owners["dis"].items())
        yield Text()
        yield plain_table(["DIS link", "count"], counts)
    for owner, row in owners.items():
        if row.get("ran_dry"):
            platform = on_one_line(owner.removesuffix(".fuel"))
            yield Text(f"{platform} ran out of fuel at {row['empty_at']:.12g} s", "yellow")


def _is_shown(section: Section, row: Row) -> bool:
    if section.key not in row:
        return False
    if section.title == "Processors" and not row["received"]:
        return bool(row["unfinished"]) or "queue_mean" in row
    return section.title != "Queues" or bool(row["busy_mean"] or row["queue_max"])
