"""Statistics of a quantity that holds for a time."""

from __future__ import annotations

from typing import final


@final
class Gauge:
    """The time-weighted mean and the extremes of a quantity."""

    def __init__(self, now: int, value: float = 0.0) -> None:
        self.value = value
        self.least = value
        self.most = value
        self._since = now
        self._changed = now
        self._area = 0.0

    def step(self, now: int, value: float) -> None:
        """The quantity held its last value until now, and jumps to this one."""
        self._reach(now, value, self.value)

    def ramp(self, now: int, value: float) -> None:
        """The quantity moved evenly from its last value to this one."""
        self._reach(now, value, (self.value + value) / 2.0)

    def restart(self, now: int) -> None:
        self.least = self.most = self.value
        self._since = self._changed = now
        self._area = 0.0

    def mean(self, now: int) -> float:
        if now == self._since:
            return self.value
        return (self._area + self.value * float(now - self._changed)) / float(now - self._since)

    def _reach(self, now: int, value: float, mean: float) -> None:
        if now > self._changed:  # an unlimited level that lasts no time counts for nothing
            self._area += mean * float(now - self._changed)
        self._changed = now
        self.value = value
        if value > self.most:
            self.most = value
        elif value < self.least:
            self.least = value
