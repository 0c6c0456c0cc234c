"""What may stand at a place. Completion lists these; hover and definition pick from them."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from afsim_lite.reference.entries import Entry
from afsim_lite.text.sources import Span


class Sort(Enum):
    """Named as the protocol's kinds of completion item are."""

    Keyword = auto()
    Property = auto()
    EnumMember = auto()
    Unit = auto()
    Class = auto()
    Reference = auto()
    Variable = auto()
    Constant = auto()
    Function = auto()
    Method = auto()
    Event = auto()
    File = auto()
    Folder = auto()


class Symbol(NamedTuple):
    sort: Sort
    entry: Entry
    definition: Span | None = None


class Choices(NamedTuple):
    """The word at the cursor, which may be empty, and the symbols that could stand for it."""

    word: Span
    symbols: list[Symbol]

    def meant(self) -> list[Symbol]:
        """Several if the word is overloaded, or defined in several places."""
        name = self.word.written
        return [
            each
            for each in self.symbols
            if each.entry.name == (name.lower() if each.sort is Sort.Unit else name)
        ]


def built_in(sort: Sort, entries: Iterable[Entry]) -> list[Symbol]:
    return [Symbol(sort, entry) for entry in entries]


def plain_words(sort: Sort, words: Iterable[str]) -> list[Symbol]:
    return [Symbol(sort, Entry(word, word)) for word in words]
