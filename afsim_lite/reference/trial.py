"""Tries words on a command's own reader, so that nothing here restates what it accepts."""

from collections.abc import Sequence
from typing import NamedTuple

from afsim_lite.limits import DEFAULT_LIMITS
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.outline import scenario_grammar
from afsim_lite.syntax.vocabulary import Commands, Kind
from afsim_lite.text.defines import Defines
from afsim_lite.text.diagnostics import Mistake, Problems
from afsim_lite.text.files import Files
from afsim_lite.text.sources import File, Source
from afsim_lite.text.words import Words


class Trial(NamedTuple):
    """How many words the reader took, and whether they make a whole, valid command."""

    taken: int
    is_complete: bool


def trial(kind: Kind, texts: Sequence[str], siblings: Commands) -> Trial:
    """`siblings` are the commands that could follow this one."""
    problems = Problems()
    files = Files(problems, DEFAULT_LIMITS, None, {})
    source = Source(File("", "", " ".join(["command", *texts]), "utf_8"))
    words = Words([source], Defines({}, files.spend), problems)
    closers = scenario_grammar().closers
    arguments = Arguments(
        words, files, closers, lambda word: word.keyword in siblings or word.keyword in closers
    )
    arguments.begin(words.take(), kind.usage)
    try:
        kind.read(arguments)
        is_complete = True
    except Mistake:
        is_complete = False
    taken, end = 0, len("command")
    while end < words.last.end:
        end += 1 + len(texts[taken])
        taken += 1
    return Trial(taken, is_complete)
