"""Running statistics against exact ones."""

import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afsim_lite.kernel.gauge import Gauge
from afsim_lite.kernel.samples import Intake, Samples

VALUES = st.one_of(st.floats(1, 1.1), st.floats(-1e12, 1e12, allow_subnormal=False))


@given(st.lists(VALUES, min_size=1, max_size=200), st.sampled_from([1, 50, 95, 99]))
def test_quantiles_are_within_one_percent(numbers, percent):
    samples = Samples()
    for number in numbers:
        samples.add(number)
    exact = sorted(numbers)[math.ceil(len(numbers) * percent / 100) - 1]
    assert samples.quantile(percent) == pytest.approx(exact, rel=0.01, abs=0)
    assert (samples.least, samples.most) == (min(numbers), max(numbers))
    assert samples.count == len(numbers)
    assert samples.total == pytest.approx(math.fsum(numbers), abs=1e-12 * sum(map(abs, numbers)))


@given(st.lists(VALUES, min_size=1, max_size=100), st.lists(VALUES, max_size=100))
def test_pooled_groups_keep_the_quantiles_within_one_percent(some, others):
    pooled = Samples()
    for numbers in (some, others):
        samples = Samples()
        for number in numbers:
            samples.add(number)
        for group in samples.groups():
            pooled.add(*group)
    exact = sorted(some + others)[math.ceil(len(some + others) / 2) - 1]
    assert pooled.quantile(50) == pytest.approx(exact, rel=0.01, abs=0)


@given(st.lists(st.integers(0, 700), max_size=4))
def test_batches_change_nothing_however_often_they_are_read(stretches):
    intake, direct, numbers = Intake(), Samples(), random.Random(1)
    for stretch in stretches:
        for _ in range(stretch):
            number = numbers.gauss(1, 1)
            intake.add(number)
            direct.add(number)
        assert intake.samples().groups() == direct.groups()
    assert intake.samples().count == sum(stretches)


def test_a_gauge_weights_steps_and_ramps_by_time():
    gauge = Gauge(10, 4.0)
    gauge.step(20, 8.0)
    gauge.ramp(30, 2.0)
    assert (gauge.mean(40), gauge.least, gauge.most) == (pytest.approx((40 + 50 + 20) / 30), 2, 8)
    gauge.restart(40)
    assert (gauge.mean(50), gauge.most) == (2, 2)
