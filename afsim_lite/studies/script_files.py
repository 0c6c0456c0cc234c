"""What `FileIO` may do in a study, whose runs would otherwise write over each other's files."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from typing import NamedTuple

from afsim_lite.builder.scenario import Scenario
from afsim_lite.kernel.errors import RunError
from afsim_lite.limits import Limits
from afsim_lite.scripts.file_access import FileAccess, text_in
from afsim_lite.scripts.file_history import FileHistory


class Request(NamedTuple):
    """All that decides what a script gets by opening `name`. `run` is 0 if it has no part in it."""

    name: str
    run: int
    inputs: tuple[str, ...]
    limits: Limits


class DataFile(NamedTuple):
    """A missing file has no `path`. `refusal` is the message and the help of a run's error."""

    path: str | None
    digest: str | None
    text: str | None
    refusal: tuple[str, str] | None = None


def request_for(name: str, run: int, scenario: Scenario) -> Request:
    inputs = tuple(file.path for file in scenario.files)
    return Request(name, run if "%d" in name else 0, inputs, scenario.world.limits)


def from_disk(request: Request) -> DataFile:
    name, run, inputs, limits = request
    path = digest = None
    try:
        path = FileAccess(None, inputs, run, FileHistory()).path_to_read(name)
        if path is None:
            return DataFile(None, None, None)
        with open(path, "rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        return DataFile(path, digest, text_in(path, limits))
    except OSError as error:
        return DataFile(path, digest, None, (f"cannot read `{name}`: {error.strerror}", ""))
    except RunError as error:
        return DataFile(path, digest, None, (error.message, error.help))


class StudyFiles(FileAccess):
    """Drops what is written, and notes a digest of what is read: None for a missing file.

    It goes by paths alone, since `folder` and the files may be on another machine.
    """

    def __init__(
        self, scenario: Scenario, run: int, folder: str, fetch: Callable[[Request], DataFile]
    ) -> None:
        super().__init__(folder, [file.path for file in scenario.files], run, FileHistory())
        self.dropped: set[str] = set()
        self.digests: dict[str, str | None] = {}
        self._keeps_output = False
        self._scenario = scenario
        self._fetch = fetch
        self._paths_read: set[str | None] = set()

    def path_to_write(self, written: str, mode: str = "w") -> str:
        path = super().path_to_write(written, mode)
        self.dropped.add(path)
        return path

    def read(self, written: str, limits: Limits) -> str | None:
        if "\0" not in written and self._real(written, self._folder) in self.dropped:
            raise RunError(f"cannot read `{written}` back: a study drops what scripts write")
        found = self._fetch(request_for(written, self._run_number, self._scenario))
        self.digests.setdefault(written, found.digest)
        if found.refusal:
            raise RunError(found.refusal[0], help=found.refusal[1])
        self._paths_read.add(found.path)
        return found.text

    def _was_read(self, path: str) -> bool:
        return path in self._paths_read
