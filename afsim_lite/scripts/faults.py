"""Reads from Python's call stack which script is running, or was when the run failed."""

from __future__ import annotations

import sys
from traceback import walk_tb
from types import FrameType
from typing import NamedTuple, NoReturn

from afsim_lite.kernel.errors import RunError
from afsim_lite.scripts.runtime import NAMESPACE, missing_key, out_of_range
from afsim_lite.scripts.subscripts import failed_operands

# Python raises these for us, which costs a script nothing until they happen.
_PYTHON_FAULTS: dict[type[BaseException], str] = {
    ZeroDivisionError: "division by zero",
    OverflowError: "the result is not a finite number",
    RecursionError: "script calls are nested too deep",
    MemoryError: "the run is out of memory",
}
FAULTS: tuple[type[BaseException], ...] = (RunError, IndexError, KeyError, *_PYTHON_FAULTS)


class ScriptFrame(NamedTuple):
    script: str
    origin: str
    platform: str


def script_origin() -> str:
    """The `FILE:LINE` of the innermost running script, or the empty string."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_globals is not NAMESPACE:
        frame = frame.f_back
    return "" if frame is None else f"{frame.f_code.co_filename}:{frame.f_lineno}"


def call_chain(error: BaseException) -> list[ScriptFrame]:
    """The scripts that an error passed through, innermost first."""
    frames = [each for each in walk_tb(error.__traceback__) if each[0].f_globals is NAMESPACE]
    return [
        ScriptFrame(
            frame.f_code.co_name,
            f"{frame.f_code.co_filename}:{line}",
            "".join(frame.f_locals["self"].host.path[:1]),
        )
        for frame, line in reversed(frames)
    ]


def as_run_error(error: BaseException) -> RunError:
    if isinstance(error, LookupError):
        try:
            _explain_lookup(error)
        except RunError as explained:
            return explained
    if isinstance(error, RunError):
        return error
    help = "raise the limit with --limit call_depth=N" if isinstance(error, RecursionError) else ""
    return RunError(_PYTHON_FAULTS[type(error)], help=help)


def _explain_lookup(error: LookupError) -> NoReturn:
    trace = error.__traceback__
    while trace is not None and trace.tb_next is not None:
        trace = trace.tb_next
    if trace is None or trace.tb_frame.f_globals is not NAMESPACE:
        raise error  # no script's doing
    if isinstance(error, KeyError):
        missing_key(error.args[0])
    operands = failed_operands(trace)
    if operands is None:
        raise RunError("an index is out of range")
    out_of_range(*operands)
