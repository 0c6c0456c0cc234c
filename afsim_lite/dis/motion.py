"""Between courses and the Earth-centred vectors of an Entity State."""

from __future__ import annotations

import math

from afsim_lite.dis.codec import ZERO, EntityState, Vector
from afsim_lite.models.geodesy import ECCENTRICITY_SQUARED, EQUATORIAL_RADIUS, Point
from afsim_lite.models.motion.course import Course
from afsim_lite.models.platform import Platform

STATIC, CONSTANT_VELOCITY = 1, 2
_MOVING = range(2, 10)
_ACCELERATING = (4, 5, 8, 9)
_IN_BODY_AXES = range(6, 10)
# Metres a second over the ground, below which a direction is only the rounding of a climb.
HOVERING = 1e-3

Axes = tuple[Vector, Vector, Vector]


class Reckoning(Course):
    """On from a report, by its velocity and acceleration, for at most `horizon` seconds."""

    def __init__(self, state: EntityState, began: int, horizon: float) -> None:
        start = point_at(state.location)
        body = _body_axes(state.orientation)
        velocity = state.velocity if state.dead_reckoning in _MOVING else ZERO
        acceleration = state.acceleration if state.dead_reckoning in _ACCELERATING else ZERO
        if state.dead_reckoning in _IN_BODY_AXES:
            velocity, acceleration = _combined(body, velocity), _combined(body, acceleration)
        speed, heading = _over_ground(start, velocity)
        if speed < HOVERING:
            _, heading = _over_ground(start, body[0])
        super().__init__(start, began, heading)
        self.speed = speed
        self.pace = math.hypot(*velocity) + math.hypot(*acceleration) * horizon
        self._terms = (state.location, velocity, acceleration)
        self._horizon = horizon

    def point_after(self, seconds: float) -> Point:
        if seconds <= 0.0 or self.pace == 0.0:
            return self.start
        seconds = min(seconds, self._horizon)
        return point_at(_combined(self._terms, (1.0, seconds, seconds * seconds / 2.0)))

    def heading_after(self, seconds: float) -> float:
        velocity = _combined(self._terms, (0.0, 1.0, min(seconds, self._horizon)))
        speed, heading = _over_ground(self.point_after(seconds), velocity)
        return self.heading if speed < HOVERING else heading % 360.0


def point_at(location: Vector) -> Point:
    x, y, z = location
    from_axis = math.hypot(x, y)
    latitude = math.atan2(z, from_axis * (1.0 - ECCENTRICITY_SQUARED))
    for _ in range(5):  # each turn gains more than two digits
        sine = math.sin(latitude)
        normal = EQUATORIAL_RADIUS / math.sqrt(1.0 - ECCENTRICITY_SQUARED * sine * sine)
        latitude = math.atan2(z + ECCENTRICITY_SQUARED * normal * sine, from_axis)
    sine = math.sin(latitude)
    surface = EQUATORIAL_RADIUS * math.sqrt(1.0 - ECCENTRICITY_SQUARED * sine * sine)
    altitude = from_axis * math.cos(latitude) + z * sine - surface
    return Point(math.degrees(latitude), math.degrees(math.atan2(y, x)), round(altitude, 6) + 0.0)


def with_motion_of(platform: Platform, state: EntityState) -> EntityState:
    here, course = platform.location(), platform.course
    elapsed = course.elapsed(platform.scheduler.now)
    step = min(0.01, course.duration - elapsed)
    velocity = ZERO
    if course.pace > 0.0 and step > 1e-6:
        there = course.point_after(elapsed + step)
        velocity = ((there.x - here.x) / step, (there.y - here.y) / step, (there.z - here.z) / step)
    level, heading = _level_axes(here), math.radians(platform.heading())
    ahead = _combined(level, (math.cos(heading), math.sin(heading), 0.0))
    right = _combined(level, (-math.sin(heading), math.cos(heading), 0.0))
    yaw = math.atan2(ahead[1], ahead[0])
    pitch = math.atan2(-ahead[2], math.hypot(ahead[0], ahead[1]))
    _, unrolled_right, unrolled_down = _body_axes((yaw, pitch, 0.0))
    roll = math.atan2(_dot(right, unrolled_down), _dot(right, unrolled_right))
    return state._replace(
        location=(here.x, here.y, here.z),
        velocity=velocity,
        orientation=(yaw, pitch, roll),
        dead_reckoning=STATIC if velocity == ZERO else CONSTANT_VELOCITY,
    )


def _over_ground(point: Point, velocity: Vector) -> tuple[float, float]:
    """Speed and heading."""
    north, east, _ = (_dot(axis, velocity) for axis in _level_axes(point))
    return math.hypot(north, east), math.degrees(math.atan2(east, north))


def _level_axes(point: Point) -> Axes:
    """North, east and down."""
    return _body_axes((math.radians(point.longitude), -math.radians(point.latitude + 90.0), 0.0))


def _body_axes(orientation: Vector) -> Axes:
    """Ahead, right and down, from yaw, pitch and roll about the Earth's axes."""
    sy, sp, sr = map(math.sin, orientation)
    cy, cp, cr = map(math.cos, orientation)
    return (
        (cp * cy, cp * sy, -sp),
        (sr * sp * cy - cr * sy, sr * sp * sy + cr * cy, sr * cp),
        (cr * sp * cy + sr * sy, cr * sp * sy - sr * cy, cr * cp),
    )


def _combined(axes: Axes, weights: Vector) -> Vector:
    return tuple([_dot(row, weights) for row in zip(*axes, strict=True)])


def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
