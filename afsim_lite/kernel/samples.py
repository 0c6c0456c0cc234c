"""Quantiles and means, in memory that does not grow with the length of a run."""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

# Each bin is 0.9% wider than the last, which bounds the error of a quantile.
BINS_PER_E_FOLD: Final = 112.0
# Keeps every index above zero, where truncating is rounding down, and is faster.
BIN_OF_ONE: Final = 100_000.0
COUNT: Final = 0
TOTAL: Final = 1
FIRST_BATCH: Final = 4
LARGEST_BATCH: Final = 256


@final
class Samples:
    """The count, mean and extremes of some values, and their quantiles within 1%.

    Positive values fall into bins of equal ratio, which cover the range seen so far.
    """

    def __init__(self) -> None:
        self.least = math.inf
        self.most = -math.inf
        # A count and a total for each bin, side by side, so that adding touches one cache line.
        self._bins = vec[float]()
        self._first: i64 = 0
        self._end: i64 = 0
        self._zeros = 0.0
        self._negated: Samples | None = None

    @property
    def count(self) -> int:
        below = 0 if self._negated is None else self._negated.count
        return below + int(self._zeros + self._sum_of_bins(COUNT))

    @property
    def total(self) -> float:
        below = 0.0 if self._negated is None else self._negated.total
        return self._sum_of_bins(TOTAL) - below

    def add(self, value: float, times: float = 1.0) -> None:
        self.add_all(vec[float]([value]), times)

    def add_all(self, values: vec[float], times: float = 1.0) -> None:
        bins, first, end = self._bins, self._first, self._end
        least, most = self.least, self.most
        for value in values:
            if value < least:
                least = value
            if value > most:
                most = value
            if value > 0.0:
                number: i64 = int(math.log(value) * BINS_PER_E_FOLD + BIN_OF_ONE)
                if number < first or number >= end:
                    self._widen(number)
                    bins, first, end = self._bins, self._first, self._end
                slot = (number - first) * 2
                bins[slot] += times
                bins[slot + 1] += value * times
            elif value == 0.0:
                self._zeros += times
            else:
                if self._negated is None:
                    self._negated = Samples()
                self._negated.add(-value, times)
        self.least, self.most = least, most

    def groups(self) -> list[tuple[float, int]]:
        """The mean and count of each bin, ascending. Adding these to other samples pools them."""
        below = [] if self._negated is None else self._negated.groups()
        groups = [(-value, count) for value, count in reversed(below)]
        if self._zeros > 0.0:
            groups.append((0.0, int(self._zeros)))
        bins = self._bins
        for slot in range(0, len(bins), 2):
            if bins[slot] > 0.0:
                groups.append((bins[slot + 1] / bins[slot], int(bins[slot])))
        return groups

    def quantile(self, percent: int) -> float:
        """The smallest value that `percent` of the values do not exceed."""
        count = self.count
        rank = (count * percent + 99) // 100
        return self.most if rank >= count else min(max(self._ranked(rank), self.least), self.most)

    def statistic(self, name: str) -> float | None:
        """`mean`, `min`, `max` or a percentile such as `p95`; None if there are no values."""
        if self.count == 0:
            return None
        if name == "mean":
            return self.total / self.count
        if name == "min":
            return self.least
        return self.most if name == "max" else self.quantile(int(name[1:]))

    def _ranked(self, rank: int) -> float:
        """The mean of the bin that holds the value of that rank; the lowest has rank 1."""
        if self._negated is not None:
            below = self._negated.count
            if rank <= below:
                return -self._negated._ranked(below + 1 - rank)
            rank -= below
        left = rank - self._zeros
        slot: i64 = -2
        while left > 0.0:
            slot += 2
            left -= self._bins[slot]
        return 0.0 if slot < 0 else self._bins[slot + 1] / self._bins[slot]

    def _sum_of_bins(self, start: i64) -> float:
        total = 0.0
        for slot in range(start, len(self._bins), 2):
            total += self._bins[slot]
        return total

    def _widen(self, number: i64) -> None:
        """Takes in a bin, with some to spare, so that creeping values cause few copies."""
        if self._end == self._first:
            self._first = self._end = number
        spare = (self._end - self._first) // 4
        if number < self._first:
            bins = _zeros(2 * (self._first - number + spare))
            self._bins = extend(bins, self._bins)
            self._first = number - spare
        else:
            self._bins = extend(self._bins, _zeros(2 * (number + 1 + spare - self._end)))
            self._end = number + 1 + spare


def _zeros(count: i64) -> vec[float]:
    return vec[float]([0.0] * count)


@final
class Intake:
    """Hands values to `Samples` in batches, which spares a cache miss for each of them."""

    def __init__(self) -> None:
        self._batch = vec[float]()
        self._used: i64 = 0
        self._size: i64 = 0
        self._samples = Samples()

    def add(self, value: float) -> None:
        used = self._used
        if used == self._size:
            self._renew()
            used = 0
        self._batch[used] = value
        self._used = used + 1

    def samples(self) -> Samples:
        self._samples.add_all(self._batch[: self._used])
        self._used = 0
        return self._samples

    def _renew(self) -> None:
        self._samples.add_all(self._batch)
        if self._size < LARGEST_BATCH:
            self._size = max(4 * self._size, FIRST_BATCH)
            self._batch = _zeros(self._size)
