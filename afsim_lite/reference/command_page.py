"""The page of blocks and their commands."""

from collections.abc import Iterable, Iterator

from afsim_lite.builder.language import commands_in
from afsim_lite.builder.part_types import PART_TYPES, PartType
from afsim_lite.reference.blocks import BLOCKS, headers_in, may_hold
from afsim_lite.reference.entries import block_entry, command_entries, in_code, part_type_entry
from afsim_lite.reference.markdown import entry_section, entry_table, table
from afsim_lite.syntax.directives import DIRECTIVES
from afsim_lite.syntax.outline import Outline, scenario_grammar
from afsim_lite.syntax.vocabulary import Command, Support

_UNSIMULATED = {
    Support.NO_EFFECT: "Accepted, but unable to change a result",
    Support.NOT_SIMULATED: "Not simulated, so that `run` needs `--skip-unsupported`",
}


def command_page() -> Iterator[str]:
    bodies = scenario_grammar().bodies
    shown = [keyword for keyword in BLOCKS if keyword in bodies and commands_in(keyword)]
    yield "Words in capitals stand for [values](values.md); `[ ]` marks what may be left out."
    yield " · ".join(f"[`{keyword}`](#{keyword})" for keyword in shown)
    yield "## Anywhere"
    yield from _commands(DIRECTIVES.values())
    yield "## Top level"
    yield from _commands(commands_in("").values())
    yield "Here the block of a part defines a new type, which platforms can then use."
    yield from _blocks(bodies[""], [])
    first_with: dict[object, str] = {}
    for keyword in shown:
        body, commands = bodies[keyword], commands_in(keyword)
        yield from (f"## `{keyword}`", BLOCKS[keyword])
        twin = first_with.setdefault((body.commands or keyword, body.openers), keyword)
        if twin != keyword:
            yield f"It holds the same as [`{twin}`](#{twin})."
        elif PART_TYPES.get(keyword):
            yield from _part_types(body, list(PART_TYPES[keyword].values()))
        else:
            yield from _commands(commands.values())
            yield from _blocks(body, [])


def _part_types(body: Outline, types: list[PartType]) -> Iterator[str]:
    """What all the types of a kind share, then what each adds."""
    shared = [
        command
        for command in types[0].commands.values()
        if all(command in each.commands.values() for each in types)
    ]
    if len(types) > 1:
        yield "Every type takes these."
    yield from _commands(shared)
    yield from _blocks(body, types)
    for part_type in types:
        yield from entry_section(3, part_type_entry(part_type))
        yield from _commands(each for each in part_type.commands.values() if each not in shared)
        yield from _blocks(body, [part_type], unless_in_all=types)


def _commands(commands: Iterable[Command]) -> Iterator[str]:
    by_support: dict[Support, list[Command]] = {support: [] for support in Support}
    for command in commands:
        by_support[command.support].append(command)
    yield from entry_table("Command", command_entries(by_support[Support.SIMULATED]))
    for support, label in _UNSIMULATED.items():
        if by_support[support]:
            yield f"{label}: {in_code(each.name for each in by_support[support])}."


def _blocks(
    body: Outline, types: list[PartType], unless_in_all: list[PartType] | None = None
) -> list[str]:
    def is_in_all(group: list[PartType], keyword: str) -> bool:
        return all(may_hold(each, keyword) for each in group)

    forms: dict[str, list[str]] = {}
    for title, header in headers_in(body):
        name, usage, *_ = block_entry(title, header)
        if is_in_all(types, name) and not (unless_in_all and is_in_all(unless_in_all, name)):
            forms.setdefault(name, []).append(f"`{usage}`")
    rows = [["<br>".join(forms[name]), BLOCKS.get(name, "")] for name in sorted(forms)]
    return table(["Block", "Meaning"], rows)
