"""What `FileIO` may do in a study, whose runs would otherwise write over each other's files."""

from __future__ import annotations

import hashlib

from afsim_lite.builder.scenario import Scenario
from afsim_lite.kernel.errors import RunError
from afsim_lite.scripts.file_access import FileAccess


class StudyFiles(FileAccess):
    """Drops what is written, and notes a digest of what is read: None for a missing file."""

    def __init__(self, scenario: Scenario, run: int, is_remote: bool) -> None:
        super().__init__(None, [file.path for file in scenario.files], run)
        self.dropped: set[str] = set()
        self.digests: dict[str, str | None] = {}
        self.needs_disk = False
        self._is_remote = is_remote

    def path_to_write(self, written: str, origin: str = "") -> str:
        self.dropped.add(written)
        return super().path_to_write(written, origin)

    def path_to_read(self, written: str) -> str | None:
        if written in self.dropped:
            raise RunError(f"cannot read `{written}` back: a study drops what scripts write")
        if self._is_remote:
            self.needs_disk = True
            help = "put the data in an included file, or run the study without --cluster"
            raise RunError(f"cannot read `{written}`: it is not sent to a cluster", help=help)
        path = super().path_to_read(written)
        if written not in self.digests:
            self.digests[written] = None if path is None else _digest(path)
        return path


def _digest(path: str) -> str:
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
