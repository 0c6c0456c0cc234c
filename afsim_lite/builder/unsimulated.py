"""What real files hold that this product does not model, and how each such thing is reported."""

from __future__ import annotations

from afsim_lite.syntax import values
from afsim_lite.syntax.tree import Stray, Use
from afsim_lite.syntax.vocabulary import Command, Kind, Support
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Problems
from afsim_lite.text.sources import Span
from afsim_lite.text.spelling import listed


def no_effect(names: str, kind: Kind = values.REST_OF_LINE) -> list[Command]:
    """Each is skipped whole if it turns out to be a block; otherwise `kind` reads it."""
    description = "Accepted, but cannot change a result."
    return [Command(name, kind, description, support=Support.NO_EFFECT) for name in names.split()]


def not_simulated(names: str, kind: Kind = values.REST_OF_LINE) -> list[Command]:
    description = "Not simulated: `run` needs `--skip-unsupported`."
    return [
        Command(name, kind, description, support=Support.NOT_SIMULATED) for name in names.split()
    ]


SIGNATURES = no_effect(
    "radar_signature optical_signature infrared_signature acoustic_signature", values.NAME
)


class Triage:
    """Sorts what is not simulated into its three classes."""

    def __init__(self, problems: Problems, skip_unsupported: bool) -> None:
        self.problems = problems
        self.skip_unsupported = skip_unsupported
        self._without_effect: dict[str, Span] = {}

    def stray(self, stray: Stray) -> None:
        problem, span = stray.problem, stray.problem.span
        if span is not None and problem.code is Code.NOT_SIMULATED:
            self.not_simulated(f"`{span.written}`", span)
        elif problem.code is Code.UNKNOWN_COMMAND and self.skip_unsupported:
            self.problems.report(Code.LEFT_OUT, f"left out the {problem.message}", span)
        else:
            self.problems.add(problem)
            return
        stray.is_excused = True

    def command(self, use: Use) -> None:
        if use.command.support is Support.NO_EFFECT:
            self.no_effect(use.command.name, use.word)
        else:
            self.not_simulated(f"`{use.command.name}`", use.word)

    def no_effect(self, name: str, span: Span) -> None:
        self._without_effect.setdefault(name, span)

    def not_simulated(self, what: str, span: Span) -> None:
        if self.skip_unsupported:
            self.problems.report(Code.LEFT_OUT, f"left out {what}, which is not simulated", span)
        else:
            help = "`run` refuses it; pass --skip-unsupported to leave it out"
            self.problems.report(Code.NOT_SIMULATED, f"{what} is not simulated", span, help)

    def finish(self) -> None:
        if first := next(iter(self._without_effect.values()), None):
            note = f"accepted, but unable to change a result: {listed(self._without_effect)}"
            self.problems.report(Code.NO_EFFECT, note, first)
