"""`afsim-lite study`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from afsim_lite.builder.loading import Options
from afsim_lite.cli.options import run_settings, scenario_inputs
from afsim_lite.cli.remarks import SKIPPING_ADVICE, say
from afsim_lite.cli.terminal import printing
from afsim_lite.cli.values import named_values
from afsim_lite.text.codes import Code
from afsim_lite.text.safety import on_one_line, printable
from afsim_lite.text.spelling import suggestion

if TYPE_CHECKING:
    from afsim_lite.studies.results import StudyResult

MOST_METRICS = 12
MOST_FAILURES = 5


def _once_each(_: object, __: object, given: Sequence[str]) -> dict[str, str]:
    named = named_values(None, None, given)
    if len(named) < len(given):
        raise click.BadParameter("a name is given twice")
    return named


@click.command()
@scenario_inputs
@click.option(
    "--runs",
    type=click.IntRange(1),
    metavar="N",
    help="Runs of each variant: by default 10, or as many as the file asks for.",
)
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=a,b,c",
    callback=_once_each,
    help="Try each value of $<NAME>$. Several names are crossed.",
)
@run_settings
@click.option(
    "--precision",
    multiple=True,
    metavar="METRIC=5%",
    callback=_once_each,
    help="Add runs until the metric's interval is this close to its mean.",
)
@click.option(
    "--max-runs", type=click.IntRange(1), metavar="N", help="Where --precision gives up: 1,000."
)
@click.option(
    "--metric",
    "globs",
    multiple=True,
    metavar="GLOB",
    help="Show these metrics in the table, such as '*.wait_p95'.",
)
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Worker processes: one a core by default."
)
@click.option("--cluster", metavar="ADDRESS", help="Run on the Dask scheduler at this address.")
@click.option(
    "--out",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="Save results here as they arrive, then write CSV files and a report.",
)
@click.option("--resume", is_flag=True, help="Continue or extend the study in --out.")
def study(
    files: tuple[str, ...],
    options: Options,
    vary: dict[str, str],
    globs: tuple[str, ...],
    **settings: Any,
) -> None:
    """Run a scenario and its variants many times, and compare them with confidence intervals."""
    from afsim_lite.api import ScenarioError
    from afsim_lite.studies.study import SettingError, StudyError, run_study

    out = settings["out"]
    try:
        with _progress_bar() as show_progress:
            result = run_study(
                files,
                vary={name: values.split(",") for name, values in vary.items()},
                defines=options.defines,
                skip_unsupported=options.skip_unsupported,
                encoding=options.encoding,
                limits=options.limits,
                on_progress=show_progress,
                on_diagnostic=lambda text: click.echo(text, err=True),
                **settings,
            )
    except ScenarioError as error:
        is_unsupported = any(each.code == Code.NOT_SIMULATED.label for each in error.problems)
        advice = f" {SKIPPING_ADVICE}" * is_unsupported
        click.echo(f"{error}\nNot run.{advice}", err=True)
        raise click.exceptions.Exit(1) from None
    except SettingError as error:
        raise click.UsageError(printable(str(error))) from None
    except StudyError as error:
        say("error", *str(error).splitlines())
        raise click.exceptions.Exit(1) from None
    except KeyboardInterrupt:
        if out:
            say("note", f"finished runs are kept in {out}; add --resume to continue")
        raise
    _print_table(result, globs)
    _print_remarks(result, out)
    if result.failures:
        raise click.exceptions.Exit(1)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], object]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task("Runs", total=None)

    def show(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        if sys.stderr.isatty():
            bar.start()

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()


def _print_table(result: StudyResult, globs: Sequence[str]) -> None:
    from rich.console import Console
    from rich.text import Text

    from afsim_lite.studies.headlines import caveats, headlines, matching
    from afsim_lite.studies.table import print_results

    for glob in globs:
        if result.metrics and not matching(result, [glob]):
            help = suggestion(glob, result.metrics, "metrics")
            say("warning", f"no metric matches `{glob}`; {help}")
    shown = matching(result, globs) or headlines(result)[:MOST_METRICS]
    click.secho(on_one_line(f"{result.title}: {result.conditions}"), bold=True)
    if not shown:
        return
    console = Console(highlight=False)
    with printing(console):
        print_results(console, result, shown)
        console.print()
        if any(row["runs"] > 1 for row in result.comparison):
            legend = "Changes are paired by run: * the 95% interval excludes zero, ~ it does not."
            console.print(Text(legend, "dim"), soft_wrap=True)
        if len(shown) < len(result.metrics):
            more = f"{len(shown)} of {len(result.metrics):,} metrics; choose with --metric GLOB."
            console.print(Text(more, "dim"), soft_wrap=True)
    for caveat in caveats(result, shown):
        say("note", caveat)


def _print_remarks(result: StudyResult, out: str | None) -> None:
    from afsim_lite.studies.design import label

    for note in result.notes:
        say("note", note)
    if not result.metrics and not result.failures:
        say("note", "the scenario has no metrics; a script can keep some with METRICS")
    for warning in result.warnings:
        say("warning", warning)
    for each in result.failures[:MOST_FAILURES]:
        where = f" with {label(each.variant)}" if each.variant else ""
        say("error", f"run {each.run}{where} failed: {each.error}", f"  {each.command}")
    if count := len(result.failures):
        listed = "failures.csv lists them all" if out else "--out DIR would list them all"
        tail = f"; {listed}" if count > MOST_FAILURES else ""
        total = count + len(result.runs)
        say("error", f"{count:,} of {total:,} runs failed, and are in no average{tail}")
    if out:
        written = "runs.csv, summary.csv, comparison.csv and report.html"
        click.echo(on_one_line(f"Wrote {written} in {out}"), err=True)
