"""`afsim-lite lsp`."""

from importlib.util import find_spec

import click

from afsim_lite.builder.loading import Options
from afsim_lite.cli.options import defines_option, skip_unsupported_option


@click.command()
@defines_option
@skip_unsupported_option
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
