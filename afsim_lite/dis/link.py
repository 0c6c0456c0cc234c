"""Joins a world to a socket."""

from __future__ import annotations

import select
import socket
from collections import deque

from afsim_lite.builder.dis_interface import DisSettings
from afsim_lite.dis import codec
from afsim_lite.dis.alarm import Alarm
from afsim_lite.dis.buying import purchase_for
from afsim_lite.dis.codec import EntityId, EntityState, EntityType, Logistics, Malformed, Pdu, Type
from afsim_lite.dis.entities import LocalEntity, RemoteEntity
from afsim_lite.dis.logistics import deliver, described
from afsim_lite.dis.stamps import Stamps
from afsim_lite.kernel.clock import to_seconds
from afsim_lite.kernel.events import Event
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.scheduler import NO_CAUSE
from afsim_lite.models import events
from afsim_lite.models.exchange.exchange import Exchange, Party
from afsim_lite.models.exchange.market import Outside
from afsim_lite.models.exchange.requestor import Requestor
from afsim_lite.models.exchange.suppliers import Search
from afsim_lite.models.host import Host
from afsim_lite.models.platform import Platform
from afsim_lite.models.world import World

COUNTS = (
    "pdus_sent",
    "pdus_received",
    "malformed",
    "irrelevant",
    "duplicates",
    "unmatched",
    "over_limit",
    "send_failures",
    "unknown_outcomes",
)
LARGEST_DATAGRAM = 65535
# So that a flood cannot keep the clock from moving.
MOST_AT_ONCE = 200


