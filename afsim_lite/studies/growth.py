"""Tells a queue that is still growing at the end from one that only comes and goes."""

from __future__ import annotations

from collections.abc import Sequence

from afsim_lite.builder.simulation import Simulation
from afsim_lite.models.exchange.processor import ExchangeProcessor
from afsim_lite.models.exchange.transactor import Transactor
from afsim_lite.models.queue import Queue
from afsim_lite.models.world import World
from afsim_lite.studies.intervals import estimate

LOOKS_PER_QUARTER = 4
# A queue at a load of exactly 1 grows by half from the second quarter to the last.
LEAST_RATIO = 1.25
PLAIN_RISE = 10.0
CONFIDENCE = 0.99
EMPTY = [0.0] * 5


class Watch:
    """The queues of processors and comms, and the line of requests for each item."""

    def __init__(self, world: World) -> None:
        self._created = world.created
        self._known = 0
        self._queues: list[tuple[str, Queue]] = []
        self._patient: list[Transactor] = []

    def lengths(self) -> dict[str, int]:
        """How many wait now, wherever any do."""
        self._find_newcomers()
        lengths = {name: queue.waiting for name, queue in self._queues if queue.waiting}
        for requestor in self._patient:
            if (exchange := requestor.exchange) is not None and exchange.offeror is None:
                name = f"requests for {exchange.request.item}"
                lengths[name] = lengths.get(name, 0) + 1
        return lengths

    def _find_newcomers(self) -> None:
        for platform in self._created[self._known :]:
            for part in platform.parts:
                if isinstance(queue := getattr(part, "queue", None), Queue):
                    self._queues.append((".".join(part.path), queue))
                elif isinstance(part, ExchangeProcessor):
                    transactors = part.transactors.values()
                    self._patient += (each for each in transactors if each.settings.wait_in_line)
        self._known = len(self._created)


def run_watching_queues(simulation: Simulation) -> dict[str, list[float]]:
    """Runs to the end. Gives each queue's mean length in each quarter, then its last length."""
    backlogs: dict[str, list[float]] = {}
    watch = Watch(simulation.world)
    looks = 4 * LOOKS_PER_QUARTER
    for look in range(looks):
        simulation.run_until(simulation.end_time * (look + 1) / looks)
        for name, waiting in watch.lengths().items():
            lengths = backlogs.setdefault(name, EMPTY.copy())
            lengths[look // LOOKS_PER_QUARTER] += waiting / LOOKS_PER_QUARTER
            lengths[-1] = waiting if look == looks - 1 else 0
    simulation.run()
    return backlogs


def is_growing(runs: Sequence[list[float]], is_exact: bool) -> bool:
    """The first quarter is left out, since every queue that starts empty grows in it."""
    _, second, third, fourth, last = (sum(each) / len(runs) for each in zip(*runs, strict=True))
    if not second <= third < min(fourth, last) or fourth < max(LEAST_RATIO * second, second + 1):
        return False
    rises = [each[3] - each[1] for each in runs]
    # A few runs give no useful interval, but they can agree on a large rise.
    if is_exact or (min(rises) > 0 and fourth - second >= PLAIN_RISE):
        return True
    rise = estimate(rises, confidence=CONFIDENCE)
    return rise.ci_low is not None and rise.ci_low > 0
