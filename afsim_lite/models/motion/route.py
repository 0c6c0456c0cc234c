"""Routes."""

from __future__ import annotations

from typing import NamedTuple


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
