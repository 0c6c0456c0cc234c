"""What every part of a platform can do."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from afsim_lite.kernel.events import EventKind, Value
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.models.events import MESSAGE_CREATED, MESSAGE_DISCARDED, SWITCHED
from afsim_lite.models.host import Host, Scripts
from afsim_lite.models.links import Links, LinkSettings
from afsim_lite.models.message import UNSENT, Message

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


class PartSettings(NamedTuple):
    """`model` makes the part from a platform, these settings and its `own` settings."""

    kind: str
    name: str
    type: str
    script_class: str
    on: bool
    debug: bool
    categories: tuple[str, ...]
    links: LinkSettings
    scripts: Scripts
    origin: str
    model: Callable[[Any, Any, Any], Any]
    own: Any


class Part(Host):
    def __init__(self, platform: Platform, settings: PartSettings) -> None:
        path = (platform.name, settings.name)
        super().__init__(platform.world, platform, path, settings.scripts, settings.origin)
        self.platform: Platform = platform
        self.settings = settings
        self.name = settings.name
        self.script_class = settings.script_class
        self.on = settings.on
        self.debug = settings.debug
        self.links = Links(self, settings.links)
        self.discarded = 0

    def bind(self) -> None:
        super().bind()
        self.links.connect()

    def finish_initializing(self) -> None:
        """Every script of the platform's initialization has run."""

    def switch(self, on: bool) -> None:
        if on == self.on or self.platform.is_leaving:
            return
        self.on = on
        if on:
            self.start_timers()
        else:
            self.stop_timers()
        kinds = SWITCHED.get(self.settings.kind)
        if kinds is not None and self.events.active:
            self.report(kinds[on], (), (self,), self.world.script_origin())
        if not self.on:
            self.drop_work()

    def drop_work(self) -> None:
        """Discards or cancels what the part holds, since it was turned off."""

    def prepare_to_leave(self) -> None:
        """Settles with other platforms while this one is still valid."""

    def halt(self) -> None:
        """Stops for good and without a sound, since the platform is deleted."""
        self.on = False
        self.stop_timers()

    def originate(self, pattern: Message, origin: str = "") -> Message:
        """A new message of this part's own, with the pattern's contents."""
        world, name = self.world, self.platform.name
        world.serial += 1
        message = pattern.stamped(world.serial, self.scheduler.now, name, name)
        if self.events.active:
            size = world.size_of(message)
            values = (message.serial, message.type, message.subtype, message.priority, size)
            self.report(MESSAGE_CREATED, values, (self, message), origin)
        return message

    def adopt(self, message: Message) -> Message:
        """What goes out when a script sends a message that it may go on to change."""
        if message.serial != UNSENT:
            return message.copy()
        heard = self.events.active and self.events.is_heard(MESSAGE_CREATED)
        return self.originate(message, self.world.script_origin() if heard else "")

    def discard(self, message: Message, reason: str, recipient: str | None = None) -> None:
        self.discarded += 1
        if self.events.active:
            cause = self.scheduler.cause
            self.report_message(MESSAGE_DISCARDED, message, (reason, recipient), reason)
            self.scheduler.cause = cause

    def report_message(
        self,
        kind: EventKind,
        message: Message,
        values: tuple[Value, ...],
        detail: Value,
        origin: str = "",
    ) -> None:
        self.report(kind, (message.serial, message.type, *values), (self, message, detail), origin)

    def restart_metrics(self) -> None:
        self.discarded = 0

    def write_metrics(self, metrics: Metrics) -> None:
        """Adds this part's results as they stand now."""
