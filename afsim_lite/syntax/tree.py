"""The syntax tree of a scenario file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.sources import Passage, Span
from afsim_lite.text.words import Word

if TYPE_CHECKING:
    from afsim_lite.syntax.script_tree import Signature, Statement
    from afsim_lite.syntax.vocabulary import Command


class Node:
    """`parent` is the block that holds it; the whole input, which has none, stands for its own."""

    __slots__ = ("parent",)
    parent: Block


class Use(Node):
    """A command as a file gives it: from its `word` to its `last` one, with the value read."""

    __slots__ = ("command", "last", "value", "word")

    def __init__(self, command: Command, word: Word, last: Word, value: Any) -> None:
        self.command = command
        self.word = word
        self.last = last
        self.value = value

    @property
    def span(self) -> Span:
        return self.word.through(self.last)


class Stray(Node):
    """Words that could not be read. Whether that matters depends on the type of their block.

    They may have been meant to define `names`. After a loss, the block may lack anything.
    """

    __slots__ = ("is_excused", "is_loss", "names", "problem")

    def __init__(
        self, problem: Diagnostic, names: tuple[str, ...] = (), is_loss: bool = False
    ) -> None:
        self.is_excused = False  # set once it turns out to be no error
        self.is_loss = is_loss
        self.problem = problem
        self.names = names


class ScriptText:
    """A parsed script. The offsets in its nodes are offsets into `passage`."""

    __slots__ = ("_words", "body", "passage", "problems", "signature")

    def __init__(
        self,
        passage: Passage,
        signature: Signature | None,
        body: tuple[Statement, ...],
        problems: list[Diagnostic],
    ) -> None:
        self.passage = passage
        self.signature = signature
        self.body = body
        self.problems = problems
        self._words: tuple[str, ...] | None = None

    def words(self) -> tuple[str, ...]:
        """Whatever may be a name, in strings too, since some of those name scripts."""
        if self._words is None:
            self._words = tuple(dict.fromkeys(re.findall(r"\w+", self.passage.text)))
        return self._words


class Block(Node):
    """`rule` is the grammar's name for the block, and `keyword` the word that opens it.

    `name` and `type` are None where the block has none, or where a mistake lost them.
    """

    __slots__ = ("closer", "items", "keyword", "name", "opener", "rule", "script", "type", "verb")

    def __init__(self, rule: str, opener: Word) -> None:
        self.parent = self
        self.rule = rule
        self.opener = opener
        self.closer = opener
        self.verb = ""
        self.keyword = ""
        self.name: Word | None = None
        self.type: Word | None = None
        self.script: ScriptText | None = None
        self.items: list[Item] = []

    def blocks(self) -> Iterator[Block]:
        return (item for item in self.items if isinstance(item, Block))

    def descendants(self) -> Iterator[Block]:
        for block in self.blocks():
            yield block
            yield from block.descendants()

    def uses(self) -> Iterator[Use]:
        return (item for item in self.items if isinstance(item, Use))

    def has_strays(self) -> bool:
        return any(isinstance(item, Stray) and not item.is_excused for item in self.items)


Item = Use | Stray | Block
