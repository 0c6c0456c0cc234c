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
        self._read: set[str | Stamp | None] = set()
        self._written: set[Stamp | None] = set()

    def note_read(self, path: str) -> None:
        if (stamp := _stamp(path)) not in self._written:
            self._read |= {stamp, os.path.realpath(path)}

    def is_input(self, path: str) -> bool:
        stamp = _stamp(path)
        if stamp is None or stamp in self._written:
            return False
        return stamp in self._read or os.path.realpath(path) in self._read

    @contextmanager
    def watching(self, path: str) -> Iterator[None]:
        """For an output. One that is left as it was does not become the run's own."""
        before = _stamp(path)
        try:
            yield
        finally:
            if (after := _stamp(path)) != before:
                self._written.add(after)


def _stamp(path: str) -> Stamp | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
