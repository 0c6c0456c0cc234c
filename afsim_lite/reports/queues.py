"""Queue lengths over time, and the busiest queue."""

from __future__ import annotations

from afsim_lite.reports.findings import Finding
from afsim_lite.reports.thinning import MOST_CHARTS, Charts, series_chart, thinned
from afsim_lite.reports.wording import counted, dotted, duration_text, time_text
from afsim_lite.traces.database import Connection
from afsim_lite.traces.distributions import Owner
from afsim_lite.traces.stats import TraceStats

# A queue is emptied when its part is turned off or its platform deleted, with no length reported.
_LENGTHS = """
    SELECT series, seq AS position, time, coalesce(queue_length, 0) AS length
    FROM events JOIN queues USING (platform, part)
    WHERE queue_length IS NOT NULL OR event IN ('PROCESSOR_TURNED_OFF', 'COMM_TURNED_OFF')
    UNION ALL
    SELECT series, seq, time, 0 FROM events JOIN queues USING (platform)
    WHERE event = 'PLATFORM_DELETED'
"""


def _busiest_first(stats: TraceStats) -> list[Owner]:
    """The queues that held messages: the longest first, then those with the most time waited."""
    longest = stats.longest_queues
    return sorted(longest, key=lambda owner: (-longest[owner], -stats.waits[owner].total, owner))


def queue_charts(database: Connection, stats: TraceStats) -> Charts:
    owners = _busiest_first(stats)[:MOST_CHARTS]
    if not owners:
        return Charts([], 0)
    database.execute("CREATE TEMP TABLE queues (series INTEGER, platform VARCHAR, part VARCHAR)")
    database.executemany(
        "INSERT INTO queues VALUES (?, ?, ?)", [(n, *owner) for n, owner in enumerate(owners)]
    )
    charts = []
    for series, (points, is_thinned) in thinned(
        database, _LENGTHS, ["length"], len(owners)
    ).items():
        owner, last = owners[series], points[-1][1]
        facts = [f"longest {stats.longest_queues[owner]:,}", f"{last:,} waiting at the end"]
        whole = [(0.0, 0), *points, (stats.end_time, last)]
        charts.append(series_chart(dotted(*owner), facts, whole, is_thinned))
    return Charts(charts, len(stats.longest_queues))


def busiest_queue(database: Connection, stats: TraceStats) -> list[Finding]:
    """The event that explains it is the one that took the queue to its peak."""
    if not stats.longest_queues:
        return []
    owner = _busiest_first(stats)[0]
    longest, waits = stats.longest_queues[owner], stats.waits[owner]
    ((seq, time),) = database.execute(
        """
        SELECT min(seq), min(time) FROM events
        WHERE event = 'MESSAGE_QUEUED' AND platform = ? AND part = ? AND queue_length = ?
            AND time >= ?
        """,
        [*owner, longest, stats.warmup],
    ).fetchall()
    details = [
        f"{counted(longest, 'message')} waiting at {time_text(time if seq else stats.warmup)}"
    ]
    if waits.size:
        details.append(f"mean wait {duration_text(waits.statistic('mean'))}")
        details.append(f"longest {duration_text(waits.most)}")
    return [Finding("note", f"{dotted(*owner)} had the busiest queue", " · ".join(details), seq)]
