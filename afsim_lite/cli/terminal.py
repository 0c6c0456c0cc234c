"""What a run shows while it goes: the event log, the scripts' output and a progress bar."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from afsim_lite.kernel.events import Event
from afsim_lite.output.log import LogFormat
from afsim_lite.text.safety import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

SECONDS_BEFORE_PROGRESS = 1.0
MOST_BUFFERED = 1 << 16
_TROUBLE = ("MESSAGE_DISCARDED", "EXCHANGE_REQUEST_FAILED", "FUEL_EVENT")


def event_style() -> Callable[[str], str]:
    """How to write an event's name on stdout."""
    return _coloured if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else str


def _coloured(event: str) -> str:
    topic = {"MESSAGE": "cyan", "EXCHANGE": "green"}.get(event.partition("_")[0], "magenta")
    return click.style(event, "yellow" if event in _TROUBLE else topic)


class Terminal:
    """Output is gathered and written between batches, so that it never runs into the bar."""

    def __init__(self) -> None:
        self._is_terminal = sys.stdout.isatty()
        self._format = LogFormat(event_style())
        self._pending: list[str] = []
        self._size = 0
        self._is_mid_line = False
        self._began = time.monotonic()
        self._bar: Progress | None = None

    def write(self, text: str) -> None:
        """Takes a script's output."""
        if text:
            self._is_mid_line = text[-1] != "\n"
            self._add(printable(text))

    def log(self, event: Event) -> None:
        line = self._format.line(event)
        self._add("\n" + line if self._is_mid_line else line)
        self._is_mid_line = False

    def show_progress(self, now: float, end: float) -> None:
        if self._pending:  # the log is its own sign of life
            self.flush()
            if self._is_terminal:
                self._began = time.monotonic()
        is_due = time.monotonic() - self._began > SECONDS_BEFORE_PROGRESS
        if is_due and sys.stderr.isatty() and not (self._is_terminal and self._is_mid_line):
            self._bar = self._bar or _start_bar(end)
            self._bar.update(self._bar.task_ids[0], completed=now, refresh=True)

    def flush(self) -> None:
        if self._is_terminal:
            self._hide_bar()
        text, self._pending, self._size = "".join(self._pending), [], 0
        sys.stdout.write(text)
        sys.stdout.flush()

    def close(self) -> None:
        self._hide_bar()
        self.flush()

    def _add(self, text: str) -> None:
        self._pending.append(text)
        self._size += len(text)
        if self._size > MOST_BUFFERED:
            self.flush()

    def _hide_bar(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


def _start_bar(end: float) -> Progress:
    from rich.console import Console
    from rich.progress import Progress, TextColumn

    bar = Progress(
        *Progress.get_default_columns(),
        TextColumn("{task.completed:,.0f} of {task.total:,.0f} s"),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("Running", total=end)
    bar.start()
    return bar


@contextmanager
def printing(console: Console) -> Iterator[None]:
    """Sends what a console prints to stdout. On a closed pipe, Rich itself would exit with 1."""
    with console.capture() as captured:
        yield
    sys.stdout.write(captured.get())
    sys.stdout.flush()
