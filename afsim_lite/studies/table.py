"""A study's results as a table for the terminal."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from afsim_lite.output.tables import number_text, plain_table
from afsim_lite.studies.results import Row, StudyResult
from afsim_lite.text.safety import on_one_line

ENDLESS = 10_000


def print_results(console: Console, result: StudyResult, metrics: Sequence[str]) -> None:
    """Where one table is too wide for the terminal, each metric gets its own under its name."""
    room = console.width if console.is_terminal else ENDLESS
    console.width = ENDLESS  # lines that wrap are better than numbers that are cut
    whole = _table(result, metrics, is_named=True)
    if console.measure(whole).maximum <= room:
        console.print(Text(), whole)
        return
    for metric in metrics:
        console.print(Text(f"\n{on_one_line(metric)}", "bold"))
        console.print(_table(result, [metric], is_named=False))


def _table(result: StudyResult, metrics: Sequence[str], is_named: bool) -> Table:
    """A row for each metric and variant. Columns that would say nothing are left out."""
    varied = list(result.variants[0])
    width = len(result.metrics)
    places = {name: place for place, name in enumerate(result.metrics)}
    most_runs = max(row["runs"] for row in result.summary)
    is_uneven = bool(result.failures)
    rows = []
    for metric in metrics:
        for number, variant in enumerate(result.variants):
            place = number * width + places[metric]
            row = result.summary[place]
            is_uneven |= row["runs"] != most_runs
            rows.append(
                [
                    metric if is_named and not number else "",
                    *variant.values(),
                    number_text(row["mean"]),
                    _interval(row),
                    f"{row['runs']:,}",
                    "" if row["pooled"] is None else number_text(row["pooled"]),
                    _difference(result.comparison[place - width]) if number else "",
                ]
            )
    headings = ["metric", *varied, "mean", "95% interval", "runs", "pooled", "change from first"]
    kept = [
        column
        for column, heading in enumerate(headings)
        if any(row[column] for row in rows) and (heading != "runs" or is_uneven)
    ]
    return plain_table([headings[at] for at in kept], ([row[at] for at in kept] for row in rows))


def _interval(row: Row) -> str:
    if row["ci_low"] is None or row["runs"] == 1:
        return ""
    return f"{number_text(row['ci_low'])} to {number_text(row['ci_high'])}"


def _difference(row: Row) -> str:
    """`*` marks an interval that leaves zero out, and `~` one that does not."""
    change, low, high = row["difference"], row["ci_low"], row["ci_high"]
    if change is None:
        return ""
    text = ("+" if change > 0 else "") + number_text(change)
    if low is None or row["runs"] == 1:
        return text
    return f"{text} ± {number_text(high - change)} {'*' if low > 0 or high < 0 else '~'}"
