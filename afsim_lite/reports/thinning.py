"""Cuts long series down to what a chart can show, without losing their peaks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from afsim_lite.traces.database import Connection

MOST_CHARTS = 24
# Shared among the series of a section, so that a few are drawn more finely than many.
POINTS_IN_SECTION = 24_000
MOST_POINTS_IN_SERIES = 4_000


class Charts(NamedTuple):
    """A section's charts, and how many there would be without a limit."""

    shown: list[dict[str, object]]
    total: int


class Series(NamedTuple):
    points: list[tuple[Any, ...]]
    is_thinned: bool


def thinned(
    database: Connection, points: str, measures: Sequence[str], series_count: int
) -> dict[int, Series]:
    """Gives the points of each series in order, as many as are its share.

    The query `points` has the columns `series`, `position` (unique and rising), `time`, and any
    more. A longer series is cut into equal spans of time, and each keeps its first and last points
    and those at which one of the columns `measures` is lowest or highest.
    """
    most = min(MOST_POINTS_IN_SERIES, POINTS_IN_SECTION // series_count)
    extremes = [
        f"arg_{end}(position, ({measure}, position))"
        for measure in measures
        for end in ("min", "max")
    ]
    picks = ["min(position)", "max(position)", *extremes]
    spans = max(1, most // len(picks) - 1)
    rows = database.execute(f"""
        WITH points AS NOT MATERIALIZED ({points}),
        sizes AS (
            SELECT series, count(*) > {most} AS is_long, min(time) AS start,
                greatest(max(time) - min(time), 1e-9) / {spans} AS span
            FROM points GROUP BY series),
        kept AS (
            SELECT series, is_long, unnest([{", ".join(picks)}]) AS position
            FROM points JOIN sizes USING (series)
            GROUP BY series, is_long, if(is_long, floor((time - start) / span), position))
        SELECT series, is_long, points.* EXCLUDE (series, position)
        FROM points JOIN (SELECT DISTINCT * FROM kept) USING (series, position)
        ORDER BY series, position
    """).fetchall()
    found: dict[tuple[int, bool], list[tuple[Any, ...]]] = defaultdict(list)
    for row in rows:
        found[row[:2]].append(row[2:])
    return {series: Series(kept, is_long) for (series, is_long), kept in found.items()}


def series_chart(
    name: str, facts: list[str], points: list[tuple[Any, ...]], is_thinned: bool
) -> dict[str, object]:
    note = "thinned, with peaks and troughs kept" if is_thinned else ""
    return {
        "name": name,
        "caption": " · ".join(filter(None, [*facts, note])),
        "points": [(rounded(time), rounded(value)) for time, value in points],
    }


def rounded(value: float) -> float:
    """Few enough digits to keep the page small, and more than a chart can show."""
    return float(f"{value:.10g}")
