"""Who is near: the one search behind exchanges and provider look-ups."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, final

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


@final
class Neighbours:
    """A set of platforms that can be searched by distance."""

    def __init__(self) -> None:
        self._members: dict[int, Platform] = {}

    def add(self, platform: Platform) -> None:
        self._members[platform.index] = platform

    def remove(self, platform: Platform) -> None:
        self._members.pop(platform.index, None)

    def indices(self) -> list[int]:
        return sorted(self._members)

    def nearest_to(self, seeker: Platform) -> Iterator[tuple[float, Platform]]:
        """The other members with their slant ranges, nearest first, then by index."""
        here = seeker.location()
        ranked = sorted(
            (here.slant_range_to(member.location()), index)
            for index, member in self._members.items()
            if member is not seeker
        )
        return iter([(distance, self._members[index]) for distance, index in ranked])
