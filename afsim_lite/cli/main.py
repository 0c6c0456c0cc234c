"""The entry point. It imports only the command that is asked for, so that each starts quickly."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from afsim_lite import __version__
from afsim_lite.cli.remarks import say
from afsim_lite.output.files import OutputError
from afsim_lite.text.spelling import suggestion

COMMANDS = ("run", "validate", "show", "trace", "study", "examples", "lsp")
FAILED, INTERRUPTED = 1, 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"afsim_lite.cli.{cmd_name}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            ctx.fail(
                f"there is no command {args[0]!r}; {suggestion(args[0], COMMANDS, 'commands')}"
            )
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        """Turns what can go wrong outside the scenario into a message and an exit status."""
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            _drop_stdout()
            ctx.exit(0)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            ctx.exit(INTERRUPTED)
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception as error:
            if os.environ.get("AFSIM_LITE_TRACEBACK"):
                raise
            _drop_stdout()
            say("error", *_worded(error).split("\n"))
            ctx.exit(FAILED)


def _worded(error: Exception) -> str:
    if isinstance(error, OutputError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    advice = "Set AFSIM_LITE_TRACEBACK=1 to see where, and please report it."
    return f"a fault in afsim-lite itself: {error!r}\n{advice}"


def _drop_stdout() -> None:
    # Otherwise Python complains on exit about what it still cannot write.
    sys.stdout = open(os.devnull, "w")  # noqa: SIM115


def _show_version(ctx: click.Context, _: click.Parameter, is_wanted: bool) -> None:
    if is_wanted:
        from afsim_lite.kernel import scheduler

        build = "plain Python" if scheduler.__file__.endswith(".py") else "compiled"
        click.echo(f"afsim-lite {__version__} ({build})")
        ctx.exit()


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version, and whether the kernel is compiled.",
)
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Validate and run AFSIM-style scenario files, and see what happened."""
    if os.environ.get("NO_COLOR"):
        ctx.color = False


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # NumPy's linear algebra is never used, and starting its threads slows every run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting a large world on the way out would take longer than some runs.
    atexit.register(gc.freeze)
    cli(prog_name="afsim-lite")
