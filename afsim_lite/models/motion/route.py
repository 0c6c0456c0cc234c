"""Routes."""

from __future__ import annotations

from typing import Final, NamedTuple

from afsim_lite.models.geodesy import Point

# Metres of height for each metre over the ground.
VERTICAL_SLOPE: Final = 20.0


class Waypoint(NamedTuple):
    """`altitude` and `speed` are None where they stay as they are; `next` is None at the end."""

    latitude: float
    longitude: float
    altitude: float | None
    speed: float | None
    pause_time: float
    next: int | None
    stops: bool
    label: str
    script: str
    origin: str


Route = tuple[Waypoint, ...]


def is_vertical(start: Waypoint, end: Waypoint) -> bool:
    if end.altitude is None or end.altitude == start.altitude:
        return False
    below = Point(start.latitude, start.longitude, 0.0)
    way = below.chord_to(Point(end.latitude, end.longitude, 0.0))
    return abs(end.altitude - (start.altitude or 0.0)) > VERTICAL_SLOPE * way
