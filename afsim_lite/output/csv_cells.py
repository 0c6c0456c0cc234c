"""Keeps users' text from being run as a formula, or acting on a terminal, when a CSV is opened."""

import re

from afsim_lite.kernel.events import Value
from afsim_lite.text.safety import printable

# Spreadsheets skip white space before they look for a formula.
FORMULA_START = r"^(\t|\s*[-=+@])"
_FORMULA = re.compile(FORMULA_START)


def safe_cell(text: str) -> str:
    """For text only: a negative number must stay a number."""
    text = printable(text)
    return f"'{text}" if _FORMULA.match(text) else text


def csv_cell(value: Value) -> Value:
    if isinstance(value, bool):
        return "true" if value else "false"
    return safe_cell(value) if isinstance(value, str) else value
