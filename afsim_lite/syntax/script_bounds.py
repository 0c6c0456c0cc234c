"""Finds where script text ends, even when its closing word is missing or wrong."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from afsim_lite.syntax.directives import DIRECTIVES
from afsim_lite.syntax.nesting import OpenBlock
from afsim_lite.text.codes import Code
from afsim_lite.text.defines import UNDEFINED, USE, USE_OR_OPENING
from afsim_lite.text.diagnostics import Mistake, Refusal
from afsim_lite.text.sources import Excerpt, Passage
from afsim_lite.text.spelling import typo_of
from afsim_lite.text.words import Frame, Word

if TYPE_CHECKING:
    from afsim_lite.syntax.reader import Reader

STRING = r'"(?:[^"\\\n]|\\.)*+"'
_LINE_COMMENT = r"(?:#|//).*"
COMMENT = rf"{_LINE_COMMENT}|/\*(?s:.*?)\*/"
_NO_COMMENT = rf"(?P<define>\$define(?!\S).*)|{STRING}|{USE}|(?P<name>[^\W0-9]\w*)|\w+|\S"
_PIECE = re.compile(rf"(?P<comment>{COMMENT})|{_NO_COMMENT}")
# After a text's last `*/`, or every `/*` would be followed to the end in vain.
_LATE_PIECE = re.compile(rf"(?P<comment>{_LINE_COMMENT})|{_NO_COMMENT}")
_INCLUDE = re.compile(r'include(?:_once)?[ \t]+[\w"./\\$~]')
_OPERAND_NEXT = re.compile(r"(?:[-+*/%=<>!&|?:,(\[]|\breturn\s)\s*\Z")
_OPERAND_LAST = re.compile(r"[.,]|\}\s*;")
_LOOK_BACK = 200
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
        end, asides, is_closer = self._find_end(
            frame.text, start, "end_script" if is_wrapped else block.closer
        )
        is_closed = is_wrapped or frame.text.startswith(block.closer, end)
        if not is_closed and (hidden := self._closer_in_comment(frame, start, asides, block)):
            passage, end, is_closer = None, hidden, True
            self._words.skip_to(frame, end)
        else:
            passage = self._substituted(frame, start, end, asides)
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
        return passage, word

    def end_of_statements(self, text: str, start: int) -> int:
        """Where statements that stand in no script give way to commands again."""
        reader, end, depth = self._reader, start, 0
        offset = start
        while piece := _next_piece(text, offset):
            name, offset = piece["name"], piece.end()
            depth += (piece[0] == "{") - (piece[0] == "}")
            if piece["define"] or depth < 0 or name in reader.grammar.closers:
                break
            is_first = text[end - 1] in ";{}" or "\n" in text[end : piece.start()]
            is_word = name and end > start and not _OPERATOR_NEXT.match(text, piece.end())
            if is_word and is_first and (name in DIRECTIVES or name in reader.homes):
                break
            end = end if piece["comment"] else piece.end()
        return end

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
    ) -> tuple[int, list[re.Match[str]], bool]:
        """The script's end, its comments and directives, and whether the word there closes it."""
        asides = []
        previous = ";"
        offset = start
        while piece := _next_piece(text, offset):
            name, offset = piece["name"], piece.end()
            if piece["comment"] or piece["define"]:
                asides.append(piece)
                continue
            if _shows_lost_quote(piece):
                earliest = asides[-1].end() if asides else start
                line = max(earliest, text.rfind("\n", earliest, piece.start()) + 1)
                offset, is_closer = _end_of_misquoted(text, line, closer)
                if is_closer:
                    return offset, asides, True
                previous = ";"
                continue
            if name and previous in ";{}" and _INCLUDE.match(text, piece.start()):
                asides.append(piece)
            if name == closer and previous != ".":
                return piece.start(), asides, True
            if name and previous in ";{})" and not _OPERATOR_NEXT.match(text, piece.end()):
                outer = self._reader.blocks[:-1]
                if any(name == block.closer or block.knows(name) for block in outer):
                    return piece.start(), asides, False
                if name.lower().startswith("end_") or name == "end" or typo_of(name, [closer]):
                    return piece.start(), asides, True
            previous = text[piece.end() - 1]
        return len(text), asides, False

    def _closer_in_comment(
        self, frame: Frame, start: int, asides: list[re.Match[str]], block: OpenBlock
    ) -> int | None:
        """Reports a comment that swallowed the end of a one-line script, and gives that end."""
        text = frame.text
        comment = next((each for each in asides if each[0].startswith(("#", "//"))), None)
        if comment is None or text.find("\n", start, comment.start()) >= 0:
            return None
        end, is_closer = _end_of_misquoted(text, comment.start(), block.closer)
        if not is_closer:
            return None
        is_misquoted = text.count('"', start, end) % 2
        self._reader.problems.report(
            Code.UNCLOSED_TEXT,
            'a `"` on this line has no partner, so ' * is_misquoted
            + f"a comment starts here and hides `{block.closer}`",
            frame.passage.span(comment.start(), end),
            "close each string" if is_misquoted else "move it to the end, or write `/* ... */`",
        )
        return end

    def _substituted(
        self, frame: Frame, start: int, end: int, asides: list[re.Match[str]]
    ) -> Passage | None:
        """With its variables replaced and its `$define` lines followed, in order."""
        replacements: list[tuple[int, int, str]] = []
        is_readable = True
        offset = start
        for aside in asides:
            is_readable &= self._substitute(frame.passage, offset, aside.start(), replacements)
            offset = aside.end()
            if aside.lastgroup == "define":
                self._define(frame, aside.start())
                replacements.append((*aside.span(), ""))
            elif aside.lastgroup == "name":
                problem = f"`{aside[0]}` cannot stand in a script, only between commands"
                help = "put the whole block in that file, or a `script` that this one calls"
                span = frame.passage.span(*aside.span())
                self._reader.problems.report(Code.MISPLACED_COMMAND, problem, span, help)
                is_readable = False
        is_readable &= self._substitute(frame.passage, offset, end, replacements)
        return Excerpt(frame.passage, start, end, replacements) if is_readable else None

    def _substitute(
        self, passage: Passage, start: int, end: int, replacements: list[tuple[int, int, str]]
    ) -> bool:
        """Adds to the replacements. False if too much is undefined for the script to be read."""
        is_readable = True
        for use in USE_OR_OPENING.finditer(passage.text, start, end):
            try:
                value = self._words.defines.value_of(use[0], passage.span(*use.span()))
            except Refusal:
                raise
            except Mistake as mistake:
                self._reader.problems.add(mistake.diagnostic)
                is_readable = is_readable and use[0] != "$<" and _is_value(use)
                value = UNDEFINED
            replacements.append((*use.span(), value))
        return is_readable

    def _define(self, frame: Frame, start: int) -> None:
        last = self._words.last
        self._words.move_to(frame, start)
        self._reader.define(self._words.take())
        self._words.last = last


