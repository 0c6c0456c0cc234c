"""Picks, from a study's many metrics, those that a reader wants first."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase

from afsim_lite.studies.results import StudyResult

# By falling interest. Metrics in one group keep the scenario's order.
GROUPS = (
    ("user.*.mean", "user.*.p95", "user.*.count"),
    ("*.wait_mean", "*.wait_p95", "*.discarded", "*.failed", "*.ran_dry"),
    ("*.latency_mean", "*.latency_p95"),
    ("*.utilization", "*.fuel.minimum", "*.level_min"),
)
FALLBACK = ("*.completed", "*.sent", "*.received", "*.level")


def matching(result: StudyResult, globs: Sequence[str]) -> list[str]:
    found = (n for glob in globs for n in result.metrics if n == glob or fnmatchcase(n, glob))
    return list(dict.fromkeys(found))


def caveats(result: StudyResult, metrics: Sequence[str]) -> list[str]:
    """Student's t knows nothing of a metric's floor, and an interval that crosses it is rough."""
    below = {row["metric"] for row in result.summary if (row["ci_low"] or 0) < 0}
    rough = [
        name
        for name in metrics
        if name in below and all((row.get(name) or 0) >= 0 for row in result.runs)
    ]
    if not rough:
        return []
    others = f" and {len(rough) - 1:,} more" * (len(rough) > 1)
    return [
        f"an interval of {rough[0]}{others} reaches below zero though no run does, "
        "so it is only rough; more runs would mend that"
    ]


def headlines(result: StudyResult) -> list[str]:
    """Leaves out what is always zero, and single members of a fleet."""
    alive = {row["metric"] for row in result.summary if row["mean"]} - result.fleet_members
    known = set(result.metrics)
    names = [
        name
        for name in result.metrics
        if name in alive and not (name.endswith(".count") and f"{name[:-5]}mean" in known)
    ]

    def among(globs: Sequence[str]) -> list[str]:
        return [name for name in names if any(fnmatchcase(name, glob) for glob in globs)]

    chosen = [*(name for name in result.precision if name in known)]
    chosen += [name for group in GROUPS for name in among(group)]
    return list(dict.fromkeys(chosen)) or among(FALLBACK) or result.metrics
