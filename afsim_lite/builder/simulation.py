"""One run of a scenario."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from afsim_lite.builder.interpreter import (
    free_leftovers,
    no_collection,
    rare_collection,
    room_to_recurse,
)
from afsim_lite.builder.scenario import Scenario
from afsim_lite.kernel.clock import to_seconds, to_ticks
from afsim_lite.kernel.errors import RunError
from afsim_lite.kernel.events import EventKind, Listener
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.streams import Seeds
from afsim_lite.models.events import EVENTS
from afsim_lite.models.loops import LONGEST_CHAIN
from afsim_lite.models.world import World
from afsim_lite.scripts.faults import FAULTS, ScriptFrame, as_run_error, call_chain, script_origin
from afsim_lite.scripts.file_access import FileAccess
from afsim_lite.scripts.observers import attach

# Compiled code does not see Ctrl-C, so events are fired in batches of about this many seconds.
BATCH_SECONDS = 0.05
FRAMES_PER_STEP = 8


class RunFailure(Exception):
    """A run stopped at `time`. `calls` are the scripts that were running, innermost first."""

    def __init__(
        self,
        message: str,
        help: str,
        origin: str,
        platform: str,
        time: float,
        calls: list[ScriptFrame],
    ) -> None:
        super().__init__(message, help, origin, platform, time, calls)
        self.message = message
        self.help = help
        self.origin = origin
        self.platform = platform
        self.time = time
        self.calls = calls

    def __str__(self) -> str:
        return f"{self.origin}: {self.message}, at {self.time:.12g} s".removeprefix(": ")


class Simulation:
    """`write` takes what scripts print. Metrics restart at `warmup`. Times are in seconds.

    Without an `output_dir`, what scripts write to files is dropped. A caller with other rules
    for those files hands in its own `files`.
    """

    def __init__(
        self,
        scenario: Scenario,
        *,
        seed: int | None = None,
        run_number: int | None = None,
        end_time: float | None = None,
        warmup: float = 0.0,
        write: Callable[[str], object] = len,
        output_dir: str | None = None,
        files: FileAccess | None = None,
    ) -> None:
        self.scenario = scenario
        self.seed = _whole(scenario.seed if seed is None else seed, "seed")
        self.run_number = _whole(
            scenario.run_numbers[0] if run_number is None else run_number, "run number"
        )
        self.end_time = scenario.end_time if end_time is None else float(end_time)
        self.warmup = warmup = float(warmup)
        if not (0 <= self.end_time < math.inf and 0 <= warmup < math.inf):
            raise ValueError("the end time and the warm-up must be finite, and not negative")
        if warmup > 0 and warmup >= self.end_time:
            raise ValueError(
                f"the warm-up leaves nothing to measure: the run ends at {self.end_time:.12g} s"
            )
        seeds = Seeds(self.seed, self.run_number)
        inputs = [file.path for file in scenario.files]
        self.files = files or FileAccess(output_dir, inputs, self.run_number, scenario.file_history)
        self.world = World(
            scenario.world, seeds, to_ticks(self.end_time), write, script_origin, self.files
        )
        self._warmup_end = to_ticks(warmup)
        self._has_started = False
        self._is_over = False
        self._batch = 16
        self._final_metrics: Metrics | None = None

    @property
    def now(self) -> float:
        return to_seconds(self.world.scheduler.now)

    @property
    def has_stopped(self) -> bool:
        """Whether no event will fire any more, even short of the end time."""
        return self._is_over or self.world.scheduler.stopped

    @property
    def ended_in_warmup(self) -> bool:
        """Whether a script terminated the run before there was anything to measure."""
        scheduler = self.world.scheduler
        return scheduler.stopped and self._warmup_end > 0 and scheduler.now <= self._warmup_end

    def subscribe(self, listener: Listener, kinds: Iterable[EventKind] | None = None) -> None:
        self.world.events.subscribe(EVENTS.values() if kinds is None else kinds, listener)

    def run(self, between_batches: Callable[[], object] = bool) -> None:
        """Runs to the end time, or until a script terminates the run."""
        self.run_until(self.end_time, between_batches)
        if not self._is_over:
            with self._running():
                self.world.finish()
                self.files.close_all()
            self._is_over = True

    def run_until(self, seconds: float, between_batches: Callable[[], object] = bool) -> None:
        """Fires the events up to and including that time, but none after the end time."""
        if self._is_over:
            return
        until = min(to_ticks(seconds), self.world.end_time)
        with self._running():
            if not self._has_started:
                self._start()
            if self.world.scheduler.now < self._warmup_end <= until:
                self._advance(self._warmup_end, between_batches)
                self.world.restart_metrics()
            self._advance(until, between_batches)

    def metrics(self) -> Metrics:
        metrics = self._final_metrics
        if metrics is None:
            with no_collection():
                metrics = self.world.metrics()
            if self.ended_in_warmup:  # a zero would pass for a measurement, and enter averages
                metrics.values = dict.fromkeys(metrics.values)
                metrics.samples.clear()
        if self._is_over:
            self._final_metrics = metrics
        return metrics

    def _start(self) -> None:
        self._has_started = True
        free_leftovers()
        # Last, so that logs hear of an event before they hear of what its observers do.
        for observer in self.scenario.observers:
            attach(observer, self.world)
        with no_collection():
            self.world.populate()
        self.world.start()

    def _advance(self, until: int, between_batches: Callable[[], object]) -> None:
        while True:
            began = time.perf_counter()
            if self.world.scheduler.run(until, self._batch):
                return
            is_quick = time.perf_counter() - began < BATCH_SECONDS / 2
            self._batch = self._batch * 2 if is_quick else max(1, self._batch * 3 // 4)
            between_batches()

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            depth = LONGEST_CHAIN + self.world.limits.call_depth
            with room_to_recurse(FRAMES_PER_STEP * depth), rare_collection():
                yield
        except FAULTS as fault:
            self._is_over = True
            with suppress(RunError):  # the first fault is the one to tell
                self.files.close_all()
            error, calls = as_run_error(fault), call_chain(fault)
            origin = error.origin or (calls[0].origin if calls else "")
            platform = error.platform or next(
                (each.platform for each in calls if each.platform), ""
            )
            raise RunFailure(error.message, error.help, origin, platform, self.now, calls) from None


def _whole(number: float, what: str) -> int:
    """Streams derive from how a number is written, so a NumPy 7 or 7.0 must become a plain 7."""
    if isinstance(number, str) or number < 0 or number != int(number):
        raise ValueError(f"the {what} must be a whole number that is not negative, not {number!r}")
    return int(number)
