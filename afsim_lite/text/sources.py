"""Text that knows where it came from."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from itertools import pairwise


class File:
    """A decoded input file. `name` is its path as a user would write it."""

    def __init__(self, name: str, path: str, text: str, encoding: str) -> None:
        self.name = name
        self.path = path
        self.text = text
        self.encoding = encoding

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def place(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_text(self, line: int) -> str:
        starts = self.line_starts
        return self.text[starts[line - 1] : starts[line] - 1 if line < len(starts) else None]


class Passage:
    """Text whose offsets can be traced to a file."""

    text: str

    def locate(self, start: int, end: int) -> tuple[Source, int, int]:
        raise NotImplementedError

    def span(self, start: int, end: int) -> Span:
        return Span(*self.locate(start, end))


class Source(Passage):
    """One reading of a file; the same file may be included from several places."""

    def __init__(self, file: File, included_at: Span | None = None) -> None:
        self.file = file
        self.text = file.text
        self.included_at = included_at

    def locate(self, start: int, end: int) -> tuple[Source, int, int]:
        return self, start, end

    def include_chain(self) -> list[Span]:
        """The `include` commands that led here, the nearest first."""
        chain = []
        span = self.included_at
        while span is not None:
            chain.append(span)
            span = span.source.included_at
        return chain


class Excerpt(Passage):
    """Part of another passage, perhaps with some pieces of it replaced."""

    def __init__(
        self, whole: Passage, start: int, end: int, replacements: list[tuple[int, int, str]]
    ) -> None:
        self._whole = whole
        # For each piece: where it starts here, and which range of the whole it stands for.
        self._starts: list[int] = []
        self._pieces: list[tuple[int, int, bool]] = []
        texts = []
        length = 0
        for cut_start, cut_end, text in [*replacements, (end, end, "")]:
            self._starts += [length, length + cut_start - start]
            self._pieces += [(start, cut_start, False), (cut_start, cut_end, True)]
            texts += [whole.text[start:cut_start], text]
            length += cut_start - start + len(text)
            start = cut_end
        self.text = "".join(texts)

    def locate(self, start: int, end: int) -> tuple[Source, int, int]:
        first = self._original(start)[0]
        return self._whole.locate(first, self._original(end - 1)[1] if end > start else first)

    def _original(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._starts, offset) - 1
        start, end, is_replaced = self._pieces[index]
        if is_replaced:
            return start, end
        start += offset - self._starts[index]
        return start, start + 1


class Reordered(Passage):
    """A passage in which two words have changed places. All other text keeps its offsets."""

    def __init__(self, whole: Passage, first: tuple[int, int], second: tuple[int, int]) -> None:
        self._whole: Passage = whole._whole if isinstance(whole, Reordered) else whole
        edges = (0, *first, *second, len(whole.text))
        head, one, gap, other, tail = (whole.text[start:end] for start, end in pairwise(edges))
        self.text = "".join((head, other, gap, one, tail))

    def locate(self, start: int, end: int) -> tuple[Source, int, int]:
        return self._whole.locate(start, end)


class Span:
    __slots__ = ("end", "source", "start")

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.start = start
        self.end = end

    @property
    def line(self) -> int:
        return self.source.file.place(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.file.place(self.start)[1]

    @property
    def origin(self) -> str:
        """`FILE:LINE`, which is all that a running simulation keeps of a place."""
        return f"{self.source.file.name}:{self.line}"

    @property
    def written(self) -> str:
        return self.source.text[self.start : self.end]

    def through(self, last: Span) -> Span:
        """From here to the end of `last`, if that lies later in the same file."""
        is_later = last.source is self.source and last.end > self.end
        return Span(self.source, self.start, last.end if is_later else self.end)
