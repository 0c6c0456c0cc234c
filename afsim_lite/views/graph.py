"""The links of a scenario as Graphviz text."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.wiring import Group, Recipients, Station, Trader, Wiring
from afsim_lite.syntax.tree import Use
from afsim_lite.text.safety import on_one_line
from afsim_lite.views.platforms import members
from afsim_lite.views.wording import Wording, spelled

# With more pairs of offeror and requestor than this, their arrows meet at a node for the item.
MOST_SUPPLY_ARROWS = 24
LONGEST_LABEL_LINE = 80

_FONT = 'fontname="Helvetica"'
_SHAPES = {
    "processor": 'fillcolor="white"',
    "comm": 'shape=ellipse, fillcolor="#dbe9f6"',
    "sensor": 'fillcolor="#fdf0d5"',
}
_VIA = 'color="#1f63a8"'
_EXTERNAL = 'color="#1f63a8", fontcolor="#1f63a8", style=dashed'
_BROKEN = 'color="#c62828", fontcolor="#c62828", style=dotted, arrowhead=tee'
_SUPPLY = 'color="#2e7d32", fontcolor="#2e7d32", penwidth=2'


class Junction(NamedTuple):
    """A node that is no part: a crowd, an item, or a platform that cannot be reached."""

    label: str
    identity: object
    group: Group | None = None


Node = Station | Junction


class Arrow(NamedTuple):
    tail: Node
    head: Node
    style: str
    label: tuple[str, ...] = ()


def graph_lines(wiring: Wiring, wording: Wording, only: Collection[str] | None) -> Iterator[str]:
    """With `only`, just those platforms, and the parts of others that they are linked with."""
    chosen = {each for each in wiring.groups if only is None or any(n in only for n in each.names)}
    arrows = list(dict.fromkeys([*_links(wiring, wording), *_supplies(wiring)]))
    near = {
        end for each in arrows if {each.tail.group, each.head.group} & chosen for end in each[:2]
    }
    crowds = {each for each in near if isinstance(each, Junction) and each.group is None}
    arrows = [
        each
        for each in arrows
        if each.tail.group in chosen or each.head.group in chosen or crowds & {each.tail, each.head}
    ]
    parts = [s for s in wiring.stations if s.group in chosen and s.settings.kind in _SHAPES]
    ends = dict.fromkeys([*parts, *(end for each in arrows for end in (each.tail, each.head))])
    ids = {node: f"n{number}" for number, node in enumerate(ends, 1)}
    by_group: dict[Group | None, list[Node]] = {g: [] for g in wiring.groups if g in chosen}
    for node in ids:
        by_group.setdefault(node.group, []).append(node)

    yield "digraph scenario {"
    yield f"  graph [rankdir=LR, {_FONT}]"
    yield f'  node [shape=box, style="rounded,filled", fontsize=11, {_FONT}]'
    yield f"  edge [fontsize=10, {_FONT}]"
    for number, (group, nodes) in enumerate(by_group.items(), 1):
        if group is not None:
            yield f"  subgraph cluster{number} {{"
            yield f'    graph [label={_title(group)}, style="rounded,filled", color="#eeeeee"]'
            yield from (f"    {ids[node]} [{_look(node)}]" for node in nodes)
            if not nodes:  # an empty cluster is not drawn
                yield f'    p{number} [label="", style=invis, height=0]'
            yield "  }"
        else:
            yield from (f"  {ids[node]} [{_look(node)}]" for node in nodes)
    for tail, head, style, label in arrows:
        attributes = ", ".join(filter(None, [f"label={_quoted(*label)}" * bool(label), style]))
        yield f"  {ids[tail]} -> {ids[head]}" + (f" [{attributes}]" if attributes else "")
    yield "}"


def _links(wiring: Wiring, wording: Wording) -> Iterator[Arrow]:
    crowds: set[Recipients] = set()
    for station in wiring.stations:
        for route in station.routes():
            when = _condition(route, station.draft, wording)
            for _, processor in station.internal_links(route):
                yield Arrow(station, processor, "", when)
            for use, comm in station.external_links(route):
                yield Arrow(station, comm, _VIA, when)
                recipients = wiring.recipients(comm, use.value)
                whom = _audience(use)
                if recipients.is_exact:
                    yield from _deliveries(comm, recipients, whom)
                    continue
                crowd = Junction(whom, recipients)
                yield Arrow(comm, crowd, _EXTERNAL)
                if recipients not in crowds:
                    crowds.add(recipients)
                    yield from _deliveries(crowd, recipients, whom)


def _deliveries(sender: Node, recipients: Recipients, whom: str) -> Iterator[Arrow]:
    for receiver in recipients.reached:
        yield Arrow(sender, receiver, _EXTERNAL, (whom,))
    for group in recipients.unreached:
        yield Arrow(sender, Junction("no comm in that network", group, group), _BROKEN, (whom,))


def _audience(use: Use) -> str:
    audience, name, _, _ = use.value
    if name is None:
        return str(audience)
    return f"platform {spelled(name)}" if audience == "platform" else f"{audience} in {name.text}"


def _condition(route: Draft, part: Draft, wording: Wording) -> tuple[str, ...]:
    """Which messages take a link: a line for each `select`."""
    if route is part:
        return ("otherwise",) if any(part.each("process")) else ()
    selects = [select.definition for select in route.each("select")]
    return tuple(
        " ".join(
            " ".join([item.command.name, *wording.arguments(item)])
            if isinstance(item, Use)
            else "(script)"
            for item in select.items
        )
        for select in selects
    ) or (route.definition.keyword,)


def _supplies(wiring: Wiring) -> Iterator[Arrow]:
    sides: dict[tuple[str, bool], tuple[list[Trader], list[Trader]]] = {}
    for trader in wiring.traders():
        sides.setdefault(trader.item, ([], []))[trader.settings.is_offeror].append(trader)
    for item, (requestors, offerors) in sides.items():
        if len(requestors) * len(offerors) > max(
            MOST_SUPPLY_ARROWS, len(requestors), len(offerors)
        ):
            market = Junction(item[0], item)
            yield from (Arrow(each.station, market, _SUPPLY) for each in offerors)
            yield from (Arrow(market, each.station, _SUPPLY) for each in requestors)
            continue
        for offeror in offerors:
            for requestor in filter(offeror.can_meet, requestors):
                yield Arrow(offeror.station, requestor.station, _SUPPLY, (item[0],))


def _title(group: Group) -> str:
    names = group.names
    if len(names) == 1:
        return _quoted(names[0], group.draft.type_name)
    return _quoted(members(names, group.draft.name), f"{len(names):,} of {group.draft.type_name}")


def _look(node: Node) -> str:
    if isinstance(node, Junction):
        return f"label={_quoted(node.label)}, shape=box, style=dashed"
    settings = node.settings
    lines = [settings.name, settings.type]
    if settings.kind == "comm":
        lines.append(f"network {node.own.network_name}")
    return f"label={_quoted(*lines, *['starts off'] * (not settings.on))}, {_SHAPES[settings.kind]}"


def _quoted(*lines: str) -> str:
    """Graphviz gives meaning to backslashes, quotes and HTML entities in a label."""
    cut = (
        each if len(each) <= LONGEST_LABEL_LINE else each[: LONGEST_LABEL_LINE - 3] + "..."
        for each in map(on_one_line, lines)
    )
    escaped = (each.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for each in cut)
    return '"' + "\\n".join(escaped) + '"'
