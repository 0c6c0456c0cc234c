"""The timeline of exchanges."""

from __future__ import annotations

from typing import NamedTuple

from afsim_lite.output.tables import number_text
from afsim_lite.reports.thinning import rounded
from afsim_lite.reports.wording import clipped, counted
from afsim_lite.traces.database import Connection
from afsim_lite.traces.exchanges import ENDINGS

MOST_LANES = 40
MOST_BARS = 2_400
SHORT_NAME = 24

# A row for each side of each exchange. What is unfinished runs on to the end.
_PARTIES = """
    CREATE TEMP TABLE parties AS
    WITH spans AS (
        SELECT * REPLACE (coalesce(started, ended, $end) AS started, coalesce(ended, $end) AS ended)
        FROM exchanges)
    SELECT requestor AS platform, ending AS outcome, * FROM spans
    UNION ALL
    SELECT offeror, ending, * REPLACE (started AS asked) FROM spans WHERE offeror IS NOT NULL
"""


class Bar(NamedTuple):
    """One exchange, or `merged` of them, in which case the terms are those of any one."""

    lane: int
    outcome: str
    merged: int
    asked: float
    started: float
    ended: float
    exchange: int
    reason: str | None
    item: str
    quantity: float | None
    requestor: str
    offeror: str | None


def exchange_timeline(database: Connection, end: float) -> dict[str, object] | None:
    database.execute(_PARTIES, {"end": end})
    lanes = database.execute(f"""
        SELECT platform, count(*), count(*) OVER () FROM parties GROUP BY platform
        ORDER BY count(*) FILTER (outcome IN ('failed', 'cancelled')) DESC, count(*) DESC, platform
        LIMIT {MOST_LANES}
    """).fetchall()
    if not lanes:
        return None
    names = sorted((name for name, _, _ in lanes), key=_natural_order)
    is_merged = sum(count for _, count, _ in lanes) > MOST_BARS
    # Merging is by outcome, so that one failure among thousands of transfers stays in sight.
    bars = _bars(database, names, end, MOST_BARS // len(names) if is_merged else 0)
    if len(bars) > MOST_BARS:
        bars = _bars(database, names, end, MOST_BARS // len(names) // len(ENDINGS))
    notes = []
    if lanes[0][2] > len(names):
        notes.append(
            f"Of {counted(lanes[0][2], 'platform')}, these are the {len(names)} with the most "
            "failed or cancelled exchanges, then with the most exchanges."
        )
    if is_merged:
        notes.append("Thinned: exchanges that are close in time and ended alike share a bar.")
    return {
        "lanes": list(map(clipped, names)),
        "bars": list(map(_drawn, bars)),
        "note": " ".join(notes),
    }


def _bars(database: Connection, names: list[str], end: float, spans: int) -> list[Bar]:
    """With no `spans`, each exchange has a bar of its own."""
    group = f"floor(started / {max(end, 1e-9)!r} * {spans - 1})" if spans else "exchange"
    rows = database.execute(
        f"""
        SELECT list_position($names, platform) - 1 AS lane, outcome, count(*), min(asked),
            min(started), max(ended), min(exchange) AS first,
            min(reason), min(item), min(quantity), min(requestor), min(offeror)
        FROM parties WHERE platform IN (SELECT unnest($names))
        GROUP BY platform, outcome, {group} ORDER BY first, lane
        """,
        {"names": names},
    ).fetchall()
    return [Bar(*row) for row in rows]


def _drawn(bar: Bar) -> dict[str, object]:
    if bar.merged > 1:
        text = f"{bar.merged:,} exchanges, {bar.outcome}"
    else:
        reason = f" ({clipped(bar.reason, SHORT_NAME)})" if bar.reason else ""
        quantity = "" if bar.quantity is None else f"{number_text(bar.quantity)} "
        giver = f" from {clipped(bar.offeror, SHORT_NAME)}" if bar.offeror else ""
        text = (
            f"Exchange {bar.exchange}, {bar.outcome}{reason}: {quantity}"
            f"{clipped(bar.item, SHORT_NAME)}{giver} for {clipped(bar.requestor, SHORT_NAME)}"
        )
    times = {name: rounded(getattr(bar, name)) for name in ("asked", "started", "ended")}
    return {"lane": bar.lane, "outcome": bar.outcome, "text": text, **times}


def _natural_order(name: str) -> tuple[str, int, str]:
    """Puts `jet_2` before `jet_10`."""
    return name.rstrip("0123456789"), len(name), name
