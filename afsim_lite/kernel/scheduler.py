"""The future event list: a binary heap of reusable timers."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from afsim_lite.interrupts import heed_interrupt
from afsim_lite.kernel.clock import to_seconds
from afsim_lite.kernel.errors import RunError
from afsim_lite.limits import Limits

IDLE: Final = -1
NO_CAUSE: Final = 0
# Added to a timer's serial number, so that one comparison sorts endings before the rest.
AFTER_ENDINGS: Final = 1 << 60
# An event that can take long heeds Ctrl-C by itself as well.
EVENTS_PER_HEEDING: Final = 64


@mypyc_attr(allow_interpreted_subclasses=True)
class Task:
    """Something that a timer sets off."""

    def fire(self) -> None:
        raise NotImplementedError

    def origin(self) -> str:
        """The input line to blame if this task never lets time pass."""
        return ""


@final
class Timer:
    """A task's place in the heap. Its owner starts it again and again, which saves allocation."""

    def __init__(self, task: Task, is_ending: bool = False) -> None:
        self.task = task
        self.group: i64 = 0 if is_ending else AFTER_ENDINGS
        self.time = 0
        self.order: i64 = 0
        self.slot: i64 = IDLE
        self.cause = NO_CAUSE

    def is_pending(self) -> bool:
        return self.slot != IDLE

    def precedes(self, other: Timer) -> bool:
        return self.time < other.time or (self.time == other.time and self.order < other.order)


@final
class Scheduler:
    """Fires timers by time; at one instant endings go first, then the order of starting."""

    def __init__(self, limits: Limits) -> None:
        self.now = 0
        self.stopped = False
        # The `seq` of the event that led to whatever is happening now.
        self.cause = NO_CAUSE
        # How much work this instant has made for itself; it grows without end in a loop.
        self.crowd = 0
        self.crowd_limit = limits.events_per_instant
        self.limits = limits
        # Only the first `_size` are in the heap; the list never shrinks, since that reallocates.
        self._heap: list[Timer] = []
        self._size: i64 = 0
        self._started: i64 = 0
        # A timer that fires leaves the root vacant. Mostly its task starts another, which then
        # takes that place: one pass through the heap in place of two.
        self._is_root_vacant = False

    def seconds(self) -> float:
        return to_seconds(self.now)

    def start(self, timer: Timer, delay: int) -> None:
        """Makes the timer fire after `delay` ticks, instead of whenever it was due."""
        if timer.slot != IDLE:
            self.cancel(timer)
        if delay == 0:
            self.crowd += 1
        self._started += 1
        timer.time = self.now + delay
        timer.order = timer.group + self._started
        timer.cause = self.cause
        if self._is_root_vacant:
            self._is_root_vacant = False
            self._sink(timer, 0)
            return
        size = self._size
        if size == len(self._heap):
            self._heap.append(timer)
        self._size = size + 1
        self._rise(timer, size)

    def cancel(self, timer: Timer) -> None:
        """Takes the timer out at once, so that cancelled work holds no memory."""
        if timer.slot == IDLE:
            return
        if self._is_root_vacant:
            self._fill_root()
        slot = timer.slot
        timer.slot = IDLE
        self._size -= 1
        last = self._heap[self._size]
        if last is not timer:
            self._sink(last, slot)
            self._rise(last, last.slot)

    def next_time(self) -> int | None:
        if self._is_root_vacant:
            self._fill_root()
        return self._heap[0].time if self._size else None

    def run(self, until: int, budget: i64) -> bool:
        """Fires at most `budget` timers due by `until`, and says whether that was all of them."""
        if until < self.now:
            return True
        heap = self._heap
        while not self.stopped:
            if budget % EVENTS_PER_HEEDING == 0:
                if budget == 0:
                    return False
                heed_interrupt()
            if self._is_root_vacant:
                self._fill_root()
            if self._size == 0:
                break
            timer = heap[0]
            time = timer.time
            if time > self.now:
                if time > until:
                    break
                self.now = time
                self.crowd = 0
            elif self.crowd > self.crowd_limit:
                raise self.standstill(timer.task.origin())
            timer.slot = IDLE
            self._is_root_vacant = True
            self.cause = timer.cause
            timer.task.fire()
            budget -= 1
        if until > self.now and not self.stopped:
            self.now = until
            self.crowd = 0
        return True

    def standstill(self, origin: str) -> RunError:
        advice = self.limits.advice("events_per_instant")
        return RunError("too many events at one instant: time does not pass", origin, "", advice)

    def _fill_root(self) -> None:
        self._is_root_vacant = False
        self._size -= 1
        if self._size > 0:
            self._sink(self._heap[self._size], 0)

    def _sink(self, timer: Timer, slot: i64) -> None:
        heap = self._heap
        size = self._size
        child = 2 * slot + 1
        while child < size:
            if child + 1 < size:
                child += int(heap[child + 1].precedes(heap[child]))
            earlier = heap[child]
            if timer.precedes(earlier):
                break
            earlier.slot = slot
            heap[slot] = earlier
            slot = child
            child = 2 * slot + 1
        timer.slot = slot
        heap[slot] = timer

    def _rise(self, timer: Timer, slot: i64) -> None:
        heap = self._heap
        while slot > 0:
            above = (slot - 1) >> 1
            parent = heap[above]
            if not timer.precedes(parent):
                break
            parent.slot = slot
            heap[slot] = parent
            slot = above
        timer.slot = slot
        heap[slot] = timer
