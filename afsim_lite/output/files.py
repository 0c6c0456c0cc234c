"""Opens output files, and words what goes wrong with them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from afsim_lite.scripts.file_access import is_same_file


class OutputError(Exception):
    """A file cannot or may not be written."""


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
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        stream = open(path, "wb")  # noqa: SIM115 (closed below, where errors are worded)
    try:
        yield stream
    finally:
        with writing(path):
            stream.close()


def check_outputs(outputs: list[str], inputs: Iterable[str]) -> None:
    """Refuses, before anything is written, an output that would destroy an input or another."""
    protected = list(inputs)
    for position, path in enumerate(outputs):
        if any(is_same_file(path, each) for each in protected):
            raise OutputError(f"`{path}` is an input of this run, and will not be overwritten")
        if os.path.isdir(path):
            raise OutputError(f"cannot write `{path}`: it is a folder")
        if path != os.devnull and any(is_same_file(path, each) for each in outputs[:position]):
            raise OutputError(f"two outputs are both named `{path}`")


def for_run(path: str, run_number: int, is_one_of_several: bool) -> str:
    """Puts the run's number for `%d`. Without one it goes before the suffix, so no run is lost."""
    if "%d" in path or not is_one_of_several or (os.path.exists(path) and not os.path.isfile(path)):
        return path.replace("%d", str(run_number))
    folder, name = os.path.split(path)
    stem, dot, suffixes = name.partition(".")
    return os.path.join(folder, f"{stem}-{run_number}{dot}{suffixes}")
