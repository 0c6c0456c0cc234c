"""`dis_interface`: the settings of a link to other simulations."""

from __future__ import annotations

import re
from collections.abc import Iterable
from ipaddress import IPv4Address
from typing import NamedTuple

from afsim_lite.builder.drafts import Draft
from afsim_lite.syntax import units, values
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.tree import Use
from afsim_lite.syntax.vocabulary import Command, Commands, Kind, by_name
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Problems
from afsim_lite.text.spelling import Hints, suggestion
from afsim_lite.text.words import Word

EntityType = tuple[int, ...]

# The two numbers above this one mean "all" and "any" in an entity's id.
LAST_ENTITY = 65533
_TYPE = re.compile(r"[0-9]{1,5}(?:[:.][0-9]{1,5}){0,6}")
_TYPE_BOUNDS = (255, 255, 65535, 255, 255, 255, 255)


class Address(NamedTuple):
    """`mode` is the command that gave it. Only multicast has an `interface`."""

    mode: str
    host: IPv4Address
    interface: IPv4Address | None = None


class DisSettings(NamedTuple):
    """`entity_types` are by name; a platform type without one of its own has its base's."""

    address: Address
    send_port: int
    receive_port: int
    site: int
    application: int
    exercise: int
    protocol_version: int
    heartbeat_timer: float
    entity_time_out: float
    maximum_remote_entities: int
    entity_types: dict[str, EntityType]
    wire_units: dict[str, float]
    debug: bool
    origin: str


def _whole(least: int, most: int) -> Kind:
    def read(arguments: Arguments) -> int:
        word, number, _ = values.read_number(arguments, "a whole number")
        if not least <= number <= most:
            raise arguments.invalid(word, f"must be from {least} to {most}, not `{word.text}`")
        return values.read_integer(arguments)

    return Kind("N", read)


def _read_host(arguments: Arguments, is_group: bool = False) -> IPv4Address:
    what = "a multicast group, such as 239.1.2.3" if is_group else "an address, such as 127.0.0.1"
    word = arguments.upcoming(what)
    try:
        host = IPv4Address("127.0.0.1" if word.text == "localhost" else word.text)
    except ValueError:
        raise arguments.unexpected(word, what, "write the four numbers of IPv4") from None
    if host.is_multicast != is_group:
        help = "groups run from 224.0.0.0 to 239.255.255.255: write `multicast GROUP INTERFACE`"
        raise arguments.unexpected(word, what, help)
    arguments.take()
    return host


def _read_address(arguments: Arguments) -> Address:
    mode = arguments.command.text
    if mode == "multicast":
        return Address(mode, _read_host(arguments, is_group=True), _read_host(arguments))
    return Address(mode, _read_host(arguments))


def _read_entity_type(arguments: Arguments) -> tuple[str, EntityType]:
    name = arguments.name("the name of a platform type, a commodity or a service")
    what = "up to seven numbers, such as `1:1:225:7`"
    word = arguments.upcoming(what)
    if not _TYPE.fullmatch(word.text):
        raise arguments.unexpected(word, what)
    fields = (*map(int, re.split("[:.]", word.text)), 0, 0, 0, 0, 0, 0)[:7]
    if any(field > most for field, most in zip(fields, _TYPE_BOUNDS, strict=True)):
        help = "the third number, the country, is at most 65535, and the others at most 255"
        raise arguments.invalid(word, f"cannot take `{word.text}`", help)
    arguments.take()
    return name.text, fields


def _read_wire_unit(arguments: Arguments) -> tuple[Word, float]:
    name = arguments.name("a commodity")
    return name, values.read_quantity(arguments, units.MASS, values.POSITIVE, needs_unit=False)


_PORT = _whole(1, 65535)
DIS_COMMANDS = [
    Command("unicast", Kind("ADDRESS", _read_address), "Sends to one host."),
    Command("broadcast", Kind("ADDRESS", _read_address), "Sends to a subnet.", key="unicast"),
    Command(
        "multicast",
        Kind("GROUP INTERFACE", _read_address),
        "Joins a group, on the interface with that address.",
        key="unicast",
    ),
    Command("port", _PORT, "The UDP port for both directions.", 3000),
    Command("send_port", _PORT, "The port to send to, in place of `port`."),
    Command("receive_port", _PORT, "The port to listen on, in place of `port`."),
    Command("site", _whole(1, 65534), "The first number in the ids of local platforms.", 1),
    Command("application", _whole(1, 65534), "The second. Each simulation needs its own pair.", 1),
    Command("exercise", _whole(1, 255), "PDUs of any other exercise are ignored.", 1),
    Command("protocol_version", _whole(6, 7), "The version to send; both are understood.", 7),
    Command(
        "entity_type",
        Kind("NAME N:N:N:N:N:N:N", _read_entity_type),
        "What stands for a platform type, a commodity or a service. Missing numbers are 0.",
        repeatable=True,
    ),
    Command("heartbeat_timer", values.PERIOD, "The longest time between a platform's states.", 5.0),
    Command("entity_time_out", values.PERIOD, "A remote entity goes after this silence.", 144.0),
    Command(
        "maximum_remote_entities",
        values.integer(1),
        "While there are this many, new ones are counted and dropped.",
        10_000,
    ),
]
DIS_EXCHANGE_COMMANDS = [
    Command("debug", values.FLAG, "Prints each logistics PDU, and what came of it.", False),
    Command(
        "wire_unit",
        Kind("ITEM QUANTITY", _read_wire_unit),
        "How much of a commodity a 1 in a PDU stands for; by default 1, which for a mass is 1 kg.",
        repeatable=True,
    ),
]


