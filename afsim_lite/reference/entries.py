"""One description of each declared thing, shown as a row in the manual or as help in an editor."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import afsim_lite.scripts.library  # noqa: F401 (declares the classes)
from afsim_lite.builder.part_types import PartType
from afsim_lite.kernel.events import EventKind
from afsim_lite.reference.blocks import BLOCKS, block_usage
from afsim_lite.reference.defaults import readable_default
from afsim_lite.scripts.calls import PRINTERS
from afsim_lite.scripts.classes import ScriptClass
from afsim_lite.scripts.observers import default_script_name
from afsim_lite.scripts.places import BUILT_INS
from afsim_lite.syntax.outline import Outline
from afsim_lite.syntax.vocabulary import Command


class Entry(NamedTuple):
    """`usage` is code, and the rest Markdown. A description may lean on the entry `above` it."""

    name: str
    usage: str
    description: str = ""
    facts: tuple[tuple[str, str], ...] = ()
    above: Entry | None = None

    def as_help(self) -> str:
        # A name may hold backticks, but no line break, so it cannot close the fence.
        parts = [f"```afsim\n{self.usage}\n```", self.description]
        if self.above is not None:
            parts.insert(1, f"(`{self.above.name}`: {self.above.description})")
        parts += [f"{label}: {text}" for label, text in self.facts if text]
        return "\n\n".join(filter(None, parts))


IS_VALID = Entry("IsValid", "bool IsValid()", "False for `null` and for a deleted platform.")


def command_entries(commands: Iterable[Command]) -> list[Entry]:
    return _linked(map(_command_entry, commands))


def block_entry(title: str, header: Outline) -> Entry:
    keyword = title.split()[-1]
    return Entry(keyword, block_usage(title, header), BLOCKS.get(keyword, ""))


def part_type_entry(part_type: PartType) -> Entry:
    facts = (("Script class", f"`{part_type.script_class}`"),)
    return Entry(part_type.name, f"{part_type.kind} {part_type.name}", part_type.description, facts)


def class_entry(script_class: ScriptClass[Any]) -> Entry:
    name, base = script_class.name, script_class.base
    facts = (
        ("Derives from", "" if base is None else f"`{base.name}`"),
        ("Made by", f"`{name}()`" if script_class.construct else ""),
    )
    return Entry(name, name, script_class.description, facts)


def member_entries(script_class: ScriptClass[Any], are_static: bool) -> list[Entry]:
    """Its own members, without the inherited ones."""
    prefix = "static " if are_static and not script_class.is_global else ""
    return _linked(
        Entry(member.name, prefix + member.signature, member.description)
        for overloads in script_class.members.values()
        for member in overloads
        if member.is_static == are_static
    )


def built_in_entries() -> list[Entry]:
    return [Entry(name, name, description) for name, description in BUILT_INS.items()]


def printer_entries() -> list[Entry]:
    return _linked(Entry(name, f"void {name}(...)", text) for name, text in PRINTERS.items())


def event_entry(kind: EventKind) -> Entry:
    observer = f"`{default_script_name(kind)}({', '.join(kind.parameters)})`"
    facts = (
        ("Trace fields", in_code(kind.fields)),
        ("Observer", observer if kind.is_observable else "none"),
    )
    return Entry(kind.name, kind.name, kind.description, facts)


def in_code(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


@cache
def _command_entry(command: Command) -> Entry:
    usage = f"{command.name} {command.kind.usage}".strip()
    default = (("Default", readable_default(command)),)
    return Entry(command.name, usage, command.description, default)


def _linked(entries: Iterable[Entry]) -> list[Entry]:
    def link() -> Iterator[Entry]:
        above = None
        for entry in entries:
            if entry.description.startswith("The same,"):
                yield entry._replace(above=above)
            else:
                above = entry
                yield entry

    return list(link())
