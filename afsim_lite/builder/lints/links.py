"""Links that are missing, have no recipient, or cannot reach one."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from afsim_lite.builder.lints import calls
from afsim_lite.builder.lints.survey import Survey, unanimous
from afsim_lite.builder.wiring import Audience, Group, Recipients, Station, has_links
from afsim_lite.models.source import SourceSettings
from afsim_lite.syntax.tree import Use
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.sources import Span
from afsim_lite.text.spelling import listed

MOST_LISTED = 12
_ADD_A_LINK = "add `internal_link PROCESSOR` or `external_link ... via COMM` to it"
_NAME_A_PROCESSOR = "add `internal_link PROCESSOR` to it, naming the processor that is to get them"


def warnings(survey: Survey) -> Iterator[Diagnostic]:
    stations = survey.wiring.stations
    yield from _unlinked_makers(survey)
    yield from _unlinked_receivers(survey)
    if calls.SEND in survey.calls.anywhere:
        yield from _unlinked_scripts(survey)
    links = [
        (use, comm, survey.wiring.recipients(comm, use.value))
        for station in stations
        for route in station.routes()
        for use, comm in station.external_links(route)
    ]
    for use, comm in unanimous(
        (use, None if found.reached or any(found.unreached) else (use, comm))
        for use, comm, found in links
    ):
        yield _no_recipient(use, comm.group)
    strangers = _Strangers()
    reported = set()
    for use, comm, found in links:
        if use not in reported and (group := strangers.first(found, comm.group)):
            reported.add(use)
            yield _unreachable(use, comm, group)


class _Strangers:
    """Finds a recipient that a link is meant for, and does not reach."""

    def __init__(self) -> None:
        self._is_known = cache(_has_only_simulated_comms)
        self._widest = cache(_widest)
        self._first_outside = cache(self._search)

    def first(self, found: Recipients, sender: Group) -> Group | None:
        if not found.reached:
            return next(filter(self._is_known, found.unreached), None)
        # Another of the sender's comms may be meant for the rest, so all its networks count.
        # Senders tend to share the widest, and one search outside that settles it for most.
        audience, networks = found.audience, sender.networks
        widest = self._widest(audience, networks)
        group = self._first_outside(audience, frozenset([widest]))
        if group is None or _is_outside(group, networks):
            return group
        return self._first_outside(audience, networks)

    def _search(self, audience: Audience, networks: frozenset[str]) -> Group | None:
        outside = (each for each in audience.groups if _is_outside(each, networks))
        return next(filter(self._is_known, outside), None)


def _is_outside(group: Group, networks: frozenset[str]) -> bool:
    return bool(group.listeners) and group.listeners.keys().isdisjoint(networks)


def _widest(audience: Audience, networks: frozenset[str]) -> str:
    among = min(audience.by_network, networks, key=len)
    shared = (each for each in among if each in networks and each in audience.by_network)
    return max(shared, key=lambda network: len(audience.by_network[network]))


def _has_only_simulated_comms(group: Group) -> bool:
    parts = group.draft.each("part")
    return not any(each.is_left_out and each.definition.keyword == "comm" for each in parts)


def _unlinked_makers(survey: Survey) -> Iterator[Diagnostic]:
    for station in {each.draft: each for each in survey.wiring.stations}.values():
        is_maker = isinstance(station.own, SourceSettings) or station.settings.kind == "sensor"
        if is_maker and not has_links(station.draft) and survey.traffic.can_be_on(station):
            yield Diagnostic(
                Code.ROUTED_NOWHERE,
                f"the messages that `{station.label}` makes go nowhere: it has no link",
                station.draft.place,
                _ADD_A_LINK if "external_link" in station.draft.commands else _NAME_A_PROCESSOR,
            )


def _unlinked_receivers(survey: Survey) -> Iterator[Diagnostic]:
    if survey.is_observed("MESSAGE_RECEIVED"):
        return
    for visit in survey.traffic.visits:
        comm = visit.place
        if not isinstance(comm, Station) or comm.settings.kind != "comm":
            continue
        if visit.maker is not None and not has_links(comm.draft):
            yield Diagnostic(
                Code.ROUTED_NOWHERE,
                f"the messages that `{comm.label}` receives go nowhere: it has no `internal_link`",
                comm.draft.place,
                _NAME_A_PROCESSOR,
                ((visit.maker.draft.place, "they are made here"),),
            )


def _unlinked_scripts(survey: Survey) -> Iterator[Diagnostic]:
    processors = {each.draft: each for each in survey.wiring.stations}.values()
    for span, station in unanimous(
        (deed.span, None if _can_send(each) else (deed.span, each))
        for each in processors
        for deed in survey.calls.written_in(each.draft)
        if deed.what == calls.SEND and deed.reach == calls.PART
    ):
        is_router = any(station.draft.each("process"))
        yield Diagnostic(
            Code.ROUTED_NOWHERE,
            f"the message sent here goes nowhere: `{station.label}` has no link",
            span,
            _ADD_A_LINK + "; the links of a `process` do not count" * is_router,
            ((station.draft.place, "the processor"),),
        )


def _can_send(station: Station) -> bool:
    return has_links(station.draft) or has_links(station.draft.child("default_routing"))


def _no_recipient(use: Use, group: Group) -> Diagnostic:
    link, name = use.value, group.names[0]
    command = "commander" if link.name is None else f"command_chain {link.name.text}"
    help = {
        "commander": f"add `{command} NAME` to the platform",
        "peers": f"give it and another platform the same `{command} NAME`",
        "subordinates": f"add `{command} {name}` to the platforms that are to get them",
    }[link.audience]
    chain = "" if link.name is None else f" in the chain `{link.name.text}`"
    problem = f"messages on this link go nowhere: `{name}` has no {link.audience}{chain}"
    return Diagnostic(Code.ROUTED_NOWHERE, problem, use.span, help)


def _unreachable(use: Use, sender: Station, group: Group) -> Diagnostic:
    name, network, to = group.names[0], sender.own.network_name, use.value.to
    if to is None:
        listeners = list(islice(group.listeners.values(), MOST_LISTED))
        comms = listeners or group.comms()
    else:
        comms = [named] if (named := group.stations.get(("comm", to.text))) else []
        listeners = [each for each in comms if each.own.can_receive]
    if not listeners:
        wanted = "comm" if to is None else f"comm `{to.text}`"
        return Diagnostic(
            Code.DIFFERENT_NETWORKS,
            f"messages on this link go nowhere: `{name}` has no {wanted}"
            f" that receives in the network `{network}`",
            use.span,
            f"give `{name}` a WSF_COMM_TRANSCEIVER or WSF_COMM_RCVR in that network",
            ((comms[0].draft.place, "this one only sends"),)
            if comms
            else ((group.draft.place, "the recipient"),),
        )
    theirs = listed(each.own.network_name for each in listeners)
    theirs += " and more" * (to is None and len(group.listeners) > MOST_LISTED)
    whose = name if to is None else listeners[0].label
    return Diagnostic(
        Code.DIFFERENT_NETWORKS,
        f"this link joins different networks, so nothing reaches `{name}`: `{sender.label}` is in"
        f" the network `{network}`, but `{whose}` listens in {theirs}",
        use.span,
        "give both comms the same `network_name`",
        (
            (_network_place(sender), "the sender's network"),
            (_network_place(listeners[0]), "the recipient's network"),
        ),
    )


def _network_place(comm: Station) -> Span:
    use = comm.draft.settings.get("network_name")
    return comm.draft.place if use is None else use.span
