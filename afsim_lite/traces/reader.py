"""Reads a trace line by line, in constant memory."""

from __future__ import annotations

import gzip
import json
import os
import re
import sys
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from io import BufferedIOBase
from operator import itemgetter
from typing import Any

from afsim_lite.traces.fields import FIELDS, HEADER_KEY, REQUIRED, TRACE_FORMAT, Record

BLOCK_BYTES = 1 << 18
MOST_LINE_BYTES = 1 << 24
MOST_SHAPES = 1_000
_GZIP_MARK = b"\x1f\x8b"
_FLUSH_MARK = b"\0\0\xff\xff"
_COMPLETE = "SIMULATION_COMPLETE"
_LARGEST = {int: 2**63, float: sys.float_info.max}
_SURROGATE = re.compile("[\ud800-\udfff]")
_KIND_NAMES = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
_HEADER_FIELDS: dict[str, Any] = {
    "name": "",
    "seed": 0,
    "run": 0,
    "end_time": 0.0,
    "warmup": 0.0,
    "defines": {},
    "inputs": [],
}

# Picks an event's numbers out of it.
Numbers = Callable[[Record], tuple[float, ...]]


class TraceError(Exception):
    """A file cannot be read as a trace, or does not hold what was asked for."""


class NotInTrace(TraceError):
    """The trace is sound, but has no event, message or exchange of that number."""


