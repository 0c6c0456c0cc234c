"""Where a platform is at any time, for as long as it keeps its course."""

from __future__ import annotations

import math
from typing import Any, Final, final

from mypy_extensions import mypyc_attr

from afsim_lite.kernel.clock import HALF_TICK, to_seconds
from afsim_lite.models.geodesy import Point, ellipsoid

# The Earth's tightest curvature, at which height adds the most to a platform's speed.
LEAST_RADIUS: Final = 6.33e6


@mypyc_attr(allow_interpreted_subclasses=True)
class Course:
    """Standing still. `speed` is over the ground, and `pace` bounds the speed through space."""

    def __init__(self, start: Point, began: int, heading: float) -> None:
        self.start = start
        self.began = began
        self.heading = heading % 360.0
        self.speed = 0.0
        self.pace = 0.0
        self.duration = math.inf

    def elapsed(self, now: int) -> float:
        return to_seconds(now - self.began)

    def point_after(self, seconds: float) -> Point:
        return self.start

    def heading_after(self, seconds: float) -> float:
        return self.heading


@final
class Leg(Course):
    """Steady travel along a geodesic: to `end`, or with none, on and on."""

    def __init__(
        self,
        start: Point,
        began: int,
        heading: float,
        speed: float,
        end: Point | None,
        length: float,
    ) -> None:
        super().__init__(start, began, heading)
        self.speed = speed
        self._line: Any = None
        self._azimuth = heading
        self._end = end
        self._climb = 0.0
        highest = start.altitude
        if end is not None:
            self.duration = length / speed
            self._climb = (end.altitude - start.altitude) / self.duration
            highest = max(highest, end.altitude)
        self.pace = speed * (1.0 + max(highest, 0.0) / LEAST_RADIUS) + abs(self._climb)

    def point_after(self, seconds: float) -> Point:
        if seconds <= 0.0:
            return self.start
        # An arrival is scheduled for the nearest tick, which may be a little early.
        if self._end is not None and seconds >= self.duration - HALF_TICK:
            return self._end
        place = self._position(self.speed * seconds)
        return Point(place["lat2"], place["lon2"], self.start.altitude + self._climb * seconds)

    def heading_after(self, seconds: float) -> float:
        metres = self.speed * min(seconds, self.duration)
        return float(self._position(metres)["azi2"]) % 360.0

    def _position(self, metres: float) -> Any:
        if self._line is None:  # a leg that nobody looks at never needs one
            self._line = ellipsoid().Line(self.start.latitude, self.start.longitude, self._azimuth)
        return self._line.Position(metres)


@final
class Shadow(Course):
    """Another course's track over the ground, at an altitude of its own."""

    def __init__(self, above: Course, altitude: float) -> None:
        start = Point(above.start.latitude, above.start.longitude, altitude)
        super().__init__(start, above.began, above.heading)
        self.speed = above.speed
        self.pace = above.speed * (1.0 + max(altitude, 0.0) / LEAST_RADIUS)
        self.duration = above.duration
        self._above = above

    def point_after(self, seconds: float) -> Point:
        point = self._above.point_after(seconds)
        return Point(point.latitude, point.longitude, self.start.altitude)

    def heading_after(self, seconds: float) -> float:
        return self._above.heading_after(seconds)


def course_along(start: Point, began: int, heading: float, speed: float) -> Course:
    if speed == 0.0:
        return Course(start, began, heading)
    return Leg(start, began, heading, speed, None, math.inf)
