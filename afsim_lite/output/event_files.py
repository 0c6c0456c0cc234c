"""Writes the event files that a scenario asks for."""

from __future__ import annotations

import csv
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

from afsim_lite.builder.file_outputs import FileOutput, TimeFormat
from afsim_lite.kernel.events import Event, Listener
from afsim_lite.output.csv_cells import csv_cell
from afsim_lite.output.log import ONE_SECOND, LogFormat, seconds_text


def time_text(form: TimeFormat, ticks: int) -> str:
    if form.decimals is None:
        return seconds_text(ticks)
    # Rounded before it is split, so that 59.96 s never shows as 60.0 seconds of a minute.
    unit = ONE_SECOND // 10**form.decimals
    seconds, fraction = divmod((ticks + unit // 2) // unit, 10**form.decimals)
    decimals = f".{fraction:0{form.decimals}}" if form.decimals else ""
    if not form.is_clock:
        return f"{seconds}{decimals}"
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimals}"


def text_writer(output: FileOutput, write: Callable[[str], object]) -> Listener:
    log = LogFormat(time_text=partial(time_text, output.time_format))

    def write_line(event: Event) -> None:
        write(log.line(event))

    return write_line


def csv_writer(output: FileOutput, write: Callable[[str], object]) -> Listener:
    """One header row serves all the events, each of which fills only its own columns."""
    fields = list(dict.fromkeys(field for kind in output.events for field in kind.fields))
    rows = csv.writer(SimpleNamespace(write=write), lineterminator="\n")
    rows.writerow(["time", "event", "platform", "part", *fields])

    def write_row(event: Event) -> None:
        values = event.fields()
        cells = [event.platform, event.part, *(values.get(field) for field in fields)]
        rows.writerow(
            [time_text(output.time_format, event.time), event.kind.name, *map(csv_cell, cells)]
        )

    return write_row
