"""`afsim-lite examples`."""

from pathlib import Path

import click

from afsim_lite.bundled import bundled_folder
from afsim_lite.output.files import OutputError, writing
from afsim_lite.text.spelling import suggestion


@click.command()
@click.argument("name", required=False)
def examples(name: str | None) -> None:
    """List the bundled scenarios, or copy one here."""
    bundled = {path.stem: path for path in sorted(bundled_folder("scenarios").glob("*.txt"))}
    if name is None:
        width = max(map(len, bundled))
        for stem, path in bundled.items():
            title = path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
            click.echo(f"{stem:<{width}}  {title}")
        return
    original = bundled.get(name.removesuffix(".txt"))
    if original is None:
        raise click.UsageError(
            f"there is no example {name!r}; {suggestion(name, bundled, 'examples')}"
        )
    copy = Path(original.name)
    with writing(copy.name):
        if not copy.exists():
            with copy.open("xb") as stream:
                stream.write(original.read_bytes())
        elif copy.read_bytes() != original.read_bytes():
            raise OutputError(
                f"`{copy}` is already here and differs from the example; move it first"
            )
    click.echo(f"Copied {copy}. Try: afsim-lite run {copy}")
