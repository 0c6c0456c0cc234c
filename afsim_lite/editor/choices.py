"""Works out what could stand at a place in an open file."""

import re

from afsim_lite.editor.cursor import Cursor
from afsim_lite.editor.in_commands import command_choices
from afsim_lite.editor.in_scripts import script_choices, script_extent
from afsim_lite.editor.project import Reading
from afsim_lite.editor.symbols import Choices, Sort, Symbol
from afsim_lite.reference.entries import Entry
from afsim_lite.text.sources import Span

_VARIABLE_OPENING = re.compile(r"\$([<({])[^\s$<>(){}:]*\Z")
_VARIABLE_NAME = re.compile(r"[^\s$<>(){}:]*")
LONGEST_NAME = 200


def choices_at(reading: Reading, path: str, offset: int) -> Choices | None:
    """None in a comment or a script's string, and in a scenario that cannot be read at all."""
    _, _, tree, drafts = reading.checked
    source = reading.survey.sources.get(path)
    if tree is None or drafts is None or source is None:
        return None
    cursor = Cursor(reading.survey, tree, drafts, source, offset)
    if opening := _VARIABLE_OPENING.search(source.text, max(0, offset - LONGEST_NAME), offset):
        return _variables(cursor, opening)
    extent = script_extent(cursor)
    return command_choices(cursor) if extent is None else script_choices(cursor, extent)


def _variables(cursor: Cursor, opening: re.Match[str]) -> Choices:
    name = _VARIABLE_NAME.match(cursor.text, opening.end(1))
    assert name is not None
    directive = "$define" if opening[1] == "<" else "define_path_variable"
    symbols = [
        Symbol(Sort.Constant, Entry(word.text, word.source.file.line_text(word.line).strip()), word)
        for keyword, word in cursor.survey.names
        if keyword.text == directive
    ]
    return Choices(Span(cursor.source, *name.span()), symbols)
