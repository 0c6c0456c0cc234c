"""A command's default, as a user would write it."""

import math

from afsim_lite.kernel.streams import CONSTANT, Distribution
from afsim_lite.models.queue import UNLIMITED
from afsim_lite.reference.trial import trial
from afsim_lite.syntax import units
from afsim_lite.syntax.vocabulary import Command, Kind


def readable_default(command: Command) -> str:
    """In Markdown; empty if there is no default to speak of."""
    kind, value = command.kind, command.default
    if value in (None, "", ()) or not kind.usage:
        return ""
    if value in (math.inf, UNLIMITED):
        word = next((each for each in kind.words if each in ("infinite", "unlimited")), None)
        return "unlimited" if word is None else f"`{word}`"
    for spelling in _spellings(value):
        if _is_accepted(kind, spelling):
            return f"`{spelling}`"
    return "not set"  # a value that no file can give, such as a period of zero


def _spellings(value: object) -> list[str]:
    match value:
        case bool():
            return [str(value).lower()]
        case int() | float():
            in_si = [f"{value:.12g} {each.example()}" for each in units.DIMENSIONS]
            return [f"{value:.12g}", *in_si]
        case Distribution(shape, (time,)) if shape == CONSTANT:
            return [f"{time:.12g} sec", f"constant time {time:.12g} sec"]
        case (float() as north, float() as east):
            return [f"{abs(north):g}{'ns'[north < 0]} {abs(east):g}{'ew'[east < 0]}"]
    return [str(value)]


def _is_accepted(kind: Kind, spelling: str) -> bool:
    words = spelling.split()
    return trial(kind, words, {}) == (len(words), True)
