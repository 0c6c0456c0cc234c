"""Words a run's failure."""

from itertools import groupby

import click

from afsim_lite.builder.scenario import Scenario
from afsim_lite.builder.simulation import RunFailure
from afsim_lite.text.safety import on_one_line

MOST_CALLS = 12
LONGEST_LINE = 400


def failure_text(failure: RunFailure, scenario: Scenario) -> str:
    lines = []
    if failure.origin:
        lines.append(f"  --> {failure.origin}")
        name, _, number = failure.origin.rpartition(":")
        for file in scenario.files:
            if file.name == name:
                lines.append(f"{number:>5} | {file.line_text(int(number)).strip()[:LONGEST_LINE]}")
    calls = [(call, len(list(repeats))) for call, repeats in groupby(failure.calls)]
    for position, (call, count) in enumerate(calls):
        if position < MOST_CALLS or position == len(calls) - 1:
            times = f", {count:,} times" if count > 1 else ""
            verb = "called from" if position else "in"
            lines.append(f"      = {verb} {call.script} at {call.origin}{times}")
        elif position == MOST_CALLS:
            lines.append(f"      = ... {len(calls) - MOST_CALLS - 1:,} more calls")
    platform = f", on platform {failure.platform}" if failure.platform else ""
    lines.append(f"      = at {failure.time:.12g} s{platform}")
    if failure.help:
        lines.append(f"      = help: {failure.help}")
    title = click.style("error", "red", bold=True)
    return "\n".join([f"{title}: {on_one_line(failure.message)}", *map(on_one_line, lines)])
