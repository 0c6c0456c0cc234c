"""Timestamps, which tell a late or doubled PDU from a new one that says the same."""

import time

from afsim_lite.dis.codec import Pdu, Type

UNITS_PER_HOUR = 1 << 31
UNITS_PER_SECOND = UNITS_PER_HOUR / 3600
# A stamp further back than this means that the sender's clock was set, as by a restart.
LONGEST_DELAY = 30.0
# Stamps kept to know an echo by: two states of as many platforms as can have an id.
REMEMBERED = 1 << 17


class Stamps:
    """Relative stamps from the wall clock, each later than the one before."""

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()
        self._last = 0
        self._recent: set[int] = set()
        self._older: set[int] = set()

    def next(self) -> int:
        now = int((time.monotonic() + self._offset) * UNITS_PER_SECOND)
        self._last = max(self._last + 1, now)
        stamp = self._last % UNITS_PER_HOUR << 1
        if len(self._recent) == REMEMBERED:
            self._older, self._recent = self._recent, set()
        self._recent.add(stamp)
        return stamp

    def has_issued(self, stamp: int) -> bool:
        return stamp in self._recent or stamp in self._older


class History:
    """The latest logistics PDU of each type from one partner."""

    def __init__(self) -> None:
        self._heard: dict[Type, tuple[Pdu, float]] = {}
        # Some senders put one stamp on everything; then the same bytes may be meant anew.
        self._has_clock = False

    def latest(self, type: Type) -> Pdu | None:
        return self._heard[type][0] if type in self._heard else None

    def add(self, type: Type, pdu: Pdu, stamp_of_state: int) -> None:
        stamps = {each.timestamp for each, _ in self._heard.values() if each != pdu}
        self._has_clock = pdu.timestamp != 0 and bool(
            (stamps or {stamp_of_state}) - {0, pdu.timestamp}
        )
        self._heard[type] = pdu, time.monotonic()

    def is_stale(self, type: Type, pdu: Pdu) -> bool:
        """Whether the PDU is a copy, or was overtaken by one that makes it void."""
        is_voided_by_any = type in (Type.SERVICE_REQUEST, Type.RESUPPLY_CANCEL)
        return self._has_clock and any(
            other == pdu or is_earlier(pdu.timestamp, other.timestamp)
            for other_type, (other, heard_at) in self._heard.items()
            if is_voided_by_any or other_type == type
            if time.monotonic() - heard_at < 2 * LONGEST_DELAY  # stamps come round every hour
        )


def is_earlier(stamp: int, other: int) -> bool:
    """Zero is what a sender without a clock writes."""
    lead = ((other >> 1) - (stamp >> 1)) % UNITS_PER_HOUR
    return stamp != 0 and other != 0 and 0 < lead < LONGEST_DELAY * UNITS_PER_SECOND
