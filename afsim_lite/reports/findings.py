"""What went wrong in a run, in words."""

from __future__ import annotations

from typing import NamedTuple

from afsim_lite.reports.wording import clipped, counted, dotted, time_text
from afsim_lite.traces.database import Connection, events_where
from afsim_lite.traces.obstacles import advice, obstacles
from afsim_lite.traces.stats import TraceStats
from afsim_lite.traces.wording import because

MOST_OF_A_KIND = 5
LONGEST_SENTENCE = 300


class Finding(NamedTuple):
    """`severity` is a class in `trace.css`; `seq` is the event whose causes explain it."""

    severity: str
    headline: str
    detail: str
    seq: int | None = None


class Kind(NamedTuple):
    """`events` is a query for `seq`, `time`, `place` (names), `what` and `reason`."""

    severity: str
    noun: str
    headline: str
    events: str
    event_with_reason: str = ""


KINDS = (
    Kind(
        "loss",
        "time",
        "{place} ran out of fuel",
        """SELECT seq, time, [platform] AS place, NULL AS what, NULL AS reason FROM events
        WHERE event = 'FUEL_EVENT' AND kind = 'empty'""",
    ),
    Kind(
        "loss",
        "message",
        "{place} dropped {count}",
        """SELECT seq, time, [platform, part] AS place, NULL AS what, reason FROM events
        WHERE event = 'MESSAGE_DISCARDED'""",
        "MESSAGE_DISCARDED",
    ),
    Kind(
        "loss",
        "request",
        "{place} had {count} for {what} fail",
        """SELECT seq, time, [requestor] AS place, item AS what, reason FROM events
        WHERE event = 'EXCHANGE_REQUEST_FAILED'""",
        "EXCHANGE_REQUEST_FAILED",
    ),
    Kind(
        "warning",
        "transfer",
        "{place} had {count} of {what} cut short",
        """SELECT seq, time, [requestor] AS place, item AS what, reason FROM events
        WHERE event = 'EXCHANGE_COMPLETED' AND outcome = 'cancelled'""",
        "EXCHANGE_COMPLETED",
    ),
    Kind(
        "warning",
        "time",
        "{place} ran out of {what}",
        """SELECT seq, time, [platform, part, stock] AS place, item AS what, NULL AS reason FROM (
            SELECT seq, time, platform, part, stock, item FROM events
            WHERE event = 'LEVEL_CHANGED' AND item <> '' QUALIFY level = 0 AND lag(
                level > 0 OR slope > 0) OVER (PARTITION BY platform, part, stock ORDER BY seq))
        ANTI JOIN (SELECT platform, time FROM events WHERE event = 'FUEL_EVENT' AND kind = 'empty')
        USING (platform, time)""",
    ),
    Kind(
        "warning",
        "time",
        "{place} started with no fuel",
        """SELECT min(seq) AS seq, min(time) AS time, [platform] AS place,
            NULL AS what, NULL AS reason
        FROM events WHERE event = 'LEVEL_CHANGED' AND stock = 'fuel' AND item = ''
        GROUP BY platform HAVING arg_min(level, seq) = 0
            AND min(time) FILTER (level > 0 OR slope > 0) IS DISTINCT FROM min(time)""",
    ),
    Kind(
        "warning",
        "time",
        "{place} fell to its fuel reserve",
        """SELECT seq, time, [platform] AS place, NULL AS what, NULL AS reason FROM events
        WHERE event = 'FUEL_EVENT' AND kind = 'reserve'""",
    ),
)


def what_went_wrong(database: Connection, stats: TraceStats) -> list[Finding]:
    findings = [each for kind in KINDS for each in _findings(database, kind, stats)]
    headline = f"Nothing was lost{' after the warm-up' if stats.warmup else ''}."
    detail = "No message was dropped, no request failed, and nothing ran empty."
    return findings or [Finding("clear", headline, detail)]


def explanations(database: Connection, examples: list[int]) -> list[dict[str, object]]:
    """What stood in the way of each of these events, and what would help."""
    events = events_where(database, "seq IN (SELECT unnest($all)) ORDER BY seq", all=examples)
    return [
        {
            "seq": event["seq"],
            "obstacles": [
                clipped(text, LONGEST_SENTENCE) for text, _ in obstacles(database, event)
            ],
            "advice": advice(event),
        }
        for event in events
    ]


def _findings(database: Connection, kind: Kind, stats: TraceStats) -> list[Finding]:
    # What ran empty in the warm-up may have stayed so, and is never left out.
    start = -1.0 if kind.noun == "time" else stats.measured_after
    rows = database.execute(f"""
        SELECT count(*) OVER (), sum(count(*)) OVER (),
            count(*) AS times, min(seq) AS first, min(time), place, what, reason
        FROM ({kind.events}) WHERE time > {start!r}::DOUBLE GROUP BY place, what, reason
        ORDER BY times DESC, first LIMIT {MOST_OF_A_KIND}
    """).fetchall()
    findings = [_finding(kind, *row[2:]) for row in rows]
    if rows and rows[0][0] > len(rows):
        rest = counted(rows[0][1] - sum(row[2] for row in rows), kind.noun)
        detail = f"and {rows[0][0] - len(rows):,} more like these ({rest} in all)"
        findings.append(Finding("more", "", detail))
    return findings


def _finding(
    kind: Kind,
    times: int,
    seq: int,
    time: float,
    place: list[str | None],
    what: str | None,
    reason: str | None,
) -> Finding:
    count = counted(times, kind.noun)
    headline = kind.headline.format(place=dotted(*place), what=clipped(what or ""), count=count)
    when = f"{'first at' if times > 1 else 'at'} {time_text(time)}"
    details = [_because(kind, reason), count if times > 1 and kind.noun == "time" else "", when]
    return Finding(kind.severity, headline, " · ".join(filter(None, details)), seq)


def _because(kind: Kind, reason: str | None) -> str:
    """The reason as the event's sentence gives it, or its code if it has no wording."""
    code = clipped(reason or "")
    return because(kind.event_with_reason, code) or code
