"""`afsim-lite trace`. Each command imports what it needs, so that `show` starts at once."""

from __future__ import annotations

import json
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from afsim_lite.cli.remarks import say
from afsim_lite.cli.terminal import event_style, printing
from afsim_lite.cli.values import Time, event_kinds
from afsim_lite.kernel.events import EventKind
from afsim_lite.models.events import EVENTS
from afsim_lite.output.files import OutputError, check_outputs
from afsim_lite.scripts.file_access import is_same_file
from afsim_lite.text.safety import on_one_line
from afsim_lite.traces.reader import NotInTrace, Trace, TraceError, is_trace, read_trace
from afsim_lite.traces.wording import figure

if TYPE_CHECKING:
    from rich.console import RenderableType

_FILE = click.Path(readable=False)
_NUMBER = click.IntRange(1, 2**63 - 1)


class TraceCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TraceError as error:
            say("error", str(error))
            ctx.exit(1)


@click.group(cls=TraceCommands)
def trace() -> None:
    """Find out from a trace what happened, and why. `run --trace FILE` writes one."""


def _limit(default: int, what: str) -> Callable[[Any], Any]:
    return click.option("--limit", type=_NUMBER, metavar="N", default=default, help=what)


@trace.command()
@click.argument("path", metavar="TRACE", type=_FILE)
@click.option(
    "--event",
    "kinds",
    multiple=True,
    metavar="GLOB",
    callback=event_kinds,
    help="Only these events, such as 'EXCHANGE_*'.",
)
@click.option("--platform", multiple=True, metavar="GLOB", help="Only on these platforms.")
@click.option("--part", multiple=True, metavar="GLOB", help="Only at these parts.")
@click.option("--from", "start", type=Time(), default=0.0, help="From this time on.")
@click.option("--to", "end", type=Time(), default=math.inf, help="Up to and including this time.")
@click.option(
    "--limit", type=click.IntRange(0, sys.maxsize), metavar="N", help="Stop after N events."
)
@click.option("--format", "form", type=click.Choice(["text", "jsonl", "csv"]), default="text")
def show(
    path: str,
    kinds: list[EventKind],
    platform: tuple[str, ...],
    part: tuple[str, ...],
    start: float,
    end: float,
    limit: int | None,
    form: str,
) -> None:
    """List events. Each line ends with the number that `trace why` takes."""
    from afsim_lite.traces import listing
    from afsim_lite.traces.selection import Selection, selected

    if start > end:
        raise click.UsageError("--from is later than --to")
    names = () if len(kinds) == len(EVENTS) else tuple(kind.name for kind in kinds)
    selection = Selection(names, _globs(platform), _globs(part), start, end)
    with _opened(path) as opened:
        chosen = islice(selected(opened, selection), limit)
        if form == "text":
            count = _write(listing.as_text(chosen, event_style()))
            if count == 0 and limit != 0:
                say("note", "no event matches")
        else:
            _write((listing.as_csv if form == "csv" else listing.as_json_lines)(chosen))


@trace.command()
@click.argument("path", metavar="TRACE", type=_FILE)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
@_limit(30, "The most rows in each table.")
def stats(path: str, form: str, limit: int) -> None:
    """Give counts, queue waits, latencies and exchange totals."""
    from afsim_lite.traces.stats import trace_stats
    from afsim_lite.traces.tables import stats_heading, stats_tables

    with _opened(path) as opened:
        found = trace_stats(opened)
        if form == "json":
            click.echo(json.dumps(found.as_json(), indent=1))
        else:
            _print_lines(stats_heading(opened, found))
            _print_tables(stats_tables(found, limit))
        _warn_of_gaps(opened, found.events.total())


@trace.command()
@click.argument("path", metavar="TRACE", type=_FILE)
@click.option("--message", type=_NUMBER, metavar="N", help="The message with this serial number.")
@click.option("--exchange", type=_NUMBER, metavar="N", help="The exchange with this number.")
def follow(path: str, message: int | None, exchange: int | None) -> None:
    """Split one message's or exchange's journey into waiting, service and transit."""
    from afsim_lite.traces.journeys import follow_exchange, follow_message, journey_lines

    number = message or exchange
    if number is None or (message and exchange):
        raise click.UsageError("give either --message N or --exchange N")
    with _opened_whole(path) as opened:
        first = (follow_message if message else follow_exchange)(opened, number)
        _print_lines(journey_lines(first))


@trace.command()
@click.argument("path", metavar="TRACE", type=_FILE)
@click.argument("seq", type=_NUMBER, metavar="SEQ")
@click.option(
    "--inputs",
    "folder",
    type=click.Path(exists=True, file_okay=False),
    help="The folder of the scenario's first file, if it is not found.",
)
@_limit(40, "The most recent causes to tell; the first few always are.")
def why(path: str, seq: int, folder: str | None, limit: int) -> None:
    """Tell the chain of causes behind the event numbered SEQ, with the input lines."""
    from afsim_lite.traces.inputs import Inputs
    from afsim_lite.traces.why import story_lines, story_of

    with _opened_whole(path) as opened:
        inputs = Inputs(opened, folder)
        _print_lines(story_lines(story_of(opened, seq, limit), inputs))
        for name in inputs.missing:
            say(
                "note",
                f"`{name}` was not found, or has changed since the run, so its lines are not "
                "quoted; --inputs names its folder",
            )


