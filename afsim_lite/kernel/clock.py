"""Simulated time is a whole number of nanoseconds, so that sums of durations are exact."""

from typing import Final

TICKS_PER_SECOND: Final = 1e9
# In seconds: the most by which rounding to a tick moves a time.
HALF_TICK: Final = 0.5 / TICKS_PER_SECOND
LONGEST_SECONDS: Final = 1e18


def to_ticks(seconds: float) -> int:
    """Rounds a duration to the nearest tick. A negative one, as a draw may be, is zero."""
    if seconds <= 0.0:
        return 0
    if seconds > LONGEST_SECONDS:
        seconds = LONGEST_SECONDS
    return int(seconds * TICKS_PER_SECOND + 0.5)


def to_seconds(ticks: int) -> float:
    return ticks / TICKS_PER_SECOND
