"""What can be known of a message before the run: what it is, and how often it is made."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from afsim_lite.builder.lints.calls import RETIME, Calls, sends_per_run
from afsim_lite.builder.lints.times import mean_time
from afsim_lite.builder.scenario import Scenario
from afsim_lite.builder.wiring import Station
from afsim_lite.models.message import INITIAL_TYPES, SIZE_UNSET, TRACK
from afsim_lite.models.message_processor import Selector
from afsim_lite.models.source import SourceSettings


class Kind(NamedTuple):
    """None stands for anything. `sender` is what the sender is to the platform that has it."""

    type: str | None
    subtype: str | None
    size: float | None
    sender: str | None
    may_have_details: bool


UNKNOWN = Kind(None, None, None, None, True)


def made_by(station: Station, scenario: Scenario) -> Iterator[tuple[Kind, float]]:
    """What a source or a sensor sends, and how many a second it is sure to keep sending."""
    own = station.own
    if isinstance(own, SourceSettings) and own.maximum_count != 0:
        size = own.message_size
        size = _listed_size(own.message_type, scenario) if size == SIZE_UNSET else size
        interval, count = mean_time(own.interval), own.maximum_count
        rate = 0.0
        if interval and isinstance(count, int) and (count + 1) * interval > scenario.end_time:
            rate = 1.0 / interval
        yield Kind(own.message_type, own.message_subtype, size, "self", False), rate
    elif station.settings.kind == "sensor":
        type = INITIAL_TYPES[TRACK]
        yield Kind(type, "", _listed_size(type, scenario), "self", True), 0.0


def scripted_rate(station: Station, calls: Calls) -> float:
    """How many messages a second a processor's periodic scripts are sure to send."""
    rate = 0.0
    for draft in station.draft.each("hook", "execute"):
        period: float | None = None
        if "at_interval_of" in draft.settings:
            period = mean_time(draft.value("at_interval_of"))
        elif draft.definition.keyword == "on_update" and not calls.may(RETIME, station):
            period = station.settings.scripts.update_interval
        if period and draft.definition.script is not None:
            rate += sends_per_run(draft.definition.script) / period
    return rate


def selects(selector: Selector, kind: Kind) -> bool | None:
    """None if only the run can tell."""
    answers = [
        None if known is None else known == wanted
        for wanted, known in ((selector.type, kind.type), (selector.subtype, kind.subtype))
        if wanted is not None
    ]
    if selector.senders:
        answers.append(None if kind.sender is None else kind.sender in selector.senders)
    if selector.details:
        answers.append(None if kind.may_have_details else False)
    if False in answers:
        return False
    return None if None in answers or selector.script is not None else True


def _listed_size(type: str, scenario: Scenario) -> float:
    world = scenario.world
    return world.message_sizes.get(type, world.default_message_size or SIZE_UNSET)
