"""Errors, warnings and notes that have no place in a file."""

import click

from afsim_lite.text.safety import on_one_line

SKIPPING_ADVICE = "To run without what is not simulated, pass --skip-unsupported."
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def say(severity: str, *lines: str) -> None:
    text = "\n".join(map(on_one_line, lines))
    click.echo(f"{click.style(severity, _COLOURS[severity], bold=True)}: {text}", err=True)
