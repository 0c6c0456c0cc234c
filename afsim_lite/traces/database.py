"""A trace as a DuckDB relation, for questions about all of a large one."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from afsim_lite.output.files import open_output, writing
from afsim_lite.traces.fields import FIELDS, HEADER_KEY, Record
from afsim_lite.traces.reader import Trace, TraceError

Connection = duckdb.DuckDBPyConnection

MEMORY_LIMIT = "320MB"
# Each thread holds buffers of its own, which count against the limit.
MOST_THREADS = 4
_SQL_TYPES = {int: "BIGINT", float: "DOUBLE", bool: "BOOLEAN", str: "VARCHAR"}


def sql_text(text: str) -> str:
    """A string literal, for the statements that cannot take parameters."""
    return "'" + text.replace("'", "''") + "'"


@contextmanager
def open_database(trace: Trace) -> Iterator[Connection]:
    """Gives a connection with the view `events`: a row per event, and a column per field.

    Each query of the view reads the file, so ask few, or copy what is needed into a table.
    One that meets a damaged line ends the `with` block with a `TraceError`.
    """
    with TemporaryDirectory(prefix="afsim-lite-") as folder:
        config: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": MEMORY_LIMIT,
            "threads": min(MOST_THREADS, os.cpu_count() or 1),
            "temp_directory": os.path.join(folder, "spill"),
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
        }
        with closing(duckdb.connect(config=config)) as connection:
            try:
                connection.execute("SET enable_progress_bar = false")
                connection.execute(_view(_plain_file(trace, folder)))
                yield connection
            except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
                trace.verify()
                raise TraceError(f"cannot read `{trace.path}`: {_first_line(error)}") from None
            except OverflowError:
                trace.verify()
                raise TraceError(f"cannot read `{trace.path}`: a number is too large") from None
            except ValueError:
                trace.verify()  # DuckDB lets `NaN` and `Infinity` through
                raise
            except duckdb.OutOfMemoryException:
                raise MemoryError from None
            except duckdb.IOException as error:
                raise OSError(_first_line(error)) from None
            except RuntimeError as error:  # how DuckDB passes Ctrl-C on
                raise (KeyboardInterrupt() if "interrupted" in str(error) else error) from None


def rows_of(
    connection: Connection, query: str, parameters: object = None
) -> Iterator[tuple[Any, ...]]:
    """A query's rows, fetched in batches. The connection's next query ends them."""
    connection.execute(query, parameters)
    while rows := connection.fetchmany(10_000):
        yield from rows


def events_where(connection: Connection, clause: str, **parameters: object) -> list[Record]:
    """The events that the text after `WHERE` selects, without their null fields."""
    rows = rows_of(connection, f"FROM events WHERE {clause}", parameters)
    return [
        {name: value for name, value in zip(FIELDS, row, strict=True) if value is not None}
        for row in rows
    ]


def _first_line(error: duckdb.Error) -> str:
    return str(error).partition("\n")[0].partition("Error: ")[2]


def _plain_file(trace: Trace, folder: str) -> str:
    """A file of whole lines that will not grow, under a name that DuckDB takes as it is."""
    path = os.path.realpath(trace.path)
    is_plain_name = path.isprintable() and "\\" not in path.replace(os.sep, "/")
    if is_plain_name and not trace.is_compressed and trace.is_complete and _ends_whole(path):
        return path
    copy = os.path.join(folder, "trace.jsonl")
    with open_output(copy) as stream, writing(copy):
        stream.writelines(trace.blocks())
    return copy


def _ends_whole(path: str) -> bool:
    with open(path, "rb") as stream:
        stream.seek(-1, os.SEEK_END)
        return stream.read() == b"\n"


def _view(path: str) -> str:
    types = {HEADER_KEY: int, **FIELDS}
    columns = ", ".join(f"'{name}': '{_SQL_TYPES[kind]}'" for name, kind in types.items())
    return f"""
        CREATE VIEW events AS
        SELECT * EXCLUDE ({HEADER_KEY})
        FROM read_json(
            {sql_text(glob.escape(path))}, columns = {{{columns}}}, format = 'newline_delimited',
            compression = 'uncompressed', hive_partitioning = false
        )
        WHERE CASE
            WHEN seq IS NOT NULL AND time >= 0 AND isfinite(time) AND event IS NOT NULL THEN true
            WHEN {HEADER_KEY} IS NOT NULL THEN false
            ELSE error('a line is not an event')
        END
    """
