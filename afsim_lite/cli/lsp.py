"""`afsim-lite lsp`."""

from importlib.util import find_spec

import click

from afsim_lite.builder.loading import Options
from afsim_lite.cli.options import named_values


@click.command()
@click.option(
    "-D",
    "defines",
    multiple=True,
    metavar="NAME=VALUE",
    callback=named_values,
    help="Give `$<NAME>$` a value in every scenario.",
)
@click.option("--skip-unsupported", is_flag=True, help="Check as `validate --skip-unsupported`.")
@click.option(
    "--stdio", is_flag=True, expose_value=False, help="Changes nothing; some editors pass it."
)
def lsp(defines: dict[str, str], skip_unsupported: bool) -> None:
    """Serve an editor on stdin and stdout: diagnostics, completion, help and definitions."""
    if find_spec("pygls") is None:
        raise click.ClickException(
            'the language server needs pygls: run `pip install ".[lsp]"` in a clone of afsim-lite'
        )
    from afsim_lite.editor.server import serve

    serve(Options(defines=defines, skip_unsupported=skip_unsupported))
