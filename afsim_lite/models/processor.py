"""WSF_SCRIPT_PROCESSOR, on which the other processors build."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, final

from afsim_lite.kernel.clock import to_seconds
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.samples import Intake
from afsim_lite.models.events import MESSAGE_PROCESSED
from afsim_lite.models.host import Script
from afsim_lite.models.links import Links
from afsim_lite.models.message import Message
from afsim_lite.models.part import Part, PartSettings

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


@final
class Handlers:
    """The entries of `on_message`."""

    def __init__(self) -> None:
        self._by_type: dict[str, list[tuple[str | None, Script]]] = {}
        self.default: Script | None = None

    def add(self, type: str, subtype: str | None, script: Script) -> bool:
        """Returns False if an earlier entry takes every message that this one would."""
        entries = self._by_type.setdefault(type, [])
        is_shadowed = any(earlier in (None, subtype) for earlier, _ in entries)
        entries.append((subtype, script))
        return not is_shadowed

    def script_for(self, message: Message) -> Script | None:
        entries = self._by_type.get(message.type)
        if entries is not None:
            for subtype, script in entries:
                if subtype is None or subtype == message.subtype:
                    return script
        return self.default


class ProcessorSettings(NamedTuple):
    on_message: Handlers | None


class Processor(Part):
    def __init__(self, platform: Platform, settings: PartSettings, own: ProcessorSettings) -> None:
        super().__init__(platform, settings)
        # What scripts see as MESSAGE, and whether one of them has stopped it.
        self.message: Message | None = None
        self.is_suppressed = False
        self.received = 0
        self.completed = 0
        self.ignored = 0
        self._held_at_restart = 0
        self._handlers = own.on_message
        self._latencies: dict[str, Intake] = {}
        # Most processors see one type for long stretches, which saves a look-up per message.
        self._last_type = ""
        self._last_latencies: Intake | None = None

    def receive(self, message: Message) -> None:
        self.received += 1
        if self.on:
            self.accept(message)
        else:
            self.discard(message, "off")

    def accept(self, message: Message) -> None:
        self.complete(message, None, self.links, self.origin)

    def complete(self, message: Message, first: Script | None, links: Links, origin: str) -> None:
        """Runs `first` and `on_message` on a message whose delay is over, then forwards it."""
        self.completed += 1
        if links.is_empty:
            self._record_latency(message)
        if self.events.active:
            latency = to_seconds(self.scheduler.now - message.created) if links.is_empty else None
            self.report_message(MESSAGE_PROCESSED, message, (latency,), self.queue_length(), origin)
        if first is not None or self._handlers is not None:
            changed = self._run_scripts(message, first)
            if changed is not None and not links.is_empty:
                links.send(changed if changed is message else changed.copy())
        elif not links.is_empty:
            links.send(message)

    def send(self, message: Message) -> None:
        """Sends a script's message over the processor's links."""
        cause = self.scheduler.cause
        outgoing = self.adopt(message)
        if self.on:
            self.outgoing_links().send(outgoing)
        else:
            self.receive(outgoing)
        self.scheduler.cause = cause

    def outgoing_links(self) -> Links:
        return self.links

    def passes(self, test: Script, message: Message) -> bool:
        outer_message, was_suppressed = self.message, self.is_suppressed
        self.message = message.copy()
        result = bool(self.call(test))
        self.message, self.is_suppressed = outer_message, was_suppressed
        return result

    def queue_length(self) -> int:
        return 0

    def unfinished(self) -> int:
        # Not the queue's length: a script may delete the platform with a message in hand.
        finished = self.completed + self.ignored + self.discarded
        return self._held_at_restart + self.received - finished

    def restart_metrics(self) -> None:
        self._held_at_restart = self.unfinished()
        super().restart_metrics()
        self.received = self.completed = self.ignored = 0
        self._latencies = {}
        self._last_latencies = None

    def write_metrics(self, metrics: Metrics) -> None:
        metrics.put(self.path, "received", self.received)
        metrics.put(self.path, "completed", self.completed)
        metrics.put(self.path, "ignored", self.ignored)
        metrics.put(self.path, "discarded", self.discarded)
        metrics.put(self.path, "unfinished", self.unfinished())
        for type, latencies in sorted(self._latencies.items()):
            metrics.put_samples((*self.path, type), "latency_", latencies.samples(), "mean p95 max")

    def _run_scripts(self, message: Message, first: Script | None) -> Message | None:
        """Returns the message as the scripts left it, or None if it is to go no further."""
        # A script may send a message that comes back here before the script has ended.
        outer_message, was_suppressed = self.message, self.is_suppressed
        self.is_suppressed = False
        current = message
        if first is not None and self.platform.is_valid:
            self.message = current = message.copy()
            self.call(first)
        handler = None if self._handlers is None else self._handlers.script_for(current)
        if handler is not None and self.platform.is_valid:
            if current is message:
                self.message = current = message.copy()
            self.call(handler)
        is_suppressed = self.is_suppressed
        self.message, self.is_suppressed = outer_message, was_suppressed
        return None if is_suppressed else current

    def _record_latency(self, message: Message) -> None:
        latencies = self._last_latencies
        if latencies is None or message.type != self._last_type:
            latencies = self._latencies.get(message.type)
            if latencies is None:
                latencies = self._latencies_of_new(message.type)
            self._last_type = message.type
            self._last_latencies = latencies
        latencies.add(to_seconds(self.scheduler.now - message.created))

    def _latencies_of_new(self, type: str) -> Intake:
        limits = self.scheduler.limits
        if len(self._latencies) >= limits.metric_names:
            raise self.failure(
                f"`{self.label()}` has seen too many message types; the latest is `{type}`",
                help=limits.advice("metric_names"),
            )
        latencies = self._latencies[type] = Intake()
        return latencies
