"""A container as one tender and one starting level, however many edits and forms made it."""

from __future__ import annotations

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.random_values import Reference
from afsim_lite.builder.wiring import Wiring
from afsim_lite.models.exchange.container import ContainerSettings
from afsim_lite.models.exchange.processor import ExchangeSettings
from afsim_lite.syntax.tree import Use


def settled_containers(wiring: Wiring) -> dict[Draft, ContainerSettings]:
    return {
        station.draft.children["container", own.name]: own
        for station in wiring.stations
        if isinstance(station.own, ExchangeSettings)
        for own in station.own.containers
    }


def deciding_uses(draft: Draft, own: ContainerSettings) -> tuple[list[Use], Use | None]:
    """The tender's commands that gave the settled values, and the one that gave the level."""
    uses = [use for tender in draft.each("tender") for use in tender.settings.values()]
    uses += draft.settings.values()

    def giving(value: object, *keys: str) -> Use | None:
        for use in reversed(uses):
            if use.command.key in keys and (use.value == value or isinstance(use.value, Reference)):
                return use
        return None

    capacity = giving(own.capacity, "maximum_quantity", "quantity")
    level = giving(own.initial_quantity, "initial_quantity", "quantity")
    return list(filter(None, [capacity, giving(own.pace, "rate")])), level
