"""Pacing, against a clock that moves only when the run sleeps."""

import pytest
from support import scenario_of

from afsim_lite import Run
from afsim_lite.dis import pacing

TICKING = "end_time 60 sec  execute at_interval_of 20 sec write(TIME_NOW); end_execute\n"


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds + 1e-9


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pacing, "time", Clock())
    return pacing.time


@pytest.mark.parametrize(
    ("commands", "times"),
    [
        ("realtime", [20, 40, 60]),
        ("realtime clock_rate 4", [5, 10, 15]),
        ("realtime clock_rate 4 non-realtime", [0, 0, 0]),
    ],
)
def test_events_fire_on_time(commands, times, clock):
    seen = []
    Run(scenario_of(TICKING + commands), write=lambda _: seen.append(clock.now)).finish()
    assert seen == pytest.approx(times, abs=1e-3)


def test_a_run_that_falls_behind_catches_up(clock):
    seen = []

    def slowly(_):
        seen.append(clock.now)
        clock.now += 25 * (len(seen) == 1)

    Run(scenario_of(TICKING + "realtime"), write=slowly).finish()
    assert seen == pytest.approx([20, 45, 60], abs=1e-3)


def test_stepping_and_terminating_wait_no_longer_than_they_must(clock):
    stop = "realtime execute at_time 30 sec WsfSimulation.Terminate(); end_execute"
    run = Run(scenario_of(TICKING + stop))
    run.run_until(7)
    assert (run.now, clock.now) == (7, pytest.approx(7, abs=1e-3))
    run.finish()
    assert (run.now, clock.now) == (30, pytest.approx(30, abs=1e-3))
