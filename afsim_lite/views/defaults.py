"""The settings that a block leaves at a default which is worth knowing."""

from __future__ import annotations

import math
from collections.abc import Iterator

from afsim_lite.builder.drafts import Draft
from afsim_lite.kernel.streams import CONSTANT, Distribution
from afsim_lite.models.queue import UNLIMITED
from afsim_lite.syntax import units
from afsim_lite.syntax.vocabulary import Command
from afsim_lite.views.routes import route_in

# Elsewhere a zero only says that the thing is not there.
_ZERO_MATTERS = ("consumption_rate",)
_UNITS = {each.name.upper().replace(" ", "-"): each.example() for each in units.DIMENSIONS}


def defaults_of(draft: Draft) -> Iterator[str]:
    if draft.part_type and not draft.part_type.starts_on and "on" not in draft.settings:
        yield "off"
    for command in draft.commands.values():
        is_open = command.key == command.name and command.key not in draft.settings
        is_something = command.default or command.name in _ZERO_MATTERS
        if (
            is_open
            and is_something
            and _applies(command, draft)
            and (text := default_text(command))
        ):
            yield f"{command.name} {text}"


def _applies(command: Command, draft: Draft) -> bool:
    """False where something else in the block decides, or makes the setting pointless."""
    match command.name:
        case "request_below" | "maximum_quantity":
            return False
        case "delay_time":
            return draft.part_type is None and "ignore_message" not in draft.settings
        case "queuing_method" | "queue_limit":
            return "number_of_servers" in draft.settings or "transfer_rate" in draft.settings
        case "maximum_range":
            return draft.part_type is not None and not any(draft.each("mode"))
        case "position":
            return not (draft.child("mover") or route_in(draft))
    return True


def default_text(command: Command) -> str:
    """As a file would give it; empty if it only marks the setting as not given."""
    value, usage = command.default, command.kind.usage
    if isinstance(value, Distribution) and value.shape == CONSTANT:
        return f"{'constant time ' * usage.startswith('constant')}{value.parameters[0]:g} sec"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return value
    if value == (0.0, 0.0):
        return "0n 0e"
    if value in (math.inf, UNLIMITED):
        return "infinite" if "infinite" in command.kind.words else "unlimited"
    if isinstance(value, int | float) and value >= 0:
        return f"{value:.12g} {_UNITS.get(usage.partition(' ')[0], '')}".strip()
    return ""
