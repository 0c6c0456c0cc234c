"""`afsim-lite run`."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import ExitStack, closing

import click

from afsim_lite.builder.loading import Options
from afsim_lite.builder.simulation import RunFailure, Simulation
from afsim_lite.cli.failures import failure_text
from afsim_lite.cli.options import Time, event_kinds, load_or_exit, scenario_inputs
from afsim_lite.cli.terminal import Terminal
from afsim_lite.kernel.events import EventKind
from afsim_lite.kernel.statistics import Metrics
from afsim_lite.output.files import check_outputs, for_run
from afsim_lite.output.summary import write_summary
from afsim_lite.text.safety import on_one_line


@click.command()
@scenario_inputs
@click.option("-q", "--quiet", is_flag=True, help="Print only the scripts' output.")
@click.option("--seed", type=click.IntRange(0), help="Override random_seed.")
@click.option("--run-number", type=click.IntRange(0), help="Do only the run with this number.")
@click.option("--end-time", type=Time(), help="Override end_time: 90, 90s or '1.5 hr'.")
@click.option("--warmup", type=Time(), default=0.0, help="Restart the metrics at this time.")
@click.option(
    "--events",
    multiple=True,
    metavar="GLOB",
    callback=event_kinds,
    help="Log only these events, such as 'EXCHANGE_*'.",
)
@click.option("--trace", metavar="FILE", help="Write every event to a .jsonl or .jsonl.gz file.")
@click.option("--summary", metavar="FILE.json", help="Write every metric to a JSON file.")
def run(
    files: tuple[str, ...],
    options: Options,
    quiet: bool,
    seed: int | None,
    run_number: int | None,
    end_time: float | None,
    warmup: float,
    events: list[EventKind],
    trace: str | None,
    summary: str | None,
) -> None:
    """Validate a scenario, run it, and print its events and a summary.

    In an output's name, %d stands for the run number.
    """
    scenario = load_or_exit(files, options)
    end_time = scenario.end_time if end_time is None else end_time
    if warmup > 0 and warmup >= end_time:
        raise click.UsageError(
            f"--warmup leaves nothing to measure: the run ends at {end_time:.12g} s"
        )
    numbers = scenario.run_numbers if run_number is None else range(run_number, run_number + 1)
    for number in numbers:
        trace_path, summary_path = (
            path and for_run(path, number, numbers[0] != numbers[-1]) for path in (trace, summary)
        )
        check_outputs(
            [path for path in (trace_path, summary_path) if path],
            [each.path for each in scenario.files],
        )
        terminal = Terminal()
        simulation = Simulation(
            scenario,
            seed=seed,
            run_number=number,
            end_time=end_time,
            warmup=warmup,
            write=terminal.write,
        )
        if not quiet:
            simulation.subscribe(terminal.log, events)
        began = time.perf_counter()
        try:
            _run_to_end(simulation, terminal, trace_path)
        except RunFailure as failure:
            click.echo(failure_text(failure, scenario), err=True)
            raise click.exceptions.Exit(1) from None
        elapsed = time.perf_counter() - began
        if summary_path or not quiet:
            metrics = simulation.metrics()
            if summary_path:
                write_summary(summary_path, simulation, metrics)
            if not quiet:
                _print_summary(
                    simulation,
                    metrics,
                    elapsed,
                    [path for path in (trace_path, summary_path) if path],
                )


def _run_to_end(simulation: Simulation, terminal: Terminal, trace_path: str | None) -> None:
    with ExitStack() as stack:
        stack.enter_context(closing(terminal))
        flushes: list[Callable[[], None]] = []
        if trace_path:
            from afsim_lite.output.trace_file import tracing

            flushes.append(stack.enter_context(tracing(simulation, trace_path)))

        def between_batches() -> None:
            for flush in flushes:
                flush()
            terminal.show_progress(simulation.now, simulation.end_time)

        simulation.run(between_batches)


def _print_summary(
    simulation: Simulation, metrics: Metrics, elapsed: float, written: list[str]
) -> None:
    from rich.console import Console
    from rich.text import Text

    from afsim_lite.output.tables import summary_tables

    console = Console(stderr=True, highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, 120)
    name = f"{simulation.scenario.name}: run" if simulation.scenario.name else "Run"
    measured = f", measured from {simulation.warmup:.12g} s" if simulation.warmup else ""
    title = f"{name} {simulation.run_number}, seed {simulation.seed}: "
    title += f"{simulation.now:,.12g} s simulated in {elapsed:.2f} s{measured}"
    console.print()
    console.print(Text(on_one_line(title), "bold"))
    for table in summary_tables(metrics):
        console.print(table)
    for path in written:
        console.print(Text(f"Wrote {on_one_line(path)}"))
