"""`afsim-lite run`."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import click

from afsim_lite.api import Run
from afsim_lite.builder.loading import Options, check
from afsim_lite.builder.scenario import Scenario
from afsim_lite.builder.simulation import RunFailure
from afsim_lite.cli.failures import failure_text
from afsim_lite.cli.options import run_settings, scenario_inputs
from afsim_lite.cli.remarks import SKIPPING_ADVICE, say
from afsim_lite.cli.terminal import Terminal
from afsim_lite.cli.values import logged_kinds
from afsim_lite.kernel.events import EventKind
from afsim_lite.text.codes import NOTE, Code
from afsim_lite.text.render import as_text, tally
from afsim_lite.text.safety import on_one_line


@click.command()
@scenario_inputs
@click.option("-q", "--quiet", is_flag=True, help="Print only the scripts' output.")
@run_settings
@click.option("--run-number", type=click.IntRange(0), help="Do only the run with this number.")
@click.option(
    "--events",
    multiple=True,
    metavar="GLOB",
    callback=logged_kinds,
    help="Log only these events, such as 'EXCHANGE_*'.",
)
@click.option("--trace", metavar="FILE", help="Write every event to a .jsonl or .jsonl.gz file.")
@click.option("--summary", metavar="FILE.json", help="Write every metric to a JSON file.")
@click.option("--report", metavar="FILE.html", help="Write a page that shows what happened.")
@click.option(
    "--output-dir",
    type=click.Path(file_okay=False),
    default=".",
    help="The folder for the files that the scenario writes.",
)
@click.option(
    "--allow-network", is_flag=True, help="Let a DIS link use an address that is not loopback."
)
def run(
    files: tuple[str, ...],
    options: Options,
    quiet: bool,
    run_number: int | None,
    events: list[EventKind],
    **settings: Any,
) -> None:
    """Validate a scenario, run it, and print its events and a summary.

    In an output's name, %d stands for the run number.
    """
    scenario = _load_or_exit(files, options)
    if run_number is not None:
        scenario = scenario._replace(run_numbers=range(run_number, run_number + 1))
    for number in scenario.run_numbers:
        try:
            _run_once(scenario, None if quiet else events, run_number=number, **settings)
        except RunFailure as failure:
            click.echo(failure_text(failure, scenario), err=True)
            raise click.exceptions.Exit(1) from None


def _load_or_exit(files: Sequence[str], options: Options) -> Scenario:
    """Prints errors and warnings to stderr, and exits unless the scenario may run."""
    checked = check(files, options)
    shown = [each for each in checked.diagnostics if each.severity != NOTE]
    for diagnostic in shown:
        click.echo(as_text(diagnostic), err=True)
    if checked.scenario is None:
        verdict = f"Not run: {tally(shown)}."
        if any(each.code is Code.NOT_SIMULATED for each in shown):
            verdict += f" {SKIPPING_ADVICE}"
        click.echo(verdict, err=True)
        raise click.exceptions.Exit(1)
    return checked.scenario


def _run_once(scenario: Scenario, logged: list[EventKind] | None, **settings: Any) -> None:
    began = time.perf_counter()
    with closing(Terminal()) as terminal:
        try:
            this = Run(scenario, write=terminal.write, **settings)
        except ValueError as error:
            raise click.UsageError(str(error)) from None
        if logged is not None:
            this.simulation.subscribe(terminal.log, logged)
        this.finish(lambda: terminal.show_progress(this.now, this.simulation.end_time))
    if logged is not None:
        _print_summary(this, time.perf_counter() - began)
    if this.simulation.ended_in_warmup:
        say(
            "warning",
            f"a script ended run {this.simulation.run_number} at {this.now:.12g} s, before the "
            f"warm-up of {this.simulation.warmup:.12g} s was over, so every metric is null",
        )


def _print_summary(finished: Run, elapsed: float) -> None:
    from rich.console import Console
    from rich.text import Text

    from afsim_lite.output.tables import summary_tables

    simulation = finished.simulation
    console = Console(stderr=True, highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, 120)
    name = f"{simulation.scenario.name}: run" if simulation.scenario.name else "Run"
    measured = f", measured from {simulation.warmup:.12g} s" if simulation.warmup else ""
    title = f"{name} {simulation.run_number}, seed {simulation.seed}: "
    title += f"{simulation.now:,.12g} s simulated in {elapsed:.2f} s{measured}"
    console.print()
    console.print(Text(on_one_line(title), "bold"))
    if not simulation.ended_in_warmup:
        for table in summary_tables(simulation.metrics()):
            console.print(table)
    for path in finished.files.written:
        console.print(Text(f"Wrote {on_one_line(path)}"))
