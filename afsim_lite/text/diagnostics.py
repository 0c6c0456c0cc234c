"""What is wrong with a scenario, and where."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from afsim_lite.text.codes import ERROR, Code
from afsim_lite.text.sources import Span


class Diagnostic(NamedTuple):
    """`span` is None only for a mistake on the command line. `related` spans carry a label.

    `subject` is an undefined name that one definition would mend wherever this message is given.
    """

    code: Code
    message: str
    span: Span | None
    help: str = ""
    related: tuple[tuple[Span, str], ...] = ()
    subject: str = ""

    @property
    def severity(self) -> str:
        return self.code.severity


class Mistake(Exception):
    """Abandons one command or expression; whoever catches it reports it and goes on."""

    def __init__(
        self, code: Code, message: str, span: Span | None, help: str = "", subject: str = ""
    ) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(code, message, span, help, subject=subject)


class Refusal(Mistake):
    """Abandons the whole input."""


class Problems:
    """Collects diagnostics. One place gets one error, however often it is read or inherited."""

    def __init__(self) -> None:
        self.error_count = 0
        self._found: dict[object, Diagnostic] = {}

    def add(self, diagnostic: Diagnostic) -> None:
        span = diagnostic.span
        is_error = diagnostic.severity == ERROR
        place = diagnostic.message if span is None else (span.source.file.path, span.start)
        key = (place, None if is_error else diagnostic.code)
        if key not in self._found:
            self._found[key] = diagnostic
            self.error_count += is_error

    def report(
        self,
        code: Code,
        message: str,
        span: Span | None,
        help: str = "",
        related: tuple[tuple[Span, str], ...] = (),
    ) -> None:
        self.add(Diagnostic(code, message, span, help, related))

    def count(self) -> int:
        return len(self._found)

    def since(self, count: int) -> list[Diagnostic]:
        """Those found after the first `count`."""
        return list(islice(reversed(self._found.values()), len(self._found) - count))

    def rewind(self, count: int) -> None:
        while len(self._found) > count:
            self.error_count -= self._found.popitem()[1].severity == ERROR

    def in_reading_order(self, paths: Iterable[str] = ()) -> list[Diagnostic]:
        """`paths` are those of the files, in the order in which they were opened."""
        files = {path: rank for rank, path in enumerate(paths)}

        def position(diagnostic: Diagnostic) -> list[int]:
            if diagnostic.span is None:
                return []
            spans = [diagnostic.span, *diagnostic.span.source.include_chain()][::-1]
            root = files.setdefault(spans[0].source.file.path, len(files))
            return [root, *(span.start for span in spans)]

        return sorted(self._found.values(), key=position)
