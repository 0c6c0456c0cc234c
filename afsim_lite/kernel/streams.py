"""Named random streams, and the distributions drawn from them."""

from __future__ import annotations

import math
from typing import Any, Final, NamedTuple, final

from mypy_extensions import i64

from afsim_lite.kernel.clock import to_ticks

CONSTANT: Final = 0
EXPONENTIAL: Final = 1
UNIFORM: Final = 2
NORMAL: Final = 3
LOG_NORMAL: Final = 4
TRIANGULAR: Final = 5

# Blocks start small, so that quiet streams stay cheap, and grow only while all of them together
# fit the processor's cache. Their size changes no draw.
FIRST_BLOCK: Final = 8
GROWN_BLOCK: Final = 32
LARGEST_BLOCK: Final = 512
DRAWS_IN_CACHE: Final = 16_000


class Distribution(NamedTuple):
    """A random value. `parameters` are in the order in which a file gives them."""

    shape: int
    parameters: tuple[float, ...]


def constant(value: float) -> Distribution:
    return Distribution(CONSTANT, (value,))


def mean_of(distribution: Distribution) -> float:
    values = distribution.parameters
    if distribution.shape in (UNIFORM, TRIANGULAR):
        return sum(values) / len(values)
    return values[0]


def is_zero(distribution: Distribution) -> bool:
    """Whether every draw is a duration of no ticks."""
    return to_ticks(max(distribution.parameters)) == 0


@final
class Seeds:
    """What all the streams of one run derive from."""

    def __init__(self, seed: int, run_number: int) -> None:
        self.seed = seed
        self.run_number = run_number
        self.streams_in_use = 0

    @property
    def was_drawn_from(self) -> bool:
        return self.streams_in_use > 0

    def generator(self, name: tuple[str, ...]) -> Any:
        # Imported late: checking a file, or running one with no random draw, never pays for them.
        import hashlib

        from numpy.random import PCG64, Generator

        self.streams_in_use += 1
        key = ascii((self.seed, self.run_number, name)).encode()
        return Generator(PCG64(int.from_bytes(hashlib.sha256(key).digest(), "big")))


@final
class Stream:
    """A sequence of draws that depends only on the seed, the run number and its name."""

    def __init__(self, seeds: Seeds, name: tuple[str, ...]) -> None:
        self._seeds = seeds
        self._name = name
        self._generator: Any = None
        self._block: list[float] = []
        self._next: i64 = 0

    def unit(self) -> float:
        """A draw from [0, 1)."""
        if self._next == len(self._block):
            self._refill()
        value = self._block[self._next]
        self._next += 1
        return value

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.unit()

    def exponential(self, mean: float) -> float:
        return 0.0 - mean * math.log(1.0 - self.unit())

    def normal(self, mean: float, sigma: float) -> float:
        radius = math.sqrt(self.exponential(2.0))  # Box-Muller
        return mean + sigma * radius * math.cos(2.0 * math.pi * self.unit())

    def log_normal(self, mean: float, sigma: float) -> float:
        """`mean` and `sigma` are those of the result, not of its logarithm."""
        spread = sigma / mean
        variance = math.log(1.0 + spread * spread)
        return mean * math.exp(self.normal(-variance / 2.0, math.sqrt(variance)))

    def triangular(self, low: float, mode: float, high: float) -> float:
        width = high - low
        position = self.unit() * width
        if position < mode - low:
            return low + math.sqrt(position * (mode - low))
        return high - math.sqrt((width - position) * (high - mode))

    def _refill(self) -> None:
        if self._generator is None:
            self._generator = self._seeds.generator(self._name)
        share = min(max(DRAWS_IN_CACHE // self._seeds.streams_in_use, GROWN_BLOCK), LARGEST_BLOCK)
        size = min(max(2 * len(self._block), FIRST_BLOCK), share)
        self._block = self._generator.random(size).tolist()
        self._next = 0


@final
class Sampler:
    """Draws one distribution from one stream."""

    def __init__(self, distribution: Distribution, stream: Stream) -> None:
        first, second, third = (*distribution.parameters, 0.0, 0.0)[:3]
        self.is_zero = is_zero(distribution)
        self._shape: i64 = distribution.shape
        self._first = first
        self._second = second
        self._third = third
        self._stream = stream

    def draw(self) -> float:
        shape = self._shape
        if shape == CONSTANT:
            return self._first
        if shape == EXPONENTIAL:
            return self._stream.exponential(self._first)
        if shape == UNIFORM:
            return self._stream.uniform(self._first, self._second)
        if shape == NORMAL:
            return self._stream.normal(self._first, self._second)
        if shape == LOG_NORMAL:
            return self._stream.log_normal(self._first, self._second)
        return self._stream.triangular(self._first, self._second, self._third)

    def draw_ticks(self) -> int:
        return to_ticks(self.draw())
