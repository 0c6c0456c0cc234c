"""The timers behind `update_interval`, `execute` and whatever else a host repeats."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from afsim_lite.kernel.clock import to_ticks
from afsim_lite.kernel.scheduler import Timer
from afsim_lite.kernel.streams import Sampler

if TYPE_CHECKING:
    from afsim_lite.models.host import Host, Script

ENDLESS: Final = 1 << 60


class Periodic(Timer):
    """Acts after each interval for as long as its host is on, `turns` times at most."""

    def __init__(self, host: Host, interval: Sampler, origin: str, turns: int = ENDLESS) -> None:
        super().__init__(origin)
        self.host = host
        self.interval = interval
        self._scheduler = host.scheduler
        self._turns_left = turns

    def start(self) -> None:
        if self._turns_left > 0:
            self._scheduler.start(self, to_ticks(self.interval.draw()))

    def fire(self) -> None:
        self._turns_left -= 1
        # The next turn is booked first, so that the action can cancel it like any other.
        self.start()
        self.act()

    def act(self) -> None:
        raise NotImplementedError


@final
class Updates(Periodic):
    def act(self) -> None:
        self.host.update()


@final
class Repeated(Periodic):
    def __init__(self, host: Host, interval: Sampler, script: Script, origin: str) -> None:
        super().__init__(host, interval, origin)
        self._script = script

    def act(self) -> None:
        self.host.call(self._script)


@final
class ScriptCall(Timer):
    def __init__(self, host: Host, owner: Host, script: Script, origin: str) -> None:
        super().__init__(origin or host.origin)
        self._host = host
        self._owner = owner
        self._script = script

    def start_at(self, time: int) -> None:
        scheduler = self._host.scheduler
        scheduler.start(self, time - scheduler.now)

    def fire(self) -> None:
        if self._host.on:
            self._owner.call(self._script)
