"""A command's words as they were read: variables replaced, comments and line breaks gone."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from afsim_lite.builder.interpreter import room_to_load
from afsim_lite.builder.language import VOCABULARY
from afsim_lite.builder.loading import Options
from afsim_lite.builder.scenario import Scenario
from afsim_lite.syntax.reader import Reader
from afsim_lite.syntax.tree import Use
from afsim_lite.text.defines import Defines
from afsim_lite.text.diagnostics import Problems
from afsim_lite.text.files import Files
from afsim_lite.text.words import Word, Words

_NEEDS_READING = re.compile(r'\$<|[#"]|/[/*]')


class _Transcript(Words):
    taken: list[Word]

    def take(self) -> Word:
        self.taken.append(super().take())
        return self.taken[-1]


class Wording:
    def __init__(self, names: Sequence[str], options: Options, scenario: Scenario) -> None:
        self._names = names
        self._options = options
        self._texts = texts_of(scenario)

    def arguments(self, use: Use) -> list[str]:
        first, last = use.word, use.last
        if first.frame is last.frame:
            text = first.frame.text[first.after : last.after]
            if not _NEEDS_READING.search(text):
                return text.split()
        words, positions = self._read_again
        start, end = positions[_place(first)], positions[_place(last)]
        return [spelled(word) for word in words[start + 1 : end + 1]]

    @cached_property
    def _read_again(self) -> tuple[list[Word], dict[object, int]]:
        # The tree keeps only a command's first and last word, and a variable may be redefined.
        options, problems = self._options, Problems()
        files = Files(problems, options.limits, options.encoding, self._texts)
        sources = [files.open(name) for name in self._names]
        words = _Transcript(sources, Defines(options.defines, files.spend), problems)
        words.taken = []
        with room_to_load(options.limits):
            Reader(words, files, VOCABULARY, problems, options.limits).read()
            return words.taken, {_place(word): at for at, word in enumerate(words.taken)}


def texts_of(scenario: Scenario | None) -> dict[str, str]:
    return {} if scenario is None else {file.path: file.text for file in scenario.files}


def spelled(word: Word) -> str:
    return word.text if word.keyword else f'"{word.text}"'


def _place(word: Word) -> object:
    spans = [word, *word.source.include_chain()]
    return word.after, *((span.source.file.path, span.start) for span in spans)
