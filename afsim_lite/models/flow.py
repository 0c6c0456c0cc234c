"""What moves between stocks."""

from __future__ import annotations

from typing import Final

from afsim_lite.kernel.clock import to_seconds

NO_END: Final = -1


class Flow:
    """A quantity on its way from one stock to another; until it starts, it is only a promise."""

    def __init__(self) -> None:
        self.quantity = 0.0
        self.rate = 0.0
        self.is_moving = False
        self.started = 0
        self.ends = 0
        # How far it is ahead of its rate, so that it can be cut exactly between two ticks.
        self._lead = 0.0

    def moved_by(self, time: int) -> float:
        if not self.is_moving:
            return 0.0
        if time >= self.ends and time > self.started:
            return self.quantity
        return min(self.quantity, self.rate * to_seconds(time - self.started) + self._lead)

    def hasten(self, now: int, extra: float) -> float:
        """Has that much more moved by now, as far as it can; returns how much that was."""
        if not self.is_moving or now >= self.ends:
            return 0.0
        moved = self.moved_by(now)
        extra = min(max(extra, -moved), self.quantity - moved)
        self._lead += extra
        return extra

    def cut_short(self, reason: str) -> None:
        """Ends the flow now, because its source is `empty` or its target `full`."""
        raise NotImplementedError


def first_end(flows: list[Flow], so_far: int) -> int:
    for flow in flows:
        if flow.is_moving and (so_far == NO_END or flow.ends < so_far):
            so_far = flow.ends
    return so_far


def total_rate(flows: list[Flow]) -> float:
    total = 0.0
    for flow in flows:
        if flow.is_moving and flow.ends > flow.started:
            total += flow.rate
    return total
