"""The input as a stream of words, across includes and substitutions."""

from __future__ import annotations

import re

from afsim_lite.text.codes import Code
from afsim_lite.text.defines import USE, Defines
from afsim_lite.text.diagnostics import Diagnostic, Mistake, Problems, Refusal
from afsim_lite.text.sources import Excerpt, Passage, Source, Span

# Besides white space: byte-order marks left by joining files, zero-width spaces, DOS's end of file.
_BLANK = r"\s\ufeff\u200b\x1a"
_GAP = rf"(?:[{_BLANK}]++|(?:#|//)[^\n]*+|/\*(?s:.*?)\*/)*+"
_CURLY = "\u201c\u201d\u201e\u2018\u2019"
_QUOTED = rf'"[^"\n]*+"|[{_CURLY}][^{_CURLY}"\n]*+[{_CURLY}"]|"[^{_CURLY}\n]*+[{_CURLY}]'
_WORD = re.compile(rf"{_GAP}({_QUOTED}|/\*(?s:.*)|(?:[^{_BLANK}$/]++|{USE}|\$|/(?!\*))++)?")
_SPECIAL_STARTS = f'"/{_CURLY}'

Range = tuple[int, int]


class Frame:
    """A passage being read, and where reading goes on after it."""

    __slots__ = ("is_substitution", "parent", "passage", "resume", "text")

    def __init__(
        self, passage: Passage, parent: Frame | None, resume: int, is_substitution: bool = False
    ) -> None:
        self.passage = passage
        self.text = passage.text
        self.parent = parent
        self.resume = resume
        self.is_substitution = is_substitution

    def outside_substitutions(self) -> Frame:
        return self.parent if self.is_substitution and self.parent else self

    def replace(self, passage: Passage) -> None:
        self.passage, self.text = passage, passage.text

    def words_around(self, start: int, middle: int, count: int) -> tuple[list[Range], list[Range]]:
        """The words as written from `start` to `middle`, and `count` of those after it."""
        before: list[Range] = []
        after: list[Range] = []
        while len(after) < count and (match := _WORD.match(self.text, start)) and match[1]:
            (before if match.start(1) < middle else after).append(match.span(1))
            start = match.end()
        return before, after


class Word(Span):
    """`keyword` is the text unless the word was quoted. At the end of the input both are empty."""

    __slots__ = ("after", "flaw", "frame", "keyword", "starts_line", "text")

    def __init__(self, frame: Frame, start: int, end: int, starts_line: bool) -> None:
        self.source, self.start, self.end = frame.passage.locate(start, end)
        self.text = self.keyword = frame.text[start:end]
        self.frame = frame
        self.after = end
        self.starts_line = starts_line
        self.flaw: Diagnostic | None = None
        if self.text[:1] in _SPECIAL_STARTS:
            self._unquote()

    @property
    def is_end(self) -> bool:
        return self.start == self.end and not self.text

    def is_after(self, other: Word) -> bool:
        """Whether it ends later in the stream. The end of the input is after every word."""
        if self.frame is other.frame and self.after > other.after:
            return True
        return self.is_end or self._address() > other._address()

    def _address(self) -> list[int]:
        offsets, frame = [self.after], self.frame
        while frame.parent is not None:
            offsets.append(frame.resume)
            frame = frame.parent
        return offsets[::-1]

    def _unquote(self) -> None:
        text = self.text
        if len(text) > 1 and text[0] == text[-1] == '"':
            self.text = text[1:-1]
            self.keyword = ""
        elif text and (text[0] in _CURLY or (text[0] == '"' and text[-1] in _CURLY)):
            problem = "curly quotes do not quote; a word processor may have put them here"
            self.flaw = Diagnostic(Code.FOREIGN_SYNTAX, problem, self, 'write straight ones: `"`')
        elif text[:1] == '"':
            self.flaw = Diagnostic(Code.UNCLOSED_TEXT, 'this `"` is not closed on its line', self)
        elif text[:2] == "/*":
            self.text = self.keyword = "/*"
            self.end = self.start + 2
            self.flaw = Diagnostic(Code.UNCLOSED_TEXT, "this comment has no `*/`", self)


