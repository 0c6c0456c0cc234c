"""Where platforms were at an event, as far as their changes of course tell."""

from __future__ import annotations

from typing import NamedTuple

from afsim_lite.models.geodesy import Point
from afsim_lite.models.motion.course import course_along
from afsim_lite.traces.database import Connection, rows_of
from afsim_lite.traces.fields import Record

# Metres by which round-off may part the end of one course from the start of the next.
MOST_GAP = 0.1

_COURSES_AROUND = """
    SELECT platform, arg_max(course, seq) FILTER (seq < $seq),
        arg_min(course, seq) FILTER (seq > $seq AND event = 'COURSE_CHANGED')
    FROM (
        SELECT platform, seq, event, (time, latitude, longitude, coalesce(altitude, 0),
            coalesce(heading, 0), coalesce(speed, 0)) AS course
        FROM events WHERE event IN ('PLATFORM_ADDED', 'COURSE_CHANGED')
            AND latitude + longitude IS NOT NULL AND platform IN (SELECT unnest($names)))
    GROUP BY platform HAVING min(seq) < $seq
"""


class Place(NamedTuple):
    point: Point
    is_altitude_known: bool


class Distance(NamedTuple):
    metres: float
    is_over_ground: bool


class _Turn(NamedTuple):
    time: float
    latitude: float
    longitude: float
    altitude: float
    heading: float
    speed: float

    def start(self) -> Point:
        return Point(self.latitude, self.longitude, self.altitude)

    def level_point_at(self, time: float) -> Point:
        return course_along(self.start(), 0, self.heading, self.speed).point_after(time - self.time)


def distances_from_requestor(
    connection: Connection, request: Record, names: list[str]
) -> dict[str, Distance]:
    """In a straight line where both altitudes are known. Those not to be placed are left out."""
    requestor = request.get("requestor", "")
    rows = rows_of(
        connection, _COURSES_AROUND, {"seq": request["seq"], "names": [requestor, *names]}
    )
    places = {
        name: place
        for name, last, following in rows
        if (place := _place(_Turn(*last), following and _Turn(*following), request["time"]))
    }
    here = places.get(requestor)
    # A remote requestor, which has no part here, is reckoned along curves that are not traced.
    if here is None or not request.get("part"):
        return {}
    return {name: _distance(here, there) for name, there in places.items()}


def _distance(one: Place, other: Place) -> Distance:
    if one.is_altitude_known and other.is_altitude_known:
        return Distance(one.point.slant_range_to(other.point), False)
    return Distance(one.point.ground_range_to(other.point), True)


def _place(last: _Turn, following: _Turn | None, time: float) -> Place | None:
    """Altitude changes evenly along a course, at a rate that only the next one's start gives."""
    point = last.level_point_at(time)
    if last.speed == 0.0 or time <= last.time:
        return Place(point, True)
    if following is None or following.time < time:
        return Place(point, False)
    if last.level_point_at(following.time).ground_range_to(following.start()) > MOST_GAP:
        return None  # it jumped, as one that keeps with a remote platform does
    share = (time - last.time) / (following.time - last.time)
    altitude = last.altitude + (following.altitude - last.altitude) * share
    return Place(Point(point.latitude, point.longitude, altitude), True)
