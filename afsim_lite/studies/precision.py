"""How many runs to do. The answer depends on the results alone, never on when they came."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from afsim_lite.studies.design import NUMBER, SettingError
from afsim_lite.studies.intervals import estimate
from afsim_lite.studies.tally import Tally

DEFAULT_RUNS = 10
DEFAULT_MAX_RUNS = 1_000
LEAST_STEP = 5


class Goal(NamedTuple):
    """The most that an interval may reach either side of its mean: `5%` of it, or `0.5`."""

    metric: str
    width: str

    def shortfall(self, tally: Tally) -> float:
        """How many times too wide the interval is; at most 1 where more runs cannot help."""
        if tally.is_exact or not any(self.metric in each for each in tally.values.values()):
            return 0.0
        _, mean, _, high = estimate(tally.column(self.metric).values())
        if mean is None or high is None:
            return math.inf
        allowed = float(self.width.removesuffix("%"))
        if self.width.endswith("%"):
            allowed *= abs(mean) / 100
        if high == mean:
            return 0.0
        return (high - mean) / allowed if allowed else math.inf


class Extent(NamedTuple):
    """With goals, `runs` is only where a study starts. None stands for the default."""

    runs: int | None
    precision: dict[str, str]
    max_runs: int | None

    def goals(self) -> list[Goal]:
        return [Goal(*each) for each in self.precision.items()]

    def or_else(self, earlier: Extent) -> Extent:
        return Extent(
            self.runs or earlier.runs,
            self.precision or earlier.precision,
            self.max_runs or earlier.max_runs,
        )

    def first_count(self, in_scenario: int) -> int:
        default = in_scenario if in_scenario > 1 else DEFAULT_RUNS
        return self.runs or min(default, self.max_runs or default)

    def next_count(self, count: int, tallies: list[Tally]) -> int:
        """All variants get the same runs, so that each run has its partner to be compared with."""
        worst = max((goal.shortfall(each) for goal in self.goals() for each in tallies), default=0)
        if worst <= 1:
            return count
        # An interval narrows with the root of the count. Early guesses are rough, hence the cap.
        guess = math.ceil(count * min(worst * worst, 2))
        return max(count, min(max(guess, count + LEAST_STEP), self.max_runs or DEFAULT_MAX_RUNS))


def checked_extent(
    runs: int | None, precision: Mapping[str, str | float], max_runs: int | None
) -> Extent:
    widths = {metric: str(width).replace(" ", "") for metric, width in precision.items()}
    for metric, width in widths.items():
        number = width.removesuffix("%")
        if not NUMBER.fullmatch(number) or float(number) <= 0:
            raise SettingError(f"the precision of {metric} must be above zero, such as 5% or 0.5")
    if runs and max_runs and runs > max_runs:
        raise SettingError(f"--runs {runs} is more than --max-runs {max_runs}")
    return Extent(runs, widths, max_runs)
