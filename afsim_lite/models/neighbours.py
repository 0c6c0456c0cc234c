"""Who is near: the one search behind sensors, exchanges and provider look-ups.

A k-d tree holds where its members were when it was built, and how fast they can have moved since.
That bounds each one's distance from below, so a search works out few true positions. The bounds
loosen as time passes, and the tree is rebuilt once searches have wasted as much as that costs.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from heapq import heappop, heappush
from operator import attrgetter
from typing import TYPE_CHECKING, Final, final

from afsim_lite.interrupts import heed_interrupt
from afsim_lite.kernel.clock import to_seconds
from afsim_lite.models.geodesy import Point

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform

LEAF_SIZE: Final = 8
STEPS_PER_HEEDING: Final = 1024
# Metres by which a bound is lowered, to cover round-off and the snap to an exact arrival.
MARGIN: Final = 1.0
# In a search's heap, at equal distance a bound must be looked into before a result is given out.
# Exact distances then go by twice the index, plus one for a platform, which follows its box.
BOX: Final = 0
BOUND: Final = 1
EXACT: Final = 2


@final
class Entry:
    """A platform in the tree. One that has left stays there, in case it comes back."""

    def __init__(self, platform: Platform) -> None:
        heed_interrupt()
        self.platform = platform
        self.index: int = platform.index
        self.anchor = platform.location()
        self.x = self.anchor.x
        self.y = self.anchor.y
        self.z = self.anchor.z
        self.pace = platform.top_pace
        self.is_present = True


@final
class Box:
    def __init__(self, entries: list[Entry]) -> None:
        xs, ys, zs = [e.x for e in entries], [e.y for e in entries], [e.z for e in entries]
        self.low = (min(xs), min(ys), min(zs))
        self.high = (max(xs), max(ys), max(zs))
        self.pace = max([entry.pace for entry in entries])
        self.entries = entries
        self.halves: list[Box] = []
        # A fleet that stands in one spot ties in distance, so its boxes are ordered by index.
        self.spot: Point | None = None
        if self.pace == 0.0 and self.low == self.high:
            self.spot = entries[0].anchor
            entries.sort(key=attrgetter("index"))
        self.first_index = entries[0].index
        if len(entries) > LEAF_SIZE:
            heed_interrupt()
            widths = [
                self.high[0] - self.low[0],
                self.high[1] - self.low[1],
                self.high[2] - self.low[2],
            ]
            entries.sort(key=attrgetter("xyz"[widths.index(max(widths))]))
            middle = len(entries) // 2
            self.halves = [Box(entries[:middle]), Box(entries[middle:])]
            self.entries = []

    def distance_from(self, point: Point) -> float:
        dx = max(0.0, max(self.low[0] - point.x, point.x - self.high[0]))
        dy = max(0.0, max(self.low[1] - point.y, point.y - self.high[1]))
        dz = max(0.0, max(self.low[2] - point.z, point.z - self.high[2]))
        return math.sqrt(dx * dx + dy * dy + dz * dz)


@final
class Neighbours:
    """A set of platforms that can be searched by distance."""

    def __init__(self) -> None:
        self._members: dict[int, Platform] = {}
        self._entries: dict[int, Entry] = {}
        # Members that the tree does not cover, which every search looks at.
        self._loose: dict[int, Platform] = {}
        self._root: Box | None = None
        self._built = 0
        self._waste = 0.0

    def add(self, platform: Platform) -> None:
        if platform.index in self._members:
            return
        self._members[platform.index] = platform
        if self not in platform.neighbourhoods:
            platform.neighbourhoods.append(self)
        entry = self._entries.get(platform.index)
        if entry is None:
            self._loose[platform.index] = platform
        else:
            entry.is_present = True

    def remove(self, platform: Platform) -> None:
        self._members.pop(platform.index, None)
        self._loose.pop(platform.index, None)
        entry = self._entries.get(platform.index)
        if entry is not None:
            entry.is_present = False

    def lose_track_of(self, platform: Platform) -> None:
        """The platform has jumped, or is faster than it ever was."""
        entry = self._entries.pop(platform.index, None)
        if entry is not None and entry.is_present:
            entry.is_present = False
            self._loose[platform.index] = platform

    def indices(self) -> list[int]:
        return sorted(self._members)

    def nearest_to(
        self, seeker: Platform, reach: float = math.inf
    ) -> Iterator[tuple[float, Platform]]:
        """The other members within `reach`, with slant ranges; nearest first, then by index."""
        now = seeker.scheduler.now
        if self._waste + len(self._loose) > len(self._members):
            self._rebuild(now)
        here = seeker.location()
        age = to_seconds(now - self._built)
        heap: list[tuple[float, int, int, object]] = []
        for platform in self._loose.values():
            heappush(heap, (0.0, BOUND, platform.index, platform))
        if self._root is not None:
            heappush(heap, (0.0, BOX, 0, self._root))
        boxes = steps = 0
        while heap:
            steps += 1
            if steps % STEPS_PER_HEEDING == 0:
                heed_interrupt()
            distance, kind, index, found = heappop(heap)
            if distance > reach:
                return
            if isinstance(found, Box):
                for half in found.halves:
                    if half.spot is None:
                        boxes += 1
                        bound = half.distance_from(here) - half.pace * age - MARGIN
                        heappush(heap, (bound, BOX, boxes, half))
                    else:
                        exact = here.slant_range_to(half.spot)
                        heappush(heap, (exact, EXACT, 2 * half.first_index, half))
                for entry in found.entries:
                    if not entry.is_present:
                        self._waste += 0.02
                    elif (
                        bound := entry.anchor.chord_to(here) - entry.pace * age - MARGIN
                    ) <= reach:
                        heappush(heap, (bound, BOUND, entry.index, entry.platform))
            elif kind == EXACT:
                self._waste -= 1.0
                yield distance, self._members[index // 2]
            elif found is not seeker:
                self._waste += 1.0
                distance = here.slant_range_to(self._members[index].location())
                heappush(heap, (distance, EXACT, 2 * index + 1, found))

    def _rebuild(self, now: int) -> None:
        self._entries = {index: Entry(platform) for index, platform in self._members.items()}
        self._root = Box(list(self._entries.values())) if self._entries else None
        self._loose = {}
        self._built = now
        self._waste = 0.0
