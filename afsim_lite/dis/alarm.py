"""A timer that is set in seconds, and knows its scheduler."""

from collections.abc import Callable

from afsim_lite.kernel.clock import to_ticks
from afsim_lite.kernel.scheduler import Call, Scheduler


class Alarm:
    def __init__(self, scheduler: Scheduler, action: Callable[[], object]) -> None:
        self.timer = Call(action)
        self._scheduler = scheduler

    def start(self, seconds: float = 0.0) -> None:
        self._scheduler.start(self.timer, to_ticks(seconds))

    def stop(self) -> None:
        self._scheduler.cancel(self.timer)
