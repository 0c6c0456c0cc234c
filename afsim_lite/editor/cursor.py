"""A place in a scenario: the blocks around it, and what they come to after inheritance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.inheritance import kind_of
from afsim_lite.builder.language import commands_in
from afsim_lite.builder.part_types import PART_TYPES, PartType
from afsim_lite.builder.scenario import Drafts
from afsim_lite.editor.survey import Survey
from afsim_lite.syntax.outline import Outline, scenario_grammar
from afsim_lite.syntax.tree import Block
from afsim_lite.syntax.vocabulary import Commands
from afsim_lite.text.sources import Source, Span


class Level(NamedTuple):
    """A block around the cursor. It has no `draft` if a mistake or a later edit dropped it."""

    block: Block
    draft: Draft | None
    part_type: PartType | None

    @property
    def outline(self) -> Outline:
        return scenario_grammar().bodies[self.block.keyword]

    @property
    def commands(self) -> Commands:
        return self.part_type.commands if self.part_type else commands_in(self.block.keyword)

    def members(self) -> list[Block]:
        """The blocks that it holds, inherited ones included."""
        if self.draft is None or not self.block.keyword:
            return list(self.block.blocks())
        return [child.definition for child in self.draft.children.values()]


class Cursor:
    """`levels` lead from the top level to the innermost block."""

    def __init__(
        self, survey: Survey, tree: Block, drafts: Drafts, source: Source, offset: int
    ) -> None:
        self.survey = survey
        self.tree = tree
        self.drafts = drafts
        self.source = source
        self.text = source.text
        self.offset = offset
        self.levels = [Level(tree, drafts.top, None)]
        start = offset
        while start and not self.text[start - 1].isspace():
            start -= 1
        here = address(Span(source, start, offset))
        while block := next((b for b in self.block.blocks() if _surrounds(b, here)), None):
            self.levels.append(self._level_of(block))

    @property
    def block(self) -> Block:
        return self.levels[-1].block

    def is_here(self, span: Span) -> bool:
        """Whether a span lies in the reading of the file that the cursor is in."""
        return address(span)[:-1] == address(Span(self.source, 0, 0))[:-1]

    def every_block(self) -> Iterator[Block]:
        pending = [self.tree]
        while pending:
            inner = list(pending.pop().blocks())
            yield from inner
            pending += reversed(inner)

    def part_type_of(self, block: Block) -> PartType | None:
        if block.type is None:
            return None
        base = self.drafts.types.get((kind_of(block), block.type.text))
        return base.part_type if base else PART_TYPES.get(block.keyword, {}).get(block.type.text)

    def _level_of(self, block: Block) -> Level:
        outer = self.levels[-1].draft
        drafts = list(outer.children.values()) if outer else []
        if len(self.levels) == 1:
            drafts = [*drafts, *self.drafts.types.values(), *self.drafts.platforms.values()]
        # Heirs list their base's block too, so the draft that it defines comes first.
        draft = next((each for each in drafts if each.definition is block), None)
        draft = draft or next((each for each in drafts if block in each.blocks), None)
        return Level(block, draft, draft.part_type if draft else self.part_type_of(block))


def address(span: Span) -> list[int]:
    """Orders places as they are read, through includes."""
    return [each.start for each in [*reversed(span.source.include_chain()), span]]


def _surrounds(block: Block, here: list[int]) -> bool:
    closer = block.closer
    if not address(block.opener) <= here <= address(closer):
        return False
    # An unclosed block stops at a word of the block outside it.
    is_own = closer.is_end or closer.text.startswith("end") or block.script is not None
    return is_own or here < address(closer)
