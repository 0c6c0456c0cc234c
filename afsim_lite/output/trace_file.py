"""Writes a run's trace as JSON Lines, as the run goes."""

from __future__ import annotations

import gzip
import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version

from afsim_lite import __version__
from afsim_lite.builder.simulation import Simulation
from afsim_lite.output.files import open_output, writing
from afsim_lite.output.summary import run_description
from afsim_lite.output.trace_lines import TraceLines

TRACE_FORMAT = 1


@contextmanager
def tracing(simulation: Simulation, path: str) -> Iterator[Callable[[], None]]:
    """Gives a function that pushes what has happened so far out to the file."""
    # Files are named from the scenario's own folder, so a trace does not depend on where it ran.
    folder = os.path.dirname(simulation.scenario.files[0].path)
    names = {file.name: _relative(file.path, folder) for file in simulation.scenario.files}

    def place(origin: str) -> str:
        name, colon, line = origin.rpartition(":")
        return names.get(name, name) + colon + line

    with ExitStack() as stack:
        raw = stack.enter_context(open_output(path))
        # No name or time goes into the gzip header, so equal runs give equal bytes.
        stream = (
            stack.enter_context(gzip.GzipFile("", "wb", 1, raw, 0)) if path.endswith(".gz") else raw
        )

        def write(text: str) -> None:
            with writing(path):
                stream.write(text.encode())

        def flush() -> None:
            lines.flush()
            if stream is raw:  # flushing gzip at the wall clock's whim would change its bytes
                with writing(path):
                    raw.flush()

        write(json.dumps(_header(simulation, names), separators=(",", ":")) + "\n")
        lines = TraceLines(write, place)
        simulation.subscribe(lines.add)
        try:
            yield flush
        finally:
            lines.flush()
            with writing(path):
                stack.close()


def _header(simulation: Simulation, names: dict[str, str]) -> dict[str, object]:
    inputs = [
        {"file": names[file.name], "sha256": hashlib.sha256(file.text.encode()).hexdigest()}
        for file in simulation.scenario.files
    ]
    return {
        "afsim_lite_trace": TRACE_FORMAT,
        "version": __version__,
        "numpy": version("numpy"),
        **run_description(simulation, simulation.end_time),
        "inputs": inputs,
    }


def _relative(path: str, folder: str) -> str:
    is_same_drive = os.path.splitdrive(path)[0] == os.path.splitdrive(folder)[0]
    return (os.path.relpath(path, folder) if is_same_drive else path).replace(os.sep, "/")
