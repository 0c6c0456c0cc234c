"""Means with confidence intervals, by Student's t."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple


class Estimate(NamedTuple):
    """`runs` is the number of values that it rests on."""

    runs: int
    mean: float | None
    ci_low: float | None
    ci_high: float | None


def estimate(
    values: Iterable[float | None], is_exact: bool = False, confidence: float = 0.95
) -> Estimate:
    """Nulls are left out. One value has no interval, unless chance has no part in it."""
    known = [each for each in values if each is not None]
    count = len(known)
    if not count:
        return Estimate(0, None, None, None)
    mean = mean_of(known)
    if count == 1 and not is_exact:
        return Estimate(1, mean, None, None)
    spread = math.hypot(*(each - mean for each in known))
    half = spread and spread / math.sqrt(count * (count - 1)) * _t(count - 1, confidence)
    if not math.isfinite(abs(mean) + half):
        return Estimate(count, mean, None, None)
    return Estimate(count, mean, mean - half, mean + half)


def mean_of(values: list[float]) -> float:
    """Equal values give that very value, and huge ones do not overflow."""
    if min(values) == max(values):
        return float(values[0])
    scale = 2.0 ** -len(values).bit_length()  # a power of two, which rounds nothing
    return math.fsum(each * scale for each in values) / len(values) / scale


@cache
def _t(degrees: int, confidence: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(degrees, (1 + confidence) / 2))
