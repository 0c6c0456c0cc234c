"""Warnings for files that load but cannot work.

A false alarm is worse than a miss, so whatever a script might do is taken as done.
"""

from afsim_lite.builder.lints import (
    gaussians,
    links,
    loads,
    lookups,
    loops,
    movers,
    processes,
    sensors,
    sizes,
    stocks,
    trade,
)
from afsim_lite.builder.lints.survey import Survey
from afsim_lite.builder.scenario import Drafts, Scenario
from afsim_lite.text.diagnostics import Problems


def lint(scenario: Scenario, drafts: Drafts, problems: Problems) -> None:
    """Runs only on a scenario with no errors."""
    survey = Survey(scenario, drafts)
    for subject in (
        processes,
        links,
        loops,
        loads,
        sizes,
        gaussians,
        sensors,
        movers,
        lookups,
        trade,
        stocks,
    ):
        for warning in subject.warnings(survey):
            problems.add(warning)
