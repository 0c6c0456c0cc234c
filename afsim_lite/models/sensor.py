"""WSF_GEOMETRIC_SENSOR: a plain source of position reports."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, final

from afsim_lite.interrupts import heed_interrupt
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.streams import Sampler, constant
from afsim_lite.models.message import INITIAL_TYPES, TRACK, Message
from afsim_lite.models.part import Part, PartSettings
from afsim_lite.models.timers import Periodic

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


class Mode(NamedTuple):
    frame_time: float
    minimum_range: float
    maximum_range: float


class SensorSettings(NamedTuple):
    modes: dict[str, Mode]
    initial_mode: str
    ignore_same_side: bool
    ignore_category: frozenset[str]


@final
class Sensor(Part):
    def __init__(self, platform: Platform, settings: PartSettings, own: SensorSettings) -> None:
        super().__init__(platform, settings)
        self.own = own
        self.mode = own.initial_mode
        self.sent = 0
        self._frames = Frames(self, self._frame_time())

    def initialize(self) -> None:
        super().initialize()
        self.repeat(self._frames)

    def select_mode(self, name: str) -> None:
        """A new frame time starts a new chain of frames."""
        changes_pace = self.own.modes[name].frame_time != self.own.modes[self.mode].frame_time
        self.mode = name
        if changes_pace:
            self._frames.interval = self._frame_time()
            if self._frames.is_pending():
                self._frames.start()

    def scan(self) -> None:
        mode_name = self.mode
        mode = self.own.modes[mode_name]
        near = self.world.everyone().nearest_to(self.platform, mode.maximum_range)
        seen = {
            target.index: target
            for distance, target in near
            if distance >= mode.minimum_range and not self._ignores(target)
        }
        cause = self.scheduler.cause
        for index in sorted(seen):
            heed_interrupt()
            # What one report sets off may turn this sensor off, or delete the next target.
            if self.on and seen[index].is_valid:
                self.scheduler.cause = cause
                self._send_track(seen[index], mode_name)

    def restart_metrics(self) -> None:
        self.sent = 0

    def write_metrics(self, metrics: Metrics) -> None:
        metrics.put(self.path, "sent", self.sent)

    def _frame_time(self) -> Sampler:
        return self.sampler(constant(self.own.modes[self.mode].frame_time), "frame")

    def _ignores(self, target: Platform) -> bool:
        if self.own.ignore_same_side and target.settings.side == self.platform.settings.side:
            return True
        return not self.own.ignore_category.isdisjoint(target.settings.categories)

    def _send_track(self, target: Platform, mode: str) -> None:
        message = Message(TRACK, INITIAL_TYPES[TRACK])
        message.details = {
            "sensor_name": self.name,
            "sensor_type": self.settings.type,
            "sensor_mode": mode,
            "target_name": target.name,
            "location": target.location(),
        }
        self.sent += 1
        self.links.send(self.originate(message))


@final
class Frames(Periodic):
    def __init__(self, sensor: Sensor, interval: Sampler) -> None:
        super().__init__(sensor, interval, sensor.origin)
        self._sensor = sensor

    def act(self) -> None:
        self._sensor.scan()
