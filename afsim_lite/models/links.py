"""Where a part sends messages."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final, NamedTuple, final

from afsim_lite.models.message import Message

if TYPE_CHECKING:
    from afsim_lite.models.comm import Comm
    from afsim_lite.models.part import Part
    from afsim_lite.models.processor import Processor

DEFAULT_CHAIN: Final = "default"


@final
class ExternalLink:
    """`audience` is `commander`, `peers` or `subordinates` of the chain `name`, or `platform`."""

    def __init__(self, audience: str, name: str, via: str, to: str) -> None:
        self.audience = audience
        self.name = name
        self.via = via
        self.to = to


class LinkSettings(NamedTuple):
    internal: tuple[str, ...]
    external: tuple[ExternalLink, ...]


@final
class Links:
    def __init__(self, part: Part, settings: LinkSettings) -> None:
        self._part = part
        self._settings = settings
        self._external: list[tuple[Comm, ExternalLink]] = []
        self._processors: list[Processor] = []
        self.is_empty = not (settings.internal or settings.external)

    def connect(self) -> None:
        processors = self._part.platform.processors
        self._processors = [processors[name] for name in self._settings.internal]
        comms = self._part.platform.comms
        self._external = [(comms[link.via], link) for link in self._settings.external]

    def send(self, message: Message) -> None:
        """Serves the internal links in order, each to its end, then the external ones."""
        part = self._part
        world = part.world
        if world.is_initializing:
            world.hold(partial(self.send, message))
            return
        scheduler = part.scheduler
        cause = scheduler.cause
        loops = world.loops
        path = loops.path
        if path is not None and len(self._processors) > 1:
            loops.broadcast(part)
        for processor in self._processors:
            if not part.platform.is_valid:
                break
            loops.deliver(processor, message)
            scheduler.cause = cause
        loops.path = path
        for comm, link in self._external:
            if not part.platform.is_valid:
                return
            comm.send(message, link)
            scheduler.cause = cause
