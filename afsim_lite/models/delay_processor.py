"""WSF_DELAY_PROCESSOR, and what it shares with the message processor."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, final

from afsim_lite.kernel.clock import to_ticks
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.streams import Distribution, Sampler
from afsim_lite.models.host import Script, Variable
from afsim_lite.models.links import Links
from afsim_lite.models.message import Message
from afsim_lite.models.part import PartSettings
from afsim_lite.models.processor import Processor, ProcessorSettings
from afsim_lite.models.queue import Destination, Queue, QueueSettings

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


class DelaySettings(NamedTuple):
    processor: ProcessorSettings
    queue: QueueSettings
    time_distribution: Distribution | Variable


class QueuingProcessor(Processor):
    def __init__(
        self,
        platform: Platform,
        settings: PartSettings,
        own: ProcessorSettings,
        queue: QueueSettings,
    ) -> None:
        super().__init__(platform, settings, own)
        self.queue = Queue(self, queue)

    def initialize(self) -> None:
        super().initialize()
        self.queue.initialize()

    def queue_length(self) -> int:
        return self.queue.waiting

    def drop_work(self) -> None:
        self.queue.discard_all()

    def halt(self) -> None:
        super().halt()
        self.queue.clear()

    def restart_metrics(self) -> None:
        super().restart_metrics()
        self.queue.restart_metrics()

    def write_metrics(self, metrics: Metrics) -> None:
        super().write_metrics(metrics)
        self.queue.write_metrics(metrics)


@final
class Onward(Destination):
    """The script and links that await a message after its delay."""

    def __init__(
        self, processor: Processor, script: Script | None, links: Links, origin: str
    ) -> None:
        self._processor = processor
        self._script = script
        self._links = links
        self._origin = origin

    def complete(self, message: Message) -> None:
        self._processor.complete(message, self._script, self._links, self._origin)


@final
class DelayProcessor(QueuingProcessor):
    _delay: Sampler

    def __init__(self, platform: Platform, settings: PartSettings, own: DelaySettings) -> None:
        super().__init__(platform, settings, own.processor, own.queue)
        self._own = own
        self._onward = Onward(self, None, self.links, self.origin)

    def initialize(self) -> None:
        super().initialize()
        self._delay = self.sampler(self._own.time_distribution, "delay")

    def accept(self, message: Message) -> None:
        self.queue.admit(message, to_ticks(self._delay.draw()), self._onward)
