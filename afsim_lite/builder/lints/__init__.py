"""Warnings for files that load but cannot work."""

from afsim_lite.builder.scenario import Drafts, Scenario
from afsim_lite.text.diagnostics import Problems


def lint(scenario: Scenario, drafts: Drafts, problems: Problems) -> None:
    """Runs only on a scenario with no errors."""
