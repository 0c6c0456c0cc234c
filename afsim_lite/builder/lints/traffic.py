"""Follows each kind of message from where it is made, through every part that it can reach."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.lints import calls as deeds
from afsim_lite.builder.lints.calls import Calls
from afsim_lite.builder.lints.messages import UNKNOWN, Kind, made_by, scripted_rate, selects
from afsim_lite.builder.lints.times import mean_time
from afsim_lite.builder.scenario import Scenario
from afsim_lite.builder.wiring import Group, Recipients, Station, Wiring, has_links
from afsim_lite.models.delay_processor import DelaySettings
from afsim_lite.models.links import DEFAULT_CHAIN
from afsim_lite.models.message_processor import MessageProcessorSettings
from afsim_lite.models.queue import UNLIMITED
from afsim_lite.syntax.tree import Use

# Beyond this many at one place, kinds are not told apart. That keeps the work linear.
MOST_KINDS = 24
_SENDER_SEEN_AS = {"commander": "subordinate", "subordinates": "commander", "peers": "peer"}


class Transmitter(NamedTuple):
    comm: Station
    recipients: Recipients


Place = Station | Transmitter | Recipients


class Step(NamedTuple):
    """`copies` of each message are sure to go on; zero if that depends on how the run goes."""

    to: Visit
    copies: int
    link: Use | None


class Visit:
    """One kind of message at one place. A comm as a place receives; a `Transmitter` sends.

    `maker` is None if only the search for loops came here. `work` is the mean time on a server,
    or None if it is not known, and `handler` the block that is sure to handle the message.
    """

    __slots__ = ("handler", "is_instant", "kind", "maker", "place", "steps", "work")

    def __init__(self, place: Place, kind: Kind, maker: Station | None) -> None:
        self.place = place
        self.kind = kind
        self.maker = maker
        self.steps: list[Step] = []
        self.work: float | None = 0.0
        self.is_instant = True
        self.handler: Draft | None = None

    @property
    def station(self) -> Station | None:
        place = self.place
        if isinstance(place, Transmitter):
            return place.comm
        return place if isinstance(place, Station) else None


class Traffic:
    """`starts` are where messages are made, with how many a second are known to be."""

    def __init__(self, scenario: Scenario, wiring: Wiring, calls: Calls) -> None:
        self.visits: list[Visit] = []
        self.starts: dict[Visit, float] = {}
        self._scenario = scenario
        self._wiring = wiring
        self._calls = calls
        self._by_place: dict[Place, dict[Kind, Visit]] = {}
        self._staying: dict[Recipients, int] = {}
        linked = [each for each in wiring.stations if any(map(has_links, each.routes()))]
        for station in linked:
            self._start_at(station)
        self._explore(0)
        explored = len(self.visits)
        for station in linked:
            if station not in self._by_place and station.settings.kind == "processor":
                self._visit(station, UNKNOWN, None)
        self._explore(explored)

    def can_be_on(self, station: Station) -> bool:
        return station.settings.on or self._calls.may(deeds.TURN_ON, station)

    def _is_steady(self, station: Station) -> bool:
        return (
            station.settings.on
            and not self._calls.may(deeds.TURN_OFF, station)
            and self._stays(station.group)
        )

    def _stays(self, group: Group) -> bool:
        """Whether its platforms are sure to be there when the run ends."""
        mover = group.draft.child("mover")
        return (
            group.settings.creation_time <= self._scenario.end_time
            and not self._calls.may_befall(deeds.DELETE, group)
            and (mover is None or mover.is_left_out or mover.value("at_end_of_path") != "remove")
        )

    def _sure_recipients(self, recipients: Recipients) -> int:
        """A message for a platform that is not there takes none of the transmitter's time."""
        if recipients not in self._staying:
            reached = recipients.reached.items()
            absent = sum(count for comm, count in reached if not self._stays(comm.group))
            self._staying[recipients] = max(
                0, recipients.count - absent - (not recipients.is_exact)
            )
        return self._staying[recipients]

    def _start_at(self, station: Station) -> None:
        made = list(made_by(station, self._scenario))
        if station.settings.kind == "processor" and self._calls.may(deeds.SEND, station):
            made.append((UNKNOWN, scripted_rate(station, self._calls)))
        for kind, rate in made if self.can_be_on(station) else ():
            start = Visit(station, kind, station)
            route = _route_of(station.draft, station)
            self._forward(start, station, route, kind, self._is_steady(station))
            self.starts[start] = rate * len(station.group.names)

    def _visit(self, place: Place, kind: Kind, maker: Station | None) -> Visit:
        visits = self._by_place.setdefault(place, {})
        if kind not in visits and len(visits) >= MOST_KINDS:
            kind = UNKNOWN
        if kind not in visits:
            visits[kind] = Visit(place, kind, maker)
            self.visits.append(visits[kind])
        return visits[kind]

    def _explore(self, position: int) -> None:
        while position < len(self.visits):
            visit = self.visits[position]
            position += 1
            place = visit.place
            if isinstance(place, Recipients):
                for comm, count in place.reached.items():
                    onward = self._visit(comm, visit.kind, visit.maker)
                    visit.steps.append(Step(onward, count * place.is_exact, None))
            elif isinstance(place, Transmitter):
                if self.can_be_on(place.comm):
                    self._transmit(visit, *place)
            elif self.can_be_on(place):
                self._handle(visit, place)

    def _transmit(self, visit: Visit, comm: Station, recipients: Recipients) -> None:
        own, size = comm.own, visit.kind.size
        if own.transfer_rate < math.inf:
            visit.work = None if size is None else max(size, 0.0) / own.transfer_rate
        visit.is_instant = visit.work == 0.0 and own.propagation_speed == math.inf
        if visit.work:
            visit.work *= self._sure_recipients(recipients)
        is_sure = self._is_steady(comm) and own.maximum_range == math.inf
        visit.work = visit.work if is_sure else None
        kind = visit.kind if recipients.is_exact else UNKNOWN
        onward = self._visit(recipients, kind, visit.maker)
        visit.steps.append(Step(onward, is_sure and _passes_all(comm, visit.work), None))

    def _handle(self, visit: Visit, station: Station) -> None:
        own, kind, is_sure = station.own, visit.kind, self._is_steady(station)
        handlers = [station.draft]
        if isinstance(own, MessageProcessorSettings):
            handlers = list(_possible_handlers(station, kind))
        if len(handlers) > 1:
            is_sure, visit.work = False, None
        else:
            visit.handler = handlers[0]
            if isinstance(own, DelaySettings):
                visit.work = mean_time(own.time_distribution)
            elif isinstance(own, MessageProcessorSettings):
                is_ignored = visit.handler.value("ignore_message")
                visit.work = 0.0 if is_ignored else mean_time(visit.handler.value("delay_time"))
        visit.is_instant = visit.work == 0.0
        visit.work = visit.work if is_sure else None
        is_sure = is_sure and _passes_all(station, visit.work)
        # Many handlers may fall back on one `default_routing`, which is followed once.
        ways: dict[tuple[Draft | None, Kind], bool] = {}
        for handler in handlers:
            if "ignore_message" in handler.settings:
                continue
            is_stopped = is_changed = False
            if handler.child("script") or station.draft.child("on_message"):
                may = self._calls.may
                is_stopped = may(deeds.SUPPRESS, station)
                is_changed = may(deeds.CHANGE, station) or may(deeds.RESIZE, station)
            onward = UNKNOWN if is_changed else kind
            ways[_route_of(handler, station), onward] = is_sure and not is_stopped
        for (route, onward), is_sure in ways.items():
            self._forward(visit, station, route, onward, is_sure)

    def _forward(
        self, visit: Visit, station: Station, route: Draft | None, kind: Kind, is_sure: bool
    ) -> None:
        if route is None:
            return
        for use, processor in station.internal_links(route):
            visit.steps.append(Step(self._visit(processor, kind, visit.maker), is_sure, use))
        for use, comm in station.external_links(route):
            link = use.value
            is_default = link.name is None or link.name.text == DEFAULT_CHAIN
            sent = kind._replace(sender=_SENDER_SEEN_AS.get(link.audience) if is_default else None)
            place = Transmitter(comm, self._wiring.recipients(comm, link))
            visit.steps.append(Step(self._visit(place, sent, visit.maker), is_sure, use))


def _route_of(handler: Draft, station: Station) -> Draft | None:
    return handler if has_links(handler) else station.draft.child("default_routing")


def is_lossless(station: Station) -> bool:
    queue = station.own.queue
    return bool(queue.queuing_method != "none" and queue.queue_limit == UNLIMITED)


def _passes_all(station: Station, work: float | None) -> bool:
    """Whether the part's queue, if it has one, lets messages out at a rate that is known."""
    if work == 0.0 or not hasattr(station.own, "queue"):
        return True
    servers = station.own.queue.number_of_servers
    is_known = work is not None and isinstance(servers, int) and is_lossless(station)
    return is_known or servers == UNLIMITED


def _possible_handlers(station: Station, kind: Kind) -> Iterator[Draft]:
    for draft, process in zip(station.draft.each("process"), station.own.processes, strict=True):
        answers = {selects(selector, kind) for selector in process.selectors}
        if answers != {False}:
            yield draft
        if True in answers:
            return
    yield station.draft
