"""A trace's totals and distributions, worked out as the run's own summary does."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from afsim_lite.kernel.clock import to_seconds, to_ticks
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.traces.database import Connection, open_database, rows_of
from afsim_lite.traces.distributions import BIN, SKETCH, Distribution, Owner, distributions
from afsim_lite.traces.exchanges import gather_exchanges
from afsim_lite.traces.reader import Trace

# The name under which each event is counted for its part.
COUNTED = {
    "MESSAGE_CREATED": "created",
    "MESSAGE_QUEUED": "queued",
    "MESSAGE_PROCESSED": "completed",
    "MESSAGE_IGNORED": "ignored",
    "MESSAGE_DISCARDED": "discarded",
    "MESSAGE_TRANSMITTED": "transmitted",
    "MESSAGE_RECEIVED": "received",
}

# One pass over the file leaves two kinds of row: one per `event` and part, and one per bin of a
# histogram. Bins can be millions, so they are grouped apart, with no column that they do not need.
_TALLY = f"""
    CREATE OR REPLACE TEMP TABLE stats_tally AS
    WITH scanned AS MATERIALIZED (
        SELECT seq, time, cause, event, platform, part, reason, queue_length,
            time > $warmup AS is_measured, event = 'MESSAGE_PROCESSING_STARTED' AS is_wait,
            CASE WHEN is_wait THEN wait WHEN event = 'MESSAGE_PROCESSED' THEN latency END AS value,
            if(is_wait, NULL, type) AS type
        FROM events
    ), starts AS (
        -- A set of event numbers, with a bit for each.
        SELECT seq // 32 AS word, bit_or(1::BIGINT << (seq & 31)) AS bits
        FROM scanned WHERE is_wait GROUP BY word
    ), sent AS (
        SELECT platform, part, cause, count(*) AS messages FROM scanned
        WHERE is_measured AND event = 'MESSAGE_TRANSMITTED' GROUP BY ALL
    )
    SELECT event, platform, part, is_measured, reason, count(*) AS events,
        max(queue_length) AS longest, arg_max(coalesce(queue_length, 0), seq) AS last_length,
        max(seq) AS last_seq, max(time) AS last_time
    FROM scanned GROUP BY ALL
    UNION ALL BY NAME
    SELECT is_wait, platform, part, type, {SKETCH} FROM scanned
    WHERE is_measured AND value IS NOT NULL GROUP BY is_wait, platform, part, type, {BIN}
    UNION ALL BY NAME
    -- A transmission that no start caused has skipped the queue, and counts as a wait of zero.
    SELECT true AS is_wait, platform, part, sum(messages)::DOUBLE AS counted, 0 AS mean, 0 AS high
    FROM sent LEFT JOIN starts ON word = cause // 32
    WHERE coalesce((bits >> (cause & 31)) & 1, 0) = 0 GROUP BY platform, part
"""
_MESSAGES = f"""
    SELECT platform, part, reason, event, events FROM stats_tally
    WHERE is_measured AND event IN {tuple(COUNTED)} ORDER BY ALL
"""
_WAITS = "FROM stats_tally WHERE is_wait"
_LATENCIES = "FROM stats_tally WHERE NOT is_wait"
# A part that is turned off empties its queue. One that is deleted in the warm-up has no metrics.
_LONGEST_QUEUES = """
    SELECT platform, part, greatest(
        max(longest) FILTER (is_measured),
        arg_max(last_length, last_seq) FILTER (NOT is_measured), 0)
    FROM stats_tally ANTI JOIN (
        SELECT platform FROM stats_tally WHERE event = 'PLATFORM_DELETED' AND NOT is_measured
    ) USING (platform)
    WHERE longest IS NOT NULL OR reason = 'off' GROUP BY ALL
"""
# Of a transfer that spans the warm-up or the end, only the part in between counts.
_EXCHANGE_TOTALS = """
    SELECT item, requestor, part, transactor, offeror, offeror_part, offeror_transactor, ending,
        reason, count(*), coalesce(sum(
            if(ended IS NULL, least(quantity, rate * ($end - started)), quantity)
            - if(started < $warmup, rate * (least($warmup, $end) - started), 0)
        ) FILTER (started IS NOT NULL), 0)
    FROM exchanges WHERE ended IS NULL OR ended > $warmup GROUP BY ALL ORDER BY ALL
