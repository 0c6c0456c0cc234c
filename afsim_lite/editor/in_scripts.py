"""What may stand at a place in a script: a name in scope, or a member of the receiver's class."""

from __future__ import annotations

import re
from typing import NamedTuple

from afsim_lite.builder.part_types import PART_TYPES
from afsim_lite.editor.cursor import Cursor
from afsim_lite.editor.script_names import (
    Declared,
    Token,
    shared_declarations,
    tokens_in,
    type_at,
    unshadowed,
    visible_after,
)
from afsim_lite.editor.symbols import Choices, Sort, Symbol, built_in, plain_words
from afsim_lite.reference import entries
from afsim_lite.scripts.classes import CLASSES
from afsim_lite.scripts.type_names import TYPE_NAMES
from afsim_lite.scripts.types import DOUBLE, STRING, UNKNOWN, Type
from afsim_lite.syntax.script_slips import KEYWORDS
from afsim_lite.text.sources import Span

_KEYWORDS = [*KEYWORDS, "in", "true", "false", "null"]
_SCRIPT_MARK = re.compile(r"[\n(;{=]|[^\W0-9]\.")
_MESSAGE_BLOCKS = ("bare_script", "function")
# How far back a receiver is traced, which bounds the recursion too.
MOST_TOKENS = 300


class Receiver(NamedTuple):
    type: Type
    is_class: bool = False


def script_extent(cursor: Cursor) -> Span | None:
    """The text of the script that the cursor is in, if it is in one."""
    block = cursor.block
    if (
        block.script is None
        or not cursor.is_here(block.opener)
        or cursor.offset <= block.opener.end
    ):
        return None
    start = block.opener.end
    if cursor.levels[-1].commands:  # the block has a command in its header, as `execute` has
        use = next(block.uses(), None)
        start = start if use is None else use.last.end
        if cursor.offset <= start:
            return None
        typed = cursor.text[start : cursor.offset]
        words = () if use is None else use.command.kind.words
        may_go_on = use is None or any(word.startswith(typed.strip()) for word in words)
        if may_go_on and not _SCRIPT_MARK.search(typed):
            return None
    end = block.closer.end if cursor.is_here(block.closer) else len(cursor.text)
    return Span(cursor.source, start, max(end, cursor.offset))


def script_choices(cursor: Cursor, extent: Span) -> Choices | None:
    before: list[Token] = []
    word = Span(cursor.source, cursor.offset, cursor.offset)
    for token in tokens_in(extent):
        if token.start > cursor.offset:
            break
        if token.is_name and token.end >= cursor.offset:
            word = Span(cursor.source, token.start, token.end)
            break
        if token.start == cursor.offset:
            break
        is_text = token.is_comment or token.text[0] == '"'
        if token.end > cursor.offset or (is_text and token.end == cursor.offset):
            return None
        if not token.is_comment:
            before.append(token)
    declared = [
        *shared_declarations(cursor.levels[:-1]),
        *visible_after(Span(cursor.source, extent.start, word.start)),
    ]
    built_ins = _built_in_types(cursor)
    if before and before[-1].text == ".":
        texts = [each.text for each in before[-MOST_TOKENS:-1]]
        return Choices(word, _members(_Tracer(declared, built_ins).receiver(texts)))
    return Choices(word, [*unshadowed(declared), *_globals(cursor, built_ins)])


def _built_in_types(cursor: Cursor) -> dict[str, Type]:
    types = {"TIME_NOW": DOUBLE}
    for level in cursor.levels:
        keyword = level.block.keyword
        if keyword.startswith("platform") or keyword in PART_TYPES:
            types["PLATFORM"] = Type("WsfPlatform")
        if keyword == "processor":
            real = level.part_type.script_class if level.part_type else "WsfProcessor"
            types["PROCESSOR"] = Type(real)
    if "PROCESSOR" in types and cursor.block.rule in _MESSAGE_BLOCKS:
        types["MESSAGE"] = Type("WsfMessage")
    return types


def _globals(cursor: Cursor, built_ins: dict[str, Type]) -> list[Symbol]:
    words = [*_KEYWORDS, *(name for name in TYPE_NAMES if name not in CLASSES)]
    return [
        *built_in(Sort.Constant, (e for e in entries.built_in_entries() if e.name in built_ins)),
        *built_in(Sort.Function, entries.printer_entries()),
        *built_in(Sort.Class, map(entries.class_entry, CLASSES.values())),
        *plain_words(Sort.Keyword, [*words, cursor.levels[-1].outline.closer]),
    ]


def _members(receiver: Receiver) -> list[Symbol]:
    script_class = CLASSES.get(receiver.type.name)
    if script_class is None:
        return []
    found = [
        entry
        for each in script_class.lineage()
        for entry in entries.member_entries(each, receiver.is_class)
        if script_class.find(entry.name) is each.members[entry.name]
    ]
    if receiver.type.is_object and not receiver.is_class:
        found.append(entries.IS_VALID)
    return built_in(Sort.Method, found)


class _Tracer:
    """Finds the type of the expression that a list of tokens ends in, by reading backwards."""

    def __init__(self, declared: list[Declared], built_ins: dict[str, Type]) -> None:
        self._types = {(Sort.Variable, name): type for name, type in built_ins.items()}
        self._types |= {(each.symbol.sort, each.symbol.entry.name): each.type for each in declared}

    def receiver(self, texts: list[str]) -> Receiver:
        if texts and texts[-1] in CLASSES:
            return Receiver(Type(texts[-1]), is_class=True)
        return Receiver(self._type(texts))

    def _type(self, texts: list[str]) -> Type:
        last = texts[-1] if texts else ""
        if last.startswith('"'):
            return STRING
        if last not in (")", "]"):
            return self._types.get((Sort.Variable, last), UNKNOWN)
        opening = _opening(texts)
        head, inside = texts[:opening], texts[opening + 1 : -1]
        if last == "]":
            collection = self._type(head)
            return collection.arguments[-1] if collection.arguments else UNKNOWN
        name = head[-1] if head else ""
        if head[-2:-1] == ["."]:
            return _returned(self.receiver(head[:-2]).type, name)
        if name in CLASSES:
            return Type(name)
        if name.isidentifier() and name not in _KEYWORDS:
            return self._types.get((Sort.Function, name), UNKNOWN)
        cast = type_at(inside, 1) if inside[:1] == ["("] else None
        return cast[0] if cast and inside[cast[1] : cast[1] + 1] == [")"] else self._type(inside)


def _opening(texts: list[str]) -> int:
    """The index of the bracket that the last token closes."""
    depth = 0
    for index in reversed(range(len(texts))):
        depth += (texts[index] in (")", "]")) - (texts[index] in ("(", "["))
        if depth == 0:
            return index
    return 0


def _returned(receiver: Type, name: str) -> Type:
    overloads = CLASSES[receiver.name].find(name) if receiver.name in CLASSES else []
    return overloads[0].returns.substituted(receiver.bindings) if overloads else UNKNOWN
