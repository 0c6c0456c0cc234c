"""`python -m afsim_lite.reference FOLDER`."""

from pathlib import Path

import click

from afsim_lite.reference.pages import PAGES, page_text


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def write_reference(folder: Path) -> None:
    """Write the reference pages into FOLDER."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in PAGES:
        (folder / name).write_text(page_text(name), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    write_reference()
