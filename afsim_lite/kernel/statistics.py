"""Running statistics in memory that does not grow with the length of a run."""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from afsim_lite.interrupts import heed_interrupt

# Each bin is 0.9% wider than the last, which bounds the error of a quantile.
BINS_PER_E_FOLD: Final = 112.0
# Keeps every index above zero, where truncating is rounding down, and is faster.
BIN_OF_ONE: Final = 100_000.0


@final
@mypyc_attr(acyclic=True)
class Bin:
    def __init__(self) -> None:
        self.count: i64 = 0
        self.total = 0.0


@final
class Histogram:
    """Positive values, in bins of equal ratio over the range seen so far."""

    def __init__(self) -> None:
        self.bins: list[Bin | None] = []
        self.first: i64 = 0

    def add(self, value: float, count: i64) -> None:
        index: i64 = int(math.log(value) * BINS_PER_E_FOLD + BIN_OF_ONE)
        index -= self.first
        if index < 0 or index >= len(self.bins):
            index = self._widen(index)
        found = self.bins[index]
        if found is None:
            found = Bin()
            self.bins[index] = found
        found.count += count
        found.total += value * float(count)

    def groups(self) -> list[tuple[float, int]]:
        return [
            (each.total / float(each.count), each.count) for each in self.bins if each is not None
        ]

    def _widen(self, index: i64) -> i64:
        if not self.bins:
            self.first = index
            index = 0
        if index < 0:
            self.bins = [None] * -index + self.bins
            self.first += index
            return 0
        self.bins.extend([None] * (index + 1 - len(self.bins)))
        return index


@final
class Samples:
    """The count, mean and extremes of some values, and their quantiles within 1%."""

    def __init__(self) -> None:
        self.count = 0
        self.total = 0.0
        self.least = math.inf
        self.most = -math.inf
        self._zeros: i64 = 0
        self._positive = Histogram()
        self._negative = Histogram()

    def add(self, value: float, count: int = 1) -> None:
        self.count += count
        self.total += value * float(count)
        if value < self.least:
            self.least = value
        if value > self.most:
            self.most = value
        if value > 0.0:
            self._positive.add(value, count)
        elif value == 0.0:
            self._zeros += count
        else:
            self._negative.add(-value, count)

    def groups(self) -> list[tuple[float, int]]:
        """The mean and count of each bin, ascending. Adding these to other samples pools them."""
        below = [(-value, count) for value, count in reversed(self._negative.groups())]
        zeros = [(0.0, self._zeros)] if self._zeros else []
        return below + zeros + self._positive.groups()

    def quantile(self, percent: int) -> float:
        """The smallest value that `percent` of the values do not exceed."""
        rank = (self.count * percent + 99) // 100
        if rank < self.count:
            for value, count in self.groups():
                rank -= count
                if rank <= 0:
                    return min(max(value, self.least), self.most)
        return self.most

    def statistic(self, name: str) -> float | None:
        """`mean`, `min`, `max` or a percentile such as `p95`; None if there are no values."""
        if self.count == 0:
            return None
        if name == "mean":
            return self.total / self.count
        if name == "min":
            return self.least
        return self.most if name == "max" else self.quantile(int(name[1:]))


@final
class Gauge:
    """The time-weighted mean and the extremes of a quantity."""

    def __init__(self, now: int, value: float = 0.0) -> None:
        self.value = value
        self.least = value
        self.most = value
        self._since = now
        self._changed = now
        self._area = 0.0

    def step(self, now: int, value: float) -> None:
        """The quantity held its last value until now, and jumps to this one."""
        self._area += self.value * float(now - self._changed)
        self._reach(now, value)

    def ramp(self, now: int, value: float) -> None:
        """The quantity moved evenly from its last value to this one."""
        self._area += (self.value + value) / 2.0 * float(now - self._changed)
        self._reach(now, value)

    def restart(self, now: int) -> None:
        self.least = self.most = self.value
        self._since = self._changed = now
        self._area = 0.0

    def mean(self, now: int) -> float:
        if now == self._since:
            return self.value
        return (self._area + self.value * float(now - self._changed)) / float(now - self._since)

    def _reach(self, now: int, value: float) -> None:
        self._changed = now
        self.value = value
        if value > self.most:
            self.most = value
        elif value < self.least:
            self.least = value


@final
class Metrics:
    """A run's results by dotted name. A value that is unknown or unlimited is None."""

    def __init__(self) -> None:
        self.values: dict[str, int | float | None] = {}
        # The samples behind each quantile metric, so that runs can be pooled.
        self.samples: dict[str, Samples] = {}
        # Each name's owner, such as ("tanker", "supply", "hose"); names may hold dots themselves.
        self.owners: dict[str, tuple[str, ...]] = {}

    def put(self, owner: tuple[str, ...], metric: str, value: int | float | None) -> str:
        heed_interrupt()
        name = ".".join((*owner, metric))
        self.values[name] = value if value is None or math.isfinite(value) else None
        self.owners[name] = owner
        return name

    def put_samples(
        self, owner: tuple[str, ...], prefix: str, samples: Samples, names: str
    ) -> None:
        for statistic in names.split():
            name = self.put(owner, prefix + statistic, samples.statistic(statistic))
            if statistic.startswith("p"):
                self.samples[name] = samples

    def include(self, other: Metrics) -> None:
        self.values.update(other.values)
        self.samples.update(other.samples)
        self.owners.update(other.owners)