def _shows_lost_quote(piece: re.Match[str]) -> bool:
    """A quote alone, or one that should have opened the word which touches it."""
    following = piece.string[piece.end() : piece.end() + 1]
    return piece[0][0] == '"' and (len(piece[0]) == 1 or following.isalnum())


def _end_of_misquoted(text: str, start: int, closer: str) -> tuple[int, bool]:
    """Where the line ends or its script does, and whether `closer` stands there.

    Nobody can tell its strings from its code, so no other word on it counts.
    """
    pattern = rf"[;}})][ \t]*({closer})\b|\b({closer})[ \t]*(?:$|end_)|$"
    found = re.compile(pattern, re.MULTILINE).search(text, start)
    assert found is not None
    return found.start(found.lastindex or 0), found.lastindex is not None


def _is_value(use: re.Match[str]) -> bool:
    """Whether a variable stands for an operand or for text in a string, and so declares nothing."""
    before = use.string[max(0, use.start() - _LOOK_BACK) : use.start()]
    if before.rpartition("\n")[2].count('"') % 2:
        return True
    if _OPERAND_LAST.match(use.string, use.end()) and before.rstrip().endswith(tuple(";{})")):
        return True
    return bool(_OPERAND_NEXT.search(before) and _OPERATOR_NEXT.match(use.string, use.end()))


def _next_piece(text: str, offset: int) -> re.Match[str] | None:
    return (_PIECE if offset < _last_comment_end(text) else _LATE_PIECE).search(text, offset)


@lru_cache(maxsize=4)
def _last_comment_end(text: str) -> int:
    return text.rfind("*/")
