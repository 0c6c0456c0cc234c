"""The blocks that are open, and what lies ahead of them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from afsim_lite.syntax.outline import Outline
from afsim_lite.syntax.vocabulary import Commands
from afsim_lite.text.sources import File, Span
from afsim_lite.text.words import Frame, Word

# A word that could be a keyword, outside strings and comments.
_LANDMARK = re.compile(
    r'(?<!\\)"(?:[^"\\\n]|\\.)*+"|(?<!\S)(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z)'
    r"|(?:(?<![^\s;}])|(?<=\*/))([a-z][a-z0-9_]*+)(?=\s|/\*|\Z)"
)
_FIRST_WORD = re.compile(r"\n[^\S\n]*+(?!#|//)(\S+)")
_BEFORE_ARGUMENT = re.compile(
    r"(?:delete|_to|_link|_name|(?<!end_platform)_type|(?:_to|_link) +platform +\S+) +\Z"
)
_LINK = re.compile(r"processor\s++\S++\s++[a-z#]")
_VERB = re.compile(r"(?:add|edit)\s+\Z")
MOST_COMPARED = 4_000
MOST_LINKS = 50
NOWHERE = 1 << 62


class OpenBlock:
    __slots__ = ("closer", "commands", "opener", "outline", "title")

    def __init__(self, opener: Word, title: str, outline: Outline, commands: Commands) -> None:
        self.opener = opener
        self.title = title
        self.outline = outline
        self.closer = outline.closer
        self.commands = commands

    @property
    def place(self) -> str:
        return f"in `{self.title}`" if self.closer else "at the top level"

    def knows(self, keyword: str) -> bool:
        return keyword in self.commands or keyword in self.outline.openers

    def keywords(self) -> list[str]:
        return [*self.commands, *sorted(self.outline.openers)]


class Lookahead:
    """Finds closing words further on in a file, from an index made when first needed."""

    def __init__(self) -> None:
        self._indexes: dict[str, dict[str, list[int]]] = {}

    def find(self, closer: str, word: Word) -> int:
        """The offset of the next `closer` from `word` on, in the file where that stands."""
        offsets = self._index(word).get(closer, [])
        position = bisect_left(offsets, word.start)
        return offsets[position] if position < len(offsets) else NOWHERE

    def comes_first(self, closer: str, word: Word, blocks: list[OpenBlock]) -> bool:
        """Whether `closer` lies ahead, and before the closing word of any of the blocks."""
        others = (self.find(block.closer, word) for block in blocks if block.closer != closer)
        return self.find(closer, word) < min(others, default=NOWHERE)

    def is_unopened(self, closer: str, word: Word) -> bool:
        """Whether `closer` lies ahead, with no word before it that could open its block."""
        keyword = closer.removeprefix("end_")
        end = self.find(closer, word)
        offsets = self._index(word).get(keyword, [])
        first = bisect_left(offsets, word.start)
        openers = (offset for offset in offsets[first : first + MOST_LINKS] if offset < end)
        text = word.source.text
        return end < NOWHERE and all(_is_no_opener(text, offset) for offset in openers)

    def span_of(self, closer: str, word: Word) -> Span:
        start = self.find(closer, word)
        return Span(word.source, start, start + len(closer))

    def end_of(self, closer: str, word: Word) -> tuple[Frame, int]:
        return word.frame.outside_substitutions(), self.find(closer, word) + len(closer)

    def line_starts_between(self, word: Word, end: int) -> Iterator[tuple[int, str]]:
        """The first words of the lines after the word's own, with their offsets."""
        found = _FIRST_WORD.finditer(word.source.text, word.end, min(end, word.end + MOST_COMPARED))
        return ((match.start(1), match[1]) for match in found)

    def _index(self, word: Word) -> dict[str, list[int]]:
        file = word.source.file
        if file.path not in self._indexes:
            index = self._indexes[file.path] = {}
            for match in _LANDMARK.finditer(file.text):
                if match[1]:
                    index.setdefault(match[1], []).append(match.start())
        return self._indexes[file.path]


def _is_no_opener(text: str, offset: int) -> bool:
    """Whether the keyword there is an argument, as in `delete comm` or `report_to platform`."""
    start = max(0, offset - 80)
    if _BEFORE_ARGUMENT.search(text, start, offset):
        return True
    return bool(_LINK.match(text, offset)) and not _VERB.search(text, start, offset)


def indentation(word: Word) -> int:
    return indentation_at(word.source.file, word.start)


def indentation_at(file: File, offset: int) -> int:
    """The width of the white space that begins a line."""
    start = file.line_starts[file.place(offset)[0] - 1]
    head = file.text[start : start + 200].expandtabs(4)
    return len(head) - len(head.lstrip())
