"""Checks every variant, and packs all that a worker needs to load them without a disk."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import click

from afsim_lite import __version__
from afsim_lite.api import ScenarioError, problems_of
from afsim_lite.builder.loading import Checked, check
from afsim_lite.builder.scenario import Scenario
from afsim_lite.builder.simulation import Simulation
from afsim_lite.studies.design import Design, SettingError, StudyError, Variant, in_variants
from afsim_lite.text.codes import NOTE
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.files import Overlay
from afsim_lite.text.render import as_text
from afsim_lite.text.safety import on_one_line


class Snapshot(Overlay):
    """Remembers what the disk said, so that loading the same variants again asks it nothing."""

    def __init__(self) -> None:
        self._real_paths: dict[str, str] = {}
        self._found: dict[str, bool] = {}

    def real_path(self, name: str) -> str:
        if name not in self._real_paths:
            self._real_paths[name] = super().real_path(name)
        return self._real_paths[name]

    def has_file(self, name: str) -> bool:
        if name not in self._found:
            self._found[name] = super().has_file(name)
        return self._found[name]


class Job(NamedTuple):
    """`working_folder` is the study's own, wherever its runs are done."""

    design: Design
    snapshot: Snapshot
    working_folder: str
    version: str = __version__


class Loaded(NamedTuple):
    """`fleets` names the fleet of each platform that `count` made."""

    scenario: Scenario
    fleets: dict[str, str]


def load_variant(job: Job, variant: Variant) -> Loaded:
    """Loads again what `check_variants` has passed."""
    options = job.design.options(variant, job.snapshot)._replace(lint=False)
    return _loaded(check(job.design.files, options))


def check_variants(job: Job, on_diagnostic: Callable[[str], object]) -> list[Loaded]:
    """Fills the job's snapshot. A problem that several variants share is told once."""
    design = job.design
    variants = design.variants()
    loaded = []
    found: dict[str, tuple[Diagnostic, list[Variant]]] = {}
    for variant in variants:
        checked = check(design.files, design.options(variant, job.snapshot))
        for each in checked.diagnostics:
            if each.severity != NOTE:
                found.setdefault(as_text(each), (each, []))[1].append(variant)
        if checked.scenario is not None:
            job.snapshot.update((file.path, file.text) for file in checked.scenario.files)
            loaded.append(_loaded(checked))
    texts = []
    for text, (_, named) in found.items():
        where = on_one_line(in_variants(named, len(variants)))
        texts.append(f"{text}      ={where}\n" if where else text)
    if len(loaded) < len(variants):
        problems = problems_of(each for each, _ in found.values())
        raise ScenarioError(click.unstyle("\n".join(texts)), problems)
    for one in loaded:
        if one.scenario.dis is not None:
            raise StudyError(
                f"{one.scenario.dis.origin}: a study cannot open a DIS link, since runs that"
                " depend on another simulation cannot be repeated\n"
                "use `run`, or take the address out of the `dis_interface`"
            )
        try:
            Simulation(one.scenario, end_time=design.end_time, warmup=design.warmup)
        except ValueError as error:
            raise SettingError(str(error)) from None
    for text in texts:
        on_diagnostic(text)
    return loaded


def _loaded(checked: Checked) -> Loaded:
    scenario, drafts = checked.scenario, checked.drafts
    assert scenario is not None
    assert drafts is not None
    fleets = {name: draft.name for name, draft in drafts.platforms.items() if name != draft.name}
    return Loaded(scenario, fleets)