class Trace:
    """A trace on disk. Iterating gives its events as dictionaries, read afresh each time."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._sound_shapes: dict[tuple[object, ...], Numbers] = {}
        with _reading(path), open(path, "rb") as stream:
            if not stream.seekable():
                raise TraceError(f"cannot read `{path}`: a trace must be a file, not a pipe")
            self.is_compressed = stream.read(2) == _GZIP_MARK
        self.header = self._read_header()

    def __repr__(self) -> str:
        return f"read_trace({self.path!r})"

    def __iter__(self) -> Iterator[Record]:
        return (event for event, _ in self.events_and_lines())

    def events_and_lines(self) -> Iterator[tuple[Record, bytes]]:
        previous = 0
        for number, line in self.lines():
            event = self.parse(line, number)
            if event["seq"] <= previous:
                raise self.damage(number, f"event {event['seq']} comes after event {previous}")
            previous = event["seq"]
            yield event, line

    @property
    def is_complete(self) -> bool:
        """False if the run was killed, interrupted or failed, or is still going."""
        return self._ending[1]

    @property
    def last_event(self) -> Record | None:
        return self._ending[0]

    def count_lines(self) -> int:
        """Reads the whole file, but parses none of it."""
        return sum(block.count(b"\n") for block in self.blocks())

    def input_hashes(self) -> dict[str, str]:
        """The SHA-256 of each input file's text, by the name that `source` fields use."""
        entries = (each for each in self.header["inputs"] if isinstance(each, dict))
        return {str(each.get("file")): str(each.get("sha256")) for each in entries}

    def verify(self) -> Record | None:
        """Reads every line, so that a damaged one is reported. Gives the last event."""
        last = None
        for last in self:  # noqa: B007
            pass
        return last

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Each event's line number and text."""
        number = 0
        for block in self.blocks():
            for line in block[:-1].split(b"\n"):
                number += 1
                if number > 1 and line and not line.isspace():
                    yield number, line

    def blocks(self, start: int = 0) -> Generator[bytes]:
        """Whole lines in bulk, the header's too. What was cut off at the end is left out."""
        rest = b""
        with _reading(self.path), self._open() as stream:
            stream.seek(start)
            while chunk := _next_chunk(stream):
                end = chunk.rfind(b"\n") + 1
                if end:
                    yield rest + chunk[:end]
                    rest = b""
                rest += chunk[end:]
                if len(rest) > MOST_LINE_BYTES:
                    yield rest + b"\n"  # for `parse` to refuse, with its number
                    return
        if _json_object(rest) is not None:  # an editor dropped the last line break
            yield rest + b"\n"

    def parse(self, line: bytes, number: int) -> Record:
        if len(line) > MOST_LINE_BYTES:
            raise self.damage(number, f"it is longer than {MOST_LINE_BYTES >> 20} MB")
        event = _json_object(line)
        if event is None:
            raise self.damage(number, "it is not a JSON object")
        # Lines come in few shapes, so the kinds of value are checked once for each.
        shape = (*event, *map(type, event.values()))
        numbers_of = self._sound_shapes.get(shape)
        if numbers_of is None:
            numbers_of = self._check_kinds(event, number)
            if len(self._sound_shapes) < MOST_SHAPES:
                self._sound_shapes[shape] = numbers_of
        if max(map(abs, numbers_of(event))) > _LARGEST[int]:
            for name, value in event.items():
                if type(value) in _LARGEST and abs(value) > _LARGEST[type(value)]:
                    raise self.damage(number, f"`{name}` is out of range")
        if event["time"] < 0:
            raise self.damage(number, "`time` is negative")
        if b"\\ud" in line and _SURROGATE.search(json.dumps(event, ensure_ascii=False)):
            raise self.damage(number, "it holds half of a character")
        return event

    def event_or_none(self, line: bytes) -> Record | None:
        try:
            return self.parse(line, 0)
        except TraceError:
            return None

    def damage(self, number: int, problem: str) -> TraceError:
        return TraceError(f"{self.path}:{number}: line {number} is damaged: {problem}")

    def _check_kinds(self, event: Record, number: int) -> Numbers:
        for name in REQUIRED:
            if event.get(name) is None:
                problem = "a second trace starts here" if HEADER_KEY in event else ""
                raise self.damage(number, problem or f"it has no `{name}`")
        for name, value in event.items():
            found, kind = type(value), FIELDS.get(name)
            if found is not kind and value is not None and kind and (found, kind) != (int, float):
                raise self.damage(number, f"`{name}` is not {_KIND_NAMES[kind]}")
        return itemgetter(*(name for name, value in event.items() if type(value) in _LARGEST))

    @cached_property
    def _ending(self) -> tuple[Record | None, bool]:
        with _reading(self.path), open(self.path, "rb") as stream:
            start = stream.seek(max(0, stream.seek(0, os.SEEK_END) - BLOCK_BYTES))
            tail = stream.read()
        lines = (_inflated_end(tail) if self.is_compressed else tail).splitlines() or [b""]
        last = self.event_or_none(lines[-1])
        if last is not None and last["event"] == _COMPLETE:
            return last, True
        # Observers of the run's end may raise events after it, though only at the same instant.
        earlier = None if self.is_compressed or len(lines) < 4 else self.event_or_none(lines[1])
        later = self.event_or_none(lines[-2]) if earlier else None
        return self._scan_end(start if earlier and later and earlier["time"] < later["time"] else 0)

    def _scan_end(self, start: int) -> tuple[Record | None, bool]:
        line, is_complete, mark = b"", False, _COMPLETE.encode()
        for block in self.blocks(start):
            line = block.rstrip().rpartition(b"\n")[2] or line
            if mark in block:
                found = (self.event_or_none(each) for each in block.split(b"\n") if mark in each)
                is_complete |= any(each and each["event"] == _COMPLETE for each in found)
        # If it is the header, a very long line or a damaged one, reading from the top tells.
        return self.event_or_none(line) or self.verify(), is_complete

    def _open(self) -> BufferedIOBase:
        return gzip.open(self.path) if self.is_compressed else open(self.path, "rb")

    def _read_header(self) -> Record:
        with closing(self.blocks()) as blocks:
            first = next(blocks, b"").partition(b"\n")[0]
        header = _json_object(first.removeprefix(b"\xef\xbb\xbf")) or {}
        version = header.get(HEADER_KEY)
        if type(version) is not int or version < 1:
            raise TraceError(
                f"{self.path}:1: not a trace: line 1 is not a trace's header; "
                "`afsim-lite run --trace FILE.jsonl` writes one"
            )
        if version > TRACE_FORMAT:
            raise TraceError(
                f"{self.path}:1: line 1 says that the trace has format {version}, but this "
                f"afsim-lite reads formats up to {TRACE_FORMAT}; install a later one"
            )
        for name, default in _HEADER_FIELDS.items():
            accepted = (int, float) if isinstance(default, float) else type(default)
            if not isinstance(header.setdefault(name, type(default)()), accepted):
                raise self.damage(1, f"`{name}` holds the wrong kind of value")
        return header


def read_trace(path: str | os.PathLike[str]) -> Trace:
    """Opens a `.jsonl` or `.jsonl.gz` trace. `pandas.DataFrame(read_trace(path))` loads it."""
    return Trace(os.fspath(path))


def is_trace(path: str) -> bool:
    try:
        Trace(path)
    except TraceError:
        return False
    return True


def _next_chunk(stream: BufferedIOBase) -> bytes:
    try:
        return stream.read1(BLOCK_BYTES)
    except EOFError:  # a gzip stream that was cut off
        return b""


def _inflated_end(tail: bytes) -> bytes:
    """What follows a gzip stream's last full flush, where a run puts its last line."""
    try:
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(tail.rpartition(_FLUSH_MARK)[2])
    except zlib.error:
        return b""


def _refuse_constant(name: str) -> None:
    raise ValueError(name)


_decode = json.JSONDecoder(parse_constant=_refuse_constant).raw_decode


def _json_object(line: bytes) -> Record | None:
    try:
        text = line.strip().decode()
        value, end = _decode(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) and end == len(text) else None


@contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, zlib.error) as error:
        raise TraceError(f"{path}: the compressed data is damaged: {error}") from None
    except OSError as error:
        raise TraceError(f"cannot read `{path}`: {error.strerror or error}") from None
