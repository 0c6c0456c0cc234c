"""The state of one run: every platform, and what they share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, final

from afsim_lite.kernel.clock import to_ticks
from afsim_lite.kernel.events import EventStream
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.scheduler import NO_CAUSE, Call, Scheduler
from afsim_lite.kernel.streams import Seeds
from afsim_lite.limits import Limits
from afsim_lite.models.chains import Chains
from afsim_lite.models.events import SIMULATION_COMPLETE, SIMULATION_STARTING
from afsim_lite.models.exchange.market import Market
from afsim_lite.models.host import Host, Scripts
from afsim_lite.models.loops import SUSPICIOUS_CROWD, LoopWatch
from afsim_lite.models.message import SIZE_UNSET, Message
from afsim_lite.models.motion.route import Route
from afsim_lite.models.neighbours import Neighbours
from afsim_lite.models.platform import Platform, PlatformSettings
from afsim_lite.models.user_metrics import UserMetrics


class WorldSettings(NamedTuple):
    platforms: tuple[PlatformSettings, ...]
    routes: dict[str, Route]
    scripts: Scripts
    message_sizes: dict[str, float]
    default_message_size: float
    limits: Limits


@final
class World:
    """What scripts need from outside is handed in: `write` takes what they print, `script_origin`
    gives the running script's line if there is one, and `file_access` serves `FileIO`.
    """

    def __init__(
        self,
        settings: WorldSettings,
        seeds: Seeds,
        end_time: int,
        write: Callable[[str], object],
        script_origin: Callable[[], str],
        file_access: Any,
    ) -> None:
        self.settings = settings
        self.seeds = seeds
        self.end_time = end_time
        self.write = write
        self._script_origin = script_origin
        self.file_access = file_access
        self.limits = settings.limits
        self.call_depth_limit = settings.limits.call_depth
        self.script_depth = 0
        # The loop turns left to the outermost running script, and to all that it sets off.
        self.turns: Iterator[object] | None = None
        self.serial = 0
        self.is_initializing = False
        self.scheduler = Scheduler(settings.limits)
        self.events = EventStream(self.scheduler)
        self.loops = LoopWatch(self.scheduler)
        self.user_metrics = UserMetrics(self.scheduler)
        self.market = Market()
        # Those that exist now, in index order; and all that ever did, the first at position 0.
        self.platforms: dict[str, Platform] = {}
        self.created: list[Platform] = []
        # Those of other simulations, by index. Theirs follow every index that a local one may get.
        self.visitors: dict[int, Platform] = {}
        self._last_visitor = len(settings.platforms)
        self.chains = Chains(self.platforms)
        self._roster: list[Platform] | None = None
        self._everyone: Neighbours | None = None
        self._held: list[tuple[Callable[[], None], int]] = []
        self.top = Host(self, None, (), settings.scripts, "")

    def populate(self) -> None:
        """Creates the platforms that exist at time 0, and books the creation of the others."""
        by_time: dict[int, list[PlatformSettings]] = {}
        for each in self.settings.platforms:
            by_time.setdefault(to_ticks(each.creation_time), []).append(each)
        self.top.bind()
        for each in by_time.pop(0, []):
            self.add(each)
        for time, later in by_time.items():
            self.scheduler.start(Call(partial(self._create, later)), time)

    def start(self) -> None:
        self.is_initializing = True
        self.top.initialize()
        self.initialize(self.created)
        self.top.report(SIMULATION_STARTING, (), ())
        self.release_held()

    def finish(self) -> None:
        self.scheduler.cause = NO_CAUSE
        self.top.report(SIMULATION_COMPLETE, (), ())

    def add(self, settings: PlatformSettings) -> Platform:
        platform = Platform(self, settings, len(self.created) + 1)
        self.created.append(platform)
        return self._enter(platform)

    def add_visitor(self, settings: PlatformSettings) -> Platform:
        """Nothing is kept of it once it is deleted."""
        self._last_visitor += 1
        platform = Platform(self, settings, self._last_visitor)
        self.visitors[platform.index] = platform
        return self._enter(platform)

    def _create(self, platforms: list[PlatformSettings]) -> None:
        """Brings in the platforms that share a later `creation_time`."""
        self.is_initializing = True
        self.initialize([self.add(each) for each in platforms])
        self.release_held()

    def _enter(self, platform: Platform) -> Platform:
        self.platforms[platform.name] = platform
        self._roster = None
        if self._everyone is not None:
            self._everyone.add(platform)
        self.chains.add(platform)
        platform.bind()
        return platform

    def remove(self, platform: Platform) -> None:
        del self.platforms[platform.name]
        self.visitors.pop(platform.index, None)
        self._roster = None
        self.chains.remove(platform)

    def initialize(self, platforms: list[Platform]) -> None:
        causes = []
        for platform in platforms:
            self.scheduler.cause = NO_CAUSE
            if platform.is_valid:
                platform.initialize()
            causes.append(self.scheduler.cause)
        for platform, cause in zip(platforms, causes, strict=True):
            self.scheduler.cause = cause
            platform.finish_initializing()
        self.scheduler.cause = NO_CAUSE

    def hold(self, delivery: Callable[[], None]) -> None:
        """Keeps a delivery back until initialization is over."""
        self._held.append((delivery, self.scheduler.cause))

    def release_held(self) -> None:
        self.is_initializing = False
        held, self._held = self._held, []
        for delivery, cause in held:
            self.scheduler.cause = cause
            delivery()

    def script_origin(self) -> str:
        """The running script's line. Finding it is slow, so it is empty while of no use."""
        is_wanted = self.events.active or self.scheduler.crowd > SUSPICIOUS_CROWD
        return self._script_origin() if is_wanted and self.script_depth > 0 else ""

    def roster(self) -> list[Platform]:
        """The platforms that exist now, in index order."""
        if self._roster is None:
            local = [each for each in self.platforms.values() if each.index not in self.visitors]
            self._roster = [*local, *self.visitors.values()]
        return self._roster

    def everyone(self) -> Neighbours:
        """The platforms that exist now, by distance. Only kept once a sensor has asked."""
        if self._everyone is None:
            self._everyone = Neighbours()
            for platform in self.platforms.values():
                self._everyone.add(platform)
        return self._everyone

    def platform_at(self, index: int) -> Platform | None:
        if 1 <= index <= len(self.created) and self.created[index - 1].is_valid:
            return self.created[index - 1]
        return self.visitors.get(index)

    def size_of(self, message: Message) -> float:
        """A message's size in bits."""
        if message.size != SIZE_UNSET:
            return message.size
        return self.settings.message_sizes.get(message.type, self.settings.default_message_size)

    def restart_metrics(self) -> None:
        for platform in self.created:
            platform.restart_metrics()
        self.user_metrics.restart_metrics()
        if self.market.outside is not None:
            self.market.outside.restart_metrics()

    def metrics(self) -> Metrics:
        metrics = Metrics()
        for platform in self.created:
            platform.write_metrics(metrics)
        self.user_metrics.write_metrics(metrics)
        if self.market.outside is not None:
            self.market.outside.write_metrics(metrics)
        return metrics
