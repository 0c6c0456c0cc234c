"""What random times come to, given that a negative draw becomes zero."""

import math

from afsim_lite.kernel.streams import NORMAL, Distribution, is_zero, mean_of


def chance_below_zero(time: Distribution) -> float:
    if time.shape != NORMAL or time.parameters[1] == 0.0:
        return 0.0
    mean, sigma = time.parameters
    return math.erfc(mean / sigma / math.sqrt(2.0)) / 2.0


def mean_time(time: object) -> float | None:
    """None if it is read from a script variable."""
    if not isinstance(time, Distribution):
        return None
    if is_zero(time):
        return 0.0
    cut = chance_below_zero(time)
    if cut == 0.0:
        return mean_of(time)
    mean, sigma = time.parameters
    density = math.exp(-((mean / sigma) ** 2) / 2.0) / math.sqrt(math.tau)
    return mean * (1.0 - cut) + sigma * density
