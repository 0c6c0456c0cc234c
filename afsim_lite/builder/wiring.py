"""Who is connected to whom, worked out without a run. Warnings and `show --graph` both use it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.links import WrittenLink
from afsim_lite.builder.scenario import Drafts, Scenario
from afsim_lite.models.exchange.container import ContainerSettings
from afsim_lite.models.exchange.processor import ExchangeSettings
from afsim_lite.models.exchange.transactor import TransactorSettings
from afsim_lite.models.links import DEFAULT_CHAIN
from afsim_lite.models.part import PartSettings
from afsim_lite.models.platform import PlatformSettings
from afsim_lite.syntax.tree import Use

# Listing each platform's peers apart takes quadratic time, so larger crowds share one list.
MOST_PEER_GROUPS = 32
_NO_NETWORKS: frozenset[str] = frozenset()


class Group:
    """Platforms with like parts, scripts, mobility and place in the chains: one stands for all.

    `listeners` has the first comm that receives in each network; `networks` counts senders too.
    """

    __slots__ = ("commanders", "draft", "listeners", "names", "networks", "settings", "stations")

    def __init__(self, draft: Draft, settings: PlatformSettings) -> None:
        self.draft = draft
        self.settings = settings
        self.names: list[str] = []
        self.commanders = dict(_commanders(settings))
        parts = (part for part in draft.each("part") if part.part_type is not None)
        self.stations = {
            (own.kind, own.name): Station(self, part, own)
            for part, own in zip(parts, settings.parts, strict=True)
        }
        comms = self.comms()
        self.networks = frozenset(each.own.network_name for each in comms) or _NO_NETWORKS
        self.listeners: dict[str, Station] = {}
        for comm in comms:
            if comm.own.can_receive:
                self.listeners.setdefault(comm.own.network_name, comm)

    def comms(self) -> list[Station]:
        return [each for each in self.stations.values() if each.settings.kind == "comm"]


class Station:
    """One part, on every platform of a group."""

    __slots__ = ("draft", "group", "own", "settings")

    def __init__(self, group: Group, draft: Draft, settings: PartSettings) -> None:
        self.group = group
        self.draft = draft
        self.settings = settings
        self.own: Any = settings.own

    @property
    def label(self) -> str:
        return f"{self.group.names[0]}.{self.settings.name}"

    def routes(self) -> list[Draft]:
        """The part and those of its blocks that can hold links."""
        return [self.draft, *self.draft.each("process", "default_routing")]

    def internal_links(self, route: Draft) -> list[tuple[Use, Station]]:
        """With the processor that each leads to. One to a part that is left out goes with it."""
        return self._existing(route, "internal_link", "processor")

    def external_links(self, route: Draft) -> list[tuple[Use, Station]]:
        """With the comm that each goes through."""
        return self._existing(route, "external_link", "comm")

    def _existing(self, route: Draft, key: str, kind: str) -> list[tuple[Use, Station]]:
        found = []
        for use in route.uses(key):
            name = use.value.via if kind == "comm" else use.value
            if (part := self.group.stations.get((kind, name.text))) is not None:
                found.append((use, part))
        return found


class Audience:
    """The platforms that a link addresses, indexed so that it costs only what it reaches."""

    __slots__ = ("by_name", "by_network", "groups", "later_names")

    def __init__(self, groups: list[Group]) -> None:
        self.groups = groups
        self.by_network: dict[str, list[Station]] = {}
        self.by_name: dict[tuple[str, str], list[Station]] = {}
        # The networks and names of the comms that are not their platform's first in that network.
        self.later_names: set[tuple[str, str]] = set()
        for comm in (each for group in groups for each in group.comms() if each.own.can_receive):
            network, name = comm.own.network_name, comm.settings.name
            self.by_name.setdefault((network, name), []).append(comm)
            if comm is comm.group.listeners[network]:
                self.by_network.setdefault(network, []).append(comm)
            else:
                self.later_names.add((network, name))

    def receivers(self, network: str, preferred: str, to: str) -> list[Station]:
        """The comms named `to`; or else each group's comm of the `preferred` name, or its first."""
        named = self.by_name.get((network, to or preferred), [])
        chosen = {each.group: each for each in named}
        firsts = self.by_network.get(network, ())
        return named if to else [chosen.get(each.group, each) for each in firsts]


