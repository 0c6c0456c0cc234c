"""The map: where platforms were and went, and where transfers took place.

A place on it is `x`, a longitude within 180° of the map's middle, and `y`, a latitude.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from geographiclib.geodesic import Geodesic

from afsim_lite.reports.thinning import POINTS_IN_SECTION, Series, thinned
from afsim_lite.reports.wording import clipped, counted
from afsim_lite.traces.database import Connection

MOST_ROUTES = 100
MOST_SPOTS = 1_000
SHORT_NAME = 28
# In metres. A geodesic is a curve on this map, so a longer leg is drawn in pieces.
LONGEST_PIECE = 50_000.0
_IS_TURN = "event = 'COURSE_CHANGED' AND latitude + longitude + heading + speed IS NOT NULL"

Point = tuple[float, float]


class Spot(NamedTuple):
    x: float
    y: float
    name: str
    times: int


class Route(NamedTuple):
    name: str
    points: list[Point]
    is_thinned: bool


def map_of(database: Connection, end: float) -> dict[str, object] | None:
    """There is no map if everything is in one place, as it is when no position is given."""
    routes, movers = _routes(database, end)
    sites, are_sites_merged = _spots(database, "PLATFORM_ADDED")
    transfers, are_transfers_merged = _spots(database, "EXCHANGE_NEGOTIATED")
    failures, are_failures_merged = _spots(database, "EXCHANGE_REQUEST_FAILED")
    places = {(spot.x, spot.y) for spot in (*sites, *transfers, *failures)}
    places.update(point for route in routes for point in route.points)
    if len(places) < 2:
        return None
    west = _western_edge([x for x, _ in places])

    def drawn(spot: Spot, name: str, **more: object) -> dict[str, object]:
        return {"x": _east_of(west, spot.x), "y": round(spot.y, 6), "name": name, **more}

    def mark(spot: Spot, noun: str, failed: bool) -> dict[str, object]:
        name = f"{counted(spot.times, noun)}, first for {clipped(spot.name, SHORT_NAME)}"
        return drawn(spot, name, count=spot.times, failed=failed)

    notes = []
    if movers > len(routes):
        notes.append(f"Routes are drawn for the first {len(routes)} of {movers:,} that moved.")
    if any(route.is_thinned for route in routes):
        notes.append("Routes with many turns are thinned, with their outermost points kept.")
    if are_sites_merged or are_transfers_merged or are_failures_merged:
        notes.append("Thinned: marks that are close together are drawn as one.")
    return {
        "box": {
            "west": _east_of(west, west),
            "east": max(_east_of(west, x) for x, _ in places),
            "south": min(y for _, y in places),
            "north": max(y for _, y in places),
        },
        "routes": [
            {"name": clipped(route.name), "points": list(_line(route.points, west))}
            for route in routes
        ],
        "sites": [
            drawn(
                spot, clipped(spot.name, SHORT_NAME) + (f" +{spot.times - 1:,}" * (spot.times > 1))
            )
            for spot in sites
        ],
        "transfers": [
            *(mark(spot, "transfer", failed=False) for spot in transfers),
            *(mark(spot, "failed request", failed=True) for spot in failures),
        ],
        "note": " ".join(notes),
    }


def _western_edge(longitudes: list[float]) -> float:
    """The map is cut open in the widest gap between longitudes, wherever that is."""
    ordered = sorted(set(longitudes))
    gaps = [(ordered[0] + 360.0 - ordered[-1], ordered[0])]
    gaps += [(east - west, east) for west, east in pairwise(ordered)]
    return max(gaps)[1]


def _east_of(west: float, longitude: float) -> float:
    return round(longitude + 360.0 * (longitude < west), 6)


def _line(points: list[Point], west: float) -> Iterator[Point | None]:
    """None is a break, where a route that rounds the globe leaves one edge for the other."""
    previous = None
    for longitude, latitude in points:
        x = _east_of(west, longitude)
        if previous is not None and abs(x - previous) > 180.0:
            yield None
        yield x, round(latitude, 6)
        previous = x


def _spots(database: Connection, event: str) -> tuple[list[Spot], bool]:
    """The places of one kind of event, on the finest grid that gives few enough of them."""
    database.execute(
        """
        CREATE OR REPLACE TEMP TABLE spots AS
        SELECT longitude, latitude, min(seq) AS seq, count(*) AS times,
            arg_min(coalesce(requestor, platform), seq) AS name
        FROM events WHERE event = ? AND latitude IS NOT NULL AND longitude IS NOT NULL
        GROUP BY longitude, latitude
        """,
        [event],
    )
    cell = finest = 2.0**-20
    while True:
        rows = database.execute(f"""
            SELECT arg_min(longitude, seq), arg_min(latitude, seq), arg_min(name, seq), sum(times)
            FROM spots GROUP BY floor(longitude / {cell}::DOUBLE), floor(latitude / {cell}::DOUBLE)
            ORDER BY min(seq) LIMIT {MOST_SPOTS + 1}
        """).fetchall()
        if len(rows) <= MOST_SPOTS:
            return [Spot(*row) for row in rows], cell > finest
        cell *= 2.0


def _routes(database: Connection, end: float) -> tuple[list[Route], int]:
    """Gives the routes to draw, and the number of platforms that moved."""
    database.execute(f"""
        CREATE TEMP TABLE movers AS
        SELECT min(seq) AS series, platform, count(*) OVER () AS total FROM events
        WHERE {_IS_TURN} GROUP BY platform
        HAVING max(speed) > 0 OR min(latitude) < max(latitude) OR min(longitude) < max(longitude)
        ORDER BY series LIMIT {MOST_ROUTES}
    """)
    movers = database.execute(
        """
        SELECT series, platform, coalesce(deleted, ?), total
        FROM movers LEFT JOIN departures USING (platform) ORDER BY series
        """,
        [end],
    ).fetchall()
    if not movers:
        return [], 0
    turns = f"""
        SELECT series, seq AS position, time, latitude, longitude, heading, speed
        FROM events JOIN movers USING (platform) WHERE {_IS_TURN}
    """
    legs = thinned(database, turns, ["latitude", "longitude"], len(movers))
    most_points = POINTS_IN_SECTION // len(movers)
    routes = [
        Route(name, list(_path(legs[series], until, most_points)), legs[series].is_thinned)
        for series, name, until, _ in movers
    ]
    return routes, movers[0][-1]


def _path(legs: Series, end: float, most_points: int) -> Iterator[Point]:
    """The last leg has no event at its far end, and runs on until `end`."""
    most_pieces = max(1, min(500, most_points // len(legs.points)))
    ends = [leg[0] for leg in legs.points[1:]]
    for (time, latitude, longitude, heading, speed), until in zip(
        legs.points, [*ends, None], strict=True
    ):
        yield longitude, latitude
        is_last = until is None
        length = speed * ((end if until is None else until) - time)
        if length > 0.0 and (is_last or (length > LONGEST_PIECE and not legs.is_thinned)):
            pieces = math.ceil(min(length / LONGEST_PIECE, max(most_pieces, 50 * is_last)))
            line = Geodesic.WGS84.Line(latitude, longitude, heading)
            for piece in range(1, pieces + is_last):
                place = line.Position(length * piece / pieces)
                yield place["lon2"], place["lat2"]