class Link(Outside):
    def __init__(self, world: World, settings: DisSettings, wire: socket.socket) -> None:
        self.world = world
        self.settings = settings
        self.counts = dict.fromkeys(COUNTS, 0)
        self.locals: dict[int, LocalEntity] = {}
        self.remotes: dict[EntityId, RemoteEntity] = {}
        self.remotes_by_index: dict[int, RemoteEntity] = {}
        self.local_names = {each.name for each in world.settings.platforms}
        self.names_by_type: dict[EntityType, list[str]] = {}
        for name, type in settings.entity_types.items():
            self.names_by_type.setdefault(type, []).append(name)
        self._wire = wire
        self._destination = (str(settings.address.host), settings.send_port)
        self._stamps = Stamps()
        self._inbox: deque[Pdu | Malformed] = deque()
        self._next_pdu = Alarm(world.scheduler, self._take_next)
        # Either side may send a Resupply Cancel, so its ids do not show that it is an echo.
        self._own_cancels: deque[Pdu] = deque(maxlen=256)
        self._problems: set[str] = set()
        self._most_remotes = 0
        self._is_open = True
        world.market.outside = self
        world.events.subscribe([events.PLATFORM_ADDED], self._added)
        world.events.subscribe([events.PLATFORM_DELETED], self._deleted)
        world.events.subscribe([events.PLATFORM_CAPABILITY_CHANGED], self._changed)

    def wait(self, seconds: float) -> bool:
        """Says whether a datagram came within that much of the wall clock's time."""
        return bool(select.select([self._wire], [], [], seconds)[0])

    def read(self) -> None:
        """Each PDU that has arrived becomes an event of this instant."""
        for _ in range(MOST_AT_ONCE):
            try:
                self._inbox += codec.decode(self._wire.recv(LARGEST_DATAGRAM))
            except BlockingIOError:
                break
            except ConnectionError:  # how Windows says that nobody heard an earlier datagram
                continue
            if len(self._inbox) >= MOST_AT_ONCE:
                break
        if self._inbox:
            self._next_pdu.start()

    def send(self, body: EntityState | Logistics) -> Pdu:
        settings = self.settings
        pdu = Pdu(settings.protocol_version, settings.exercise, self._stamps.next(), body)
        self.transmit(pdu)
        return pdu

    def transmit(self, pdu: Pdu) -> None:
        if not self._is_open:
            return
        if isinstance(pdu.body, Logistics):
            self._say("sent", pdu.body)
            if pdu.body.type == Type.RESUPPLY_CANCEL:
                self._own_cancels.append(pdu)
        try:
            self._wire.sendto(codec.encode(pdu), self._destination)
            self.counts["pdus_sent"] += 1
        except (OSError, OverflowError) as error:
            self._complain("send_failures", f"cannot send: {error}")

    def sign_off(self) -> None:
        """Tells the others that every platform has gone. What is open here stays unfinished."""
        if not self._is_open:
            return
        for remote in self.remotes.values():
            for dealings in remote.all_dealings():
                if dealings.sale is not None:
                    dealings.sale.report_unknown("run_ended")
        while self.locals:
            self.locals.popitem()[1].withdraw()
        self._is_open = False

    def wire_unit(self, item: str) -> float:
        return self.settings.wire_units.get(item, 1.0)

    def is_ours(self, id: EntityId) -> bool:
        return id[0] == self.settings.site and id[1] == self.settings.application

    def forget(self, remote: RemoteEntity) -> bool:
        """Says whether it was still known."""
        if self.remotes_by_index.pop(remote.platform.index, None) is None:
            return False
        del self.remotes[remote.id]
        return True

    def drop(self, count: str, why: str) -> str:
        self.counts[count] += 1
        return f"dropped: {why}"

    def drop_own(self, pdu: Pdu) -> str:
        """Drops a PDU whose sender has this simulation's site and application."""
        if self._stamps.has_issued(pdu.timestamp):
            return self.drop("irrelevant", "an echo")
        problem = "another simulation has this one's `site` and `application`, so it is ignored"
        self._complain("irrelevant", problem)
        return f"dropped: {problem}"

    def report_pdu(self, partner: str, type: Type) -> None:
        """The PDU becomes the cause of what follows."""
        if self.world.events.active:
            self.world.top.report(events.DIS_PDU_RECEIVED, (partner, type.title), ())

    def report_unknown(
        self, host: Host, partner: Platform, reason: str, exchange: Exchange | None = None
    ) -> None:
        self.counts["unknown_outcomes"] += 1
        terms: tuple[int | None, str | None, float | None] = (None, None, None)
        if exchange is not None:
            quantity = 1.0 if exchange.request.is_service else exchange.quantity
            terms = (exchange.number, exchange.request.item, quantity)
        host.report_aside(events.DIS_OUTCOME_UNKNOWN, (*terms, partner.name, reason))

    def provider_for(
        self, requestor: Requestor, addressee: int | None, search: Search
    ) -> Party | None:
        return purchase_for(self, requestor, addressee, search)

    def restart_metrics(self) -> None:
        self.counts = dict.fromkeys(COUNTS, 0)
        self._most_remotes = len(self.remotes)

    def write_metrics(self, metrics: Metrics) -> None:
        levels = {"remote_entities": len(self.remotes), "remote_entities_max": self._most_remotes}
        for name, value in (self.counts | levels).items():
            metrics.put(("dis",), name, value)

    def _take_next(self) -> None:
        """One at a time, so that an exchange that takes no time ends before the next PDU."""
        pdu = self._inbox.popleft()
        self.world.scheduler.cause = NO_CAUSE
        if isinstance(pdu, Malformed):
            self._complain("malformed", pdu.problem)
        else:
            self.counts["pdus_received"] += 1
            self._take(pdu)
        if self._inbox:
            self._next_pdu.start()

    def _take(self, pdu: Pdu) -> None:
        body = pdu.body
        if body is None or pdu.exercise != self.settings.exercise:
            self.counts["irrelevant"] += 1
        elif isinstance(body, EntityState) and self.is_ours(body.id):
            self.drop_own(pdu)
        elif isinstance(body, EntityState):
            self._take_state(body, pdu.timestamp)
        elif pdu in self._own_cancels:
            self.counts["irrelevant"] += 1
        else:
            self._say("received", body)
            self._say("  ->", deliver(self, pdu, body))

    def _take_state(self, state: EntityState, timestamp: int) -> None:
        remote, limit = self.remotes.get(state.id), self.settings.maximum_remote_entities
        if remote is not None:
            remote.update(state, timestamp)
        elif state.appearance & codec.DEACTIVATED:
            self.counts["irrelevant"] += 1
        elif len(self.remotes) >= limit:
            problem = f"more than {limit:,} remote entities; raise `maximum_remote_entities`"
            self._complain("over_limit", problem)
        else:
            remote = self.remotes[state.id] = RemoteEntity(self, state, timestamp)
            self.remotes_by_index[remote.platform.index] = remote
            self._most_remotes = max(self._most_remotes, len(self.remotes))
            remote.platform.initialize()
            if remote.platform.is_valid:
                remote.update(state, timestamp, is_first=True)

    def _added(self, event: Event) -> None:
        platform = self.world.platforms[event.platform]
        if platform.index not in self.world.visitors:
            self.locals[platform.index] = LocalEntity(self, platform)

    def _deleted(self, event: Event) -> None:
        index = self.world.platforms[event.platform].index
        if index in self.locals:
            self.locals.pop(index).withdraw()
        elif index in self.remotes_by_index:  # a script's doing; its next state brings it back
            self.remotes_by_index[index].leave()

    def _changed(self, event: Event) -> None:
        platform = self.world.platforms.get(event.platform)
        if platform is not None and platform.index in self.locals:
            self.locals[platform.index].heartbeat.start()

    def _complain(self, count: str, problem: str) -> None:
        self.counts[count] += 1
        if problem not in self._problems:
            self._problems.add(problem)
            self.world.top.report_aside(events.DIS_PROBLEM, (problem,))

    def _say(self, verb: str, what: Logistics | str) -> None:
        if self.settings.debug:
            text = what if isinstance(what, str) else described(what)
            self.world.write(f"{to_seconds(self.world.scheduler.now):.12g} dis: {verb} {text}\n")
