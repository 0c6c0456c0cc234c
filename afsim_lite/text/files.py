"""Finds, reads and decodes input files."""

from __future__ import annotations

import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain, islice
from pathlib import PurePath
from typing import TYPE_CHECKING

from afsim_lite.limits import Limits
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Mistake, Problems, Refusal
from afsim_lite.text.search_path import MOST_TRIED, SearchPath
from afsim_lite.text.sources import File, Source, Span
from afsim_lite.text.spelling import Hints, nearest, suggestion

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gbk", "cp1252"]
GUESSED_ENCODINGS = {"gbk": "GBK", "cp1252": "Windows-1252"}
# What reading even an empty file counts as, so that includes that multiply are refused quickly.
LEAST_FILE_COST = 1_000
# After this many includes, and at each doubling, the size of the whole input is forecast.
FIRST_FORECAST = 64

_PATH_VARIABLE = re.compile(r"\$\(([^)]*)\)|\$\{([^}]*)\}")
_COMMENT_OR_INCLUDE = re.compile(
    r'"[^"\n]*"|(?:#|//|\$define).*|/\*(?s:.*?)(?:\*/|\Z)|(?<!\S)include\s+"?([^\s"]+)'
)
_COMMENT_OR_NON_ASCII = re.compile(
    r'"[ -!#-~]*"|(?<![^\s;{}])(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z)|([^\x00-\x7f\xa0]+)'
)


class Overlay(dict[str, str]):
    """Texts by real path. A subclass can answer for the disk, where the files are elsewhere."""

    def real_path(self, name: str) -> str:
        return os.path.realpath(name)

    def has_file(self, name: str) -> bool:
        return os.path.isfile(name) or self.real_path(name) in self

    def names_in(self, folder: str) -> list[str] | None:
        """None if the folder may hold files but cannot be listed."""
        folder = self.real_path(folder)
        if folder not in self._listings:
            self._listings[folder] = _listing(folder)
        names = self._listings[folder]
        return None if names is None else [*names, *self._laid_over.get(folder, ())]

    @cached_property
    def _listings(self) -> dict[str, list[str] | None]:
        """Kept here, so that a copy on another machine gives the same answers."""
        return {}

    @cached_property
    def _laid_over(self) -> dict[str, set[str]]:
        names = defaultdict(set)
        for path in map(PurePath, self):
            for each in (path, *path.parents):
                names[str(each.parent)].add(each.name)
        return names


