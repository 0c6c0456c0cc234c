"""A timer that calls a function."""

from collections.abc import Callable

from afsim_lite.kernel.clock import to_ticks
from afsim_lite.kernel.scheduler import Scheduler, Task, Timer


class Alarm(Task):
    def __init__(self, scheduler: Scheduler, action: Callable[[], object]) -> None:
        self.timer = Timer(self)
        self._scheduler = scheduler
        self._action = action

    def start(self, seconds: float = 0.0) -> None:
        self._scheduler.start(self.timer, to_ticks(seconds))

    def stop(self) -> None:
        self._scheduler.cancel(self.timer)

    def fire(self) -> None:
        self._action()
