"""Hands the runs that are missing to a pool, in batches, and takes their outcomes in."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import islice

from afsim_lite.studies.design import StudyError
from afsim_lite.studies.outcome import Outcome, lost
from afsim_lite.studies.pools import Pool
from afsim_lite.studies.runner import Batch, Reply
from afsim_lite.studies.tally import Tally

# Long enough to hide the cost of sending a batch; short enough that little is lost with one.
BATCH_SECONDS = 0.1
LARGEST_BATCH = 500
TRIES = 3


class Dispatcher:
    """`open_pool` is called only once there is something to run."""

    def __init__(
        self,
        tallies: list[Tally],
        open_pool: Callable[[], Pool],
        save: Callable[[list[Outcome]], object],
        on_progress: Callable[[int, int], object],
    ) -> None:
        self._tallies = tallies
        self._open_pool = open_pool
        self._save = save
        self._on_progress = on_progress
        self._pool: Pool | None = None
        self._under_way = 0
        self._sizes = [1] * len(tallies)
        self._retries: deque[Batch] = deque()
        self._deaths: Counter[tuple[int, int]] = Counter()
        self._deaths_in_a_row = 0
        self._done = self._total = 0

    def complete(self) -> None:
        """Returns when every tally has the runs that it wants."""
        self._done = sum(tally.done for tally in self._tallies)
        self._total = sum(len(tally.wanted) for tally in self._tallies)
        self._on_progress(self._done, self._total)
        batches = self._batches()
        while self._done < self._total:
            pool = self._pool = self._pool or self._open_pool()
            while self._under_way < pool.capacity():
                batch = self._retries.popleft() if self._retries else next(batches, None)
                if batch is None:
                    break
                pool.submit(batch)
                self._under_way += 1
            if reply := pool.collect():
                self._under_way -= 1
                self._take(reply, pool)
            self._on_progress(self._done, self._total)

    def close(self) -> None:
        if self._pool is not None:
            self._pool.close()

    def _batches(self) -> Iterator[Batch]:
        """Variants take turns, so that each soon shows whether it needs more than one run."""
        turns = deque(enumerate(map(_missing, self._tallies)))
        while turns:
            variant, missing = turns.popleft()
            if runs := list(islice(missing, self._sizes[variant])):
                turns.append((variant, missing))
                yield Batch(variant, runs)

    def _take(self, reply: Reply, pool: Pool) -> None:
        variant, runs = reply.batch
        tally = self._tallies[variant]
        if reply.outcomes is None:
            outcomes = self._after_death(reply.batch, pool)
        else:
            outcomes = reply.outcomes
            self._deaths_in_a_row = 0
            fitting = int(BATCH_SECONDS * len(runs) / max(reply.seconds, 1e-6))
            self._sizes[variant] = max(1, min(fitting, 4 * len(runs), LARGEST_BATCH))
        self._save([each for each in outcomes if each.run in tally.wanted and not each.is_lost])
        done, total = tally.done, len(tally.wanted)
        for outcome in outcomes:
            tally.add(outcome)
        self._done += tally.done - done
        self._total += len(tally.wanted) - total

    def _after_death(self, batch: Batch, pool: Pool) -> list[Outcome]:
        """Tries each run again alone, and gives up those that keep killing their workers."""
        self._deaths_in_a_row += 1
        if self._deaths_in_a_row > TRIES * (pool.capacity() + 1):
            raise StudyError("the workers keep dying; if memory is short, try fewer --jobs")
        given_up = []
        for run in batch.runs:
            self._deaths[batch.variant, run] += 1
            if self._deaths[batch.variant, run] < TRIES:
                self._retries.append(Batch(batch.variant, [run]))
            else:
                given_up.append(lost(batch.variant, run, f"its worker died {TRIES} times"))
        return given_up


def _missing(tally: Tally) -> Iterator[int]:
    for run in tally.wanted:
        if tally.is_exact:
            return
        if not tally.has(run):
            yield run