@trace.command()
@click.argument("first_path", metavar="A", type=_FILE)
@click.argument("second_path", metavar="B", type=_FILE)
@_limit(30, "The most totals to list.")
def diff(first_path: str, second_path: str, limit: int) -> None:
    """Show where two runs part, and what differs in total. Exits 1 if they do part."""
    from afsim_lite.traces.diff import changed_totals, comparison_lines, parting
    from afsim_lite.traces.stats import trace_stats
    from afsim_lite.traces.tables import difference_table

    with _opened(first_path) as first, _opened(second_path) as second:
        totals = trace_stats(first)
        point = parting(first, second)
        changes = list(changed_totals(totals, trace_stats(second))) if point else []
        try:
            _print_lines(comparison_lines(first, second, point, totals.events.total()))
            _print_tables(difference_table(changes, limit))
        except BrokenPipeError:  # the verdict stands even if nobody reads the details
            sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    if point:
        raise click.exceptions.Exit(1)


@trace.command()
@click.argument("path", metavar="TRACE", type=_FILE)
@click.argument("out", type=_FILE)
def export(path: str, out: str) -> None:
    """Write OUT as .csv, .parquet, or .json for the Perfetto timeline viewer."""
    from afsim_lite.traces import export as exports

    if os.path.splitext(out)[1].lower() not in exports.WRITERS and not is_same_file(path, out):
        raise click.BadParameter("it must end in .csv, .parquet or .json", param_hint="OUT")
    with _opened_whole(path) as opened:
        _check_output(opened, out)
        exports.export(opened, out)
        click.echo(f"Wrote {on_one_line(out)}", err=True)


@trace.command()
@click.argument("path", metavar="TRACE", type=_FILE)
@click.argument("out", metavar="OUT.html", type=_FILE)
def report(path: str, out: str) -> None:
    """Write one page that shows what happened, and works offline."""
    from afsim_lite.reports.trace_report import write_report

    with _opened_whole(path) as opened:
        _check_output(opened, out)
        write_report(path, out)
        click.echo(f"Wrote {on_one_line(out)}", err=True)


@contextmanager
def _opened(path: str) -> Iterator[Trace]:
    """Says last, where it will be seen, if the trace is incomplete."""
    opened = read_trace(path)
    try:
        yield opened
    except NotInTrace:
        _warn_if_incomplete(opened)
        raise
    _warn_if_incomplete(opened)


@contextmanager
def _opened_whole(path: str) -> Iterator[Trace]:
    """For the commands whose answer rests on every event."""
    with _opened(path) as opened:
        yield opened
        _warn_of_gaps(opened, opened.count_lines() - 1)


def _warn_of_gaps(opened: Trace, events: int) -> None:
    """Events are numbered without a break, so fewer than the last number means lines were cut."""
    sys.stdout.flush()
    if opened.last_event and (missing := opened.last_event["seq"] - events) > 0:
        say("warning", f"`{opened.path}` is incomplete: it lacks {missing:,} of its events")


def _warn_if_incomplete(opened: Trace) -> None:
    sys.stdout.flush()
    if not opened.is_complete:
        last = opened.last_event
        end = f"event {last['seq']}, at {figure(last['time'])} s" if last else "its header"
        reason = "the run failed, was stopped or is still going"
        say("warning", f"`{opened.path}` is incomplete: it ends with {end}; {reason}")


def _check_output(opened: Trace, out: str) -> None:
    from afsim_lite.traces.inputs import Inputs

    # Another trace is what `trace report *.jsonl` would name.
    if os.path.isfile(out) and is_trace(out):
        raise OutputError(f"`{out}` is a trace, and will not be overwritten")
    check_outputs([out], Inputs(opened).paths() if os.path.exists(out) else [])


def _globs(given: tuple[str, ...]) -> tuple[str, ...]:
    """Commas join globs, though a name may hold one too."""
    return tuple(dict.fromkeys([*given, *(glob for each in given for glob in each.split(","))]))


def _write(lines: Iterable[str]) -> int:
    count = 0
    for count, line in enumerate(lines, 1):  # noqa: B007
        sys.stdout.write(line)
    return count


def _print_lines(lines: Iterable[str]) -> None:
    _write(on_one_line(line) + "\n" for line in lines)


def _print_tables(tables: Iterable[RenderableType]) -> None:
    from rich.console import Console

    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, 200)
    with printing(console):
        for table in tables:
            console.print(table)
