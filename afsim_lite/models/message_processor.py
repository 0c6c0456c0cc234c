"""WSF_MESSAGE_PROCESSOR: a delay and a route chosen message by message."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, final

from afsim_lite.kernel.clock import to_ticks
from afsim_lite.kernel.streams import Distribution, is_zero
from afsim_lite.models.delay_processor import Onward, QueuingProcessor
from afsim_lite.models.events import MESSAGE_IGNORED
from afsim_lite.models.host import Script, Variable
from afsim_lite.models.links import Links, LinkSettings
from afsim_lite.models.message import Message
from afsim_lite.models.part import PartSettings
from afsim_lite.models.processor import Processor, ProcessorSettings
from afsim_lite.models.queue import QueueSettings

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


@final
class Selector:
    """One `select`. None, or nothing, stands for a criterion that was not given."""

    def __init__(
        self,
        type: str | None,
        subtype: str | None,
        details: tuple[tuple[str, str], ...],
        senders: tuple[str, ...],
        script: Script | None,
    ) -> None:
        self.type = type
        self.subtype = subtype
        self.details = details
        self.senders = senders
        self.script = script

    def matches(self, message: Message, processor: Processor) -> bool:
        if self.type is not None and self.type != message.type:
            return False
        if self.subtype is not None and self.subtype != message.subtype:
            return False
        for name, wanted in self.details:
            if message.detail(name, None) != wanted:
                return False
        if self.senders:
            relation = processor.world.chains.relation(processor.platform.name, message.sender)
            if relation not in self.senders:
                return False
        return self.script is None or processor.passes(self.script, message)


class ProcessSettings(NamedTuple):
    selectors: tuple[Selector, ...]
    ignore_message: bool
    delay_time: Distribution | Variable
    script: Script | None
    links: LinkSettings
    origin: str


class MessageProcessorSettings(NamedTuple):
    processor: ProcessorSettings
    queue: QueueSettings
    processes: tuple[ProcessSettings, ...]
    default_process: ProcessSettings
    default_routing: LinkSettings


@final
class Process:
    def __init__(
        self, processor: MessageProcessor, settings: ProcessSettings, fallback: Links, name: str
    ) -> None:
        own = Links(processor, settings.links)
        own.connect()
        self.links = fallback if own.is_empty else own
        self.selectors = list(settings.selectors)
        self.ignores = settings.ignore_message
        self.origin = settings.origin
        self.delay = processor.sampler(settings.delay_time, f"delay of {name}")
        self.has_delay = not is_zero(self.delay.distribution)
        self.onward = Onward(processor, settings.script, self.links, settings.origin)


@final
class MessageProcessor(QueuingProcessor):
    _default: Process

    def __init__(
        self, platform: Platform, settings: PartSettings, own: MessageProcessorSettings
    ) -> None:
        super().__init__(platform, settings, own.processor, own.queue)
        self._own = own
        self._processes: list[Process] = []
        self._routing = Links(self, own.default_routing)

    def bind(self) -> None:
        super().bind()
        self._routing.connect()

    def initialize(self) -> None:
        super().initialize()
        self._default = Process(self, self._own.default_process, self._routing, "default_process")
        self._processes = [
            Process(self, settings, self._routing, f"process {number}")
            for number, settings in enumerate(self._own.processes)
        ]

    def outgoing_links(self) -> Links:
        return self._routing if self.links.is_empty else self.links

    def accept(self, message: Message) -> None:
        process = self._select(message)
        if not self.on:  # a selecting script turned it off
            self.discard(message, "off")
        elif process.ignores:
            self.ignored += 1
            if self.events.active:
                self.report_message(MESSAGE_IGNORED, message, (), None, process.origin)
        elif process.has_delay:
            self.queue.admit(message, to_ticks(process.delay.draw()), process.onward)
        else:
            process.onward.complete(message)

    def _select(self, message: Message) -> Process:
        for process in self._processes:
            for selector in process.selectors:
                if selector.matches(message, self):
                    return process
        return self._default
