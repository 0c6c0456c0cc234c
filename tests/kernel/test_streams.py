"""Random streams against SciPy's distributions."""

import math

import pytest
from scipy import stats

from afsim_lite.kernel import streams
from afsim_lite.kernel.streams import Dice, Distribution, Sampler, Seeds, Stream

SCALABLE = [
    (streams.EXPONENTIAL, "exponential", (3.0,), stats.expon(scale=3)),
    (streams.UNIFORM, "uniform", (2.0, 5.0), stats.uniform(2, 3)),
    (streams.NORMAL, "normal", (5.0, 2.0), stats.norm(5, 2)),
    (streams.LOG_NORMAL, "log_normal", (2.0, 2.0), stats.lognorm(math.log(2) ** 0.5, scale=2**0.5)),
]
SHAPES = [
    *((shape, parameters, reference) for shape, _, parameters, reference in SCALABLE),
    (streams.TRIANGULAR, (1.0, 2.0, 5.0), stats.triang(0.25, 1, 4)),
]


def stream():
    return Stream(Seeds(1, 1), ("test",))


@pytest.mark.parametrize(("shape", "parameters", "reference"), SHAPES)
def test_draws_follow_their_distribution(shape, parameters, reference):
    sampler = Sampler(Distribution(shape, parameters), stream())
    assert stats.kstest([sampler.draw() for _ in range(20_000)], reference.cdf).pvalue > 0.001


@pytest.mark.parametrize(("shape", "method", "parameters", "reference"), SCALABLE)
def test_so_do_the_dice(shape, method, parameters, reference):
    throw = getattr(Dice(Seeds(1, 1), ("test",)), method)
    assert stats.kstest([throw(*parameters) for _ in range(20_000)], reference.cdf).pvalue > 0.001


@pytest.mark.parametrize(("shape", "parameters", "reference"), SHAPES)
def test_the_size_of_the_blocks_changes_no_draw(shape, parameters, reference):
    distribution = Distribution(shape, parameters)
    sampler, singly = Sampler(distribution, stream()), stream()
    assert all(sampler.draw() == singly.draw(distribution) for _ in range(3_000))


@pytest.mark.parametrize(
    ("shape", "parameters"),
    [
        (streams.CONSTANT, (2.0,)),
        (streams.UNIFORM, (2.0, 2.0)),
        (streams.NORMAL, (2.0, 0.0)),
        (streams.LOG_NORMAL, (2.0, 0.0)),
        (streams.TRIANGULAR, (2.0, 2.0, 2.0)),
    ],
)
def test_a_distribution_with_no_spread_gives_its_mean(shape, parameters):
    assert Sampler(Distribution(shape, parameters), stream()).draw() == pytest.approx(2, rel=1e-15)


@pytest.mark.parametrize(
    ("low", "high"),
    [(1, 8), (0, 2**24 - 1), (0, 2**24 + 7), (0, 10**18 - 1), (-(2**63), 2**63 - 1)],
)
def test_integers_are_even_in_their_highest_and_lowest_bits(low, high):
    dice = Dice(Seeds(1, 1), ("test",))
    draws = [dice.integer(low, high) - low for _ in range(8_000)]
    for eighths in ([n % 8 for n in draws], [8 * n // (high - low + 1) for n in draws]):
        assert set(eighths) == set(range(8))
        assert stats.chisquare([eighths.count(n) for n in range(8)]).pvalue > 0.001


def test_a_stream_depends_on_the_seed_the_run_and_each_part_of_its_name():
    def first(seed, run, *name):
        return Stream(Seeds(seed, run), name).draw(Distribution(streams.UNIFORM, (0.0, 1.0)))

    draws = [
        first(1, 1, "a", "b"),
        first(2, 1, "a", "b"),
        first(1, 2, "a", "b"),
        first(1, 1, "a.b"),
    ]
    assert len(set(draws)) == 4
    assert first(1, 1, "a", "b") == draws[0]
