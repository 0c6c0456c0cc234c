"""The one way in to a study, for the command line and for Python alike."""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from functools import cache

from afsim_lite.api import Path
from afsim_lite.builder.scenario import Scenario
from afsim_lite.limits import DEFAULT_LIMITS, Limits
from afsim_lite.studies.cluster import Cluster
from afsim_lite.studies.csv_files import write_estimates, write_runs
from afsim_lite.studies.design import Design, SettingError, StudyError, checked_sweep
from afsim_lite.studies.dispatch import Dispatcher
from afsim_lite.studies.folder import Folder
from afsim_lite.studies.job import Job, Loaded, Snapshot, check_variants
from afsim_lite.studies.pools import Pool, Processes, ThisProcess, core_count
from afsim_lite.studies.precision import Extent, checked_extent
from afsim_lite.studies.results import StudyResult, metric_names, result_of
from afsim_lite.studies.runner import Runner
from afsim_lite.studies.script_files import from_disk, request_for
from afsim_lite.studies.tally import Tally
from afsim_lite.text.spelling import suggestion

__all__ = ["SettingError", "StudyError", "StudyResult", "run_study"]

MOST_RUNS = 10**9
_OCCASIONAL = re.compile(r"^user\.|\.latency_")


def _ignore(*_: object) -> None:
    pass


def run_study(
    files: Path | Iterable[Path],
    *,
    runs: int | None = None,
    vary: Mapping[str, Iterable[object]] | None = None,
    defines: Mapping[str, object] | None = None,
    seed: int | None = None,
    end_time: float | None = None,
    warmup: float = 0.0,
    precision: Mapping[str, str | float] | None = None,
    max_runs: int | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    out: Path | None = None,
    resume: bool = False,
    skip_unsupported: bool = False,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    on_progress: Callable[[int, int], object] = _ignore,
    on_diagnostic: Callable[[str], object] = _ignore,
) -> StudyResult:
    """Runs every combination of the values in `vary`, `runs` times. Times are in seconds.

    `precision` adds runs until each metric's interval is as tight as `"5%"` of its mean, or as a
    number in its own unit. `on_progress` is told the runs done and wanted; `on_diagnostic` gets
    the text of each warning about the files, and of any wait for a cluster's workers.

    Raises `ScenarioError` if a variant may not run, `ValueError` for a wrong setting, and
    `StudyError` for trouble with the folder or the workers. A run that fails raises nothing: it
    is in the result's `failures`.
    """
    if isinstance(files, Scenario):
        raise SettingError("a study takes file names, since it loads each variant itself")
    names = [files] if isinstance(files, str | os.PathLike) else list(files)
    fixed = {name: str(value) for name, value in (defines or {}).items()}
    design = Design(
        tuple(os.fspath(name) for name in names),
        fixed,
        checked_sweep(vary or {}, fixed),
        None if seed is None else operator.index(seed),
        None if end_time is None else float(end_time),
        float(warmup),
        skip_unsupported,
        encoding,
        limits,
    )
    extent = checked_extent(_count(runs, "runs"), precision or {}, _count(max_runs, "max_runs"))
    workers = _count(jobs, "jobs") or core_count()
    for is_wrong, problem in (
        (not names, "name at least one scenario file"),
        ((design.seed or 0) < 0, "the seed cannot be negative"),
        (resume and out is None, "--resume needs the study's folder, as --out"),
        (out == "", "--out needs the name of a folder"),
        (jobs and cluster is not None, "--jobs is for this machine; a cluster has its own workers"),
        (max_runs and not (precision or resume), "--max-runs is the limit for --precision"),
    ):
        if is_wrong:
            raise SettingError(problem)
    job = Job(design, Snapshot(), os.getcwd())
    loaded = check_variants(job, on_diagnostic)

    with ExitStack() as stack:
        folder = None
        if out is not None:
            folder = stack.enter_context(closing(Folder(os.fspath(out), job, resume)))
            extent = extent.or_else(folder.earlier_extent)

        def open_pool() -> Pool:
            if folder:
                folder.check_version()
            if cluster is not None:
                return Cluster(job, cluster, on_diagnostic)
            return Processes(job, workers) if workers > 1 else ThisProcess(Runner(job, loaded))

        return _carry_out(design, loaded, extent, folder, open_pool, on_progress)


def _carry_out(
    design: Design,
    loaded: list[Loaded],
    extent: Extent,
    folder: Folder | None,
    open_pool: Callable[[], Pool],
    on_progress: Callable[[int, int], object],
) -> StudyResult:
    numbers = loaded[0].scenario.run_numbers
    count = extent.first_count(len(numbers))
    tallies = [Tally(range(numbers.start, numbers.start + count)) for _ in loaded]
    if folder:
        _take_saved(folder, loaded, tallies)

    def start_pool() -> Pool:
        """A folder becomes a study only now, so a study that cannot start leaves it free."""
        pool = open_pool()
        if folder:
            folder.write_manifest(extent)
        return pool

    # A misspelt metric is told early, unless it is of a kind that only some runs have.
    unchecked = [each for each in extent.precision if not _OCCASIONAL.search(each)]

    def tell(done: int, total: int) -> None:
        if unchecked and all(tally.values for tally in tallies):
            _check_metrics(unchecked, metric_names(tallies))
            unchecked.clear()
        on_progress(done, total)

    save = folder.save if folder else _ignore
    try:
        with closing(Dispatcher(tallies, start_pool, save, tell)) as dispatcher:
            dispatcher.complete()
            _check_metrics(extent.precision, metric_names(tallies))
            while (more := extent.next_count(count, tallies)) > count:
                count = more
                for tally in tallies:
                    tally.want(count)
                dispatcher.complete()
    except KeyboardInterrupt:
        if folder and any(tally.values for tally in tallies):
            write_runs(folder, result_of(design, loaded, tallies, []))
        raise
    result = result_of(design, loaded, tallies, extent.goals())
    if folder:
        from afsim_lite.reports.page import write_page
        from afsim_lite.studies.report import study_page

        folder.write_manifest(extent)
        write_runs(folder, result)
        write_estimates(folder, result)
        write_page(folder.file("report.html"), study_page(result))
    return result


def _count(value: int | None, name: str) -> int | None:
    if value is not None and not 1 <= operator.index(value) <= MOST_RUNS:
        raise SettingError(f"{name} must be from 1 to {MOST_RUNS:,}")
    return None if value is None else int(value)


def _check_metrics(wanted: Iterable[str], known: list[str]) -> None:
    for name in wanted:
        if known and name not in known:
            whole = [each for each in known if each.endswith(f".{name}")]
            help = f"did you mean `{whole[0]}`?" if whole else suggestion(name, known, "metrics")
            raise SettingError(f"--precision: no run has the metric `{name}`; {help}")


def _take_saved(folder: Folder, loaded: list[Loaded], tallies: list[Tally]) -> None:
    """The files that scripts read are inputs too, though only a run shows which they are."""
    digest_now = cache(lambda request: from_disk(request).digest)
    for outcome in folder.saved():
        scenario = loaded[outcome.variant].scenario
        for name, digest in outcome.read.items():
            if digest_now(request_for(name, outcome.run, scenario)) != digest:
                raise folder.refusal(f"`{name}`, which a script reads, has changed")
        tallies[outcome.variant].add(outcome)
