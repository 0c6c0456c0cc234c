"""Opens output files, and words what goes wrong with them."""

from __future__ import annotations

import errno
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from afsim_lite.scripts.file_access import is_same_file

_OPEN_FILE = re.compile(r"/dev/std(out|err)|/(?:dev|proc/self)/fd/([0-9]{1,9})")


class OutputError(Exception):
    """A file cannot or may not be written."""


class OutputIsInput(OutputError):
    """A script came to read a file that had been named as an output."""


@contextmanager
def writing(path: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write `{path}`: {error.strerror or error}") from None


@contextmanager
def open_output(path: str) -> Iterator[BinaryIO]:
    """Creates missing folders. Closing can fail too, since that is when a buffer is written."""
    with writing(path):
        stream = _create(path)
    try:
        yield stream
    finally:
        with writing(path):
            stream.close()


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """For a file written in one go: whatever goes wrong, it is either whole or as it was."""
    with writing(path):
        if _is_stream(path):
            with _create(path) as stream:
                yield stream
            return
        target = os.path.realpath(path)
        draft = _spare_name(target)
        try:
            _check_writable(target)
            with _create(draft) as stream:
                if os.path.exists(target):
                    shutil.copymode(target, draft)
                yield stream
            os.replace(draft, target)
        finally:
            with suppress(OSError):
                os.remove(draft)


@contextmanager
def open_log(path: str) -> Iterator[BinaryIO]:
    """For a plain file that is read while it grows. If writing fails, the earlier one is back."""
    with set_aside(path, OutputError), open_output(path) as stream:
        yield stream


@contextmanager
def set_aside(path: str, restoring: type[Exception]) -> Iterator[None]:
    """Leaves an empty file in place of one that exists, which comes back after that exception."""
    if _is_stream(path) or not os.path.exists(path):
        yield
        return
    target = os.path.realpath(path)
    earlier = _spare_name(target)
    with writing(path):
        _check_writable(target)
        os.rename(target, earlier)
    undoing: type[BaseException] = BaseException  # until the new file is in place
    try:
        with writing(path):
            _create(target).close()
            shutil.copymode(earlier, target)
        undoing = restoring
        yield
    except undoing:
        os.replace(earlier, target)
        raise
    finally:
        with suppress(FileNotFoundError):
            os.remove(earlier)


def check_outputs(outputs: list[str], inputs: Iterable[str]) -> None:
    """Refuses, before anything is written, an output that would destroy an input or another."""
    protected = list(inputs)
    for position, path in enumerate(outputs):
        if any(is_same_file(path, each) for each in protected):
            raise OutputError(f"`{path}` is an input, and will not be overwritten")
        if not path:
            raise OutputError("an output's name is empty")
        if os.path.isdir(path) or not os.path.basename(path):
            raise OutputError(f"cannot write `{path}`: it is a folder")
        if path != os.devnull and any(is_same_file(path, each) for each in outputs[:position]):
            raise OutputError(f"two outputs are both named `{path}`")
        with writing(path):
            _check_writable(path)


def for_run(path: str, run_number: int, is_one_of_several: bool) -> str:
    """Puts the run's number for `%d`. Without one it goes before the suffix, so no run is lost."""
    if "%d" in path or not is_one_of_several or _is_stream(path):
        return path.replace("%d", str(run_number))
    stem, _ = os.path.splitext(path[:-3] if path.lower().endswith(".gz") else path)
    return f"{stem}-{run_number}{path[len(stem) :]}"


def _create(path: str) -> BinaryIO:
    if match := _OPEN_FILE.fullmatch(os.path.abspath(path)):
        # Opening it afresh would empty a file that the shell has opened with `>>`.
        return open(os.dup(int(match[2] or {"out": 1, "err": 2}[match[1]])), "wb")
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    return open(path, "wb")


def _is_stream(path: str) -> bool:
    """A device or a pipe, or a name for an open file such as `/dev/stdout`."""
    is_open_file = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/"))
    return is_open_file or (os.path.exists(path) and not os.path.isfile(path))


def _spare_name(path: str) -> str:
    """In the same folder, so that renaming needs no room; hidden, so no scenario can name it."""
    return os.path.join(os.path.dirname(path), f".afsim-lite-{os.urandom(6).hex()}")


def _check_writable(path: str) -> None:
    """Renaming would get round a file's protection, and the end of a run is late to find out."""
    file = Path(path).absolute()
    nearest = next(each for each in (file, *file.parents) if each.exists())
    if nearest != file and not nearest.is_dir():
        raise OSError(errno.ENOTDIR, f"`{nearest.name}` is not a folder")
    if not os.access(nearest, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
