"""What stood in the way of a message that waited or was lost, or of a request that failed."""

from __future__ import annotations

import math
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from afsim_lite.output.log import seconds_text
from afsim_lite.traces.database import Connection, events_where, rows_of
from afsim_lite.traces.fields import Record, event_ticks, part_of, ticks_of
from afsim_lite.traces.places import Distance, distances_from_requestor
from afsim_lite.traces.wording import figure, place, sentence

MOST_LISTED = 5
_AT_PART = "platform = $platform AND part = $part AND seq < $seq"
_IS_SWITCH_OFF = "event LIKE '%_TURNED_OFF'"
# Turning a part off empties it. The margin of time is for round-off; the exact test follows.
# A service that is due at this very instant is over only if its end has been seen.
_CROWD = f"""
    SELECT coalesce(max(seq) FILTER ({_IS_SWITCH_OFF}), 0),
        arg_max(if({_IS_SWITCH_OFF}, 0, queue_length), seq),
        list(struct_pack(seq, time, service, message, type, source))
            FILTER (time + service >= $time * (1 - 1e-12)),
        list(cause) FILTER (time = $time AND event IN
            ('MESSAGE_PROCESSED', 'MESSAGE_TRANSMITTED', 'MESSAGE_DISCARDED'))
    FROM events WHERE {_AT_PART}
"""
_ADVICE = {
    "queue_full": "a higher `queue_limit`, or faster service, would have let it wait",
    "servers_busy": "with `queuing_method none` nothing waits; raise `number_of_servers`, "
    "or choose another method",
    "transmitter_busy": "with `queuing_method none` nothing waits; raise `transfer_rate`, "
    "or choose another method",
    "no_route": "the recipient must exist, and have a comm on the same network that can receive; "
    "this comm must be able to send",
    "out_of_range": "the recipient was beyond this comm's `maximum_range`",
    "not_reserved": "an offeror hears nothing until it calls ReserveAll() or ReserveTender(), "
    "or has `auto_reserve true`",
    "empty": "stock that is promised to another exchange, or held back by `keep`, is not on offer",
    "busy": "with `wait_in_line true` the request would have waited for its turn",
    "too_far": "the two must be within each side's `proximity_limit` when the request is made",
    "no_provider": "an offeror must be on another platform, turned on, and have the same item "
    "name and kind",
}


class Finding(NamedTuple):
    """`event` is the evidence, if one event is."""

    text: str
    event: Record | None = None


def advice(event: Record) -> str:
    is_loss = event["event"] in ("MESSAGE_DISCARDED", "EXCHANGE_REQUEST_FAILED")
    reason = event.get("reason", "")
    if reason == "busy" and _is_out_of_reach(event):  # then waiting would not have helped
        reason = "too_far"
    if reason == "servers_busy" and event.get("recipient"):  # a comm has no `number_of_servers`
        reason = "transmitter_busy"
    return _ADVICE.get(reason, "") if is_loss else ""


def obstacles(connection: Connection, event: Record) -> list[Finding]:
    name, reason = event["event"], event.get("reason")
    if name == "MESSAGE_QUEUED" or reason in ("queue_full", "servers_busy"):
        return list(_crowding(connection, event))
    if name == "MESSAGE_DISCARDED" and reason == "off":
        switch = _last_switch_off(connection, event)
        return [Finding(sentence(switch) if switch else f"{place(event)} began as `off`", switch)]
    if name == "EXCHANGE_REQUEST_FAILED" and reason != "full":
        return list(_shortage(connection, event))
    return []


def _is_out_of_reach(failure: Record) -> bool:
    distance, limit = failure.get("distance"), failure.get("proximity_limit")
    return distance is not None and limit is not None and distance > limit


def _position(event: Record) -> Record:
    platform, part = part_of(event)
    return {"platform": platform, "part": part, "seq": event["seq"]}


def _last_switch_off(connection: Connection, event: Record) -> Record | None:
    clause = f"{_AT_PART} AND {_IS_SWITCH_OFF} ORDER BY seq DESC LIMIT 1"
    return next(iter(events_where(connection, clause, **_position(event))), None)


def _crowding(connection: Connection, event: Record) -> Iterator[Finding]:
    [(switched_off, waiting, starts, ended)] = rows_of(
        connection, _CROWD, {**_position(event), "time": event["time"]}
    )
    now, finished = event_ticks(event), set(ended or ())
    serving = [
        (start, end)
        for start in sorted(starts or [], key=itemgetter("seq"))
        if start["seq"] > switched_off
        and start["seq"] not in finished
        and (end := event_ticks(start) + ticks_of(start["service"])) >= now
    ]
    for start, end in serving[:MOST_LISTED]:
        work = f"message {start['message']} ({start['type']})"
        yield Finding(f"{place(event)} was busy with {work} until {seconds_text(end)} s", start)
    if len(serving) > MOST_LISTED:
        yield Finding(f"{len(serving) - MOST_LISTED:,} more of its servers were busy")
    if waiting:
        yield Finding(f"{waiting:,} message{'s were' if waiting > 1 else ' was'} in the queue")


