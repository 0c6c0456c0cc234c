"""Places on the WGS-84 ellipsoid, and the distances between them."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any, Final, final

from afsim_lite.models.births import BIRTHS

EQUATORIAL_RADIUS: Final = 6378137.0
FLATTENING: Final = 1.0 / 298.257223563
ECCENTRICITY_SQUARED: Final = FLATTENING * (2.0 - FLATTENING)
# Solved geodesics, of about 400 bytes each.
MOST_KEPT: Final = 1 << 16


def ellipsoid() -> Any:
    """geographiclib's WGS-84, imported only once something needs a geodesic."""
    from geographiclib.geodesic import Geodesic

    return Geodesic.WGS84


@final
class Point:
    """Degrees and metres, with the Earth-centred coordinates worked out once."""

    def __init__(self, latitude: float, longitude: float, altitude: float) -> None:
        self.latitude = latitude
        self.longitude = longitude
        self.altitude = altitude
        sine = math.sin(math.radians(latitude))
        normal = EQUATORIAL_RADIUS / math.sqrt(1.0 - ECCENTRICITY_SQUARED * sine * sine)
        from_axis = (normal + altitude) * math.cos(math.radians(latitude))
        self.x = from_axis * math.cos(math.radians(longitude))
        self.y = from_axis * math.sin(math.radians(longitude))
        self.z = (normal * (1.0 - ECCENTRICITY_SQUARED) + altitude) * sine
        self.birth = BIRTHS.next()

    def copy(self) -> Point:
        return Point(self.latitude, self.longitude, self.altitude)

    def slant_range_to(self, other: Point) -> float:
        """Rounded to a micrometre, so that round-off decides no tie and no limit."""
        return float(int(self.chord_to(other) * 1e6 + 0.5)) / 1e6

    def chord_to(self, other: Point) -> float:
        dx, dy, dz = self.x - other.x, self.y - other.y, self.z - other.z
        return math.sqrt(dx * dx + dy * dy + dz * dz)

    def is_over_same_spot(self, other: Point) -> bool:
        return self.latitude == other.latitude and self.longitude == other.longitude

    def ground_range_to(self, other: Point) -> float:
        return 0.0 if self.is_over_same_spot(other) else geodesic(self, other)[1]


def geodesic(start: Point, end: Point) -> tuple[float, float]:
    """The heading at the start, and the length."""
    return _solve(start.latitude, start.longitude, end.latitude, end.longitude)


def kept_geodesic(start: Point, end: Point) -> tuple[float, float]:
    """For a way that will be travelled again, on the next lap or by another of a fleet."""
    # To a cache -0.0 is 0.0, so the answer must not depend on which of them came first.
    return _kept(
        start.latitude + 0.0, start.longitude + 0.0, end.latitude + 0.0, end.longitude + 0.0
    )


def _solve(*ends: float) -> tuple[float, float]:
    earth = ellipsoid()
    way = earth.Inverse(*ends, earth.AZIMUTH | earth.DISTANCE)
    return float(way["azi1"]), float(way["s12"])


_kept: Final = lru_cache(maxsize=MOST_KEPT)(_solve)
