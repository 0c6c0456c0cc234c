"""`python -m afsim_lite.reference FOLDER`."""

from pathlib import Path

import click

from afsim_lite.cli.main import cli
from afsim_lite.reference.pages import pages


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def write_reference(folder: Path) -> None:
    """Write the reference pages into FOLDER."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in pages(cli).items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    write_reference()
