"""Writes a run's trace as JSON Lines, as the run goes."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import BinaryIO

from afsim_lite import __version__
from afsim_lite.builder.simulation import Simulation
from afsim_lite.output.files import open_output, writing
from afsim_lite.output.summary import run_description
from afsim_lite.output.trace_lines import TraceLines
from afsim_lite.traces.fields import HEADER_KEY, TRACE_FORMAT, text_hash

GZIP_FRAMING = 31
GZIP_BLOCK_BYTES = 1 << 17


class LiveGzip:
    """A gzip file that can be read while it grows, yet whose bytes do not depend on timing.

    Flushing a compressor changes what it writes later. So a copy of it is flushed instead, and
    that provisional tail is cut off again before the stream goes on.
    """

    def __init__(self, stream: BinaryIO, can_rewind: bool) -> None:
        self._stream = stream
        self._can_rewind = can_rewind
        self._compressor = zlib.compressobj(1, wbits=GZIP_FRAMING)
        self._pending = bytearray()
        self._tail_start: int | None = None
        self._is_sound = True

    def write(self, data: bytes) -> None:
        self._pending += data
        while self._is_sound and len(self._pending) >= GZIP_BLOCK_BYTES:
            # After Ctrl-C or a full disk in here, the stream can only be left cut off.
            self._is_sound = False
            self._append(self._compressor.compress(self._pending[:GZIP_BLOCK_BYTES]))
            del self._pending[:GZIP_BLOCK_BYTES]
            self._is_sound = True

    def flush(self) -> None:
        if self._can_rewind:
            spare = self._compressor.copy()
            self._write_tail(spare.compress(self._pending) + spare.flush(zlib.Z_SYNC_FLUSH))

    def finish(self) -> None:
        """The last line is compressed by itself, so that a reader can go straight to it."""
        compressor, split = self._compressor, self._pending.rfind(b"\n", 0, -1) + 1
        tail = compressor.compress(self._pending[:split]) + compressor.flush(zlib.Z_FULL_FLUSH)
        self._write_tail(tail + compressor.compress(self._pending[split:]) + compressor.flush())

    def _write_tail(self, tail: bytes) -> None:
        if self._is_sound:
            self._append(b"")
            self._tail_start = self._stream.tell() if self._can_rewind else None
            self._stream.write(tail)
            self._stream.flush()

    def _append(self, data: bytes) -> None:
        if self._tail_start is not None:
            self._stream.seek(self._tail_start)
            self._stream.truncate()
            self._tail_start = None
        self._stream.write(data)


@contextmanager
def tracing(simulation: Simulation, path: str) -> Iterator[Callable[[], None]]:
    """Gives a function that pushes what has happened so far out to the file."""
    # Files are named from the scenario's own folder, so a trace does not depend on where it ran.
    folder = os.path.dirname(simulation.scenario.files[0].path)
    names = {file.name: _relative(file.path, folder) for file in simulation.scenario.files}

    def place(origin: str) -> str:
        name, colon, line = origin.rpartition(":")
        return names.get(name, name) + colon + line

    with open_output(path) as raw:
        stream = LiveGzip(raw, os.path.isfile(path)) if path.lower().endswith(".gz") else raw

        def write(text: str) -> None:
            with writing(path):
                stream.write(text.encode())

        def flush() -> None:
            lines.flush()
            with writing(path):
                stream.flush()

        lines = TraceLines(write, place)
        write(_header(simulation, names))
        flush()
        simulation.subscribe(lines.add)
        try:
            yield flush
        finally:
            lines.flush()
            if isinstance(stream, LiveGzip):
                with writing(path):
                    stream.finish()


def _header(simulation: Simulation, names: dict[str, str]) -> str:
    inputs = [
        {"file": names[file.name], "sha256": text_hash(file.text)}
        for file in simulation.scenario.files
    ]
    header = {
        HEADER_KEY: TRACE_FORMAT,
        "version": __version__,
        "numpy": version("numpy"),
        **run_description(simulation, simulation.end_time),
        "inputs": inputs,
    }
    return json.dumps(header, separators=(",", ":")) + "\n"


def _relative(path: str, folder: str) -> str:
    is_same_drive = os.path.splitdrive(path)[0] == os.path.splitdrive(folder)[0]
    name = (os.path.relpath(path, folder) if is_same_drive else path).replace(os.sep, "/")
    # A name that is not valid Unicode would make lines that strict JSON readers refuse.
    return name.encode(errors="replace").decode()
