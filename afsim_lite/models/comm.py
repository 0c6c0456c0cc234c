"""Comms, which carry messages between platforms."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, final

from afsim_lite.interrupts import heed_interrupt
from afsim_lite.kernel.clock import to_ticks
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.scheduler import Timer
from afsim_lite.models.events import MESSAGE_RECEIVED, MESSAGE_TRANSMITTED
from afsim_lite.models.links import ExternalLink
from afsim_lite.models.loops import HOPS_PER_HEEDING
from afsim_lite.models.message import Message
from afsim_lite.models.part import Part, PartSettings
from afsim_lite.models.queue import Destination, Queue, QueueSettings

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


class CommSettings(NamedTuple):
    can_send: bool
    can_receive: bool
    network_name: str
    transfer_rate: float
    propagation_speed: float
    maximum_range: float
    queue: QueueSettings


@final
class Comm(Part):
    def __init__(self, platform: Platform, settings: PartSettings, own: CommSettings) -> None:
        super().__init__(platform, settings)
        self.own = own
        self.network = own.network_name
        self.can_receive = own.can_receive
        self.queue = Queue(self, own.queue)
        self.transmitted = 0
        self.received = 0
        self._last_link: ExternalLink | None = None
        self._recipients: list[Platform] = []
        self._changes_seen = 0
        self._last_path: Transmission | None = None
        self._last_name = ""
        self._last_message: Message | None = None
        self._last_sent: Message | None = None

    def initialize(self) -> None:
        super().initialize()
        self.queue.initialize()

    def send(self, message: Message, link: ExternalLink) -> None:
        """Sends a copy to each of the link's recipients, one at a time."""
        world = self.world
        if world.is_initializing:
            world.hold(partial(self.send, message, link))
        elif link.audience == "platform":
            self._send_to(message, link.name, world.platforms.get(link.name), link.to)
        else:
            cause = self.scheduler.cause
            path = world.loops.path
            recipients = self._recipients_of(link)
            if len(recipients) > 1:
                world.loops.broadcast(self)
            for number, recipient in enumerate(recipients):
                if number % HOPS_PER_HEEDING == HOPS_PER_HEEDING - 1:
                    heed_interrupt()
                self._send_to(message, recipient.name, recipient, link.to)
                self.scheduler.cause = cause
            world.loops.path = path

    def transmit(self, message: Message, receiver: Comm) -> None:
        """Lets a message go whose time on the transmitter is over."""
        if not self._reaches(receiver):
            self.discard(message, "out_of_range", receiver.platform.name)
            return
        self.transmitted += 1
        sent = self._as_sender(message)
        if self.events.active:
            values = (sent.serial, sent.type, receiver.platform.name)
            self.report(MESSAGE_TRANSMITTED, values, (self, sent))
        speed = self.own.propagation_speed
        flight = (
            0 if speed == math.inf else to_ticks(self.platform.range_to(receiver.platform) / speed)
        )
        self.scheduler.start(Arrival(self, receiver, sent), flight)

    def take_in(self, message: Message, sender: Comm) -> None:
        if not self.platform.is_valid:
            sender.discard(message, "no_route", self.platform.name)
        elif not self.on:
            self.discard(message, "off")
        else:
            self.received += 1
            if self.events.active:
                values = (message.serial, message.type, message.sender)
                self.report(MESSAGE_RECEIVED, values, (sender, self, message))
            self.world.loops.pass_through(self)
            self.links.send(message)

    def drop_work(self) -> None:
        self.queue.discard_all()

    def halt(self) -> None:
        super().halt()
        self.queue.clear()

    def restart_metrics(self) -> None:
        super().restart_metrics()
        self.transmitted = self.received = 0
        self.queue.restart_metrics()

    def write_metrics(self, metrics: Metrics) -> None:
        metrics.put(self.path, "transmitted", self.transmitted)
        metrics.put(self.path, "received", self.received)
        metrics.put(self.path, "discarded", self.discarded)
        metrics.put(self.path, "unfinished", self.queue.waiting + self.queue.busy)
        self.queue.write_metrics(metrics)

    def _send_to(
        self, message: Message, name: str, recipient: Platform | None, comm_name: str
    ) -> None:
        path = None if recipient is None else self._path_to(recipient, comm_name)
        if not self.on:
            self.discard(message, "off", name)
        elif path is None or not self.own.can_send:
            self.discard(message, "no_route", name)
        elif not self._reaches(path.receiver):
            self.discard(message, "out_of_range", name)
        else:
            duration = to_ticks(self.world.size_of(message) / self.own.transfer_rate)
            if duration == 0 and self.queue.busy == 0:
                self.queue.pass_straight_through()
                self.transmit(message, path.receiver)
            else:
                self.queue.admit(message, duration, path)

    def _as_sender(self, message: Message) -> Message:
        # The recipients of a broadcast share one copy.
        sent = self._last_sent
        if sent is None or message is not self._last_message:
            name = self.platform.name
            sent = message.stamped(message.serial, message.created, message.originator, name)
            self._last_message, self._last_sent = message, sent
        return sent

    def _recipients_of(self, link: ExternalLink) -> list[Platform]:
        chains = self.world.chains
        if link is not self._last_link or chains.changes != self._changes_seen:
            self._recipients = chains.members(self.platform, link.audience, link.name)
            self._last_link = link
            self._changes_seen = chains.changes
        return self._recipients

    def _path_to(self, recipient: Platform, comm_name: str) -> Transmission | None:
        # Most comms send to one recipient for long stretches, which saves finding its comm.
        last = self._last_path
        if last is None or last.receiver.platform is not recipient or comm_name != self._last_name:
            receiver = self._receiver_on(recipient, comm_name)
            last = self._last_path = None if receiver is None else Transmission(self, receiver)
            self._last_name = comm_name
        return last

    def _receiver_on(self, recipient: Platform, comm_name: str) -> Comm | None:
        named = recipient.comms.get(comm_name or self.name)
        if named is not None and named.can_receive and named.network == self.network:
            return named
        if not comm_name:
            for comm in recipient.comms.values():
                if comm.can_receive and comm.network == self.network:
                    return comm
        return None

    def _reaches(self, receiver: Comm) -> bool:
        reach = self.own.maximum_range
        return reach == math.inf or self.platform.range_to(receiver.platform) <= reach


@final
class Transmission(Destination):
    def __init__(self, sender: Comm, receiver: Comm) -> None:
        self._sender = sender
        self.receiver = receiver

    def complete(self, message: Message) -> None:
        self._sender.transmit(message, self.receiver)

    def recipient(self) -> str | None:
        return self.receiver.platform.name


@final
class Arrival(Timer):
    def __init__(self, sender: Comm, receiver: Comm, message: Message) -> None:
        super().__init__(sender.origin)
        self._sender = sender
        self._receiver = receiver
        self._message = message
        self._path = sender.world.loops.path

    def fire(self) -> None:
        loops = self._receiver.world.loops
        loops.path = self._path
        self._receiver.take_in(self._message, self._sender)
        loops.path = None
