"""Headings and tables, as lists of paragraphs."""

import re
from collections.abc import Iterable, Sequence

from afsim_lite.reference.entries import Entry


def escaped(text: str) -> str:
    """Keeps `<NAME>` and `*` in plain text from being read as markup."""
    return re.sub(r"(`[^`]*`)|[<*$]", lambda match: match[1] or f"\\{match[0]}", text)


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Columns with nothing in them are left out, and so is a table with no rows."""
    columns = [column for column in zip(titles, *rows, strict=True) if any(column[1:])]
    lines = [
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
        for row in zip(*columns, strict=True)
    ]
    return ["\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]])] if lines else []


def entry_table(title: str, entries: Sequence[Entry]) -> list[str]:
    labels = [label for label, _ in entries[0].facts] if entries else []
    rows = [
        [f"`{entry.usage}`", *(text for _, text in entry.facts), entry.description]
        for entry in entries
    ]
    return table([title, *labels, "Meaning"], rows)


def entry_section(level: int, entry: Entry) -> list[str]:
    facts = [f"{label}: {text}." for label, text in entry.facts if text]
    return [f"{'#' * level} `{entry.name}`", " ".join([entry.description, *facts])]
