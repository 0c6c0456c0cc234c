"""Finds the input files that a trace was made from, so that their lines can be quoted."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator

from afsim_lite.limits import Limits
from afsim_lite.text.diagnostics import Mistake, Problems, Refusal
from afsim_lite.text.files import Files
from afsim_lite.text.sources import File
from afsim_lite.traces.fields import text_hash
from afsim_lite.traces.reader import Trace

LONGEST_QUOTE = 160


class Inputs:
    """A file is used only if its text is what the run read, so a quotation is never wrong."""

    def __init__(self, trace: Trace, folder: str | None = None) -> None:
        self.missing: list[str] = []
        self._hashes = trace.input_hashes()
        beside = os.path.dirname(trace.path)
        self._folders = [folder] if folder else ["", beside, os.path.join(beside, os.pardir)]
        self._files: dict[str, File | None] = {}

    def line(self, source: str) -> str:
        """The text at `FILE:LINE`, or nothing."""
        name, _, number = source.rpartition(":")
        if name not in self._hashes or not number.isdecimal():
            return ""
        if name not in self._files:
            self._files[name] = next(self._matching(name), None)
            if self._files[name] is None:
                self.missing.append(name)
        file = self._files[name]
        if file is None or not 0 < int(number) <= len(file.line_starts):
            return ""
        return file.line_text(int(number)).strip()[:LONGEST_QUOTE]

    def paths(self) -> list[str]:
        return [file.path for name in self._hashes for file in self._matching(name)]

    def _matching(self, name: str) -> Iterator[File]:
        for folder in [*self._folders, *sorted(glob.glob("*" + os.sep))]:
            path = os.path.join(folder, name)
            if os.path.isfile(path):
                try:
                    file = Files(Problems(), Limits(), None, {}).open(path).file
                except (Mistake, Refusal):
                    continue
                if text_hash(file.text) == self._hashes[name]:
                    yield file