def _shortage(connection: Connection, failure: Record) -> Iterator[Finding]:
    clause = "exchange = $exchange AND step = 'REQUESTED'"
    request = next(
        iter(events_where(connection, clause, exchange=failure.get("exchange"))), failure
    )
    asked = {"item": request.get("item"), "seq": request["seq"]}
    nearest = failure.get("nearest")
    if nearest and _is_out_of_reach(failure):
        apart, limit = figure(round(failure["distance"], 3)), figure(failure["proximity_limit"])
        yield Finding(f"{nearest} was {apart} m away, and `proximity_limit` allows {limit} m")
    holders = sorted(_holders(connection, request, nearest), key=lambda each: each[0] != nearest)
    rank = {platform: position for position, (platform, _) in enumerate(holders)}
    if failure.get("reason") == "busy":
        clause = """step = 'SUPPLIED' AND item = $item AND seq < $seq AND exchange NOT IN (
            SELECT exchange FROM events WHERE outcome IS NOT NULL AND seq < $seq) ORDER BY seq"""
        transfers = events_where(connection, clause, **asked)
        transfers.sort(key=lambda each: rank.get(each.get("offeror", ""), len(rank)))
        for each in transfers[:MOST_LISTED]:
            text = f"{each.get('offeror')} was supplying {each.get('requestor')}"
            yield Finding(f"{text} (exchange {each.get('exchange')})", each)
    for _, finding in holders[:MOST_LISTED]:
        yield finding
    if holder := nearest or next(iter(rank), None):
        yield from _meanwhile(connection, holder, request["seq"], failure["seq"])


def _meanwhile(connection: Connection, holder: str, asked: int, failed: int) -> Iterator[Finding]:
    """For a request that waited in line, the reason lies in how that wait ended."""
    clause = """seq > $asked AND seq < $failed AND (
        (event = 'EXCHANGE_COMPLETED' AND offeror = $holder) OR (platform = $holder AND event IN
            ('PLATFORM_CAPABILITY_CHANGED', 'PROCESSOR_TURNED_OFF', 'PLATFORM_DELETED')))
        ORDER BY seq DESC LIMIT 2"""
    for each in events_where(connection, clause, holder=holder, asked=asked, failed=failed)[::-1]:
        yield Finding(f"while it waited, {sentence(each)}", each)


def _holders(
    connection: Connection, request: Record, offeror: str | None
) -> list[tuple[str, Finding]]:
    """The others that stocked the item when it was asked for, nearest first.

    A trace does not say which of them are offerors, so those that only ever ask are left out,
    but for the one that is known to be an `offeror`.
    """
    query = """
        WITH known AS MATERIALIZED (
            SELECT seq, time, event, platform, part, source, stock, level, slope, requestor, offeror
            FROM events WHERE item = $item OR event = 'PLATFORM_DELETED'
        )
        SELECT platform, part, stock, max(seq), max(time), arg_max(source, seq),
            arg_max(level + slope * ($time - time), seq)
        FROM known WHERE level IS NOT NULL AND seq < $seq AND platform NOT IN (
            SELECT platform FROM known WHERE event = 'PLATFORM_DELETED' AND seq < $seq
            UNION (SELECT requestor FROM known WHERE requestor != $offeror
                EXCEPT SELECT offeror FROM known))
            AND platform != $requestor
        GROUP BY platform, part, stock ORDER BY max(seq)
    """
    asked = {name: request.get(name) for name in ("item", "seq", "time", "requestor")}
    stocks = list(rows_of(connection, query, {**asked, "offeror": offeror or ""}))
    distances = distances_from_requestor(connection, request, [row[0] for row in stocks])
    found = []
    for platform, part, stock, seq, time, source, level in stocks:
        distance = distances.get(platform)
        away = _away(distance) if distance else ""
        held = f"{figure(round(max(level or 0.0, 0.0), 3))} {asked['item']} in {part}.{stock}"
        evidence = {"seq": seq, "time": time, "source": source}
        finding = Finding(f"when the request was made, {platform}{away} held {held}", evidence)
        found.append((distance.metres if distance else math.inf, platform, finding))
    found.sort(key=lambda each: each[0])
    return [(platform, finding) for _, platform, finding in found]


def _away(distance: Distance) -> str:
    how = " over the ground" if distance.is_over_ground else ""
    return f", about {distance.metres:,.0f} m away{how},"
