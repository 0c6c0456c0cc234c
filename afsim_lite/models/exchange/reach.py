"""How far apart the two sides of an exchange may be."""

from __future__ import annotations

import math
from typing import final


@final
class Reach:
    """That of one transactor, or the widest of a group's, which bounds a search among them."""

    def __init__(self, limit: float = 0.0, ignores_distance: bool = False) -> None:
        self._limit = limit
        self._ignores_distance = ignores_distance

    def widen_to(self, other: Reach) -> None:
        self._limit = max(self._limit, other._limit)
        self._ignores_distance = self._ignores_distance or other._ignores_distance

    def shared_with(self, other: Reach) -> float:
        if self._ignores_distance or other._ignores_distance:
            return math.inf
        return min(self._limit, other._limit)
