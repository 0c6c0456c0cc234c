"""Timestamps, which are all that tells a late or doubled PDU from a new one."""

import time

UNITS_PER_HOUR = 1 << 31
UNITS_PER_SECOND = UNITS_PER_HOUR / 3600
# A stamp further back than this means that the sender's clock was set, as by a restart.
LONGEST_DELAY = 30 * UNITS_PER_SECOND


class Stamps:
    """Relative stamps from the wall clock, each later than the one before."""

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()
        self._last = 0

    def next(self) -> int:
        now = int((time.monotonic() + self._offset) * UNITS_PER_SECOND)
        self._last = max(self._last + 1, now)
        return self._last % UNITS_PER_HOUR << 1


def is_earlier(stamp: int, other: int) -> bool:
    """Zero is what a sender without a clock writes."""
    lead = ((other >> 1) - (stamp >> 1)) % UNITS_PER_HOUR
    return stamp != 0 and other != 0 and 0 < lead < LONGEST_DELAY
