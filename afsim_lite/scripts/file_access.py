"""Which files a scenario may read and write."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from afsim_lite.kernel.errors import RunError
from afsim_lite.limits import Limits
from afsim_lite.scripts.file_history import FileHistory
from afsim_lite.text.diagnostics import Mistake, Problems
from afsim_lite.text.files import Files


def is_same_file(first: str, second: str) -> bool:
    if os.path.exists(first) and os.path.exists(second):
        return os.path.samefile(first, second)
    return os.path.realpath(first) == os.path.realpath(second)


def text_in(path: str, limits: Limits) -> str:
    try:
        return Files(Problems(), limits, None, {}).open(path).text
    except Mistake as mistake:
        raise RunError(mistake.diagnostic.message) from None


class FileAccess:
    """With no `output_dir`, what a scenario writes is checked as usual and then dropped.

    `reserved` are the run's other outputs, which a scenario may neither write nor read.
    `before_opening` hears of a file of the run's own the first time it is written in each mode.
    """

    def __init__(
        self, output_dir: str | None, inputs: Sequence[str], run_number: int, history: FileHistory
    ) -> None:
        self.reserved: list[str] = []
        self.before_opening: Callable[[str, str], object] = lambda path, mode: None
        self.has_met_an_output = False
        self.has_failed_to_write = False
        self._keeps_output = output_dir is not None
        self._folder = Path(output_dir or ".").resolve()
        self._inputs = inputs
        self._run_number = run_number
        self._history = history
        self._names: dict[TextIO, str] = {}
        self._modes: dict[str, set[str]] = {}

    def path_to_write(self, written: str, mode: str = "w") -> str:
        path = self._confined(written, self._folder, [self._folder], "write")
        for others, what in ((self._inputs, "an input"), (self.reserved, "another output")):
            if any(is_same_file(path, each) for each in others):
                raise RunError(f"cannot write `{written}`: it is {what} of this run")
        if mode == "w" and self._was_read(path):
            problem = f"cannot write `{written}`: it is an input, which a script has read"
            raise RunError(problem, help="write to a file of another name")
        return path

    def path_to_read(self, written: str) -> str | None:
        """Looks in the output folder, then beside each input; None if there is no such file."""
        folders = list(dict.fromkeys([self._folder, *(Path(each).parent for each in self._inputs)]))
        base = next(
            (each for each in folders if os.path.isfile(each / self._named(written))), self._folder
        )
        path = self._confined(written, base, folders, "read")
        if not os.path.isfile(path):
            return None
        if any(is_same_file(path, each) for each in self.reserved):
            self.has_met_an_output = True
            raise RunError(f"cannot read `{written}`: it is an output of this run")
        if path not in self._modes:
            self._history.note_read(path)
        return path

    def read(self, written: str, limits: Limits) -> str | None:
        """None if there is no such file."""
        for stream in self._names:
            with self._writing(self._names[stream]):
                stream.flush()
        path = self.path_to_read(written)
        return None if path is None else text_in(path, limits)

    def open(self, written: str, mode: str) -> TextIO:
        path = self.path_to_write(written, mode)
        if not self._keeps_output:
            path = os.devnull
        with self._writing(written):
            # Adding to a file that was there before does not make it the run's own.
            is_own = mode == "w" or self._history.is_own(path)
            if is_own and mode not in self._modes.setdefault(path, set()):
                self.before_opening(path, mode)
                self._modes[path].add(mode)
            os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
            stream: TextIO = open(path, mode, encoding="utf-8", newline="")  # type: ignore[assignment]  # noqa: SIM115
        self._names[stream] = written
        return stream

    def write(self, stream: TextIO, text: str) -> None:
        with self._writing(self._names[stream]):
            stream.write(text)

    def close(self, stream: TextIO) -> None:
        with self._writing(self._names.pop(stream)):
            stream.close()

    def close_all(self) -> None:
        with ExitStack() as stack:
            for stream in self._names:
                stack.callback(self.close, stream)

    @contextmanager
    def _writing(self, written: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.has_failed_to_write = True
            raise RunError(f"cannot write `{written}`: {error.strerror}") from None

    def _was_read(self, path: str) -> bool:
        return self._history.is_input(path)

    def _named(self, written: str) -> str:
        return written.replace("\\", "/").replace("%d", str(self._run_number))

    def _real(self, written: str, base: Path) -> str:
        return os.path.realpath(base / self._named(written))

    def _confined(self, written: str, base: Path, folders: Iterable[Path], verb: str) -> str:
        refusal = f"cannot {verb} `{written}`"
        if not written or "\0" in written:
            raise RunError(f"{refusal}: it is not a file name")
        path = Path(self._real(written, base))
        below = [path.relative_to(each).parts for each in folders if path.is_relative_to(each)]
        if not below:
            beside = " and those of the input files" if verb == "read" else ""
            help = "a scenario's files stay inside --output-dir, by default the working directory"
            raise RunError(f"{refusal}: it is outside the output folder{beside}", help=help)
        if all(any(part.startswith(".") for part in parts) for parts in below):
            raise RunError(f"{refusal}: hidden files and folders are off limits")
        if os.path.exists(path) and not os.path.isfile(path):
            raise RunError(f"{refusal}: it is not a plain file")
        return str(path)
