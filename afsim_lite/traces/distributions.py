"""The mean and percentiles of many owners' times at once, as the run's own summary has them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from afsim_lite.kernel.samples import BINS_PER_E_FOLD
from afsim_lite.traces.database import Connection, rows_of

Owner = tuple[str, ...]

# Grouping a column `value` by BIN, and selecting SKETCH, gives the rows that `distributions` takes.
BIN = f"CASE WHEN value > 0 THEN floor(ln(value) * {BINS_PER_E_FOLD})::INTEGER END"
SKETCH = """count(value)::DOUBLE AS counted, max(value) AS high,
    least(greatest(avg(value), min(value)), max(value)) AS mean"""

# A percentile is the mean of the bin that holds its rank, but the last rank is known exactly.
_PERCENTILES = ", ".join(
    f"""if({percent} * sum(counted) > 100 * (sum(counted) - 1), max(high),
        min(mean) FILTER (100 * so_far >= {percent} * everything))"""
    for percent in (50, 95, 99)
)


class Distribution(NamedTuple):
    """`size` is the number of values. With none, they have no statistics."""

    size: int = 0
    total: float = 0.0
    most: float = 0.0
    p50: float = 0.0
    p95: float = 0.0
    p99: float = 0.0

    def statistic(self, name: str) -> float | None:
        """`mean`, `max`, `p50`, `p95` or `p99`."""
        if self.size == 0:
            return None
        if name == "mean":
            return self.total / self.size
        return self.most if name == "max" else float(getattr(self, name))


def distributions(
    connection: Connection, owner: str, sketches: str, parameters: object = None
) -> Iterator[tuple[Owner, Distribution]]:
    """`owner` names some columns of the query `sketches`. A null in them becomes empty text."""
    query = f"""
        WITH ranked AS (
            SELECT {owner}, counted, mean, high, sum(counted) OVER owner AS everything,
                sum(counted) OVER (owner ORDER BY mean ROWS UNBOUNDED PRECEDING) AS so_far
            FROM ({sketches}) WHERE counted > 0 WINDOW owner AS (PARTITION BY {owner})
        )
        SELECT {owner}, sum(counted)::BIGINT, sum(mean * counted), max(high), {_PERCENTILES}
        FROM ranked GROUP BY {owner} ORDER BY {owner}
    """
    names = -len(Distribution._fields)
    for row in rows_of(connection, query, parameters):
        yield tuple(name or "" for name in row[:names]), Distribution(*row[names:])
