"""What a study found, as rows that go straight into pandas or a CSV file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from afsim_lite.studies.design import Design, Variant, as_number, in_variants
from afsim_lite.studies.growth import EMPTY, is_growing
from afsim_lite.studies.intervals import Estimate, estimate
from afsim_lite.studies.job import Loaded
from afsim_lite.studies.precision import Goal
from afsim_lite.studies.tally import Tally

Row = dict[str, Any]
MOST_QUEUES_NAMED = 5


class Failure(NamedTuple):
    """A run that is in no average. `command` does it again, alone."""

    variant: Variant
    run: int
    error: str
    command: str


class StudyResult(NamedTuple):
    """`runs`, `summary` and `comparison` are the rows of the CSV files of those names.

    `fleet_members` are the metrics of single platforms for which there is also a fleet's mean.
    """

    runs: list[Row]
    summary: list[Row]
    comparison: list[Row]
    failures: list[Failure]
    warnings: list[str]
    notes: list[str]
    variants: list[Variant]
    metrics: list[str]
    fleet_members: frozenset[str]
    precision: dict[str, str]
    title: str
    conditions: str

    def __repr__(self) -> str:
        return f"<StudyResult of {self.title}: {self.conditions}>"


def metric_names(tallies: list[Tally]) -> list[str]:
    rows = (values for tally in tallies for values in tally.values.values())
    return list(dict.fromkeys(name for values in rows for name in values))


def key_of(variant: Variant) -> Row:
    return {name: as_number(value) for name, value in variant.items()}


def result_of(
    design: Design, loaded: list[Loaded], tallies: list[Tally], goals: list[Goal]
) -> StudyResult:
    variants, names = design.variants(), metric_names(tallies)
    runs: list[Row] = []
    summary: list[Row] = []
    comparison: list[Row] = []
    base = {name: tallies[0].column(name) for name in names}
    for variant, tally in zip(variants, tallies, strict=True):
        key = key_of(variant)
        rows = {run: {**key, "run": run} for run in tally.values}
        for name in names:
            column = tally.column(name)
            for run, value in column.items():
                rows[run][name] = value
            found = estimate(column.values(), tally.is_exact)
            summary.append({**key, "metric": name, **found._asdict(), "pooled": tally.pooled(name)})
            if tally is not tallies[0]:
                count, mean, low, high = _paired(column, tally, base[name], tallies[0])
                paired = {"runs": count, "difference": mean, "ci_low": low, "ci_high": high}
                comparison.append({**key, "metric": name, **paired})
        runs += rows.values()
    failures = [
        Failure(variant, run, error, design.command(variant, run))
        for variant, tally in zip(variants, tallies, strict=True)
        for run, error in tally.errors.items()
    ]
    members = {member for each in loaded for member in each.fleets}
    return StudyResult(
        runs,
        summary,
        comparison,
        failures,
        [
            *_unmeasured(variants, tallies),
            *_growing_queues(variants, tallies),
            *_missed_goals(variants, tallies, goals),
        ],
        list(_notes(variants, loaded, tallies)),
        variants,
        names,
        frozenset(name for name in names if _belongs_to(name, members)),
        dict(goals),
        loaded[0].scenario.name or ", ".join(design.files),
        _conditions(design, loaded, tallies),
    )


def _paired(
    ours: dict[int, float | None], tally: Tally, theirs: dict[int, float | None], first: Tally
) -> Estimate:
    """The one run of a variant without chance is the partner of every run of the other."""
    differences = []
    for run in theirs if tally.is_exact else ours:
        value = ours.get(tally.wanted.start if tally.is_exact else run)
        other = theirs.get(first.wanted.start if first.is_exact else run)
        if value is not None and other is not None:
            differences.append(value - other)
    return estimate(differences, tally.is_exact and first.is_exact)


def _belongs_to(name: str, platforms: set[str]) -> bool:
    return any(name[:at] in platforms for at, letter in enumerate(name) if letter == ".")


def _unmeasured(variants: list[Variant], tallies: list[Tally]) -> Iterator[str]:
    if named := [each for each, tally in zip(variants, tallies, strict=True) if tally.unmeasured]:
        count = sum(len(tally.unmeasured) for tally in tallies)
        yield (
            f"a script ended {count:,} of {sum(tally.done for tally in tallies):,} runs before the "
            f"warm-up was over{in_variants(named, len(variants))}; their metrics are null, and in "
            "no average"
        )


def _growing_queues(variants: list[Variant], tallies: list[Tally]) -> Iterator[str]:
    growing: dict[str, list[Variant]] = {}
    for variant, tally in zip(variants, tallies, strict=True):
        for name, runs in tally.backlogs.items():
            if is_growing(runs + [EMPTY] * (len(tally.values) - len(runs)), tally.is_exact):
                growing.setdefault(name, []).append(variant)
    for name, named in list(growing.items())[:MOST_QUEUES_NAMED]:
        yield (
            f"the queue of {name} is still growing at the end{in_variants(named, len(variants))}, "
            "so its waits depend on the length of the run and are no steady state"
        )
    if len(growing) > MOST_QUEUES_NAMED:
        yield f"{len(growing) - MOST_QUEUES_NAMED:,} more queues are still growing at the end"


def _missed_goals(
    variants: list[Variant], tallies: list[Tally], goals: list[Goal]
) -> Iterator[str]:
    for goal in goals:
        pairs = zip(variants, tallies, strict=True)
        if named := [variant for variant, tally in pairs if goal.shortfall(tally) > 1]:
            yield (
                f"{goal.metric} did not reach a precision of {goal.width} in "
                f"{max(each.done for each in tallies):,} runs{in_variants(named, len(variants))}; "
                "raise --max-runs"
            )


def _notes(variants: list[Variant], loaded: list[Loaded], tallies: list[Tally]) -> Iterator[str]:
    if exact := [each for each, tally in zip(variants, tallies, strict=True) if tally.is_exact]:
        yield (
            f"the scenario makes no random draw{in_variants(exact, len(variants))}, "
            "so it was run once: every run would be the same"
        )
    if any(each.scenario.file_outputs for each in loaded) or any(t.wrote_files for t in tallies):
        yield "a study does not write the files that the scenario asks for; `run` does"
    yield from dict.fromkeys(text for each in loaded for text in each.scenario.left_out)


def _conditions(design: Design, loaded: list[Loaded], tallies: list[Tally]) -> str:
    count = max(tally.done for tally in tallies)
    parts = [f"{count:,} run{'s' * (count != 1)}"]
    if len(tallies) > 1:
        parts[0] += f" of each of {len(tallies):,} variants"
    seeds = {each.scenario.seed if design.seed is None else design.seed for each in loaded}
    ends = {e.scenario.end_time if design.end_time is None else design.end_time for e in loaded}
    if len(seeds) == 1:
        parts.append(f"seed {seeds.pop()}")
    if len(ends) == 1:
        parts.append(f"{ends.pop():,.12g} s long")
    if design.warmup:
        parts.append(f"measured from {design.warmup:,.12g} s")
    return ", ".join([*parts, *(f"{name}={value}" for name, value in design.defines.items())])
