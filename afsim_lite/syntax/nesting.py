"""The blocks that are open, and what lies ahead of them."""

from __future__ import annotations

import re
from bisect import bisect_left

from afsim_lite.syntax.outline import Outline
from afsim_lite.syntax.vocabulary import Commands
from afsim_lite.text.words import Frame, Word

_CLOSER = re.compile(
    r'"(?:[^"\\\n]|\\.)*"|(?<!\S)(?:(?:#|//).*|/\*(?s:.*?)\*/)|(?<![^\s;}])(end_\S+)'
)
NOWHERE = 1 << 62


class OpenBlock:
    __slots__ = ("closer", "commands", "opener", "outline", "title")

    def __init__(self, opener: Word, title: str, outline: Outline, commands: Commands) -> None:
        self.opener = opener
        self.title = title
        self.outline = outline
        self.closer = outline.closer
        self.commands = commands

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

    def end_of(self, closer: str, word: Word) -> tuple[Frame, int]:
        frame = word.frame
        while frame.is_substitution and frame.parent is not None:
            frame = frame.parent
        return frame, self.find(closer, word) + len(closer)

    def _index(self, word: Word) -> dict[str, list[int]]:
        file = word.source.file
        if file.path not in self._indexes:
            index = self._indexes[file.path] = {}
            for match in _CLOSER.finditer(file.text):
                if match[1]:
                    index.setdefault(match[1], []).append(match.start())
        return self._indexes[file.path]


def indentation(word: Word) -> int:
    """The width of the white space that begins the word's line."""
    file = word.source.file
    start = file.line_starts[word.line - 1]
    head = file.text[start : start + 200].expandtabs(4)
    return len(head) - len(head.lstrip())
