"""The future event list: a binary heap of reusable timers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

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


class Timer:
    """Something to be done at a time. Its owner may start it again and again.

    `origin` is the input line to blame if it never lets time pass.
    """

    def __init__(self, origin: str, is_ending: bool = False) -> None:
        self.time = 0
        self.order: i64 = 0
        self.slot: i64 = IDLE
        self.group: i64 = 0 if is_ending else AFTER_ENDINGS
        self.cause = NO_CAUSE
        self.origin = origin

    def is_pending(self) -> bool:
        return self.slot != IDLE

    def fire(self) -> None:
        raise NotImplementedError


@final
class Call(Timer):
    """Calls a function. A subclass of `Timer` is quicker, for what fires with every message."""

    def __init__(
        self, action: Callable[[], object], origin: str = "", is_ending: bool = False
    ) -> None:
        super().__init__(origin, is_ending)
        self._action = action

    def fire(self) -> None:
        self._action()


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
        # Words to add to the error when the crowd passes its limit.
        self.explain_crowd: Callable[[], str] = str
        # Only the first `_size` are in the heap; the vector never shrinks, as that reallocates.
        self._heap = vec[Timer]()
        self._size: i64 = 0
        self._started: i64 = 0
        # A timer that fires leaves the root vacant. Mostly it starts another, which then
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
            self._heap = append(self._heap, timer)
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
        while not self.stopped:
            if budget % EVENTS_PER_HEEDING == 0:
                if budget == 0:
                    return False
                heed_interrupt()
            if self._is_root_vacant:
                self._fill_root()
            if self._size == 0:
                break
            timer = self._heap[0]
            time = timer.time
            if time > self.now:
                if time > until:
                    break
                self.now = time
                self.crowd = 0
            elif self.crowd > self.crowd_limit:
                raise self.standstill(timer.origin)
            timer.slot = IDLE
            self._is_root_vacant = True
            self.cause = timer.cause
            timer.fire()
            budget -= 1
        if until > self.now and not self.stopped:
            self.now = until
            self.crowd = 0
        return True

    def standstill(self, origin: str) -> RunError:
        problem = f"too many events at one instant: time does not pass{self.explain_crowd()}"
        return RunError(problem, origin, "", self.limits.advice("events_per_instant"))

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
                child += int(_precedes(heap[child + 1], heap[child]))
            earlier = heap[child]
            if _precedes(timer, earlier):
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
            if not _precedes(timer, parent):
                break
            parent.slot = slot
            heap[slot] = parent
            slot = above
        timer.slot = slot
        heap[slot] = timer


def _precedes(timer: Timer, other: Timer) -> bool:
    return timer.time < other.time or (timer.time == other.time and timer.order < other.order)
