"""Which files a scenario may read and write."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

from afsim_lite.kernel.errors import RunError

# The same for every name that a file has.
Identity = tuple[int, int]


def _identity(path: str) -> Identity:
    status = os.stat(path)
    return status.st_dev, status.st_ino


def is_same_file(first: str, second: str) -> bool:
    if os.path.exists(first) and os.path.exists(second):
        return os.path.samefile(first, second)
    return os.path.realpath(first) == os.path.realpath(second)


class FileAccess:
    """With no `output_dir`, what a scenario writes is checked as usual and then dropped.

    `reserved` are the run's other outputs, which a scenario may neither write nor read. A file
    that it reads becomes an input, unless it has written that file first.
    """

    def __init__(self, output_dir: str | None, inputs: Sequence[str], run_number: int) -> None:
        self.reserved: list[str] = []
        self.has_met_an_output = False
        self._keeps_output = output_dir is not None
        self._folder = Path(output_dir or ".").resolve()
        self._inputs = inputs
        self._run_number = run_number
        self._streams: set[TextIO] = set()
        self._read: set[Identity] = set()
        self._written: set[Identity] = set()

    def path_to_write(self, written: str, origin: str = "") -> str:
        path = self._confined(written, self._folder, [self._folder], "write", origin)
        for others, what in ((self._inputs, "an input"), (self.reserved, "another output")):
            if any(is_same_file(path, each) for each in others):
                raise RunError(f"cannot write `{written}`: it is {what} of this run", origin)
        if os.path.exists(path) and _identity(path) in self._read:
            problem = f"cannot write `{written}`: it is an input of this run, which has read it"
            raise RunError(problem, origin, help="write to a file of another name")
        return path if self._keeps_output else os.devnull

    def path_to_read(self, written: str) -> str | None:
        """Looks in the output folder, then beside each input; None if there is no such file."""
        folders = list(dict.fromkeys([self._folder, *(Path(each).parent for each in self._inputs)]))
        base = next(
            (each for each in folders if os.path.isfile(each / self._named(written))), self._folder
        )
        path = self._confined(written, base, folders, "read", "")
        if not os.path.isfile(path):
            return None
        if any(is_same_file(path, each) for each in self.reserved):
            self.has_met_an_output = True
            raise RunError(f"cannot read `{written}`: it is an output of this run")
        if _identity(path) not in self._written:
            self._read.add(_identity(path))
        return path

    def open(self, path: str, mode: str) -> TextIO:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        stream: TextIO = open(path, mode, encoding="utf-8", newline="")  # type: ignore[assignment]  # noqa: SIM115
        self._streams.add(stream)
        self._written.add(_identity(path))
        return stream

    def close(self, stream: TextIO) -> None:
        self._streams.discard(stream)
        stream.close()

    def flush(self) -> None:
        for stream in self._streams:
            stream.flush()

    def close_all(self) -> None:
        with ExitStack() as stack:
            while self._streams:
                stack.callback(self._streams.pop().close)

    def _named(self, written: str) -> str:
        return written.replace("\\", "/").replace("%d", str(self._run_number))

    def _confined(
        self, written: str, base: Path, folders: Iterable[Path], verb: str, origin: str
    ) -> str:
        refusal = f"cannot {verb} `{written}`"
        if not written or "\0" in written:
            raise RunError(f"{refusal}: it is not a file name", origin)
        path = Path(os.path.realpath(base / self._named(written)))
        below = [path.relative_to(each).parts for each in folders if path.is_relative_to(each)]
        if not below:
            beside = " and those of the input files" if verb == "read" else ""
            help = "a scenario's files stay inside --output-dir, by default the working directory"
            raise RunError(f"{refusal}: it is outside the output folder{beside}", origin, help=help)
        if all(any(part.startswith(".") for part in parts) for parts in below):
            raise RunError(f"{refusal}: hidden files and folders are off limits", origin)
        if os.path.exists(path) and not os.path.isfile(path):
            raise RunError(f"{refusal}: it is not a plain file", origin)
        return str(path)
