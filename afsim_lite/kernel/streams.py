"""Named random streams, and the distributions drawn from them."""

from __future__ import annotations

import math
from typing import Any, Final, NamedTuple, final

from librt.vecs import vec
from mypy_extensions import i64

from afsim_lite.kernel.clock import to_ticks

CONSTANT: Final = "constant"
# Each of these is also the name of the NumPy method that draws it.
EXPONENTIAL: Final = "exponential"
UNIFORM: Final = "uniform"
NORMAL: Final = "normal"
LOG_NORMAL: Final = "lognormal"
TRIANGULAR: Final = "triangular"

# Blocks start small, so that quiet streams stay cheap, and grow only while all of them together
# stay within a budget. Their size changes no draw.
FIRST_BLOCK: Final = 8
GROWN_BLOCK: Final = 64
LARGEST_BLOCK: Final = 2_048
DRAWS_IN_ALL_BLOCKS: Final = 500_000

DRAW_STEPS: Final = 1 << 53
NARROW_RANGE: Final = 1 << 24


class Distribution(NamedTuple):
    """A random value. `parameters` are in the order in which a file gives them."""

    shape: str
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
        self.seeds = seeds
        self.name = name
        self._generator: Any = None

    def draw(self, distribution: Distribution) -> float:
        """One draw. A `Sampler` is far quicker for many of the same distribution."""
        return self.block(distribution, 1)[0]

    def block(self, distribution: Distribution, size: int) -> vec[float]:
        shape, parameters = distribution
        if shape == CONSTANT:
            return vec[float]([parameters[0]] * size)
        if self._generator is None:
            self._generator = self.seeds.generator(self.name)
        if shape == TRIANGULAR and parameters[0] == parameters[2]:  # NumPy refuses that
            return self.block(constant(parameters[0]), size)
        if shape == LOG_NORMAL:
            parameters = _normal_behind(parameters[0], parameters[1])
        return vec[float](getattr(self._generator, shape)(*parameters, size))


@final
class Sampler:
    """Draws one distribution from a stream of its own."""

    def __init__(self, distribution: Distribution, stream: Stream) -> None:
        self._block = vec[float]()
        self._next: i64 = 0
        self._size: i64 = 0
        self._is_constant = distribution.shape == CONSTANT
        self._mean = mean_of(distribution)
        self.distribution = distribution
        self._stream = stream

    def draw(self) -> float:
        index = self._next
        if index == self._size:
            if self._is_constant:
                return self._mean
            self._refill()
            index = 0
        self._next = index + 1
        return self._block[index]

    def _refill(self) -> None:
        share = DRAWS_IN_ALL_BLOCKS // max(self._stream.seeds.streams_in_use, 1)
        size = min(max(4 * int(self._size), FIRST_BLOCK), max(share, GROWN_BLOCK), LARGEST_BLOCK)
        self._block = self._stream.block(self.distribution, size)
        self._size = size


@final
class Dice:
    """Draws whose parameters change from call to call, by scaling three standard ones."""

    def __init__(self, seeds: Seeds, name: tuple[str, ...]) -> None:
        self._units = _standard(seeds, name, Distribution(UNIFORM, (0.0, 1.0)))
        self._exponentials = _standard(seeds, name, Distribution(EXPONENTIAL, (1.0,)))
        self._normals = _standard(seeds, name, Distribution(NORMAL, (0.0, 1.0)))

    def unit(self) -> float:
        """A draw from [0, 1)."""
        return self._units.draw()

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self._units.draw()

    def integer(self, low: int, high: int) -> int:
        """Both bounds included. A draw has 53 bits, too few to spread evenly over a wide range."""
        count = high - low + 1
        if count <= NARROW_RANGE:
            return low + int(self.unit() * count)
        bits = int(self.unit() * DRAW_STEPS) * DRAW_STEPS + int(self.unit() * DRAW_STEPS)
        return low + bits * count // (DRAW_STEPS * DRAW_STEPS)

    def exponential(self, mean: float) -> float:
        return mean * self._exponentials.draw()

    def normal(self, mean: float, sigma: float) -> float:
        return mean + sigma * self._normals.draw()

    def log_normal(self, mean: float, sigma: float) -> float:
        center, spread = _normal_behind(mean, sigma)
        return math.exp(self.normal(center, spread))


def _standard(seeds: Seeds, name: tuple[str, ...], distribution: Distribution) -> Sampler:
    return Sampler(distribution, Stream(seeds, (*name, distribution.shape)))


def _normal_behind(mean: float, sigma: float) -> tuple[float, float]:
    """The mean and sigma of the logarithm of a log-normal value that has these."""
    ratio = sigma / mean
    variance = math.log(1.0 + ratio * ratio)
    return math.log(mean) - variance / 2.0, math.sqrt(variance)
