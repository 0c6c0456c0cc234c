"""Histograms of how long messages waited for a server, and requests for a transfer."""

from __future__ import annotations

import math
from collections import defaultdict
from typing import NamedTuple

from afsim_lite.reports.thinning import MOST_CHARTS, Charts, rounded
from afsim_lite.reports.wording import clipped, counted, dotted, duration_text, unit_for
from afsim_lite.traces.database import Connection, rows_of
from afsim_lite.traces.distributions import Distribution
from afsim_lite.traces.stats import TraceStats, request_waits

FEWEST_BINS = 20
MOST_BINS = 50

# From, to and count.
Bin = tuple[float, float, int]

# The bins behind the quantiles in `stats` grow, and would give uneven counts in even ones.
_BINS = """
    WITH waited AS (
        SELECT series, width, wait, time FROM events JOIN histograms USING (platform, part)
        UNION ALL
        SELECT series, width, round(started - asked, 9), started
        FROM exchanges JOIN histograms USING (item))
    SELECT series, greatest(ceil(round(wait / width, 9)), 1) AS bin, count(*) FROM waited
    WHERE wait > 0 AND time > ? GROUP BY series, bin ORDER BY series, bin
"""


class Waiting(NamedTuple):
    """At a part's queue, or for an item."""

    waits: Distribution
    platform: str | None = None
    part: str | None = None
    item: str | None = None


def wait_charts(database: Connection, stats: TraceStats) -> Charts:
    """Waits of zero are only counted, since their bar would dwarf the rest."""
    everyone = [Waiting(waits, *owner) for owner, waits in stats.waits.items()]
    # One requestor seldom asks often enough for a histogram, so those of an item are pooled.
    by_item = request_waits(database, "item", stats.measured_after)
    everyone += [Waiting(waits, item=item) for (item,), waits in by_item]
    waited = [each for each in everyone if each.waits.most > 0.0]
    shown = sorted(waited, key=lambda each: -each.waits.total / each.waits.size)[:MOST_CHARTS]
    if not shown:
        return Charts([], 0)
    widths = [_bin_width(each.waits) for each in shown]
    database.execute("""CREATE TEMP TABLE histograms (
        series INTEGER, width DOUBLE, platform VARCHAR, part VARCHAR, item VARCHAR)""")
    database.executemany(
        "INSERT INTO histograms VALUES (?, ?, ?, ?, ?)",
        [(series, widths[series], *each[1:]) for series, each in enumerate(shown)],
    )
    bins: dict[int, list[Bin]] = defaultdict(list)
    for series, bin, count in rows_of(database, _BINS, [stats.measured_after]):
        width = widths[series]
        bins[series].append((rounded((bin - 1) * width), rounded(bin * width), count))
    return Charts([_chart(shown[series], own) for series, own in bins.items()], len(waited))


def _bin_width(waits: Distribution) -> float:
    """A round number in the unit of the chart's axis."""
    _, unit = unit_for(waits.most)
    least = waits.most / unit / min(MOST_BINS, max(FEWEST_BINS, 2.0 * math.sqrt(waits.size)))
    power = 10.0 ** math.floor(math.log10(least))
    return unit * next(step * power for step in (1, 2, 2.5, 5, 10) if step * power >= least)


def _chart(waiting: Waiting, bins: list[Bin]) -> dict[str, object]:
    waits, item = waiting.waits, waiting.item
    everything = counted(waits.size, "request" if item else "message")
    facts = [
        f"{sum(count for _, _, count in bins):,} of {everything} waited",
        f"mean of all {duration_text(waits.statistic('mean'))}",
        f"p95 {duration_text(waits.statistic('p95'))}",
        f"longest {duration_text(waits.most)}",
    ]
    name = f"Requests for {clipped(item)}" if item else dotted(waiting.platform, waiting.part)
    return {"name": name, "caption": " · ".join(facts), "bins": bins}
