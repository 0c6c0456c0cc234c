"""Finds where script text ends, even when its closing word is missing or wrong."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from afsim_lite.syntax.nesting import OpenBlock
from afsim_lite.text.codes import Code
from afsim_lite.text.defines import USE
from afsim_lite.text.diagnostics import Mistake, Refusal
from afsim_lite.text.sources import Excerpt, Passage
from afsim_lite.text.spelling import typo_of
from afsim_lite.text.words import Frame, Word

if TYPE_CHECKING:
    from afsim_lite.syntax.reader import Reader

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = r"(?:#|//).*|/\*(?s:.*?)\*/"
_PIECE = re.compile(rf"(?P<comment>{_COMMENT})|{_STRING}|{USE}|(?P<name>[^\W0-9]\w*)|\w+|\S")
# What can follow a variable, but no word of the scenario language.
_OPERATOR_NEXT = re.compile(r"\s*+(?:[-+*%=<>!&|?:;,.()\[\]}]|/(?![/*])|in\b)")
_SCRIPT_START = re.compile(r"[(;{=.]|^(?:int|double|bool|string|if|for|foreach|while|do|Wsf\w+)$")


class ScriptBounds:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._words = reader.words

    def take_script(self, block: OpenBlock) -> tuple[Passage | None, Word]:
        """The script that starts here, or None if it cannot be read; and the word that ends it."""
        frame, start = self._words.raw_position()
        start, is_wrapped = self._skip_wrapper(frame, start, block)
        end, comments, is_closer = self._find_end(
            frame.text, start, "end_script" if is_wrapped else block.closer
        )
        self._words.move_to(frame, end)
        word = self._words.peek()
        if is_closer:
            # Script text may touch its closing word, and a comment may touch it from behind.
            name = _PIECE.match(frame.text, end)
            assert name is not None
            word = self._words.last = Word(frame, end, name.end(), word.starts_line)
            self._words.move_to(frame, name.end())
        if is_wrapped and self._words.peek().keyword == block.closer:
            word = self._words.take()
        if word.keyword != block.closer and not is_wrapped:
            self._reader.closers.report_unclosed(block, word)
        return self._substituted(frame.passage, start, end, comments), word

    def skip_to_script(self) -> None:
        """Passes over what is left of a faulty header."""
        while not (word := self._words.peek()).starts_line:
            if _SCRIPT_START.search(word.text.lstrip("0123456789.")) or self._reader.is_keyword(
                word
            ):
                return
            self._words.take()

    def _skip_wrapper(self, frame: Frame, start: int, block: OpenBlock) -> tuple[int, bool]:
        word = self._words.peek()
        if word.keyword != "script" or word.frame is not frame or block.closer == "end_script":
            return start, False
        if _OPERATOR_NEXT.match(frame.text, word.after):
            return start, False
        problem = f"`{block.title}` holds bare statements, not a `script` block"
        self._reader.problems.report(
            Code.SCRIPT_SYNTAX, problem, word, "remove `script` and `end_script`"
        )
        return word.after, True

    def _find_end(
        self, text: str, start: int, closer: str
    ) -> tuple[int, list[tuple[int, int]], bool]:
        """The script's end, its comments, and whether the word there is meant to close it."""
        comments = []
        previous = ";"
        for piece in _PIECE.finditer(text, start):
            name = piece["name"]
            if piece["comment"]:
                comments.append(piece.span())
                continue
            if name == closer and previous != ".":
                return piece.start(), comments, True
            if name and previous in ";{})" and not _OPERATOR_NEXT.match(text, piece.end()):
                outer = self._reader.blocks[:-1]
                if any(name == block.closer or block.knows(name) for block in outer):
                    return piece.start(), comments, False
                if name.lower().startswith("end_") or name == "end" or typo_of(name, [closer]):
                    return piece.start(), comments, True
            previous = text[piece.end() - 1]
        return len(text), comments, False

    def _substituted(
        self, passage: Passage, start: int, end: int, comments: list[tuple[int, int]]
    ) -> Passage | None:
        if passage.text.find("$<", start, end) < 0:
            return Excerpt(passage, start, end, [])
        edges = [start, *(edge for comment in comments for edge in comment), end]
        code = list(zip(edges[::2], edges[1::2], strict=True))
        try:
            return Excerpt(passage, start, end, self._words.defines.substitute(passage, code))
        except Refusal:
            raise
        except Mistake as mistake:
            self._reader.problems.add(mistake.diagnostic)
            return None
