"""Reports a stock's level whenever it leaves the line that it was on."""

from __future__ import annotations

import math
from typing import final

from afsim_lite.kernel.clock import to_seconds
from afsim_lite.models.events import LEVEL_CHANGED
from afsim_lite.models.part import Part
from afsim_lite.models.stock import Recorder, Stock


def report_levels(part: Part, stock: Stock, name: str, item: str) -> None:
    if part.events.is_heard(LEVEL_CHANGED) and stock.level() < math.inf:
        stock.recorder = LevelReports(part, name, item, stock.capacity)
        stock.settle()
        stock.replan()


@final
class LevelReports(Recorder):
    def __init__(self, part: Part, name: str, item: str, capacity: float) -> None:
        self._part = part
        self._name = name
        self._item = item
        self._capacity = capacity if capacity < math.inf else None
        self._time = 0
        self._level = -1.0
        self._slope = 0.0

    def record(self, level: float, slope: float) -> None:
        now = self._part.scheduler.now
        expected = self._level + self._slope * to_seconds(now - self._time)
        if slope == self._slope and math.isclose(level, expected, rel_tol=1e-12):
            return
        self._time, self._level, self._slope = now, level, slope
        self._part.report_aside(
            LEVEL_CHANGED, (self._name, level, slope, self._item, self._capacity)
        )