class Files:
    """`overlay` holds texts by real path, which are used in place of what is on disk."""

    def __init__(
        self, problems: Problems, limits: Limits, encoding: str | None, overlay: Mapping[str, str]
    ) -> None:
        self.read: dict[str, File] = {}
        self._problems = problems
        self._limits = limits
        self._encoding = encoding
        self._overlay = overlay if isinstance(overlay, Overlay) else Overlay(overlay)
        self._size = 0
        self._includes = 0
        self._folders = SearchPath(self._overlay)
        self._path_variables: dict[str, str] = {}
        self._hints = Hints()

    def open(self, name: str, included_at: Span | None = None) -> Source:
        path = self._overlay.real_path(name)
        is_new = path not in self.read
        if is_new:
            self.read[path] = self._load(name, path, included_at)
        source = Source(self.read[path], included_at)
        self.spend(max(len(source.text), LEAST_FILE_COST), included_at)
        if is_new and self._encoding is None:
            self._warn_of_guess(source)
        return source

    def open_all(self, names: Iterable[str]) -> list[Source]:
        """Reports each file that cannot be read."""
        sources = []
        for name in names:
            try:
                sources.append(self.open(name))
            except Refusal:
                raise
            except Mistake as mistake:
                self._problems.add(mistake.diagnostic)
        return sources

    def include(self, written: str, at: Span, once: bool) -> Source | None:
        name = self._find(self.expand_path(written, at), at)
        path = self._overlay.real_path(name)
        if once and path in self.read:
            return None
        outer = [span.source.file for span in [at, *at.source.include_chain()]][::-1]
        if any(file.path == path for file in outer):
            names = " -> ".join([*(file.name for file in outer), name])
            help = "remove one of these includes, or use `include_once`"
            raise Mistake(Code.INCLUDE_CYCLE, f"include cycle: {names}", at, help)
        if len(outer) > self._limits.include_depth:
            advice = self._limits.advice("include_depth")
            raise Refusal(Code.LIMIT_EXCEEDED, "includes are nested too deep", at, advice)
        self._includes += 1
        is_due = self._includes >= FIRST_FORECAST and self._includes.bit_count() == 1
        if is_due and self._least_size(outer[0]) > self._limits.input_size:
            raise self._too_large(at)
        return self.open(name, at)

    def add_folder(self, written: str, at: Span) -> None:
        beside = os.path.dirname(at.source.file.name)
        self._folders.add(os.path.join(beside, self.expand_path(written, at)))

    def define_path_variable(self, name: str, written: str, at: Span) -> None:
        self._path_variables[name] = self.expand_path(written, at)

    def expand_path(self, written: str, at: Span) -> str:
        def value(match: re.Match[str]) -> str:
            name = match[1] or match[2] or ""
            if name not in self._path_variables:
                hint = self._hints.get(
                    name, suggestion, name, self._path_variables, "path variables"
                )
                help = (
                    f"{hint}; " * bool(hint) + "define one with `define_path_variable NAME VALUE`"
                )
                raise Mistake(
                    Code.UNDEFINED_VARIABLE, f"undefined path variable `{name}`", at, help, name
                )
            self.spend(len(self._path_variables[name]), at)
            return self._path_variables[name]

        if "\0" in written:
            raise Mistake(Code.INVALID_VALUE, "a path cannot hold a NUL character", at)
        return _PATH_VARIABLE.sub(value, written).replace("\\", "/")

    def spend(self, size: int, at: Span | None) -> None:
        """Counts text towards the limit on the whole input."""
        self._size += size
        if self._size > self._limits.input_size:
            raise self._too_large(at)

    def _least_size(self, root: File) -> int:
        """What a file is sure to come to, so that includes that multiply need not all be parsed."""
        sizes: dict[str, int] = {}
        for file in reversed(self.read.values()):
            size = max(len(file.text), LEAST_FILE_COST)
            for written, count in Counter(_COMMENT_OR_INCLUDE.findall(file.text)).items():
                beside = os.path.join(os.path.dirname(file.name), written)
                if written and self._overlay.has_file(beside):
                    size += count * sizes.get(self._overlay.real_path(beside), 0)
            sizes[file.path] = size
        return sizes[root.path]

    def _too_large(self, at: Span | None) -> Refusal:
        problem = "the input is too large, counting includes and substitutions"
        return Refusal(Code.LIMIT_EXCEEDED, problem, at, self._limits.advice("input_size"))

    def _find(self, wanted: str, at: Span) -> str:
        tried: dict[str, None] = {}
        folders = self._folders.folders_to_try(wanted)
        for folder in chain([os.path.dirname(at.source.file.name)], folders, [""]):
            tried[name := os.path.join(folder, wanted)] = None
            if self._overlay.has_file(name):
                tidy, real_path = os.path.normpath(name), self._overlay.real_path
                return tidy if real_path(tidy) == real_path(name) else name
        beside = next(iter(tried))
        places = ", ".join(islice(tried, MOST_TRIED)) + " and more" * (len(tried) > MOST_TRIED)
        help = self._hints.get((beside,), _similar_file, beside) or f"looked for {places}"
        raise Mistake(Code.UNREADABLE_FILE, f"cannot find the file `{wanted}`", at, help)

    def _load(self, name: str, path: str, at: Span | None) -> File:
        if path in self._overlay:
            text, encoding = self._overlay[path], "utf_8"
        else:
            text, encoding = self._decode(self._bytes_of(name, at), name, at)
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        return File(name, path, text, encoding)

    def _bytes_of(self, name: str, at: Span | None) -> bytes:
        room = self._limits.input_size - self._size
        try:
            with open(name, "rb") as stream:
                size = os.fstat(stream.fileno()).st_size
                if size > room:
                    raise self._too_large(at)
                return stream.read(size or room + 1)  # a pipe reports no size
        except OSError as error:
            problem = f"cannot read `{name}`: {error.strerror}"
            raise Mistake(Code.UNREADABLE_FILE, problem, at, _similar_file(name)) from None

    def _decode(self, data: bytes, name: str, at: Span | None) -> tuple[str, str]:
        from charset_normalizer import from_bytes

        encodings = [self._encoding] if self._encoding else ENCODINGS
        readings = from_bytes(
            data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False
        )
        best = min(readings, key=_implausibility, default=None)
        if best is None or "\0" in str(best):
            expected = self._encoding or "UTF-8, UTF-16, GBK or Windows-1252"
            help = "save it as plain text in UTF-8, or name its encoding with --encoding"
            problem = f"`{name}` is not text in {expected}"
            if best is not None:
                line = str(best).partition("\0")[0].count("\n") + 1
                problem += f": line {line} holds a NUL character"
            raise Mistake(Code.UNREADABLE_FILE, problem, at, help)
        return str(best), "utf_8" if "utf_8" in best.could_be_from_charset else best.encoding

    def _warn_of_guess(self, source: Source) -> None:
        guess = GUESSED_ENCODINGS.get(source.file.encoding)
        if guess is None:
            return
        for match in _COMMENT_OR_NON_ASCII.finditer(source.text):
            if match[1]:
                self._problems.report(
                    Code.ASSUMED_ENCODING,
                    f"this file is not UTF-8, and was read as {guess}",
                    source.span(*match.span()),
                    "if this text looks wrong, name the encoding with --encoding",
                )
                return


def _implausibility(reading: CharsetMatch) -> tuple[int, bool]:
    """The library judges prose. A scenario can be too short for that, but it has words."""
    text = str(reading)
    gaps = sum(map(text.count, " \t\n"))
    return text.count("\0") - gaps, "utf_8" not in reading.could_be_from_charset


def _listing(folder: str) -> list[str] | None:
    try:
        return os.listdir(folder)
    except PermissionError:
        return None
    except OSError:
        return []


def _similar_file(name: str) -> str:
    folder, wanted = os.path.split(name)
    match = nearest(wanted, sorted(_listing(folder or ".") or ()))
    return f"did you mean `{os.path.join(folder, match)}`?" if match and match != wanted else ""
