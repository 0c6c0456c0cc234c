"""The folders that `file_path` names, and which of them may hold a file."""

from __future__ import annotations

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice, takewhile
from pathlib import PurePath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from afsim_lite.text.files import Overlay

# This many of the latest folders are simply tried. Only a search that goes further lists any.
MOST_TRIED = 12


class SearchPath:
    def __init__(self, overlay: Overlay) -> None:
        self._overlay = overlay
        self._ranks: dict[str, int] = {}
        self._counter = count()
        self._folders: list[str] = []
        self._indexes: dict[int, _Index] = {}

    def add(self, folder: str) -> None:
        if self._ranks.pop(folder, None) is None:
            self._folders.append(folder)
        self._ranks[folder] = next(self._counter)

    def folders_to_try(self, wanted: str) -> Iterator[str]:
        """Latest first. None that holds the file is left out."""
        yield from islice(reversed(self._ranks), MOST_TRIED)
        path = PurePath(wanted)
        if len(self._ranks) <= MOST_TRIED or path.is_absolute():
            return
        climb = len(list(takewhile(os.pardir.__eq__, path.parts)))
        index = self._indexes.setdefault(climb, _Index(self._overlay))
        for folder in self._folders[index.size :]:
            index.add(folder, os.path.join(folder, *path.parts[:climb]))
        holders = index.holders(path.parts[climb:])
        yield from sorted(holders, key=self._ranks.__getitem__, reverse=True)


class _Branch:
    """A relative path: the `starts` that hold it, and what is `below` it in those `listed`."""

    def __init__(self) -> None:
        self.starts: list[str] = []
        self.listed = 0
        self.below: dict[str, _Branch] = defaultdict(_Branch)
        self.unlistable: list[str] = []


class _Index:
    """What lies under some folders, as far down as it has been asked for."""

    def __init__(self, overlay: Overlay) -> None:
        self.size = 0
        self._overlay = overlay
        self._root = _Branch()
        self._folders_by_start: dict[str, list[str]] = {}

    def add(self, folder: str, start: str) -> None:
        """Many folders may lead to one `start`, which is listed once."""
        start = self._overlay.real_path(start)
        if start not in self._folders_by_start:
            self._root.starts.append(start)
        self._folders_by_start.setdefault(start, []).append(folder)
        self.size += 1

    def holders(self, steps: tuple[str, ...]) -> list[str]:
        branch, unsure = self._root, []
        for depth, step in enumerate(takewhile(os.pardir.__ne__, steps)):
            for start in branch.starts[branch.listed :]:
                names = self._overlay.names_in(os.path.join(start, *steps[:depth]))
                if names is None:
                    branch.unlistable.append(start)
                for name in set(map(_folded, names or ())):
                    branch.below[name].starts.append(start)
            branch.listed = len(branch.starts)
            unsure += branch.unlistable
            branch = branch.below[_folded(step)]
        return [each for start in branch.starts + unsure for each in self._folders_by_start[start]]


def _folded(name: str) -> str:
    """Some file systems ignore case, and the way in which accents are composed."""
    return unicodedata.normalize("NFD", name).casefold()
