"""What the warnings share: the facts about a scenario, each worked out once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.lints.calls import Calls
from afsim_lite.builder.lints.traffic import Traffic
from afsim_lite.builder.scenario import Drafts, Scenario
from afsim_lite.builder.wiring import Station, Wiring
from afsim_lite.text.spelling import Hints

Case = TypeVar("Case")


class Survey:
    """`in_use` holds every block that the top level or some platform ends up with, once."""

    def __init__(self, scenario: Scenario, drafts: Drafts) -> None:
        self.scenario = scenario
        self.top = drafts.top
        self.wiring = Wiring(scenario, drafts)
        self.in_use = _within([drafts.top, *(group.draft for group in self.wiring.groups)])
        self.calls = Calls(self.in_use)
        self.traffic = Traffic(scenario, self.wiring, self.calls)
        self.hints = Hints()
        self.traders = list(self.wiring.traders())

    def is_observed(self, event: str) -> bool:
        return any(each.kind.name == event for each in self.scenario.observers)

    def has_foreign_processor(self) -> bool:
        return any(
            each.is_left_out and each.definition.keyword == "processor" for each in self.in_use
        )

    def has_unseen_partners(self) -> bool:
        """Whether another simulation, or a processor that is left out, could take part."""
        return self.scenario.dis is not None or self.has_foreign_processor()

    def always_faulty(self, kind: str, is_faulty: Callable[[Station], bool]) -> list[Station]:
        """A part of that kind for each definition that is faulty wherever it is used."""
        return unanimous(
            (each.draft.definition, each if is_faulty(each) else None)
            for each in self.wiring.stations
            if each.settings.kind == kind
        )


def unanimous(verdicts: Iterable[tuple[object, Case | None]]) -> list[Case]:
    """The first case for each place that has no None, which stands for a use that works.

    A line in a type is not at fault if it serves some of the platforms that inherit it.
    """
    found: dict[object, Case | None] = {}
    for place, case in verdicts:
        if case is None or place not in found:
            found[place] = case
    return [case for case in found.values() if case is not None]


def _within(roots: list[Draft]) -> list[Draft]:
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for draft in found:
        for child in draft.children.values():
            if child not in seen:
                seen.add(child)
                found.append(child)
    return found
