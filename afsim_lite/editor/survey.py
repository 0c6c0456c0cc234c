"""Which files a scenario reads and which variables it defines. The syntax tree keeps neither."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from afsim_lite.builder.loading import Options
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.directives import DIRECTIVES
from afsim_lite.text.defines import Defines
from afsim_lite.text.diagnostics import Mistake, Problems, Refusal
from afsim_lite.text.files import Files
from afsim_lite.text.sources import Source, Span
from afsim_lite.text.words import Word, Words

_DIRECTIVE = re.compile("|".join(map(re.escape, DIRECTIVES)))


class Survey(NamedTuple):
    """`sources` has the first reading of each file, by real path.

    `includes` pair each path as written with its file. `names` pair each directive with the word
    after it.
    """

    sources: Mapping[str, Source]
    includes: list[tuple[Span, Source]]
    names: list[tuple[Word, Word]]


class _NotedFiles(Files):
    def __init__(self, options: Options) -> None:
        super().__init__(Problems(), options.limits, options.encoding, options.overlay)
        self.includes: list[tuple[Span, Source]] = []

    def include(self, written: str, at: Span, once: bool) -> Source | None:
        source = super().include(written, at, once)
        named = source or super().include(written, at, False)
        if named is not None:
            self.includes.append((at, named))
        return source


def survey(root: str, options: Options) -> Survey:
    """Follows the directives and passes over all else, which is far quicker than a check."""
    files = _NotedFiles(options)
    sources: dict[str, Source] = {}
    names: list[tuple[Word, Word]] = []
    with suppress(Mistake):
        first = files.open(root)
        sources[first.file.path] = first
        words = Words([first], Defines(options.defines, files.spend), Problems())
        _follow_directives(Arguments(words, files, (), lambda _: False), names)
    for _, source in files.includes:
        sources.setdefault(source.file.path, source)
    return Survey(sources, files.includes, names)


def _follow_directives(arguments: Arguments, names: list[tuple[Word, Word]]) -> None:
    words = arguments.words
    last_directives: dict[str, int] = {}
    while not (word := words.take()).is_end:
        text = word.frame.text
        if text not in last_directives:
            last_directives[text] = max((m.start() for m in _DIRECTIVE.finditer(text)), default=-1)
        if word.keyword in DIRECTIVES and not words.peek().starts_line:
            names.append((word, words.peek()))
            arguments.begin(word, "")
            try:
                DIRECTIVES[word.keyword].kind.read(arguments)
            except Refusal:
                raise
            except Mistake:
                continue
        elif word.after > last_directives[text]:
            words.move_to(word.frame, len(text))
