"""A quantity whose level is linear in time between events: a container, fuel or payload."""

from __future__ import annotations

import math
from typing import Final, final

from afsim_lite.kernel.clock import to_seconds, to_ticks
from afsim_lite.kernel.gauge import Gauge
from afsim_lite.kernel.scheduler import Call, Scheduler
from afsim_lite.models.flow import NO_END, Flow, first_end, total_rate

# A generous bound on the relative error that one floating-point operation adds.
ROUND_OFF: Final = 1e-15
# Times round to ticks, so what moves in a few of them is no real quantity, unless it is large.
BLUR_SECONDS: Final = 1e-8
MOST_BLUR: Final = 1e-6


class StockWatcher:
    def stock_changed(self) -> None:
        """The level jumped, or a promise or a flow ended."""

    def mark_reached(self, name: str) -> None:
        """The level fell to a mark."""


class Recorder:
    def record(self, level: float, slope: float) -> None:
        """The level is this now, and changes by `slope` a second."""


@final
class Mark:
    def __init__(self, name: str, level: float, watcher: StockWatcher, is_armed: bool) -> None:
        self.name = name
        self.level = level
        self.watcher = watcher
        # A mark reports once, and again only after the level has been above it.
        self.is_armed = is_armed


@final
class Stock:
    """Flows are booked only when they end, so a long transfer gathers no round-off.

    Call `settle` before changing a flow that the stock holds, and `replan` afterwards.
    """

    def __init__(self, scheduler: Scheduler, level: float, capacity: float) -> None:
        self.capacity = capacity
        self.burn_rate = 0.0
        self.burned = 0.0
        self.adjusted = 0.0
        self.inflows: list[Flow] = []
        self.outflows: list[Flow] = []
        self.watchers: list[StockWatcher] = []
        self.recorder: Recorder | None = None
        self.history = Gauge(scheduler.now, level)
        self._scheduler = scheduler
        self._booked = level
        self._settled = scheduler.now
        # Less than `burn_rate` while the stock is empty and burns only what comes in.
        self._burning = 0.0
        self._slope = 0.0
        # How far round-off, and the rounding of times, may have carried the level. Anything that
        # near a bound or a mark is at it.
        self._slack = 0.0
        self._blur = 0.0
        self._marks: list[Mark] = []
        self._timer: Call | None = None
        self._origin = ""
        self._due_level = 0.0

    def level(self) -> float:
        level = self._level_at(self._scheduler.now)
        if level <= self._noise(0.0):
            return 0.0
        if self.capacity < math.inf and level >= self.capacity - self._noise(self.capacity):
            return self.capacity
        for mark in self._marks:
            if abs(level - mark.level) <= self._noise(mark.level):
                return mark.level
        return level

    def is_below(self, level: float) -> bool:
        return level == math.inf or level - self.level() > self._noise(level)

    def excess(self, keep: float) -> float:
        """The level beyond `keep`, promised or not."""
        excess = self.level() - keep
        return excess if excess > self._noise(keep) else 0.0

    def spare(self, keep: float = 0.0) -> float:
        """What has not been promised to anyone, beyond `keep`."""
        spare = self.level() - self._still_to_move(self.outflows) - keep
        return spare if spare > self._noise(keep) else 0.0

    def room(self) -> float:
        if self.capacity == math.inf:
            return math.inf
        room = self.capacity - self.level() - self._still_to_move(self.inflows)
        return room if room > self._noise(self.capacity) else 0.0

    def set_level(self, level: float) -> None:
        """Sets the level, as far as it fits."""
        before = self.settle()
        level = min(max(level, 0.0), self.capacity)
        if level != before:
            self.adjusted += level - before
            self._pin(level)
            self._slack = 0.0
        self.replan()
        self._cut_promises(self.outflows, level, "empty")
        self._cut_promises(self.inflows, self.capacity - level, "full")
        self.notify()

    def shift(self, change: float) -> None:
        """Adds to the level or takes from it, as far as that fits."""
        if self._booked == math.inf:
            return
        before = self.settle()
        change = min(max(change, -before), self.capacity - before)
        self.adjusted += change
        self._book(change)
        self.replan()

    def drain_crumb(self, rounding: float, keep: float = 0.0) -> None:
        """Writes off what is spare, if it is less than the rounding of a quantity just booked."""
        spare = self.spare(keep)
        if 0.0 < spare < rounding:
            self.shift(-spare)

    def fill_crumb(self, rounding: float) -> None:
        """Likewise for room. Slack would do neither, as it adds up until it swallows real stock."""
        room = self.room()
        if 0.0 < room < rounding:
            self.shift(room)

    def set_burn_rate(self, rate: float) -> None:
        self.settle()
        self.burn_rate = rate
        self.allow_for(rate)
        self.replan()

    def allow_for(self, rate: float) -> None:
        """Takes note that the level depends on something that moves at this rate."""
        self._blur = max(self._blur, min(rate * BLUR_SECONDS, MOST_BLUR))

    def land(self, outflow: Flow, level: float) -> None:
        """For a flow that is about to be cut at a mark, which the clock has missed by a hair."""
        now = self._scheduler.now
        miss = self._level_at(now) - level
        if abs(miss) <= -self._slope * BLUR_SECONDS:
            outflow.hasten(now, miss)

    def add_mark(self, name: str, level: float, watcher: StockWatcher, origin: str) -> None:
        """`origin` is the input line to blame if reaching marks never lets time pass."""
        self._origin = origin
        self._marks.append(Mark(name, level, watcher, self.level() > level))
        self._marks.sort(key=lambda mark: -mark.level)

    def release(self, flow: Flow, moved: float) -> None:
        """Books what a flow moved, and frees what was promised beyond that."""
        self.settle()
        is_inflow = flow in self.inflows
        (self.inflows if is_inflow else self.outflows).remove(flow)
        self._book(moved if is_inflow else -moved)
        if not self.inflows and not self.outflows and self._booked < math.inf:
            self._round_to(self.level())
        self.replan()

    def settle(self) -> float:
        """Brings the books up to now, and returns the level."""
        now = self._scheduler.now
        if self._burning > 0.0 and now > self._settled:
            burned = self._burning * to_seconds(now - self._settled)
            self.burned += burned
            self._book(-burned)
        self._settled = now
        level = self.level()
        self.history.ramp(now, level)
        self._arm_marks(level)
        return level

    def replan(self) -> None:
        """Works out the new slope, and when the level will next meet a mark or a bound."""
        level = self.level()
        self.history.step(self._scheduler.now, level)
        inflow, outflow = total_rate(self.inflows), total_rate(self.outflows)
        self._burning = self.burn_rate
        if level == 0.0 and outflow == 0.0:
            self._burning = min(self.burn_rate, inflow)
        self._slope = slope = inflow - outflow - self._burning
        if self.recorder is not None:
            self.recorder.record(level, slope)
        self._arm_marks(level)
        mark = self._highest_armed_mark()
        floor = 0.0 if mark is None else mark.level
        if mark is not None and level <= floor:
            self._wake(0.0, level)
        elif slope < 0.0 and self._passes(floor, -1.0):
            self._wake(self._seconds_until(floor), floor)
        elif slope > 0.0 and self._passes(self.capacity, 1.0):
            self._wake(self._seconds_until(self.capacity), self.capacity)
        elif self._timer is not None:
            self._scheduler.cancel(self._timer)

    def notify(self) -> None:
        for watcher in self.watchers:
            watcher.stock_changed()

    def restart_metrics(self) -> None:
        self.settle()
        self.history.restart(self._scheduler.now)
        self.burned = self.adjusted = 0.0

    def _meet_due_level(self) -> None:
        self.settle()
        level = self._due_level
        is_dry = level == 0.0 and self._slope < 0.0
        is_full = level == self.capacity and self._slope > 0.0
        if is_dry or is_full:
            self._stop_at(level)
        elif self.level() > level:  # it falls so fast that half a tick shows
            self._wake(to_seconds(1), level)
            return
        reached = [mark for mark in self._marks if mark.is_armed and level <= mark.level]
        for mark in reached:
            mark.is_armed = False
        if is_dry:
            self._cut(self.outflows, "empty")
        elif is_full:
            self._cut(self.inflows, "full")
        self.settle()
        self.replan()
        self.notify()
        for mark in reached:
            mark.watcher.mark_reached(mark.name)

    def _stop_at(self, bound: float) -> None:
        """The clock misses a bound by a hair, which goes to what is about to stop."""
        now = self._scheduler.now
        miss = self._level_at(now) - bound
        if bound == 0.0:
            for flow in self.outflows:
                miss -= flow.hasten(now, miss)
        else:
            for flow in self.inflows:
                miss += flow.hasten(now, -miss)
        self._round_to(bound)
        self._slack = 0.0

    def _round_to(self, level: float) -> None:
        """What burns takes the difference, so that nothing is lost."""
        if self._burning > 0.0:
            self.burned += self._level_at(self._scheduler.now) - level
        self._pin(level)

    def _arm_marks(self, level: float) -> None:
        for mark in self._marks:
            if level > mark.level + self._noise(mark.level):
                mark.is_armed = True

    def _highest_armed_mark(self) -> Mark | None:
        for mark in self._marks:
            if mark.is_armed:
                return mark
        return None

    def _cut_promises(self, flows: list[Flow], available: float, reason: str) -> None:
        """Ends the flows that may yet move all at once, if they no longer fit."""
        for flow in flows.copy():
            if flow.ends == flow.started and flow in flows:
                if flow.quantity > available + self._noise(flow.quantity):
                    flow.cut_short(reason)
                else:
                    available -= flow.quantity

    def _cut(self, flows: list[Flow], reason: str) -> None:
        now = self._scheduler.now
        for flow in flows.copy():
            if flow.is_moving and flow.ends > now:
                flow.cut_short(reason)

    def _wake(self, seconds: float, level: float) -> None:
        if self._timer is None:
            self._timer = Call(self._meet_due_level, self._origin, is_ending=True)
        self._due_level = level
        self._scheduler.start(self._timer, to_ticks(seconds))

    def _seconds_until(self, level: float) -> float:
        return (level - self._level_at(self._scheduler.now)) / self._slope

    def _passes(self, bound: float, direction: float) -> bool:
        """Whether the level gets beyond `bound` before a flow ends, which brings a new plan."""
        if self._booked == math.inf or bound == math.inf:
            return False
        end = first_end(self.outflows, first_end(self.inflows, NO_END))
        return end == NO_END or (self._level_at(end) - bound) * direction > self._noise(bound)

    def _level_at(self, time: int) -> float:
        level = self._booked
        if self._burning > 0.0:
            level -= self._burning * to_seconds(time - self._settled)
        for flow in self.inflows:
            level += flow.moved_by(time)
        for flow in self.outflows:
            level -= flow.moved_by(time)
        return level

    def _still_to_move(self, flows: list[Flow]) -> float:
        total = 0.0
        for flow in flows:
            total += flow.quantity - flow.moved_by(self._scheduler.now)
        return total

    def _pin(self, level: float) -> None:
        self._booked = 0.0
        self._booked = level - self._level_at(self._scheduler.now)

    def _book(self, change: float) -> None:
        if self._booked < math.inf:
            # The sum's real error, not a bound, which would in time swallow whole units.
            total = self._booked + change
            self._slack += abs(total - self._booked - change) + ROUND_OFF * abs(change)
            self._booked = total

    def _noise(self, size: float) -> float:
        booked = abs(self._booked) if self._booked < math.inf else 0.0
        return self._slack + self._blur + ROUND_OFF * (booked + size)
