"""The names that scripts declare. They are read from tokens, since half a statement has no tree."""

from __future__ import annotations

import re
from typing import NamedTuple

from afsim_lite.builder.language import VOCABULARY
from afsim_lite.editor.cursor import Level
from afsim_lite.editor.symbols import Sort, Symbol
from afsim_lite.reference.entries import Entry
from afsim_lite.scripts.types import Type
from afsim_lite.syntax.tree import Block
from afsim_lite.text.defines import USE
from afsim_lite.text.sources import Span

_TOKEN = re.compile(rf'(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"?|{USE}|\w+|\S')
DEEPEST_TYPE = 20


class Token(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier()

    @property
    def is_comment(self) -> bool:
        return self.text.startswith(("#", "//", "/*"))


class Declared(NamedTuple):
    """A variable, or a function with the type that it returns."""

    symbol: Symbol
    type: Type


def tokens_in(extent: Span) -> list[Token]:
    matches = _TOKEN.finditer(extent.source.text, extent.start, extent.end)
    return [Token(match[0], match.start()) for match in matches]


def type_at(texts: list[str], index: int, depth: int = 0) -> tuple[Type, int] | None:
    """The type that starts at an index, if one does, and the index after it."""
    if index >= len(texts) or texts[index] not in VOCABULARY.classes or depth > DEEPEST_TYPE:
        return None
    name, arguments = texts[index], list[Type]()
    index += 1
    while texts[index : index + 1] == ["," if arguments else "<"]:
        inner = type_at(texts, index + 1, depth + 1)
        if inner is None:
            return None
        arguments.append(inner[0])
        index = inner[1]
    return Type(name, tuple(arguments)), index + bool(arguments)


def visible_after(extent: Span) -> list[Declared]:
    """What the script text declares that is still in scope at its end, the innermost last."""
    tokens = [each for each in tokens_in(extent) if not each.is_comment]
    texts = [each.text for each in tokens]
    scopes: list[list[Declared]] = [[]]
    in_head: list[Declared] = []  # declared in a loop's parentheses, for the statement to come
    listing: tuple[Type, tuple[int, int]] | None = None  # a declaration that a comma may continue
    parentheses = index = 0
    is_signature = False
    while index < len(tokens):
        text, depth = texts[index], (len(scopes), parentheses)
        found = type_at(texts, index) if texts[index - 1 : index] != ["."] else None
        if text == "," and listing and listing[1] == depth and not type_at(texts, index + 1):
            found = listing[0], index + 1
        if found and found[1] < len(tokens) and tokens[found[1]].is_name:
            type, index = found
            is_function = texts[index + 1 : index + 2] == ["("]
            is_signature |= is_function and texts[0] != "extern" and not scopes[0]
            if not is_function and texts[index] not in VOCABULARY.classes:
                scope = in_head if parentheses and not is_signature else scopes[-1]
                scope.append(_variable(extent, tokens[index], type))
                listing = type, depth
                index += 1
            continue
        if text in ("(", ")"):
            parentheses = parentheses + 1 if text == "(" else max(0, parentheses - 1)
            is_signature &= parentheses > 0
        elif text == "{":
            scopes.append(in_head)
            in_head = []
        elif text == "}" and len(scopes) > 1:
            scopes.pop()
        elif text == ";":
            listing = None
            in_head = in_head if parentheses else []
        index += 1
    return [each for scope in [*scopes, in_head] for each in scope]


def shared_declarations(levels: list[Level]) -> list[Declared]:
    """The variables and functions of the blocks around a script, the innermost last."""
    found = []
    for block in (block for level in levels for block in level.members()):
        if block.rule == "variables":
            found += visible_after(block.opener.through(block.closer))
        elif block.rule == "function":
            found += _function(block)
    return found


def shared_names(levels: list[Level]) -> list[Symbol]:
    return unshadowed(shared_declarations(levels))


def unshadowed(declarations: list[Declared]) -> list[Symbol]:
    symbols = (each.symbol for each in declarations)
    return list({(each.sort, each.entry.name): each for each in symbols}.values())


def _variable(extent: Span, name: Token, type: Type) -> Declared:
    place = Span(extent.source, name.start, name.end)
    return Declared(Symbol(Sort.Variable, Entry(name.text, f"{type} {name.text}"), place), type)


def _function(block: Block) -> list[Declared]:
    extent = block.opener.through(block.closer)
    tokens = [each for each in tokens_in(extent) if not each.is_comment][1:]
    texts = [each.text for each in tokens]
    found = type_at(texts, 0)
    if found is None or ")" not in texts[found[1] :]:
        return []
    name, last = tokens[found[1]], tokens[texts.index(")", found[1])]
    signature = " ".join(extent.source.text[tokens[0].start : last.end].split())
    place = Span(extent.source, name.start, name.end)
    return [Declared(Symbol(Sort.Function, Entry(name.text, signature), place), found[0])]