def dis_settings_of(
    top: Draft, types: dict[tuple[str, str], Draft], platforms: dict[str, Draft], problems: Problems
) -> DisSettings | None:
    """None unless there is an address, since only then is there a link."""
    blocks = list(top.each("dis_interface"))
    if not blocks:
        return None
    link = _joined(blocks[0], blocks, by_name(DIS_COMMANDS))
    inner = (each for block in blocks for each in block.each("dis_exchange"))
    exchange = _joined(blocks[0], inner, by_name(DIS_EXCHANGE_COMMANDS))
    declared = dict(use.value for use in link.uses("entity_type"))
    if not any(block.has_mistakes() for block in blocks):
        _check_items(declared, exchange, platforms.values(), problems)
        _check_distinct(link, platforms.values(), problems)
    address = link.settings.get("unicast")
    if address is None:
        return None
    if len(platforms) > LAST_ENTITY:
        problem = f"DIS has ids for {LAST_ENTITY:,} platforms, but there are {len(platforms):,}"
        problems.report(Code.LIMIT_EXCEEDED, problem, address.word)
    return DisSettings(
        address=address.value,
        send_port=link.value("send_port") or link.value("port"),
        receive_port=link.value("receive_port") or link.value("port"),
        site=link.value("site"),
        application=link.value("application"),
        exercise=link.value("exercise"),
        protocol_version=link.value("protocol_version"),
        heartbeat_timer=link.value("heartbeat_timer"),
        entity_time_out=link.value("entity_time_out"),
        maximum_remote_entities=link.value("maximum_remote_entities"),
        entity_types=_with_inherited(declared, types),
        wire_units={use.value[0].text: use.value[1] for use in exchange.uses("wire_unit")},
        debug=exchange.value("debug"),
        origin=address.word.origin,
    )


def _joined(first: Draft, blocks: Iterable[Draft], commands: Commands) -> Draft:
    whole = Draft(first.definition, commands)
    for block in blocks:
        whole.settings |= block.settings
        for key in block.lists:
            for use in block.uses(key):
                whole.add_use(use)
    return whole


def _with_inherited(
    declared: dict[str, EntityType], types: dict[tuple[str, str], Draft]
) -> dict[str, EntityType]:
    heirs: dict[str, list[str]] = {}
    for (kind, name), draft in types.items():
        if kind == "platform" and name not in declared:
            heirs.setdefault(draft.type_name, []).append(name)
    found = list(declared.items())
    for name, entity_type in found:
        found += [(heir, entity_type) for heir in heirs.pop(name, ())]
    return dict(found)


def _parts_of(platforms: Iterable[Draft]) -> Iterable[Draft]:
    return (part for draft in dict.fromkeys(platforms) for part in draft.each("part"))


def _check_distinct(link: Draft, platforms: Iterable[Draft], problems: Problems) -> None:
    """Platform types may share their numbers, since nothing is booked by them."""
    containers = (each for part in _parts_of(platforms) for each in part.each("container"))
    items = {tender.name for each in containers for tender in each.children.values()}
    firsts: dict[EntityType, Use] = {}
    for name, use in {use.value[0]: use for use in link.uses("entity_type")}.items():
        if name in items and (first := firsts.setdefault(use.value[1], use)) is not use:
            problems.report(
                Code.CONFLICTING_COMMANDS,
                f"`{name}` has the same `entity_type` as `{first.value[0]}`,"
                " so a PDU cannot tell them apart",
                use.span,
                "give each item numbers of its own",
                ((first.span, "the other item"),),
            )


def _check_items(
    declared: dict[str, EntityType], exchange: Draft, platforms: Iterable[Draft], problems: Problems
) -> None:
    hints = Hints()
    for use in exchange.uses("wire_unit"):
        name = use.value[0]
        if name.text not in declared:
            problem = f"`{name.text}` has no `entity_type`, so it has no unit in a PDU either"
            help = hints.get(name.text, suggestion, name.text, declared, "names")
            problems.report(Code.UNDEFINED_NAME, problem, name, help)
    pairings = (use for part in _parts_of(platforms) for use in part.uses("pairing"))
    for item, use in {use.value.item: use for use in pairings}.items():
        if item not in declared and use.value.capability != "SUPPLY_ADS_B":
            problems.report(
                Code.NEVER_USED,
                f"`{item}` has no `entity_type`, so it is exchanged only with local platforms",
                use.span,
                f"add `entity_type {item} N:N:N:N` to the `dis_interface`",
            )
