"""Does a study's runs, wherever it finds itself: in the study's process, a worker or a cluster."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from afsim_lite.builder.simulation import RunFailure, Simulation
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.samples import Samples
from afsim_lite.studies.growth import run_watching_queues
from afsim_lite.studies.intervals import mean_of
from afsim_lite.studies.job import Job, Loaded, load_variant
from afsim_lite.studies.outcome import Outcome, Values, lost, packed, split_quantile
from afsim_lite.studies.script_files import DataFile, Request, StudyFiles, from_disk


class Batch(NamedTuple):
    variant: int
    runs: list[int]


class Reply(NamedTuple):
    """`outcomes` is None if the worker died."""

    batch: Batch
    outcomes: list[Outcome] | None = None
    seconds: float = 0.0


class Runner:
    """Loads a variant when it first needs it, unless it was handed them all."""

    def __init__(
        self,
        job: Job,
        loaded: Sequence[Loaded] = (),
        fetch: Callable[[Request], DataFile] = from_disk,
    ) -> None:
        self._fetch = fetch
        self._job = job
        self._variants = job.design.variants()
        self._loaded = dict(enumerate(loaded))

    def do(self, batch: Batch) -> Reply:
        if batch.variant not in self._loaded:
            self._loaded[batch.variant] = load_variant(self._job, self._variants[batch.variant])
        began = time.perf_counter()
        outcomes = []
        for run in batch.runs:
            try:
                outcomes.append(self._run(batch.variant, run))
            except MemoryError:
                outcomes.append(lost(batch.variant, run, "out of memory"))
            except Exception as error:  # one run must not take the others with it
                fault = f"a fault in afsim-lite itself: {error!r}"
                outcomes.append(lost(batch.variant, run, fault))
        return Reply(batch, outcomes, time.perf_counter() - began)

    def _run(self, variant: int, run: int) -> Outcome:
        design, loaded = self._job.design, self._loaded[variant]
        files = StudyFiles(loaded.scenario, run, self._job.working_folder, self._fetch)
        simulation = Simulation(
            loaded.scenario,
            seed=design.seed,
            run_number=run,
            end_time=design.end_time,
            warmup=design.warmup,
            files=files,
        )
        try:
            backlogs = run_watching_queues(simulation)
        except RunFailure as failure:
            error = str(failure) + (f"; {failure.help}" if failure.help else "")
            outcome = Outcome(variant, run, {}, {}, {}, files.digests, error=error)
        else:
            values, samples = _with_fleets(simulation.metrics(), loaded.fleets)
            outcome = Outcome(variant, run, values, samples, backlogs, files.digests)
            outcome = outcome._replace(ended_in_warmup=simulation.ended_in_warmup)
        is_random = (
            simulation.world.seeds.was_drawn_from
            or loaded.scenario.asks_run_number
            or any("%d" in name for name in files.digests)
        )
        return outcome._replace(is_random=is_random, wrote_files=bool(files.dropped))


def _with_fleets(metrics: Metrics, fleets: dict[str, str]) -> tuple[Values, dict[str, str]]:
    """Adds `tanker.fuel.burned`, the mean of `tanker-1.fuel.burned` and its fellows."""
    by_fleet: dict[str, list[str]] = {}
    if fleets:
        for name, (platform, *_) in metrics.owners.items():
            if platform in fleets:
                by_fleet.setdefault(fleets[platform] + name[len(platform) :], []).append(name)
    values = metrics.values.copy()
    samples = {split_quantile(name)[0]: each for name, each in metrics.samples.items()}
    for name, members in by_fleet.items():
        known = [value for each in members if (value := values[each]) is not None]
        values.setdefault(name, mean_of(known) if known else None)
        stem = split_quantile(name)[0]
        if members[0] in metrics.samples and stem not in samples:
            samples[stem] = Samples()
            for member in members:
                for group in metrics.samples[member].groups():
                    samples[stem].add(*group)
    return values, {stem: packed(each.groups()) for stem, each in samples.items() if each.count}
