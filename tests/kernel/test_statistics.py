"""Running statistics against exact ones, and random streams against SciPy's distributions."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from afsim_lite.kernel import streams
from afsim_lite.kernel.statistics import Gauge, Samples
from afsim_lite.kernel.streams import Distribution, Sampler, Seeds, Stream

VALUES = st.one_of(st.floats(1, 1.1), st.floats(-1e12, 1e12, allow_subnormal=False))


@given(st.lists(VALUES, min_size=1, max_size=200), st.sampled_from([1, 50, 95, 99]))
def test_quantiles_are_within_one_percent(numbers, percent):
    samples = Samples()
    for number in numbers:
        samples.add(number)
    exact = sorted(numbers)[math.ceil(len(numbers) * percent / 100) - 1]
    assert samples.quantile(percent) == pytest.approx(exact, rel=0.01, abs=0)
    assert (samples.least, samples.most) == (min(numbers), max(numbers))


def test_a_gauge_weights_steps_and_ramps_by_time():
    gauge = Gauge(10, 4.0)
    gauge.step(20, 8.0)
    gauge.ramp(30, 2.0)
    assert (gauge.mean(40), gauge.least, gauge.most) == (pytest.approx((40 + 50 + 20) / 30), 2, 8)
    gauge.restart(40)
    assert (gauge.mean(50), gauge.most) == (2, 2)


@pytest.mark.parametrize(
    ("shape", "parameters", "reference"),
    [
        (streams.EXPONENTIAL, (3.0,), stats.expon(scale=3)),
        (streams.UNIFORM, (2.0, 5.0), stats.uniform(2, 3)),
        (streams.NORMAL, (5.0, 2.0), stats.norm(5, 2)),
        (streams.LOG_NORMAL, (2.0, 2.0), stats.lognorm(math.log(2) ** 0.5, scale=2**0.5)),
        (streams.TRIANGULAR, (1.0, 2.0, 5.0), stats.triang(0.25, 1, 4)),
    ],
)
def test_draws_follow_their_distribution(shape, parameters, reference):
    sampler = Sampler(Distribution(shape, parameters), Stream(Seeds(1, 1), ("test",)))
    assert stats.kstest([sampler.draw() for _ in range(20_000)], reference.cdf).pvalue > 0.001


def test_a_stream_depends_on_the_seed_the_run_and_each_part_of_its_name():
    def first(seed, run, *name):
        return Stream(Seeds(seed, run), name).unit()

    draws = [
        first(1, 1, "a", "b"),
        first(2, 1, "a", "b"),
        first(1, 2, "a", "b"),
        first(1, 1, "a.b"),
    ]
    assert len(set(draws)) == 4
    assert first(1, 1, "a", "b") == draws[0]
