"""Keeps a run in step with the wall clock."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from afsim_lite.builder.simulation import Simulation
from afsim_lite.kernel.clock import to_seconds

if TYPE_CHECKING:
    from afsim_lite.dis.link import Link

# These are seconds of the wall clock.
LONGEST_WAIT = 0.5  # so that a progress bar moves
FLUSH_INTERVAL = 0.02  # so that a busy link does not flush at every datagram
CATCH_UP = 0.005  # how much of a backlog is run between two looks at the link


class Pacer:
    """A run that has fallen behind goes as fast as it can until it is on time again."""

    def __init__(self, simulation: Simulation, rate: float, link: Link | None) -> None:
        self._simulation = simulation
        self._rate = rate
        self._link = link
        self._began: float | None = None
        self._flushed = -math.inf

    def run_until(self, seconds: float, flush: Callable[[], object]) -> None:
        simulation = self._simulation
        end = min(seconds, simulation.end_time)
        reached = simulation.now
        simulation.run_until(reached, flush)
        if self._began is None:  # initialization takes no time
            self._began = time.monotonic()
        while reached < end and not simulation.has_stopped:
            ticks = simulation.world.scheduler.next_time()
            due = end if ticks is None else min(end, to_seconds(ticks))
            has_news = self._wait(self._began + due / self._rate, flush)
            clock = (time.monotonic() - self._began) * self._rate
            if has_news and self._link is not None:
                # What has arrived goes ahead of the next timer, which may be the wait for it.
                simulation.run_until(min(clock, due - 1e-6), flush)
                self._link.read()
            reached = min(clock, end, due + CATCH_UP * self._rate)
            simulation.run_until(reached, flush)

    def _wait(self, deadline: float, flush: Callable[[], object]) -> bool:
        """Says whether a datagram has come."""
        longest = self._flushed + FLUSH_INTERVAL - time.monotonic()
        if longest <= 0.0:
            flush()
            self._flushed, longest = time.monotonic(), LONGEST_WAIT
        seconds = max(0.0, min(deadline - time.monotonic(), longest))
        if self._link is not None:
            return self._link.wait(seconds)
        time.sleep(seconds)
        return False
