"""The open files, and the scenario that each belongs to."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from afsim_lite.builder.loading import Checked, Options, check
from afsim_lite.editor.survey import Survey, survey

# Bounds on the search for a file's includer, which must stay quick in a huge workspace.
MOST_NEIGHBOURS = 500
LARGEST_NEIGHBOUR = 2_000_000


class Reading:
    """A scenario as it stood at one moment. It is checked only when that is asked for."""

    def __init__(self, root: str, options: Options) -> None:
        self.root = root
        self.survey: Survey = survey(root, options)
        self._options = options
        self._stamps = {path: _stamp(path, options) for path in [root, *self.survey.sources]}

    @cached_property
    def checked(self) -> Checked:
        return check([self.root], self._options)

    def is_current(self, options: Options) -> bool:
        return all(_stamp(path, options) == stamp for path, stamp in self._stamps.items())


class Project:
    """`texts` are those of the open files, by real path; `folders` are the editor's workspace."""

    def __init__(self, options: Options, folders: Sequence[str] = ()) -> None:
        self.texts: dict[str, str] = {}
        self._options = options
        self._folders = [Path(os.path.realpath(folder)) for folder in folders]
        self._readings: dict[str, Reading] = {}

    def forget(self) -> None:
        """A file that has come or gone can change what an unchanged `include` finds."""
        self._readings.clear()

    def scenario_of(self, path: str) -> Reading:
        """The outermost scenario that reads the file: an open one, or else the nearest."""
        options = self._options._replace(overlay=dict(self.texts))
        candidates = [*self.texts, *islice(self._neighbours(Path(path)), MOST_NEIGHBOURS)]
        readings = [self._reading(each, options) for each in dict.fromkeys(candidates)]
        found = self._reading(path, options)
        passed = {path}
        while outer := next(
            (
                each
                for each in readings
                if each.root not in passed and found.root in each.survey.sources
            ),
            None,
        ):
            passed.add(outer.root)
            if path in outer.survey.sources:
                found = outer
        return found

    def _reading(self, root: str, options: Options) -> Reading:
        if root not in self._readings or not self._readings[root].is_current(options):
            self._readings[root] = Reading(root, options)
        return self._readings[root]

    def _neighbours(self, path: Path) -> Iterator[str]:
        """Files in its folder and those above; in a workspace, also in their subfolders."""
        inside = [each for each in path.parents if any(map(each.is_relative_to, self._folders))]
        folders = inside or list(path.parents[:2])
        for folder in folders:
            yield from _scenario_files(folder, path.suffix)
        for folder in inside:
            for each in _listing(folder):
                if each not in inside and os.path.isdir(each):
                    yield from _scenario_files(each, path.suffix)


def _scenario_files(folder: Path, suffix: str) -> Iterator[str]:
    for path in _listing(folder):
        is_like = path.suffix.lower() in (".txt", ".afsim", suffix.lower())
        if is_like and os.path.isfile(path) and path.stat().st_size <= LARGEST_NEIGHBOUR:
            yield os.path.realpath(path)


def _listing(folder: Path) -> list[Path]:
    try:
        return [folder / name for name in sorted(os.listdir(folder)) if name[0] != "."]
    except OSError:
        return []


def _stamp(path: str, options: Options) -> object:
    if path in options.overlay:
        return options.overlay[path]
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
