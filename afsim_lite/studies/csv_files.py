"""A study's rows as CSV files."""

from __future__ import annotations

import codecs
import csv
from collections.abc import Iterable, Sequence

from afsim_lite.output.csv_cells import csv_cell, safe_cell
from afsim_lite.output.files import replacing
from afsim_lite.studies.design import as_number
from afsim_lite.studies.folder import Folder
from afsim_lite.studies.results import Row, StudyResult, key_of


def write_runs(folder: Folder, result: StudyResult) -> None:
    _write(folder.file("runs.csv"), result, ["run", *result.metrics], result.runs)


def write_estimates(folder: Folder, result: StudyResult) -> None:
    summary = ["metric", "runs", "mean", "ci_low", "ci_high", "pooled"]
    _write(folder.file("summary.csv"), result, summary, result.summary)
    comparison = ["metric", "runs", "difference", "ci_low", "ci_high"]
    _write(folder.file("comparison.csv"), result, comparison, result.comparison)
    failures = (key_of(each.variant) | each._asdict() for each in result.failures)
    _write(folder.file("failures.csv"), result, ["run", "error", "command"], failures)


def _write(path: str, result: StudyResult, columns: Sequence[str], rows: Iterable[Row]) -> None:
    varied = list(result.variants[0])
    # Varied values are written as they were typed: 0.50 stays 0.50.
    typed = {
        tuple(key_of(variant).values()): [
            safe_cell(each) if isinstance(as_number(each), str) else each
            for each in variant.values()
        ]
        for variant in result.variants
    }
    with replacing(path) as stream:
        text = codecs.getwriter("utf-8")(stream, "backslashreplace")
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(map(safe_cell, [*varied, *columns]))
        for row in rows:
            cells = [csv_cell(row.get(column)) for column in columns]
            writer.writerow(typed[tuple(row[name] for name in varied)] + cells)
