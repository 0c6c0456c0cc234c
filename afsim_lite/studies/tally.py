"""Gathers one variant's outcomes in the order of their runs, whatever order they come in."""

from __future__ import annotations

import sys

from afsim_lite.kernel.samples import Samples
from afsim_lite.studies.outcome import Outcome, Values, split_quantile, unpacked


class Tally:
    """`wanted` are the runs that count. If the first makes no random draw, no other would."""

    def __init__(self, wanted: range) -> None:
        self.wanted = wanted
        self.is_exact = False
        self.wrote_files = False
        self.values: dict[int, Values] = {}
        self.errors: dict[int, str] = {}
        self.unmeasured: set[int] = set()
        self.backlogs: dict[str, list[list[float]]] = {}
        self._samples: dict[str, Samples] = {}
        self._early: dict[int, Outcome] = {}
        self._next = wanted.start

    @property
    def done(self) -> int:
        return self._next - self.wanted.start

    def has(self, run: int) -> bool:
        return run < self._next or run in self._early

    def add(self, outcome: Outcome) -> None:
        if not self.has(outcome.run):
            self._early[outcome.run] = outcome
            self._catch_up()

    def want(self, count: int) -> None:
        if not self.is_exact:
            self.wanted = range(self.wanted.start, self.wanted.start + count)
            self._catch_up()

    def column(self, name: str) -> dict[int, int | float | None]:
        """A metric by run. What a script never counted in a run, it counted 0 times."""
        absent = 0 if name.startswith("user.") and name.endswith(".count") else None
        column = {run: values.get(name, absent) for run, values in self.values.items()}
        return column | dict.fromkeys(self.unmeasured)

    def pooled(self, name: str) -> float | None:
        """A quantile over the samples of all runs together; None for any other metric."""
        stem, statistic = split_quantile(name)
        is_quantile = stem in self._samples and statistic[0] == "p" and statistic[1:].isdigit()
        return self._samples[stem].statistic(statistic) if is_quantile else None

    def _catch_up(self) -> None:
        while self._next in self.wanted and self._next in self._early:
            self._count(self._early.pop(self._next))
            self._next += 1

    def _count(self, outcome: Outcome) -> None:
        self.wrote_files |= outcome.wrote_files
        if outcome.run == self.wanted.start and not outcome.is_random:
            self.is_exact = True
            self.wanted = self.wanted[:1]
        if outcome.error is not None:
            self.errors[outcome.run] = outcome.error
            return
        if outcome.ended_in_warmup:
            self.unmeasured.add(outcome.run)
        self.values[outcome.run] = {sys.intern(name): each for name, each in outcome.values.items()}
        for stem, text in outcome.samples.items():
            samples = self._samples.setdefault(stem, Samples())
            for value, count in unpacked(text):
                samples.add(value, count)
        for name, lengths in outcome.backlogs.items():
            self.backlogs.setdefault(name, []).append(lengths)
