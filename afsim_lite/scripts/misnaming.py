"""Words an unknown name, and decides whether the typo is in its use or in its declaration."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from afsim_lite.syntax.script_bounds import COMMENT, STRING
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.sources import Span
from afsim_lite.text.spelling import typo_of

_NAME = re.compile(rf"{STRING}|{COMMENT}|\.\w+|(\w+)")
_AFTER_TYPE = re.compile(r"(?:\b(?:int|double|bool|string|void|[A-Z]\w+)|\w>+)\s+$")


def unknown_name(what: str, use: Span, name: str, declared: Iterable[str], help: str) -> Diagnostic:
    """A name that is used often is right, if a near one is declared and never used."""
    problem = f"unknown {what} `{name}`"
    match = typo_of(name, declared, 1 if len(name) < 4 else 2)
    places = _places(use.source.text) if match else {}
    if match is None or len(places.get(match, ())) != 1:
        return Diagnostic(Code.SCRIPT_NAME, problem, use, help)
    start = places[match][0]
    if not _AFTER_TYPE.search(use.source.text, max(0, start - 80), start):
        return Diagnostic(Code.SCRIPT_NAME, problem, use, help)  # it is declared in another file
    declaration = Span(use.source, start, start + len(match))
    if len(places.get(name, ())) < 2 or len(name) < 2:
        return Diagnostic(Code.SCRIPT_NAME, problem, use, help, ((declaration, "declared here"),))
    problem = f"`{match}` is declared but never used, and the {what} `{name}` is never declared"
    help = f"did you mean `{name}`?"
    return Diagnostic(Code.SCRIPT_NAME, problem, declaration, help, ((use, "used here"),))


@lru_cache(maxsize=4)
def _places(text: str) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for found in _NAME.finditer(text):
        if found[1]:
            places.setdefault(found[1], []).append(found.start())
    return places
