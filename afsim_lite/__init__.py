"""Validates and runs AFSIM-style scenario files, and explains what happened."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from afsim_lite.api import Problem, Result, Run, ScenarioError, load, run, validate
    from afsim_lite.builder.scenario import Scenario
    from afsim_lite.builder.simulation import RunFailure
    from afsim_lite.limits import Limits
    from afsim_lite.output.files import OutputError
    from afsim_lite.studies.study import StudyError, StudyResult, run_study
    from afsim_lite.traces.reader import TraceError, read_trace

__all__ = [
    "Limits",
    "OutputError",
    "Problem",
    "Result",
    "Run",
    "RunFailure",
    "Scenario",
    "ScenarioError",
    "StudyError",
    "StudyResult",
    "TraceError",
    "load",
    "read_trace",
    "run",
    "run_study",
    "validate",
]

# Each name is imported when first used, so that no command pays for the others.
_HOMES = {
    "Limits": "limits",
    "OutputError": "output.files",
    "RunFailure": "builder.simulation",
    "Scenario": "builder.scenario",
    "StudyError": "studies.study",
    "StudyResult": "studies.study",
    "run_study": "studies.study",
    "TraceError": "traces.reader",
    "read_trace": "traces.reader",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'afsim_lite' has no attribute {name!r}")
    return getattr(import_module(f"afsim_lite.{_HOMES.get(name, 'api')}"), name)