class Words:
    """Looking ahead changes nothing, since only the reader knows where script text begins."""

    def __init__(self, sources: list[Source], defines: Defines, problems: Problems) -> None:
        self.defines = defines
        self._problems = problems
        self.frame = Frame(sources[-1], None, 0)
        for source in reversed(sources[:-1]):
            self.frame = Frame(source, self.frame, 0)
        self.offset = 0
        self._next: Word | None = None
        self.last = Word(self.frame, 0, 0, True)

    def peek(self) -> Word:
        if self._next is None:
            self._next = self._scan(self.frame, self.offset)
        return self._next

    def following(self, word: Word) -> Word:
        return self._scan(word.frame, word.after)

    def take(self) -> Word:
        word = self._next or self.peek()
        if word.flaw is not None:
            self._problems.add(word.flaw)
        self.frame, self.offset, self._next, self.last = word.frame, word.after, None, word
        return word

    def move_to(self, frame: Frame, offset: int) -> None:
        self.frame, self.offset, self._next = frame, offset, None

    def skip_line(self) -> None:
        """Passes over the rest of the line, whatever it holds."""
        frame, offset = self.raw_position()
        end = frame.text.find("\n", offset)
        self.skip_to(frame, len(frame.text) if end < 0 else end)

    def skip_to(self, frame: Frame, end: int) -> None:
        """Passes over text unread. The variables in it count as used all the same."""
        offset = self.offset if self.frame is frame else self.frame.resume
        if frame.text.find("$<", offset, end) >= 0:
            for match in _WORD.finditer(frame.text, offset, end):
                self.defines.note_uses(match[1] or "")
        self.move_to(frame, end)

    def enter(self, source: Source) -> None:
        """Reads an included file, then goes on from here."""
        self.move_to(Frame(source, self.frame, self.offset), 0)

    def raw_position(self) -> tuple[Frame, int]:
        """Where the text after the last word starts, outside any substitution that is used up."""
        frame, offset = self.frame, self.offset
        while frame.is_substitution and frame.parent and not frame.text[offset:].strip():
            frame, offset = frame.parent, frame.resume
        return frame, offset

    def take_rest_of_line(self) -> str:
        """The words up to the line's end as written, less a comment, with variables replaced."""
        frame, offset = self.raw_position()
        pieces = []
        while (match := _WORD.match(frame.text, offset)) and match[1]:
            start, end = match.span(1)
            gap = frame.text[offset:start]
            if "\n" in gap:
                break
            self.move_to(frame, end)
            text = (
                self.defines.expand(frame.passage, start, end).text
                if "$<" in match[1]
                else match[1]
            )
            pieces += [" " if "/*" in gap else gap, text]
            offset = end
        return "".join(pieces).strip()

    def _scan(self, frame: Frame, offset: int) -> Word:
        starts_line = offset == 0 and not frame.is_substitution
        while True:
            text = frame.text
            match = _WORD.match(text, offset)
            assert match is not None
            start, end = match.span(1)
            if start < 0:
                if frame.parent is None:
                    return Word(frame, len(text), len(text), True)
                starts_line = starts_line or not frame.is_substitution
                frame, offset = frame.parent, frame.resume
                continue
            starts_line = starts_line or text.find("\n", offset, start) >= 0
            word = Word(frame, start, end, starts_line)
            if "$<" not in word.text or frame.is_substitution:
                return word
            try:
                expanded: Excerpt = self.defines.expand(frame.passage, start, end)
            except Refusal:
                raise
            except Mistake as mistake:
                word.flaw = mistake.diagnostic._replace(span=word)
                self.defines.note_uses(word.text)
                return word
            frame, offset = Frame(expanded, frame, end, is_substitution=True), 0
