"""Links that are missing, have no recipient, or cannot reach one."""

from collections.abc import Iterator
from functools import cache

from afsim_lite.builder.lints import calls
from afsim_lite.builder.lints.survey import Survey, unanimous
from afsim_lite.builder.wiring import Group, Recipients, Station, has_links
from afsim_lite.models.source import SourceSettings
from afsim_lite.syntax.tree import Use
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.sources import Span
from afsim_lite.text.spelling import listed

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
        (use, None if found.reached or found.unreached else (use, comm))
        for use, comm, found in links
    ):
        yield _no_recipient(use, comm.group)
    strangers = cache(_strangers)
    reported = set()
    for use, comm, found in links:
        if found.unreached and use not in reported:
            groups = strangers(found)
            if found.reached:  # another of the sender's comms may be meant for the rest
                networks = {each.own.network_name for each in comm.group.comms()}
                groups = {key: each for key, each in groups.items() if key and not key & networks}
            for group in groups.values():
                reported.add(use)
                yield _unreachable(use, comm, group)
                break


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


def _strangers(recipients: Recipients) -> dict[frozenset[str], Group]:
    """One unreached recipient for each set of networks that they listen to."""
    found: dict[frozenset[str], Group] = {}
    for group in recipients.unreached:
        parts = group.draft.each("part")
        if not any(each.is_left_out and each.definition.keyword == "comm" for each in parts):
            networks = (each.own.network_name for each in group.comms() if each.own.can_receive)
            found.setdefault(frozenset(networks), group)
    return found


def _unreachable(use: Use, sender: Station, group: Group) -> Diagnostic:
    name, network, to = group.names[0], sender.own.network_name, use.value.to
    comms = [each for each in group.comms() if to is None or each.settings.name == to.text]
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
    theirs = listed(dict.fromkeys(each.own.network_name for each in listeners))
    whose = name if to is None else listeners[0].label
    return Diagnostic(
        Code.DIFFERENT_NETWORKS,
        f"this link joins different networks, so nothing arrives: `{sender.label}` is in"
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
