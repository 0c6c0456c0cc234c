"""Works out where a block ends when its closing word is missing or wrong."""

from __future__ import annotations

from typing import TYPE_CHECKING

from afsim_lite.syntax.directives import DIRECTIVES
from afsim_lite.syntax.nesting import OpenBlock, indentation, indentation_at
from afsim_lite.syntax.tree import Stray
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.spelling import typo_of
from afsim_lite.text.words import Word

if TYPE_CHECKING:
    from afsim_lite.syntax.reader import Reader

# These blocks have a name at the top level, and none in a platform.
_NAMED_AT_TOP = ("route", "mover", "fuel")
LONGEST_HEADER = 200


class Closers:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._words = reader.words
        self._blocks = reader.blocks
        self._ahead = reader.ahead

    def abandon(self, at: Word) -> None:
        """Closes the innermost block, whose closing word is missing or wrong."""
        block = self._blocks[-1]
        problem = self.report_unclosed(block, at)
        self._reader.close(at)
        file, depth = block.opener.source.file, indentation(block.opener)
        lines = self._ahead.line_starts_between(block.opener, at.start)
        outside = [start for start, _ in lines if indentation_at(file, start) <= depth]
        if outside:
            # The block may have ended earlier, and have taken what was meant for this one.
            headers = (file.text[start : start + LONGEST_HEADER].split() for start in outside)
            openers = self._blocks[-1].outline.openers
            names = tuple(name for first, *rest in headers if first in openers for name in rest[:1])
            self._reader.add(Stray(problem, names, is_loss=True))

    def is_back_at_top(self, opener: Word) -> bool:
        """Whether a header has a name that only the top level allows, in a block left open."""
        if opener.keyword not in _NAMED_AT_TOP or len(self._blocks) == 1:
            return False
        header = self._blocks[-1].outline.after_word(opener.keyword)
        body, extra = header.body(), self._words.following(opener)
        for _ in header.names():
            extra = self._words.following(extra)
        if extra.starts_line or extra.keyword in (body.closer, *DIRECTIVES):
            return False
        if self._reader.is_known_in(body, extra.keyword):
            return False
        return not (self._reader.recovery.has_own_closer(extra) or self.is_closed_later(opener))

    def report_unclosed(self, block: OpenBlock, at: Word) -> Diagnostic:
        is_wrong = at is self._words.last
        found = "the end of the input" if at.is_end else f"`{at.text}`"
        problem = Diagnostic(
            Code.UNCLOSED_BLOCK,
            f"`{block.title}` is not closed: expected `{block.closer}`, found {found}",
            block.opener,
            f"write `{block.closer}` {'instead of' if is_wrong else 'before'} {found}",
            ((self._words.last if at.is_end else at, "the block seems to end here"),),
        )
        self._reader.problems.add(problem)
        return problem

    def is_meant(self, word: Word) -> bool:
        """Whether a word that the innermost block does not know is meant to close something."""
        if word.keyword in self._reader.grammar.closers:
            return True
        closer = self._blocks[-1].closer
        if not closer or any(block.knows(word.keyword) for block in self._blocks):
            return False
        lowered = word.keyword.lower()
        if lowered == "end" or typo_of(word.text, [closer]):
            return True
        return lowered.startswith("end") and not self.is_closed_later(word)

    def recover(self, word: Word) -> None:
        block = self._blocks[-1]
        outer = next((each for each in self._blocks[::-1] if each.closer == word.keyword), None)
        is_aligned = word.starts_line and indentation(word) == indentation(block.opener)
        if outer is not None:
            if self._stands_for_inner(word, outer, is_aligned):
                self._words.take()
            self.abandon(word)
        elif block.closer and (
            (word.keyword not in self._reader.grammar.closers and self._resembles(word, block))
            or (is_aligned and word.line != block.opener.line and self._is_indented(block))
            or not self.is_closed_later(word)
        ):
            self.abandon(self._words.take())
            after = self._words.peek()
            if f"{word.text}_{after.text}".lower() == block.closer and not after.starts_line:
                self._words.take()
        else:
            opener = word.text.removeprefix("end_")
            problem = f"`{word.text}` closes nothing: no `{opener}` block is open here"
            help = f"remove it, or add the `{opener}` that it closes"
            self._reader.add_stray(Diagnostic(Code.STRAY_CLOSER, problem, self._words.take(), help))

    def has_ended(self, word: Word) -> bool:
        """Whether the word is valid in an outer block, and the inner one seems to have ended."""
        block = self._blocks[-1]
        outer = next((each for each in self._blocks[-2::-1] if each.knows(word.keyword)), None)
        if outer is None:
            return False
        if not self.is_closed_later(word):
            return True
        if word.starts_line and (self._is_indented(block) or self._is_one_line(block, word)):
            return indentation(word) <= indentation(block.opener)
        if word.keyword not in outer.outline.openers:
            return False
        closers = [body.closer for body in outer.outline.bodies_opened_by(word.keyword)]
        return any(each.closer in closers for each in self._blocks)

    def _stands_for_inner(self, word: Word, outer: OpenBlock, is_aligned: bool) -> bool:
        """Whether an outer block's closing word was written in place of the inner one's."""
        if is_aligned and indentation(word) > indentation(outer.opener):
            return True
        return self._words.following(word).keyword == word.keyword

    def _resembles(self, word: Word, block: OpenBlock) -> bool:
        return word.keyword.lower() == "end" or typo_of(word.text, [block.closer]) is not None

    def is_closed_later(self, word: Word) -> bool:
        """Whether the innermost block's closing word lies ahead, and is not a later block's."""
        closer = self._blocks[-1].closer
        return self._ahead.comes_first(closer, word, self._blocks) and self._ahead.is_unopened(
            closer, word
        )

    def _is_indented(self, block: OpenBlock) -> bool:
        """Whether the file shows this block's extent by indenting what it holds."""
        last = self._words.last
        return last.source is block.opener.source and indentation(last) > indentation(block.opener)

    def _is_one_line(self, block: OpenBlock, word: Word) -> bool:
        """Whether all that the block holds so far stands on its first line, in an indented file."""
        is_whole = self._words.last.line == block.opener.line and word.source is block.opener.source
        return is_whole and indentation(block.opener) > 0
