"""The names that a scenario defines: types, platforms, parts, containers and files."""

from __future__ import annotations

import os
from collections.abc import Iterable

from afsim_lite.builder.inheritance import PLATFORM_ROOT
from afsim_lite.builder.part_types import PART_TYPES
from afsim_lite.editor.cursor import Cursor
from afsim_lite.editor.symbols import Choices, Sort, Symbol, built_in
from afsim_lite.reference.blocks import BLOCKS
from afsim_lite.reference.entries import Entry, part_type_entry
from afsim_lite.syntax.tree import Block
from afsim_lite.text.sources import Span

_PLATFORM_ROOT = Entry(PLATFORM_ROOT, f"platform_type {PLATFORM_ROOT}", "A platform with no parts.")


def types_of(cursor: Cursor, kind: str) -> list[Symbol]:
    own = [draft.definition for (each, _), draft in cursor.drafts.types.items() if each == kind]
    roots = (
        map(part_type_entry, PART_TYPES[kind].values()) if kind in PART_TYPES else [_PLATFORM_ROOT]
    )
    others = [block for block in own if block is not cursor.block]
    return [*_symbols(cursor, Sort.Class, others), *built_in(Sort.Class, roots)]


def instances_of(cursor: Cursor, keyword: str, is_remote: bool = False) -> list[Symbol]:
    """Those of the nearest block that has any, or else all: an heir may supply the one meant."""
    if keyword == "platform":
        platforms = cursor.drafts.platforms.items()
        return [_symbol(cursor, Sort.Reference, name, each.definition) for name, each in platforms]

    def named(blocks: Iterable[Block]) -> list[Symbol]:
        wanted = (each for each in blocks if each.keyword == keyword and each.verb != "edit")
        return _symbols(cursor, Sort.Reference, (b for b in wanted if b.rule != "part_type"))

    for level in [] if is_remote else reversed(cursor.levels):
        if found := named(level.members()):
            return found
    return named(cursor.every_block())


def labels(cursor: Cursor) -> list[Symbol]:
    words = (use.value for use in cursor.block.uses() if use.command.name == "label")
    return [Symbol(Sort.Reference, Entry(each.text, f"label {each.text}"), each) for each in words]


def paths(cursor: Cursor, word: Span) -> Choices:
    """The file that the word includes, or else what lies in the folder typed so far."""
    for at, source in cursor.survey.includes:
        if at.source.file.path == word.source.file.path and at.start <= word.start < at.end:
            entry = Entry(word.written, source.file.path)
            included = [Symbol(Sort.File, entry, Span(source, 0, 0))]
            break
    else:
        included = []
    typed = cursor.text[word.start : cursor.offset]
    folder = typed[: max(typed.rfind("/"), typed.rfind("\\")) + 1]
    beside = os.path.join(os.path.dirname(cursor.source.file.path), folder.replace("\\", "/"))
    try:
        names = sorted(name for name in os.listdir(beside) if not name.startswith("."))
    except (OSError, ValueError):
        names = []
    listed = []
    for name in names:
        is_folder = os.path.isdir(os.path.join(beside, name))
        path = folder + name + "/" * is_folder
        if not included or path != word.written:
            listed.append(Symbol(Sort.Folder if is_folder else Sort.File, Entry(path, path)))
    return Choices(word, [*included, *listed])


def _symbols(cursor: Cursor, sort: Sort, blocks: Iterable[Block]) -> list[Symbol]:
    return [_symbol(cursor, sort, each.name.text, each) for each in blocks if each.name]


def _symbol(cursor: Cursor, sort: Sort, name: str, block: Block) -> Symbol:
    header = " ".join([block.keyword, *(each.text for each in (block.name, block.type) if each)])
    root = cursor.part_type_of(block)
    description = f"`{root.name}`: {root.description}" if root else BLOCKS.get(block.keyword, "")
    return Symbol(sort, Entry(name, header, description), block.name)
