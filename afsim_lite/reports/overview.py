"""What a report says of the run as a whole."""

from __future__ import annotations

import os
from typing import NamedTuple

from afsim_lite.output.tables import number_text
from afsim_lite.reports.wording import clipped, counted, dotted, duration_text, time_text
from afsim_lite.traces.exchanges import ENDINGS
from afsim_lite.traces.reader import Trace
from afsim_lite.traces.stats import TraceStats

MOST_ROWS = 20
LONGEST_TEXT = 200


class Figure(NamedTuple):
    name: str
    value: str
    is_bad: bool = False


class Table(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    total: int


def title_of(trace: Trace) -> str:
    files = list(trace.input_hashes()) or [os.path.basename(trace.path)]
    return clipped(trace.header["name"] or files[0])


def subtitle_of(trace: Trace) -> str:
    header = trace.header
    return " · ".join([f"Run {header['run']}", f"seed {header['seed']}", *_defines(trace)[:4]])


def notices(trace: Trace, stats: TraceStats) -> list[tuple[str, str]]:
    """What a reader must know before trusting the figures, as pairs of a headline and a text."""
    found = []
    if not stats.is_complete:
        planned = time_text(trace.header["end_time"])
        text = (
            f"It stops at {time_text(stats.end_time)} of {planned}: the run failed, was "
            "interrupted or is still going. Everything here covers only that much."
        )
        found.append(("This trace is incomplete.", text))
    if left_out := _left_out(trace):
        text = (
            f"The run went without {counted(len(left_out), 'thing')} that afsim-lite does not "
            "simulate, listed at the foot of this page."
        )
        found.append(("Parts of the scenario were left out.", text))
    if stats.warmup:
        text = (
            "Counts and waits leave it out, as the run's summary does. Charts over time show it "
            "shaded."
        )
        found.append((f"The first {duration_text(stats.warmup)} are a warm-up.", text))
    return found


def figures(stats: TraceStats) -> list[Figure]:
    found = [
        Figure("Simulated time", duration_text(stats.end_time)),
        Figure("Platforms", f"{stats.events['PLATFORM_ADDED']:,}"),
        Figure("Events", f"{stats.events.total():,}"),
    ]
    if stats.parts:
        created = sum(counts["created"] for counts in stats.parts.values())
        dropped = stats.discards.total()
        found.append(Figure("Messages created", f"{created:,}"))
        found.append(Figure("Messages dropped", f"{dropped:,}", dropped > 0))
    if stats.items:
        completed = sum(counts["completed"] for counts in stats.items.values())
        failed = stats.failures.total()
        found.append(Figure("Transfers completed", f"{completed:,}"))
        found.append(Figure("Requests failed", f"{failed:,}", failed > 0))
    longest = max(
        (each.most for each in (*stats.waits.values(), *stats.request_waits.values())), default=0.0
    )
    if longest > 0.0:
        found.append(Figure("Longest wait", duration_text(longest)))
    return found


def latency_table(stats: TraceStats) -> Table:
    slowest = sorted(stats.latencies.items(), key=lambda each: -each[1].total / each[1].size)
    rows = [
        [
            f"{clipped(owner[-1])} at {dotted(*owner[:-1])}",
            f"{latencies.size:,}",
            *(duration_text(latencies.statistic(name)) for name in ("mean", "p95", "max")),
        ]
        for owner, latencies in slowest[:MOST_ROWS]
        if latencies.most > 0.0
    ]
    total = sum(latencies.most > 0.0 for _, latencies in slowest)
    return Table(["Message type", "Messages", "Mean", "p95", "Longest"], rows, total)


def item_table(stats: TraceStats) -> Table:
    busiest = sorted(stats.items.items(), key=lambda each: -each[1].total())
    rows = [
        [clipped(item), *(f"{counts[each]:,}" for each in ENDINGS), number_text(stats.moved[item])]
        for item, counts in busiest[:MOST_ROWS]
    ]
    return Table(["Item", *map(str.title, ENDINGS), "Quantity moved"], rows, len(busiest))


def facts(trace: Trace) -> list[tuple[str, str]]:
    """What it takes to repeat the run."""
    header = trace.header
    listed = {
        "Input": list(trace.input_hashes()),
        "Defined": _defines(trace),
        "Left out": _left_out(trace),
    }
    rows = [("Seed", str(header["seed"])), ("Run number", str(header["run"]))]
    for name, texts in listed.items():
        shown = [clipped(text, LONGEST_TEXT) for text in texts[:MOST_ROWS]]
        if len(texts) > MOST_ROWS:
            shown.append(f"and {len(texts) - MOST_ROWS:,} more, in the first line of the trace")
        rows += [("" if position else name, text) for position, text in enumerate(shown)]
    return [*rows, ("Run by", clipped(f"afsim-lite {header.get('version', '')}"))]


def _defines(trace: Trace) -> list[str]:
    return [clipped(f"{name}={value}") for name, value in trace.header["defines"].items()]


def _left_out(trace: Trace) -> list[str]:
    listed = trace.header.get("left_out")
    return list(map(str, listed)) if isinstance(listed, list) else []
