"""Diagnostics as text, JSON and GitHub annotations."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Sequence

import click

from afsim_lite.text.codes import ERROR, NOTE, WARNING
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.safety import on_one_line
from afsim_lite.text.sources import Span

COLOURS = {ERROR: "red", WARNING: "yellow", NOTE: "cyan"}
# Generated files can have one enormous line; only this much on each side of the mark is shown.
CONTEXT = 100
LONGEST_MESSAGE = 600


def as_text(diagnostic: Diagnostic) -> str:
    """With colour codes, which `click.echo` drops where they are not wanted."""
    colour = COLOURS[diagnostic.severity]
    title = click.style(f"{diagnostic.severity}[{diagnostic.code.label}]", colour, bold=True)
    lines = [f"{title}: {click.style(_shortened(diagnostic.message), bold=True)}"]
    span = diagnostic.span
    if span is not None:
        lines += _excerpt(span, "^", "", colour)
        for other, label in diagnostic.related:
            lines += _excerpt(other, "-", label, "blue")
        lines += [f"      = included from {place_of(at)}" for at in span.source.include_chain()]
    if diagnostic.help:
        lines.append(f"      = {click.style('help', bold=True)}: {_shortened(diagnostic.help)}")
    return "\n".join(lines) + "\n"


def as_record(diagnostic: Diagnostic) -> dict[str, object]:
    span = diagnostic.span
    line, column = span.source.file.place(span.start) if span else (None, None)
    end_line, end_column = span.source.file.place(span.end) if span else (None, None)
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code.label,
        "message": diagnostic.message,
        "file": span.source.file.name if span else None,
        "line": line,
        "column": column,
        "end_line": end_line,
        "end_column": end_column,
        "help": diagnostic.help,
    }


def as_annotation(diagnostic: Diagnostic) -> str:
    record = as_record(diagnostic)
    keys = {"file": "file", "line": "line", "col": "column", "endLine": "end_line"}
    keys |= {"endColumn": "end_column", "title": "code"}
    properties = ",".join(
        f"{name}={_escaped(str(record[key])).replace(':', '%3A').replace(',', '%2C')}"
        for name, key in keys.items()
        if record[key] is not None
    )
    level = "notice" if diagnostic.severity == NOTE else diagnostic.severity
    help = f"%0Ahelp: {_escaped(diagnostic.help)}" if diagnostic.help else ""
    return f"::{level} {properties}::{_escaped(diagnostic.message)}{help}"


def tally(diagnostics: Sequence[Diagnostic]) -> str:
    counts = Counter(diagnostic.severity for diagnostic in diagnostics)
    parts = [f"{counts[kind]} {kind}{'s' * (counts[kind] > 1)}" for kind in COLOURS if counts[kind]]
    return ", ".join(parts) or "no problems"


def place_of(span: Span) -> str:
    return on_one_line(f"{span.origin}:{span.column}")


def _excerpt(span: Span, mark: str, label: str, colour: str) -> list[str]:
    file = span.source.file
    line, column = file.place(span.start)
    left = max(span.start - column + 1, span.start - CONTEXT)
    rest = file.text[span.start : span.start + 2 * CONTEXT].partition("\n")[0]
    before = _shown(
        ("..." if span.start - left < column - 1 else "") + file.text[left : span.start]
    )
    marks = mark * max(1, _width(_shown(rest[: span.end - span.start])))
    return [
        f"  --> {place_of(span)}",
        f"{line:>5} | {before}{_shown(rest)}".rstrip(),
        f"{'|':>{max(5, len(str(line))) + 2}} {' ' * _width(before)}"
        + click.style(f"{marks} {on_one_line(label)}".rstrip(), colour, bold=True),
    ]


def _shown(text: str) -> str:
    return on_one_line(text.replace("\t", "    "))


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")
        for letter in text
    )


def _shortened(text: str) -> str:
    half = LONGEST_MESSAGE // 2
    return on_one_line(text if len(text) <= LONGEST_MESSAGE else f"{text[:half]}...{text[-half:]}")


def _escaped(text: str) -> str:
    return on_one_line(text).replace("%", "%25")
