"""All the files of one run: those that the caller names, and those that the scenario does."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from afsim_lite.builder.file_outputs import FileOutput
from afsim_lite.builder.simulation import RunFailure, Simulation
from afsim_lite.kernel.errors import RunError
from afsim_lite.output.files import (
    OutputError,
    OutputIsInput,
    check_outputs,
    for_run,
    open_log,
    set_aside,
    writing,
)
from afsim_lite.output.summary import write_summary
from afsim_lite.scripts.file_access import FileAccess
from afsim_lite.scripts.file_history import FileHistory
from afsim_lite.text.safety import printable


class RunFiles:
    """`show` takes the text that is meant for the terminal."""

    def __init__(self, show: Callable[[str], object]) -> None:
        self.written: list[str] = []
        self._show = show
        self._log: Callable[[str], object] | None = None
        self._flushes: list[Callable[[], None]] = []
        self._summary: str | None = None

    def write_script_output(self, text: str) -> None:
        self._show(text)
        if self._log is not None:
            self._log(printable(text))

    @contextmanager
    def opened(
        self, simulation: Simulation, trace: str | None, summary: str | None, report: str | None
    ) -> Iterator[None]:
        """Every name is checked before any file is touched. The report comes on leaving."""
        scenario = simulation.scenario
        runs, history = scenario.run_numbers, scenario.file_history
        number, is_one_of_several = simulation.run_number, runs[0] != runs[-1]
        trace, summary, report = (
            path and for_run(path, number, is_one_of_several) for path in (trace, summary, report)
        )
        named = [path for path in (trace, summary, report) if path is not None]
        check_outputs(
            named, [*(file.path for file in scenario.files), *filter(history.is_input, named)]
        )
        simulation.files.reserved += named
        outputs = [
            (each, _reserve(simulation, each, for_run(each.path, number, is_one_of_several)))
            for each in scenario.file_outputs
        ]
        self._summary = summary
        self.written += named
        with ExitStack() as stack:
            for reserved in simulation.files.reserved:
                stack.enter_context(history.watching(reserved))
            # Keeping a large trace twice is worth it only if a script might want the earlier one.
            if trace and scenario.uses_file_io:
                stack.enter_context(set_aside(trace, OutputIsInput))
            if report:
                trace = stack.enter_context(_reporting(report, trace))
            if trace:
                from afsim_lite.traces.writer import tracing

                self._flushes.append(stack.enter_context(tracing(simulation, trace)))
            for output, path in outputs:
                write = self._show if path is None else self._open(path, stack)
                self._connect(simulation, output, write)
            stack.enter_context(_script_files(simulation.files, history))
            yield

    def flush(self) -> None:
        for flush in self._flushes:
            flush()

    def complete(self, simulation: Simulation) -> None:
        """The run has reached its end."""
        if self._summary:
            write_summary(self._summary, simulation)

    def _open(self, path: str, stack: ExitStack) -> Callable[[str], object]:
        stream = stack.enter_context(open_log(path))
        pending: list[str] = []

        def flush() -> None:
            text = "".join(pending)
            pending.clear()
            with writing(path):
                stream.write(text.encode(errors="backslashreplace"))
                stream.flush()

        def write(text: str) -> None:
            pending.append(text)
            if len(pending) > 1000:
                flush()

        stack.callback(flush)
        self._flushes.append(flush)
        self.written.append(os.path.relpath(path))
        return write

    def _connect(
        self, simulation: Simulation, output: FileOutput, write: Callable[[str], object]
    ) -> None:
        from afsim_lite.output.event_files import csv_writer, text_writer

        if output.command == "log_file":
            self._log = write
        else:
            writer = csv_writer if output.command == "csv_event_output" else text_writer
            simulation.subscribe(writer(output, write), output.events)


def _reserve(simulation: Simulation, output: FileOutput, written: str) -> str | None:
    """The real path of a file that the scenario asks for; None for the terminal."""
    if output.path.lower() == "stdout":
        return None
    try:
        path = simulation.files.path_to_write(written)
    except RunError as error:
        help = f" ({error.help})" if error.help else ""
        raise OutputError(f"{output.origin}: {error.message}{help}") from None
    check_outputs([path], [])
    simulation.files.reserved.append(path)
    return path


@contextmanager
def _script_files(files: FileAccess, history: FileHistory) -> Iterator[None]:
    """Makes what `FileIO` writes an output like the others, and its troubles `OutputError`s."""

    def keep_earlier(path: str, mode: str) -> None:
        stack.enter_context(history.watching(path))
        if mode == "w":
            stack.enter_context(set_aside(path, OutputError))

    files.before_opening = keep_earlier
    with ExitStack() as stack:
        try:
            try:
                yield
            finally:
                files.close_all()
        except (RunFailure, RunError) as failure:
            if files.has_met_an_output:
                raise OutputIsInput(f"{failure}; the file is left as it was") from None
            if files.has_failed_to_write:
                raise OutputError(str(failure)) from None
            raise


@contextmanager
def _reporting(report: str, trace: str | None) -> Iterator[str]:
    """Gives the trace to write, which is temporary if none was asked for."""
    from tempfile import TemporaryDirectory

    from afsim_lite.reports.trace_report import write_report

    with TemporaryDirectory(prefix="afsim-lite-") as folder:
        trace = trace or os.path.join(folder, "run.jsonl")
        try:
            yield trace
        except RunFailure:  # the run that failed is the one most in need of explaining
            write_report(trace, report)
            raise
        write_report(trace, report)
