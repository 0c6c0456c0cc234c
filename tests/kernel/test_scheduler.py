"""The heap and the clock."""

import itertools
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afsim_lite.kernel.clock import to_ticks
from afsim_lite.kernel.errors import RunError
from afsim_lite.kernel.scheduler import Call, Scheduler
from afsim_lite.limits import Limits

STEPS = st.tuples(
    st.sampled_from(["start"] * 6 + ["cancel", "cancel", "run"]),
    st.integers(0, 39),
    st.integers(0, 9),
)


@given(st.lists(STEPS, min_size=60, max_size=200))
def test_the_heap_agrees_with_a_sorted_list(steps):
    scheduler, fired, due, now = Scheduler(Limits()), [], {}, 0
    timers = [
        Call(lambda n=n: fired.append((scheduler.now, n)), is_ending=n % 2 == 0) for n in range(40)
    ]
    for serial, (step, n, delay) in enumerate([*steps, ("run", 0, 99)]):
        if step == "start":
            scheduler.start(timers[n], delay)
            due[n] = (now + delay, n % 2, serial)
        elif step == "cancel":
            scheduler.cancel(timers[n])
            due.pop(n, None)
        else:
            now += delay // 3
            fired.clear()
            assert scheduler.run(now, 1000)
            expected = [n for n in sorted(due, key=due.get) if due[n][0] <= now]
            assert fired == [(due.pop(n)[0], n) for n in expected]
        assert {n for n, timer in enumerate(timers) if timer.is_pending()} == set(due)


@given(st.lists(st.lists(STEPS, max_size=4), min_size=30, max_size=60))
def test_so_it_does_when_tasks_start_and_cancel_timers(turns):
    scheduler, due, serials = Scheduler(Limits()), {}, itertools.count()

    def start(n, delay):
        scheduler.start(timers[n], delay)
        due[n] = (scheduler.now + delay, n % 2, next(serials))

    def fire(n):
        assert n == min(due, key=due.get)
        assert due.pop(n)[0] == scheduler.now
        for step, other, delay in turns.pop() if turns else []:
            if step == "start":
                start(other, delay)
            elif step == "cancel":
                scheduler.cancel(timers[other])
                due.pop(other, None)
            else:
                assert scheduler.next_time() == min(
                    (each[0] for each in due.values()), default=None
                )

    timers = [Call(partial(fire, n), is_ending=n % 2 == 0) for n in range(40)]
    for n in range(30):
        start(n, n % 7)
    assert scheduler.run(10_000, 10_000)
    assert not due


def test_an_instant_that_never_ends_is_refused():
    scheduler = Scheduler(Limits(events_per_instant=50))
    timer = Call(lambda: scheduler.start(timer, 0))
    scheduler.start(timer, 1)
    with pytest.raises(RunError, match="time does not pass"):
        scheduler.run(5, 1000)


@pytest.mark.parametrize(
    ("seconds", "ticks"),
    [(0.1, 10**8), (0.4e-9, 0), (0.6e-9, 1), (-3.0, 0), (86400.0, 864 * 10**11)],
)
def test_durations_round_to_the_nearest_tick(seconds, ticks):
    assert to_ticks(seconds) == ticks