class Recipients:
    """Where an external link leads: the `reached` comms, each with its number of platforms.

    One platform of the `sender` group is left out. Unless it `is_exact`, there is no such group,
    and the sender counts among its own peers.
    """

    __slots__ = ("_sender", "audience", "count", "is_exact", "reached")

    def __init__(
        self, audience: Audience, receivers: list[Station], sender: Group | None, is_exact: bool
    ) -> None:
        self.audience = audience
        self.is_exact = is_exact
        self._sender = sender
        self.reached = {each: count for each in receivers if (count := self._size(each.group))}
        self.count = sum(self.reached.values())

    @property
    def unreached(self) -> Iterator[Group]:
        reached = {each.group for each in self.reached}
        return (each for each in self.audience.groups if each not in reached and self._size(each))

    def _size(self, group: Group) -> int:
        return len(group.names) - (group is self._sender)


class Trader(NamedTuple):
    """A transactor with its container."""

    station: Station
    draft: Draft
    settings: TransactorSettings
    container: ContainerSettings

    @property
    def item(self) -> tuple[str, bool]:
        return self.container.item, self.container.is_service

    @property
    def stock(self) -> Draft:
        """The container as it is written."""
        return self.station.draft.children["container", self.container.name]

    @property
    def tender(self) -> Draft:
        return [*self.stock.each("tender")][-1]

    def can_meet(self, other: Trader) -> bool:
        group = self.station.group
        return group is not other.station.group or len(group.names) > 1


class Wiring:
    """`by_declaration` keeps platforms apart unless one `count` made them."""

    def __init__(self, scenario: Scenario, drafts: Drafts, by_declaration: bool = False) -> None:
        self._group_of: dict[str, Group] = {}
        self._subordinates: dict[tuple[str, str], list[Group]] = {}
        self._audiences: dict[object, Audience] = {}
        self._recipients: dict[object, Recipients] = {}
        named = _named_platforms(scenario.world.platforms, drafts)
        groups: dict[object, Group] = {}
        for settings in scenario.world.platforms:
            name = settings.name
            draft = drafts.platforms[name]
            key = (
                id(settings.parts),
                id(settings.scripts),
                _commanders(settings),
                len(settings.route) > 1,
                name in named and name,
                by_declaration and draft,
            )
            group = groups.get(key)
            if group is None:
                group = groups[key] = Group(draft, settings)
                for chain_and_commander in group.commanders.items():
                    self._subordinates.setdefault(chain_and_commander, []).append(group)
            group.names.append(name)
            self._group_of[name] = group
        self.groups = list(groups.values())
        self.stations = [each for group in self.groups for each in group.stations.values()]

    def recipients(self, comm: Station, link: WrittenLink) -> Recipients:
        audience, name = link.audience, DEFAULT_CHAIN if link.name is None else link.name.text
        sender = comm.group
        whom: object
        if audience in ("platform", "commander"):
            whom = name if audience == "platform" else sender.commanders.get(name)
            members = [self._group_of[whom]] if isinstance(whom, str) else []
        else:
            head = sender.names[0] if audience == "subordinates" else sender.commanders.get(name)
            whom = (name, head)
            members = [] if head is None else self._subordinates.get((name, head), [])
        is_exact = audience != "peers" or len(members) <= MOST_PEER_GROUPS
        without = sender if audience == "peers" and is_exact else None
        if whom not in self._audiences:
            self._audiences[whom] = Audience(members)
        addressed, network = self._audiences[whom], comm.own.network_name
        to = "" if link.to is None else link.to.text
        # Senders share a result unless their comm's name makes a difference to it.
        is_telling = not to and (network, comm.settings.name) in addressed.later_names
        preferred = comm.settings.name if is_telling else ""
        key = (whom, without, is_exact, network, preferred, to)
        if key not in self._recipients:
            receivers = addressed.receivers(network, preferred, to)
            self._recipients[key] = Recipients(addressed, receivers, without, is_exact)
        return self._recipients[key]

    def traders(self) -> Iterator[Trader]:
        for station in self.stations:
            if isinstance(station.own, ExchangeSettings):
                containers = {each.name: each for each in station.own.containers}
                drafts = station.draft.each("transactor")
                for draft, own in zip(drafts, station.own.transactors, strict=True):
                    if own.container_name in containers:
                        yield Trader(station, draft, own, containers[own.container_name])


def has_links(route: Draft | None) -> bool:
    return route is not None and ("internal_link" in route.lists or "external_link" in route.lists)


def _commanders(settings: PlatformSettings) -> tuple[tuple[str, str], ...]:
    chains = settings.commanders
    return chains and tuple(each for each in chains if each[1] != settings.name)


def _named_platforms(platforms: tuple[PlatformSettings, ...], drafts: Drafts) -> set[str]:
    """Those that a chain or a link singles out."""
    named = {name for each in platforms for _, name in _commanders(each)}
    for platform in {id(each.parts): each for each in platforms}.values():
        for part in drafts.platforms[platform.name].each("part"):
            for route in (part, *part.children.values()):
                for use in route.uses("external_link"):
                    if use.value.audience == "platform":
                        named.add(use.value.name.text)
    return named
