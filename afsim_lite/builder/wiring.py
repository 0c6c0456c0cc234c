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


class Group:
    """Platforms with like parts, scripts, mobility and place in the chains: one stands for all."""

    __slots__ = ("commanders", "draft", "names", "settings", "stations")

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


class Recipients:
    """Where an external link leads: the `reached` comms, each with its number of platforms.

    Unless it `is_exact`, it also counts the sender among its own peers.
    """

    __slots__ = ("count", "is_exact", "reached", "unreached")

    def __init__(self, is_exact: bool) -> None:
        self.is_exact = is_exact
        self.reached: dict[Station, int] = {}
        self.unreached: list[Group] = []
        self.count = 0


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
        to = "" if link.to is None else link.to.text
        key = (whom, without, is_exact, comm.settings.name, comm.own.network_name, to)
        found = self._recipients.get(key)
        if found is None:
            found = self._recipients[key] = Recipients(is_exact)
            for group in members:
                if count := len(group.names) - (group is without):
                    if (receiver := _receiver(group, comm, to)) is None:
                        found.unreached.append(group)
                    else:
                        found.reached[receiver] = count
                        found.count += count
        return found

    def traders(self) -> Iterator[Trader]:
        for station in self.stations:
            if isinstance(station.own, ExchangeSettings):
                containers = {each.name: each for each in station.own.containers}
                drafts = station.draft.each("transactor")
                for draft, own in zip(drafts, station.own.transactors, strict=True):
                    if own.container_name in containers:
                        yield Trader(station, draft, own, containers[own.container_name])


def has_links(route: Draft | None) -> bool:
    return route is not None and bool(route.uses("internal_link") or route.uses("external_link"))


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


def _receiver(group: Group, sender: Station, to: str) -> Station | None:
    named = group.stations.get(("comm", to or sender.settings.name))
    for comm in [named] if to else [named, *group.comms()]:
        if comm and comm.own.can_receive and comm.own.network_name == sender.own.network_name:
            return comm
    return None
