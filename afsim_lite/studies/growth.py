"""Tells a queue that is still growing at the end from one that only comes and goes."""

from __future__ import annotations

from collections.abc import Sequence

from afsim_lite.builder.simulation import Simulation
from afsim_lite.models.queue import Queue
from afsim_lite.studies.intervals import estimate

LOOKS_PER_QUARTER = 4
# A queue at a load of exactly 1 grows by half from the second quarter to the last.
LEAST_RATIO = 1.25
PLAIN_RISE = 10.0
CONFIDENCE = 0.99
EMPTY = [0.0] * 5


def run_watching_queues(simulation: Simulation) -> dict[str, list[float]]:
    """Runs to the end. Gives each queue's mean length in each quarter, then its last length."""
    backlogs: dict[str, list[float]] = {}
    queues: list[tuple[str, Queue]] = []
    created, known = simulation.world.created, 0
    looks = 4 * LOOKS_PER_QUARTER
    for look in range(looks):
        simulation.run_until(simulation.end_time * (look + 1) / looks)
        for platform in created[known:]:
            for part in platform.parts:
                if isinstance(queue := getattr(part, "queue", None), Queue):
                    queues.append((".".join(part.path), queue))
        known = len(created)
        for name, queue in queues:
            if queue.waiting:
                lengths = backlogs.setdefault(name, EMPTY.copy())
                lengths[look // LOOKS_PER_QUARTER] += queue.waiting / LOOKS_PER_QUARTER
                lengths[-1] = queue.waiting if look == looks - 1 else 0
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
