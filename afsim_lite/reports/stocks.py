"""The levels of containers and fuel tanks over time."""

from __future__ import annotations

from typing import NamedTuple

from afsim_lite.output.tables import number_text
from afsim_lite.reports.thinning import MOST_CHARTS, Charts, rounded, series_chart, thinned
from afsim_lite.reports.wording import clipped, dotted
from afsim_lite.traces.database import Connection

# An unlimited level is null, and cannot be drawn.
_IS_LEVEL = "event = 'LEVEL_CHANGED' AND stock IS NOT NULL AND level + slope IS NOT NULL"


class Stock(NamedTuple):
    series: int
    platform: str
    part: str
    name: str
    item: str | None
    capacity: float | None


def stock_charts(database: Connection, end: float) -> Charts:
    """Stocks that ran empty come first, then those that came nearest to it."""
    database.execute(f"""
        CREATE TEMP TABLE stocks AS
        SELECT min(seq) AS series, platform, part, stock, any_value(item), max(capacity),
            bool_or(slope <> 0) OR min(level) < max(level) AS has_changed,
            least(
                min(level) FILTER (time > 0),
                arg_max(level + slope * (coalesce(deleted, {end!r}::DOUBLE) - time), seq)
            ) / nullif(max(level), 0) AS lowest
        FROM events LEFT JOIN departures USING (platform)
        WHERE {_IS_LEVEL} GROUP BY platform, part, stock
    """)
    found = database.execute(f"""
        SELECT count(*) OVER (), * EXCLUDE (has_changed, lowest) FROM stocks WHERE has_changed
        ORDER BY lowest, series LIMIT {MOST_CHARTS}
    """).fetchall()
    if not found:
        return Charts([], 0)
    stocks = [Stock(*row[1:]) for row in found]
    series = thinned(database, _corners(database, stocks, end), ["level"], len(stocks))
    charts = []
    for stock in stocks:
        points, is_thinned = series[stock.series]
        levels = [level for _, level in points]
        facts = [
            clipped(stock.item or ""),
            f"lowest {number_text(min(levels))}",
            f"last {number_text(levels[-1])}",
            f"capacity {number_text(stock.capacity)}" if stock.capacity is not None else "",
        ]
        name = dotted(stock.platform, stock.part, stock.name if stock.item else None)
        capacity = None if stock.capacity is None else rounded(stock.capacity)
        charts.append({**series_chart(name, facts, points, is_thinned), "capacity": capacity})
    return Charts(charts, found[0][0])


def _corners(database: Connection, stocks: list[Stock], end: float) -> str:
    """Both ends of each straight stretch: a tank is lowest just before it is filled at a stroke."""
    database.execute(
        f"""
        CREATE TEMP TABLE stretches AS
        SELECT series, seq, time, level, slope, greatest(time, coalesce(
            lead(time) OVER (PARTITION BY series ORDER BY seq), deleted, $end)) AS until
        FROM events JOIN stocks USING (platform, part, stock) LEFT JOIN departures USING (platform)
        WHERE {_IS_LEVEL} AND series IN (SELECT unnest($chosen))
        """,
        {"end": end, "chosen": [stock.series for stock in stocks]},
    )
    # The clock's nanoseconds can leave a crumb where the tank is empty.
    return """
        SELECT series, 2 * seq AS position, time, level FROM stretches
        UNION ALL
        SELECT series, 2 * seq + 1, until,
            if(reached > abs(slope) * 2e-9 + level * 1e-12, reached, 0)
        FROM (SELECT *, level + slope * (until - time) AS reached FROM stretches) WHERE until > time
    """
