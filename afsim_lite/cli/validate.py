"""`afsim-lite validate`."""

import json

import click

from afsim_lite.builder.loading import Options, check
from afsim_lite.cli.options import scenario_inputs
from afsim_lite.text import render
from afsim_lite.text.codes import ERROR, WARNING


@click.command()
@scenario_inputs
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    help="How to print the problems.",
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def validate(files: tuple[str, ...], options: Options, form: str, strict: bool) -> None:
    """Report every problem in a scenario, without running it."""
    diagnostics = check(files, options).diagnostics
    if form == "json":
        click.echo(json.dumps([render.as_record(each) for each in diagnostics], indent=1))
    elif form == "github":
        for diagnostic in diagnostics:
            click.echo(render.as_annotation(diagnostic))
    else:
        for diagnostic in diagnostics:
            click.echo(render.as_text(diagnostic))
        click.echo(f"Found {render.tally(diagnostics)}.")
    failing = (ERROR, WARNING) if strict else (ERROR,)
    if any(each.severity in failing for each in diagnostics):
        raise click.exceptions.Exit(1)