"""


def _counters() -> dict[Any, Counter[str]]:
    return defaultdict(Counter)


@dataclass
class TraceStats:
    """`events` counts the whole trace; all else leaves the warm-up out. Times are in seconds."""

    is_complete: bool
    warmup: float
    end_time: float = 0.0
    events: Counter[str] = field(default_factory=Counter)
    # By (platform, part): counts under the names in COUNTED; waits; the most that waited at once.
    parts: dict[Owner, Counter[str]] = field(default_factory=_counters)
    waits: dict[Owner, Distribution] = field(default_factory=dict)
    longest_queues: dict[Owner, int] = field(default_factory=dict)
    # By (platform, part, message type), and by (platform, part, reason).
    latencies: dict[Owner, Distribution] = field(default_factory=dict)
    discards: Counter[Owner] = field(default_factory=Counter)
    # Exchanges by how they ended, and what they moved.
    items: dict[str, Counter[str]] = field(default_factory=_counters)
    moved: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    # By (platform, part, transactor): the same counts, and a requestor's waits for a transfer.
    # A remote requestor has only waits, by (platform,).
    transactors: dict[Owner, Counter[str]] = field(default_factory=_counters)
    request_waits: dict[Owner, Distribution] = field(default_factory=dict)
    # By (requestor, item, reason).
    failures: Counter[Owner] = field(default_factory=Counter)

    @property
    def measured_after(self) -> float:
        """The events at the very end of a warm-up still belong to it; without one, all count."""
        return to_seconds(to_ticks(self.warmup)) or -1.0

    def metrics(self) -> Metrics:
        """The figures that a run's summary has too, under the same names."""
        metrics = Metrics()
        for owner, counts in (*self.parts.items(), *self.transactors.items()):
            for name, count in counts.items():
                if name not in ("created", "queued") and (name, len(owner)) != ("unfinished", 3):
                    metrics.put(owner, name, count)
        for owner, waits in self.waits.items():
            _put_statistics(metrics, owner, "wait_", waits, "mean p50 p95 p99 max")
            metrics.put(owner, "queue_max", self.longest_queues.get(owner, 0))
        for owner, latencies in self.latencies.items():
            _put_statistics(metrics, owner, "latency_", latencies, "mean p95 max")
        for owner, waits in self.request_waits.items():
            if len(owner) == 3:
                _put_statistics(metrics, owner, "wait_", waits, "mean p95 max")
        return metrics

    def as_json(self) -> dict[str, object]:
        return {
            "format": 1,
            "complete": self.is_complete,
            "end_time": self.end_time,
            "warmup": self.warmup,
            "events": self.events,
            "discards": _entries(self.discards, "platform", "part", "reason"),
            "failures": _entries(self.failures, "requestor", "item", "reason"),
            "items": {
                item: {**ends, "moved": self.moved[item]} for item, ends in self.items.items()
            },
            "metrics": self.metrics().values,
        }


def _put_statistics(
    metrics: Metrics, owner: Owner, prefix: str, values: Distribution, names: str
) -> None:
    for name in names.split():
        metrics.put(owner, prefix + name, values.statistic(name))


def _entries(counts: Counter[Owner], *names: str) -> list[dict[str, object]]:
    return [{**dict(zip(names, key, strict=True)), "count": count} for key, count in counts.items()]


def trace_stats(trace: Trace, connection: Connection | None = None) -> TraceStats:
    """Uses the connection from `open_database`, if the caller has one open."""
    if connection is None:
        with open_database(trace) as opened:
            return trace_stats(trace, opened)
    stats = TraceStats(trace.is_complete, trace.header["warmup"])
    warmup = stats.measured_after
    connection.execute(_TALLY, {"warmup": warmup})
    _count_events(stats, trace, connection)
    _add_messages(stats, connection)
    if stats.events["EXCHANGE_QUERIED"]:
        _add_exchanges(stats, connection, warmup)
    return stats


def _count_events(stats: TraceStats, trace: Trace, connection: Connection) -> None:
    query = """SELECT event, sum(events), max(last_seq), max(last_time)
        FROM stats_tally WHERE event IS NOT NULL GROUP BY ALL ORDER BY ALL"""
    last_seq = 0
    for event, count, seq, time in rows_of(connection, query):
        stats.events[event] = count
        stats.end_time = max(stats.end_time, time)
        last_seq = max(last_seq, seq)
    if stats.events.total() > last_seq:  # numbers repeat, as when two traces were joined
        trace.verify()


def _add_messages(stats: TraceStats, connection: Connection) -> None:
    for platform, part, reason, event, count in _named(rows_of(connection, _MESSAGES), 3):
        stats.parts[platform, part][COUNTED[event]] += count
        if event == "MESSAGE_DISCARDED":
            stats.discards[platform, part, reason] += count
    stats.waits.update(distributions(connection, "platform, part", _WAITS))
    stats.latencies.update(distributions(connection, "platform, part, type", _LATENCIES))
    for platform, part, longest in _named(rows_of(connection, _LONGEST_QUEUES), 2):
        if longest:
            stats.longest_queues[platform, part] = longest
            stats.waits.setdefault((platform, part), Distribution())


def _add_exchanges(stats: TraceStats, connection: Connection, warmup: float) -> None:
    gather_exchanges(connection)
    totals = rows_of(connection, _EXCHANGE_TOTALS, {"warmup": warmup, "end": stats.end_time})
    for item, *names, ending, reason, count, moved in _named(totals, 9):
        stats.items[item][ending] += count
        stats.moved[item] += moved
        # A request can fail after an offer, which is no failure of the offeror's.
        for side in [names[:3]] if ending == "failed" else [names[:3], names[3:]]:
            if all(side):
                stats.transactors[tuple(side)][ending] += count
        if ending == "failed":
            stats.failures[names[0], item, reason] += count
    for owner, waits in request_waits(connection, "requestor, part, transactor", warmup):
        stats.request_waits[tuple(filter(None, owner))] = waits


def request_waits(
    connection: Connection, owner: str, warmup: float
) -> Iterator[tuple[Owner, Distribution]]:
    """The waits for a transfer, by the columns of `exchanges` that `owner` names."""
    sketches = f"""
        SELECT {owner}, {SKETCH} FROM (SELECT *, round(started - asked, 9) AS value FROM exchanges)
        WHERE started > $warmup GROUP BY {owner}, {BIN}
    """
    return distributions(connection, owner, sketches, {"warmup": warmup})


def _named(rows: Iterator[tuple[Any, ...]], names: int) -> Iterator[tuple[Any, ...]]:
    """Makes the first columns text even where they are null."""
    return ((*(name or "" for name in row[:names]), *row[names:]) for row in rows)
