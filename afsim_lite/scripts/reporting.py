"""Passes on what is wrong with scripts, less the echoes of their syntax errors."""

from __future__ import annotations

from afsim_lite.syntax.script_parser import ECHO_REACH
from afsim_lite.syntax.tree import ScriptText
from afsim_lite.text.codes import ERROR, Code
from afsim_lite.text.diagnostics import Diagnostic, Problems
from afsim_lite.text.sources import Span


class ScriptProblems:
    """What stands just beside a syntax error has probably been misread, and gets no error."""

    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        # By file and line, where each syntax error starts.
        self._slips: dict[tuple[str, int], set[int]] = {}

    @property
    def error_count(self) -> int:
        return self._problems.error_count

    def add_syntax_errors(self, script: ScriptText) -> None:
        for diagnostic in script.problems:
            self._problems.add(diagnostic)
            if span := diagnostic.span:
                self._slips.setdefault((span.source.file.path, span.line), set()).add(span.start)

    def add(self, diagnostic: Diagnostic) -> None:
        span = diagnostic.span
        if self._slips and span and diagnostic.severity == ERROR:
            starts = self._slips.get((span.source.file.path, span.line), ())
            if any(abs(start - span.start) < ECHO_REACH for start in starts):
                return
        self._problems.add(diagnostic)

    def report(self, code: Code, message: str, span: Span, help: str = "") -> None:
        self.add(Diagnostic(code, message, span, help))
