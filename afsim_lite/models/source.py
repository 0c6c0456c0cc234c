"""LITE_MESSAGE_SOURCE: traffic without a script."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, final

from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.streams import Distribution, Sampler
from afsim_lite.models.host import Variable
from afsim_lite.models.message import PLAIN, Message
from afsim_lite.models.part import PartSettings
from afsim_lite.models.processor import Processor, ProcessorSettings
from afsim_lite.models.timers import Periodic

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


class SourceSettings(NamedTuple):
    processor: ProcessorSettings
    interval: Distribution | Variable
    message_type: str
    message_subtype: str
    message_size: float
    message_priority: int | Variable
    maximum_count: int | Variable


@final
class MessageSource(Processor):
    def __init__(self, platform: Platform, settings: PartSettings, own: SourceSettings) -> None:
        super().__init__(platform, settings, own.processor)
        self.sent = 0
        self._own = own

    def initialize(self) -> None:
        super().initialize()
        own = self._own
        priority = self.whole_number(own.message_priority)
        pattern = Message(PLAIN, own.message_type, own.message_subtype, priority, own.message_size)
        interval = self.sampler(own.interval, "interval")
        self.repeat(Emission(self, interval, pattern, self.whole_number(own.maximum_count)))

    def restart_metrics(self) -> None:
        super().restart_metrics()
        self.sent = 0

    def write_metrics(self, metrics: Metrics) -> None:
        metrics.put(self.path, "sent", self.sent)
        super().write_metrics(metrics)


@final
class Emission(Periodic):
    def __init__(
        self, source: MessageSource, interval: Sampler, pattern: Message, count: int
    ) -> None:
        super().__init__(source, interval, source.origin, count)
        self._source = source
        self._pattern = pattern

    def act(self) -> None:
        source = self._source
        source.sent += 1
        source.links.send(source.originate(self._pattern))
