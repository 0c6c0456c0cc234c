"""How fast a container or a transactor lets an exchange go."""

from __future__ import annotations

from afsim_lite.kernel.clock import HALF_TICK
from afsim_lite.kernel.streams import CONSTANT, Distribution, mean_of
from afsim_lite.models.host import Host, Variable

# A rate, with zero for no limit; or the time that one unit takes, drawn for each exchange.
Pace = float | Distribution


def pace_of(interval: Distribution) -> Pace:
    """From the time that one unit takes."""
    mean = mean_of(interval)
    if mean < HALF_TICK:
        return 0.0
    return 1.0 / mean if interval.shape == CONSTANT else interval


def read_pace(host: Host, pace: Pace | Variable) -> Pace:
    return pace_of(host.distribution(pace)) if isinstance(pace, Variable) else pace
