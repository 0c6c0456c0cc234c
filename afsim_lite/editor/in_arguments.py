"""What may come next in a command. Each candidate is tried on the command's own reader."""

from __future__ import annotations

import re

from afsim_lite.editor import names
from afsim_lite.editor.cursor import Cursor
from afsim_lite.editor.script_names import shared_names
from afsim_lite.editor.symbols import Sort, Symbol
from afsim_lite.models.events import EVENTS
from afsim_lite.reference.entries import Entry, command_entries, event_entry
from afsim_lite.reference.trial import trial
from afsim_lite.syntax import units
from afsim_lite.syntax.outline import scenario_grammar
from afsim_lite.syntax.vocabulary import Command

_ANY_NAME = "no-such-word"
# In a link, the comm that follows one of these words is on the receiving platform.
_BEFORE_REMOTE_NAME = ("to", "comm")


def argument_symbols(cursor: Cursor, command: Command, before: list[str]) -> list[Symbol]:
    def fits(word: str) -> bool:
        return trial(command.kind, [*before, word], cursor.levels[-1].commands).taken > len(before)

    words = list(dict.fromkeys(command.kind.words))
    symbols = []
    if fits(_ANY_NAME):
        alternatives = _placeholder(command.kind.usage, before)
        words = [word for word in words if word in alternatives]
        symbols = _names(cursor, alternatives, before[-1] if before else "")
    elif before and before[-1][-1].isdigit():
        symbols = _units(next((each for each in units.DIMENSIONS if fits(each.example())), None))
    (entry,) = command_entries([command])
    return symbols + [
        Symbol(Sort.Event, event_entry(EVENTS[word]))
        if word in EVENTS
        else Symbol(Sort.EnumMember, entry._replace(name=word))
        for word in words
        if fits(word)
    ]


def _placeholder(usage: str, before: list[str]) -> list[str]:
    """The alternatives that a usage shows for the next word."""
    tokens = re.sub(r"[\[\]]", "", usage).split()
    is_labelled = before and before[-1].islower() and before[-1] in tokens[:-1]
    position = tokens.index(before[-1]) + 1 if is_labelled else len(before)
    return tokens[position].split("|") if position < len(tokens) else []


def _names(cursor: Cursor, alternatives: list[str], previous: str) -> list[Symbol]:
    """A placeholder such as `COMM` names a kind of block; so does the word before a `NAME`."""
    if previous == "/variable":
        return [each for each in shared_names(cursor.levels) if each.sort is Sort.Variable]
    if "SCRIPT" in alternatives:
        return [each for each in shared_names(cursor.levels) if each.sort is Sort.Function]
    if "LABEL" in alternatives:
        return names.labels(cursor)
    kinds = [previous if each == "NAME" else each.lower() for each in alternatives]
    is_remote = "COMM" in alternatives and previous in _BEFORE_REMOTE_NAME
    return [
        symbol
        for kind in kinds
        if kind and kind in scenario_grammar().bodies
        for symbol in names.instances_of(cursor, kind, is_remote)
    ]


def _units(dimension: units.Dimension | None) -> list[Symbol]:
    if dimension is None:
        return []
    above = dimension.over_time.units if dimension.over_time else {}
    rates = [f"{unit}/{time}" for unit in above for time in ("s", "sec", "min", "hr")]
    symbols = []
    for unit in [*dimension.units, *rates]:
        numerator, denominator = dimension.factor(unit) or (1.0, 1.0)
        worth = f"1 {unit} = {numerator / denominator:.12g} {dimension.example()}"
        symbols.append(Symbol(Sort.Unit, Entry(unit, worth, f"A unit of {dimension.name}.")))
    return symbols
