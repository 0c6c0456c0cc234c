"""Catches a message that circles a loop of links while no time passes.

A few laps are ordinary, as when a router sees a message again after a script has changed it. So
paths are recorded only after a broadcast, or once deliveries nest or crowd suspiciously.
"""

from __future__ import annotations

from collections import Counter
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import TYPE_CHECKING, Final, NamedTuple, final

from afsim_lite.interrupts import heed_interrupt
from afsim_lite.kernel.errors import RunError
from afsim_lite.kernel.scheduler import Scheduler
from afsim_lite.models.message import Message
from afsim_lite.stacks import on_large_stack

if TYPE_CHECKING:
    from afsim_lite.models.part import Part
    from afsim_lite.models.processor import Processor

SUSPICIOUS_DEPTH: Final = 50
SUSPICIOUS_CROWD: Final = 2_000
MOST_LAPS: Final = 100
# A loop that multiplies its messages would fill the memory long before its hundredth lap.
STORM_CROWD: Final = 250_000
MOST_LAPS_IN_A_STORM: Final = 3
# Each link in a row takes room on the C stack, so a long chain moves to a large one.
LONG_CHAIN: Final = 300
LONGEST_CHAIN: Final = 5_000
HOPS_PER_HEEDING: Final = 64


@final
class Hop:
    """The latest part on a path that took no time."""

    def __init__(self, part: Part, previous: Hop | None, time: int) -> None:
        self.part = part
        self.previous = previous
        self.time = time
        self.length: int = 1 if previous is None else previous.length + 1
        # Numbers the broadcast from which this path descends; 0 if there was none.
        self.cascade: int = 0 if previous is None else previous.cascade

    def parts(self, since_cascade: int = 0) -> list[Part]:
        found: list[Part] = []
        hop: Hop | None = self
        while hop is not None and hop.cascade >= since_cascade:
            found.append(hop.part)
            hop = hop.previous
        return found[::-1]


class Echo(NamedTuple):
    """A broadcast that another has set off: how many of those, the latest path, and who made it."""

    times: int
    hop: Hop
    part: Part


@final
class LoopWatch:
    def __init__(self, scheduler: Scheduler) -> None:
        # Queues and comms carry this across the scheduler with the message.
        self.path: Hop | None = None
        self._scheduler = scheduler
        self._depth = 0
        self._hops = 0
        self._cascades = 0
        # Kept only in a storm, by cascade and the last part on the path.
        self._echoes: dict[tuple[int, Part], Echo] = {}
        self._storm_time = 0
        scheduler.explain_crowd = self._explain_storm

    def deliver(self, processor: Processor, message: Message) -> None:
        self._depth += 1
        self._scheduler.crowd += 1
        if (
            self.path is None
            and self._depth < SUSPICIOUS_DEPTH
            and self._scheduler.crowd < SUSPICIOUS_CROWD
        ):
            processor.receive(message)
        else:
            before = self.path
            self.pass_through(processor)
            if self._depth == LONG_CHAIN:
                on_large_stack(processor.receive, message)
            else:
                processor.receive(message)
            self.path = before
        self._depth -= 1

    def pass_through(self, part: Part) -> None:
        scheduler = self._scheduler
        previous = self._current_path()
        if (
            previous is None
            and self._depth < SUSPICIOUS_DEPTH
            and scheduler.crowd < SUSPICIOUS_CROWD
        ):
            self.path = None
            return
        hop = Hop(part, previous, scheduler.now)
        self.path = hop
        self._hops += 1
        if self._hops % HOPS_PER_HEEDING == 0:
            heed_interrupt()
        if scheduler.crowd > scheduler.crowd_limit:
            self._check_laps(hop, 1)
            raise scheduler.standstill(part.origin)
        if self._depth > LONGEST_CHAIN:
            self._check_laps(hop, 1)
            raise part.failure(
                f"a message passed through more than {LONGEST_CHAIN:,} internal links at once",
                help="break the chain with a WSF_DELAY_PROCESSOR; its delay may be zero",
            )
        # Checking only at each doubling keeps a long, innocent path linear.
        if hop.length > MOST_LAPS_IN_A_STORM and hop.length & (hop.length - 1) == 0:
            is_storm = scheduler.crowd > STORM_CROWD
            self._check_laps(hop, MOST_LAPS_IN_A_STORM if is_storm else MOST_LAPS)

    def broadcast(self, part: Part) -> None:
        """Notes that a message multiplies here. The caller restores `path` afterwards."""
        hop = self._current_path()
        if hop is None or hop.cascade == 0:
            self._cascades += 1
            if hop is not None and hop.part is part:
                hop = hop.previous  # or this one visit would look like a lap
            self.path = hop = Hop(part, hop, self._scheduler.now)
            hop.cascade = self._cascades
        elif self._scheduler.crowd > STORM_CROWD:
            if self._storm_time != hop.time:
                self._storm_time = hop.time
                self._echoes.clear()
            key = (hop.cascade, hop.part)
            count = self._echoes[key].times + 1 if key in self._echoes else 1
            self._echoes[key] = Echo(count, hop, part)
            if count > MOST_LAPS_IN_A_STORM and count & (count - 1) == 0:
                self._check_echoes(hop)

    def _current_path(self) -> Hop | None:
        hop = self.path
        return hop if hop is not None and hop.time == self._scheduler.now else None

    def _check_echoes(self, start: Hop) -> None:
        """Looks for parts that keep setting off each other's broadcasts.

        Among many peers the memory is full before any one copy has gone round, so this joins
        the paths of different copies.
        """
        walked: list[Part] = []
        echoing: dict[Part, int] = {}
        hop: Hop | None = start
        while hop is not None:
            echo = self._echoes.get((start.cascade, hop.part))
            if echo is not None and echo.times > 1:
                if hop.part in echoing:
                    raise _loop_error(walked[echoing[hop.part] :][::-1])
                echoing[hop.part] = len(walked)
                hop = echo.hop
            walked.append(hop.part)
            hop = hop.previous

    def _explain_storm(self) -> str:
        """Many first broadcasts fill an instant before any comes back; join them by their parts."""
        # By a part that broadcast, and one whose broadcast set it off: the parts in between.
        ways: dict[Part, dict[Part, list[Part]]] = {}
        for echo in self._echoes.values():
            if echo.hop.time == self._scheduler.now:
                way = echo.hop.parts(echo.hop.cascade)
                ways.setdefault(echo.part, {})[way[0]] = way[1:]
        try:
            TopologicalSorter(ways).prepare()
        except CycleError as error:
            loop = [part for one, other in pairwise(error.args[1]) for part in ways[other][one]]
            if loop:
                return f", and these parts set off each other's broadcasts: {_round(loop)}"
        return ""

    def _check_laps(self, hop: Hop, allowed: int) -> None:
        visits = Counter(hop.parts())
        if max(visits.values()) > allowed:
            raise _loop_error([part for part, count in visits.items() if count > 1])


def _round(parts: list[Part]) -> str:
    return " -> ".join(part.label() for part in [*parts, parts[0]])


def _loop_error(parts: list[Part]) -> RunError:
    return parts[0].failure(
        f"a message circles a loop of links without time passing: {_round(parts)}",
        help="put a delay in the loop, or end it with ignore_message or SuppressMessage()",
    )
