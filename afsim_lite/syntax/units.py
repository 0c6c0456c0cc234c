"""Units, and what each is worth in SI. Angles are kept in degrees."""

import math
from typing import NamedTuple


class Dimension(NamedTuple):
    """`over_time` is the dimension that this one is a rate of, if it is one."""

    name: str
    units: dict[str, float]
    over_time: "Dimension | None" = None

    def factor(self, unit: str) -> tuple[float, float] | None:
        """A numerator and a denominator, since dividing last keeps `90 kg/min` exact."""
        unit = unit.lower()
        if unit in self.units:
            return self.units[unit], 1.0
        above, slash, below = unit.partition("/")
        if slash and self.over_time and above in self.over_time.units and below in TIME.units:
            return self.over_time.units[above], TIME.units[below]
        return None

    def described(self) -> str:
        if self.over_time is None:
            return ", ".join(self.units)
        rate = f"any of {self.over_time.described()} over a unit of time, as in {self.example()}"
        return "; ".join(filter(None, [", ".join(self.units), rate]))

    def example(self) -> str:
        return f"{self.over_time.example()}/sec" if self.over_time else next(iter(self.units))


def _units(*groups: tuple[str, float]) -> dict[str, float]:
    return {name: value for names, value in groups for name in names.split()}


FOOT = 0.3048
MILE = 1609.344
NAUTICAL_MILE = 1852.0
POUND = 0.45359237

TIME = Dimension(
    "time",
    _units(
        ("sec s secs second seconds", 1.0),
        ("min mins minute minutes", 60.0),
        ("hr h hrs hour hours", 3600.0),
        ("day days", 86400.0),
        ("ms msec", 1e-3),
        ("us", 1e-6),
        ("ns", 1e-9),
    ),
)
LENGTH = Dimension(
    "length",
    _units(
        ("m meter meters", 1.0),
        ("km", 1000.0),
        ("ft feet", FOOT),
        ("kft", 1000 * FOOT),
        ("nm nmi", NAUTICAL_MILE),
        ("mi mile miles", MILE),
    ),
)
MASS = Dimension(
    "mass",
    _units(
        ("kg kilogram kilograms", 1.0),
        ("g", 1e-3),
        ("lb lbs pound pounds", POUND),
        ("klb", 1000 * POUND),
        ("tonne tonnes", 1000.0),
    ),
)
ANGLE = Dimension(
    "angle", _units(("deg degree degrees", 1.0), ("rad radian radians", 180 / math.pi))
)
DATA_SIZE = Dimension(
    "data size",
    {
        prefix + name: scale * bits
        for prefix, scale in (("", 1.0), ("k", 1e3), ("m", 1e6), ("g", 1e9))
        for name, bits in (("bits", 1), ("bit", 1), ("bytes", 8), ("byte", 8))
    },
)
SPEED = Dimension(
    "speed",
    _units(
        ("kt kts knot knots", NAUTICAL_MILE / 3600),
        ("mph", MILE / 3600),
        ("kmh", 1000 / 3600),
        ("fpm", FOOT / 60),
    ),
    LENGTH,
)
MASS_RATE = Dimension("mass rate", {}, MASS)
DATA_RATE = Dimension("data rate", {}, DATA_SIZE)

DIMENSIONS = (TIME, LENGTH, MASS, ANGLE, DATA_SIZE, SPEED, MASS_RATE, DATA_RATE)


def dimension_of(unit: str) -> Dimension | None:
    return next((each for each in DIMENSIONS if each.factor(unit)), None)
