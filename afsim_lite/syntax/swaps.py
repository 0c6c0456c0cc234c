"""Finds two neighbouring words that changed places, by reading again with them put back."""

from __future__ import annotations

from collections import deque
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from afsim_lite.syntax.tree import ScriptText, Stray, Use
from afsim_lite.syntax.vocabulary import Support
from afsim_lite.text.codes import ERROR, Code
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.sources import Reordered
from afsim_lite.text.words import Frame, Range, Word

if TYPE_CHECKING:
    from afsim_lite.syntax.reader import Mark, Reader

STEPS_KEPT = 3
# How many words on each side of an error may be the cause, and how many must then read well.
WORDS_BEFORE, WORDS_AFTER = 4, 3
WORDS_TRIED = 10
# In characters read again. It bounds how often the reader goes back, so that a file full of errors
# takes hardly longer than a clean one.
BUDGET = 1_500_000
LEAST_COST = 2_000
COPIED_PER_READ = 50
# One of these alone is a likelier story than a swap.
_SELF_EXPLAINING = (Code.SCRIPT_SYNTAX, Code.FOREIGN_SYNTAX)


class Swaps:
    """`marks` are where the reader's last few steps began."""

    def __init__(self, reader: Reader) -> None:
        self.marks: deque[Mark] = deque(maxlen=STEPS_KEPT)
        self._reader = reader
        self._words = reader.words
        self._budget = BUDGET

    def reconsider(self, stumbled_at: Word) -> None:
        """Follows a step that met an error. It stands, unless a swap explains it."""
        frame = self._words.frame.outside_substitutions()
        marks = [mark for mark in self.marks if mark[0].outside_substitutions() is frame]
        if marks and self._budget > 0 and (errors := self._errors_since(marks[0])):
            self._reconsider(marks[0], frame, errors[0], stumbled_at)
        self.marks.clear()

    def _reconsider(self, mark: Mark, frame: Frame, error: Diagnostic, stumbled_at: Word) -> None:
        reader, reached = self._reader, self._position()
        reader.rewind(mark)
        start = self._position()
        _, after = frame.words_around(start, max(_noticed_at(error), reached), WORDS_TRIED)
        expected = self._try(mark, frame, max([reached, *(end for _, end in after)]))
        horizon = self._position()
        is_explained = error.code in _SELF_EXPLAINING and len(expected) == 1
        pairs = [] if is_explained else _suspects(frame, start, sorted(expected)[:2])
        passage = frame.passage
        advice = ""
        for first, second in pairs:
            frame.replace(Reordered(passage, first, second))
            left = self._try(mark, frame, horizon)
            if self._is_mended(mark, left, expected, first, second):
                if self._is_any_name(mark, error, first):
                    one, other = passage.text[slice(*first)], passage.text[slice(*second)]
                    advice = f"if `{one}` is a name, write `{other}` before `{one}`"
                    frame.replace(passage)
                    break
                reader.rewind(mark)
                self._report(frame, first, second, passage.text)
                return
            frame.replace(passage)
        reader.rewind(mark)
        while not self._words.peek().is_after(stumbled_at):
            reader.step()
        for _, node in reader.tokens_since(mark) if advice else ():
            if isinstance(node, Stray) and _noticed_at(node.problem) == _noticed_at(error):
                node.problem = node.problem._replace(help=advice)

    def _is_any_name(self, mark: Mark, error: Diagnostic, first: Range) -> bool:
        """Whether the swap only turns an unknown command into a name, as it would any word."""
        if error.code is not Code.UNKNOWN_COMMAND or _noticed_at(error) != first[1]:
            return False
        return any(
            isinstance(node, Use)
            and node.word.start == first[0]
            and node.word.line == node.last.line
            and node.last in (node.value if isinstance(node.value, tuple) else [node.value])
            for _, node in self._reader.tokens_since(mark)
        )

    def _try(self, mark: Mark, frame: Frame, horizon: int) -> set[int]:
        """Where the errors are, from the mark to the horizon."""
        self._reader.rewind(mark)
        start = self._position()
        self._reader.is_trying = True
        self._read_to(frame, horizon)
        self._reader.is_trying = False
        cost = self._position() - start + len(frame.text) // COPIED_PER_READ
        self._budget -= max(cost, LEAST_COST)
        return {_noticed_at(error) for error in self._errors_since(mark)}

    def _is_mended(
        self, mark: Mark, left: set[int], expected: set[int], first: Range, second: Range
    ) -> bool:
        if not left < expected or any(offset <= max(second[1], min(expected)) for offset in left):
            return False
        return not any(
            self._takes_anything(terminal, node, first[0], second[1])
            for terminal, node in self._reader.tokens_since(mark)
        )

    def _takes_anything(self, terminal: str, node: object, start: int, end: int) -> bool:
        """Whether the words read well only since any word does in that place."""
        if isinstance(node, Stray) and node.problem.code is Code.NOT_SIMULATED:
            return node.problem.span is not None and node.problem.span.start <= end
        if isinstance(node, Use) and node.command.support is not Support.SIMULATED:
            return node.word.start <= end
        if isinstance(node, Use) and isinstance(node.value, Word):
            is_near = node.word.start <= end and node.last.end >= start
            keyword, reader = node.value.keyword, self._reader
            is_command = keyword in reader.vocabulary.commands[terminal]
            return is_near and (is_command or keyword in reader.grammar.terminals)
        if not isinstance(node, Word) or node.start < start:
            return False
        if terminal == "TYPE":
            return node.text.islower() and not node.source.text[end : node.start].strip()
        return terminal == "NAME" and node.start <= end and node.keyword in self._keywords

    @cached_property
    def _keywords(self) -> set[str]:
        groups = self._reader.vocabulary.commands.values()
        commands = (command for group in groups for command in group.values())
        simulated = {each.name for each in commands if each.support is Support.SIMULATED}
        return simulated | set(self._reader.grammar.terminals)

    def _report(self, frame: Frame, first: Range, second: Range, text: str) -> None:
        reader = self._reader
        one, other = text[slice(*first)], text[slice(*second)]
        problem = Diagnostic(
            Code.SWAPPED_WORDS,
            f"`{one}` and `{other}` are in the wrong order",
            frame.passage.span(first[0], second[1]),
            f"write `{other}` before `{one}`",
        )
        while self._words.peek().start < first[0] and self._position() < first[0]:
            mark = reader.mark()
            reader.step()
            if self._position() > first[0]:
                reader.rewind(mark)
                break
        block = reader.blocks[-1].opener
        self._read_to(frame, second[1])
        if reader.blocks[-1].opener is block:
            reader.add_stray(problem)  # which does not count in a part that is left out
        else:
            reader.problems.add(problem)

    def _read_to(self, frame: Frame, end: int) -> None:
        words = self._words
        while words.frame.outside_substitutions() is frame and self._position() < end:
            word = words.peek()
            if word.is_end or word.frame.outside_substitutions() is not frame:
                return
            self._reader.step()

    def _position(self) -> int:
        frame = self._words.frame
        return frame.resume if frame.is_substitution else self._words.offset

    def _errors_since(self, mark: Mark) -> list[Diagnostic]:
        found = self._reader.problems_since(mark)
        for _, node in self._reader.tokens_since(mark):
            if isinstance(node, Stray):
                found.append(node.problem)
            elif isinstance(node, ScriptText):
                found += node.problems
        return sorted((each for each in found if each.severity == ERROR), key=_noticed_at)


def _noticed_at(error: Diagnostic) -> int:
    span = error.related[0][0] if error.code is Code.UNCLOSED_BLOCK else error.span
    return 0 if span is None else span.end


def _suspects(frame: Frame, start: int, errors: list[int]) -> list[tuple[Range, Range]]:
    """The pairs of words around each error, the nearest first."""
    pairs: list[tuple[Range, Range]] = []
    for offset in errors:
        before, after = frame.words_around(start, offset, WORDS_AFTER)
        near = pairwise(before[-WORDS_BEFORE:] + after)
        pairs += sorted(near, key=lambda pair: abs(pair[0][1] - offset))
    return [pair for pair in dict.fromkeys(pairs) if not _would_define(frame.text, *pair)]


def _would_define(text: str, first: Range, second: Range) -> bool:
    """A `$define` takes any words, so one that starts a line is where it belongs."""
    return text[slice(*second)] == "$define" and "\n" in text[first[1] : second[0]]
