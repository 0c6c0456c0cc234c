"""Which files the runs of one scenario have read, and which are their own work."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

# The same for every name that a file has, until the file changes.
Stamp = tuple[int, int, int, int]


class FileHistory:
    """A file that a run reads is an input of them all, unless it stands as one of them wrote it."""

    def __init__(self) -> None:
        # Real paths and inodes, since an input stays one when a script appends to it.
        self._read: set[object] = set()
        self._written: set[Stamp | None] = set()

    def note_read(self, path: str) -> None:
        if not self.is_own(path):
            self._read |= _names(path)

    def is_own(self, path: str) -> bool:
        """Whether it holds nothing but what the runs have written."""
        stamp = _stamp(path)
        return stamp is None or stamp in self._written

    def is_input(self, path: str) -> bool:
        return not self.is_own(path) and not self._read.isdisjoint(_names(path))

    @contextmanager
    def watching(self, path: str) -> Iterator[None]:
        """For an output. One that is left as it was does not become the run's own."""
        before = _stamp(path)
        try:
            yield
        finally:
            if (after := _stamp(path)) != before:
                self._written.add(after)


def _names(path: str) -> set[object]:
    status = os.stat(path)
    return {(status.st_dev, status.st_ino), os.path.realpath(path)}


def _stamp(path: str) -> Stamp | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
