"""The order in which scripts sort things, and go through maps and sets."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable
from typing import Any

from afsim_lite.models.exchange.container import Container
from afsim_lite.models.exchange.transactor import Transactor
from afsim_lite.models.message import Message
from afsim_lite.models.part import Part
from afsim_lite.models.platform import Platform

# Python's sort does not heed Ctrl-C, so more than this are sorted in pieces.
MOST_AT_ONCE = 200_000


def in_order(items: Iterable[Any]) -> list[Any]:
    """Ascending; objects in the order of their creation."""
    found = list(items)
    key = None if found and isinstance(found[0], str | int | float) else _age
    if len(found) <= MOST_AT_ONCE:
        return sorted(found, key=key)
    starts = range(0, len(found), MOST_AT_ONCE)
    pieces = [sorted(found[start : start + MOST_AT_ONCE], key=key) for start in starts]
    return list(heapq.merge(*pieces, key=key))


def entries_in_order(entries: dict[Any, Any]) -> list[tuple[Any, Any]]:
    return [(key, entries[key]) for key in in_order(entries)]


def values_in_order(entries: dict[Any, Any]) -> list[Any]:
    return [entries[key] for key in in_order(entries)]


def _age(thing: Any) -> tuple[float, ...]:
    if isinstance(thing, Platform):
        return (thing.index,)
    if isinstance(thing, Part):
        return thing.platform.index, thing.platform.parts.index(thing)
    if isinstance(thing, Message):
        return thing.serial or math.inf, thing.birth
    if isinstance(thing, Container | Transactor):
        owner = thing.processor
        return *_age(owner), [*owner.containers.values(), *owner.transactors.values()].index(thing)
    return () if thing is None else (thing.birth,)
