"""Writes a trace in another tool's format."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from tempfile import TemporaryDirectory

from afsim_lite.output.csv_cells import FORMULA_START, safe_cell
from afsim_lite.output.files import replacing
from afsim_lite.traces.database import open_database, sql_text
from afsim_lite.traces.fields import FIELDS
from afsim_lite.traces.perfetto import write_timeline
from afsim_lite.traces.reader import Trace

# Matches all that `safe_cell` would change, so that other cells are spared a call into Python.
_SUSPECT = sql_text(FORMULA_START + r"|^\pZ|\pC")
_TEXT = [f'"{name}"' for name, kind in FIELDS.items() if kind is str]


def _write_csv(trace: Trace, path: str) -> None:
    cells = ", ".join(
        f"CASE WHEN regexp_matches({name}, {_SUSPECT}) THEN safe_cell({name}) ELSE {name} END"
        f" AS {name}"
        for name in _TEXT
    )
    # Readers guess the quoting from the first rows, so text is quoted from the start.
    options = f"FORMAT csv, HEADER, FORCE_QUOTE ({', '.join(_TEXT)})"
    with open_database(trace) as connection:
        connection.create_function("safe_cell", safe_cell)
        query = f"SELECT * REPLACE ({cells}) FROM events"
        connection.execute(f"COPY ({query}) TO {sql_text(path)} ({options})")


def _write_parquet(trace: Trace, path: str) -> None:
    options = "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 32768"
    with open_database(trace) as connection:
        connection.execute(f"COPY events TO {sql_text(path)} ({options})")


WRITERS: dict[str, Callable[[Trace, str], None]] = {
    ".csv": _write_csv,
    ".parquet": _write_parquet,
    ".json": write_timeline,
}


def export(trace: Trace, path: str) -> None:
    """The suffix chooses the format. A damaged trace leaves an earlier export as it was."""
    suffix = os.path.splitext(path)[1].lower()
    with TemporaryDirectory(prefix="afsim-lite-") as folder:
        draft = os.path.join(folder, "export" + suffix)
        WRITERS[suffix](trace, draft)
        with open(draft, "rb") as source, replacing(path) as target:
            shutil.copyfileobj(source, target)
