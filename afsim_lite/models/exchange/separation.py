"""`cancel_on_separation`: ends a transfer at the instant its platforms pass their limit."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, final

from afsim_lite.kernel.clock import to_seconds, to_ticks
from afsim_lite.kernel.scheduler import Call
from afsim_lite.models.exchange.exchange import Exchange
from afsim_lite.models.motion.crossing import foresight, separation

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


@final
class SeparationWatch:
    def __init__(self, exchange: Exchange, first: Platform, second: Platform, limit: float) -> None:
        self._exchange = exchange
        self._first = first
        self._second = second
        self._limit = limit
        self._scheduler = first.scheduler
        self._parting = Call(partial(exchange.cancel, "separated"), exchange.origin, is_ending=True)
        # A change of course starts this, so that it looks only once all who follow have turned too.
        self._review = Call(self._look_ahead, exchange.origin, is_ending=True)
        first.course_timers.append(self._review)
        second.course_timers.append(self._review)
        self._scheduler.start(self._review, 0)

    def stop(self) -> None:
        self._first.course_timers.remove(self._review)
        self._second.course_timers.remove(self._review)
        self._scheduler.cancel(self._review)
        self._scheduler.cancel(self._parting)

    def _look_ahead(self) -> None:
        scheduler = self._scheduler
        scheduler.cancel(self._parting)
        first, second = self._first.course, self._second.course
        remaining = to_seconds(self._exchange.ends - scheduler.now)
        seconds = separation(first, second, scheduler.now, self._limit, remaining)
        if seconds is not None:
            scheduler.start(self._parting, to_ticks(seconds))
        elif foresight(first, second) < remaining:
            scheduler.start(self._review, max(1, to_ticks(foresight(first, second))))
