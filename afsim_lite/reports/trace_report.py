"""Turns a trace into one self-contained HTML page."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import duckdb

from afsim_lite.output.files import OutputError, check_outputs
from afsim_lite.reports import overview
from afsim_lite.reports.excerpt import Row, excerpt
from afsim_lite.reports.findings import explanations, what_went_wrong
from afsim_lite.reports.geography import map_of
from afsim_lite.reports.page import encoded, render_page, write_page
from afsim_lite.reports.queues import busiest_queue, queue_charts
from afsim_lite.reports.stocks import stock_charts
from afsim_lite.reports.timeline import exchange_timeline
from afsim_lite.reports.waits import wait_charts
from afsim_lite.traces.database import Connection, open_database, sql_text
from afsim_lite.traces.exchanges import gather_exchanges
from afsim_lite.traces.reader import Trace, read_trace
from afsim_lite.traces.stats import trace_stats

MOST_BYTES = 5_000_000
# For the scripts and markup that a page has only once it has events.
SPARE_BYTES = 100_000

# An empty name is null in a trace, but text here, so that it can be joined on.
# `departures` has the time at which each platform was deleted for good.
_STORE = """
    ATTACH {file} AS stored;
    CREATE TABLE stored.events AS
    SELECT * REPLACE (coalesce(platform, '') AS platform, coalesce(part, '') AS part) FROM events;
    CREATE OR REPLACE VIEW events AS FROM stored.events;
    CREATE TEMP TABLE departures AS
    SELECT platform, max(time) AS deleted FROM events
    WHERE event IN ('PLATFORM_ADDED', 'PLATFORM_DELETED')
    GROUP BY platform HAVING arg_max(event, seq) = 'PLATFORM_DELETED'
"""


def write_report(trace_path: str, out_path: str) -> None:
    """Raises `TraceError` or `OutputError`. Nothing is written unless the whole trace was read."""
    check_outputs([out_path], [trace_path])
    trace = read_trace(trace_path)
    with _indexed(trace) as database:
        page = _page(trace, database)
    write_page(out_path, page)


@contextmanager
def _indexed(trace: Trace) -> Iterator[Connection]:
    """A report asks dozens of questions, so `events` is read once, into a compressed file."""
    with TemporaryDirectory(prefix="afsim-lite-") as folder, open_database(trace) as database:
        try:
            database.execute(_STORE.format(file=sql_text(os.path.join(folder, "events.duckdb"))))
        except (duckdb.TransactionException, duckdb.IOException) as error:
            reason = str(error).rpartition(": ")[2]
            raise OutputError(
                f"cannot copy the trace to the temporary folder `{os.path.dirname(folder)}`: "
                f"{reason}; set TMPDIR to use another"
            ) from None
        yield database


def _page(trace: Trace, database: Connection) -> str:
    stats = trace_stats(trace, database)
    end = stats.end_time
    gather_exchanges(database)
    findings = [*what_went_wrong(database, stats), *busiest_queue(database, stats)]
    examples = [each.seq for each in findings if each.seq]
    charts = {
        "queues": queue_charts(database, stats),
        "waits": wait_charts(database, stats),
        "stocks": stock_charts(database, end),
    }
    figures = {"exchanges": exchange_timeline(database, end), "map": map_of(database, end)}
    words = {
        "title": overview.title_of(trace),
        "subtitle": overview.subtitle_of(trace),
        "notices": overview.notices(trace, stats),
        "figures": overview.figures(stats),
        "findings": findings,
        "latencies": overview.latency_table(stats),
        "items": overview.item_table(stats),
        "facts": overview.facts(trace),
        "events_total": stats.events.total(),
    }
    data = {
        "end_time": end,
        "warmup": stats.warmup,
        "explanations": explanations(database, examples),
        **{name: section.shown for name, section in charts.items()},
        **figures,
    }

    def rendered(events: list[Row]) -> str:
        scripts = ["time", "cards", "series", "waits", "exchanges", "map"]
        scripts += ["events", "sequence", "story", "table"] if events else []
        return render_page(
            "trace.html",
            data={**data, "events": events},
            scripts=[f"trace-{name}.js" for name in scripts],
            events_shown=len(events),
            **words,
            **charts,
            **figures,
        )

    # Every chart has a limit of its own, and the events get what room is left.
    room = MOST_BYTES - SPARE_BYTES - len(encoded(rendered([])))
    return rendered(excerpt(database, examples, room))
