"""The numbers that a study gives."""

import math
import statistics

import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SELF_CONTAINED

import afsim_lite
from afsim_lite.studies.intervals import estimate
from afsim_lite.studies.study import run_study

WAIT = "desk.staff.wait_mean"


def study(name, **settings):
    return run_study(name, jobs=1, **settings)


def row(rows, metric, **varied):
    (found,) = [r for r in rows if r["metric"] == metric and varied.items() <= r.items()]
    return found


def at_start(script):
    return f"execute at_time 1 sec {script} end_execute\n"


def test_an_interval_is_students():
    half = 2.776445 * math.sqrt(2.5 / 5)
    assert estimate([1, 2, None, 3, 4, 5]) == pytest.approx((5, 3, 3 - half, 3 + half))
    assert estimate([7]) == (1, 7, None, None)
    assert estimate([None]) == (0, None, None, None)
    assert estimate([0.1] * 3) == (3, 0.1, 0.1, 0.1)
    assert estimate([1.7e308, 1.5e308]).mean == pytest.approx(1.6e308)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.floats(-1e9, 1e9), min_size=2, max_size=30))
def test_an_interval_holds_the_mean(values):
    _, mean, low, high = estimate(values)
    assert low <= mean <= high
    assert mean == pytest.approx(statistics.fmean(values), abs=1e-6)


def test_a_run_alone_equals_that_run_of_the_study(write):
    alone = afsim_lite.run(write(), run_number=7, warmup=33.0).metrics
    assert study("queue.txt", warmup=33).runs[6] == {"run": 7, **alone}


@pytest.mark.parametrize("path", SELF_CONTAINED, ids=lambda path: path.stem)
def test_watching_queues_changes_no_result(path, tmp_path):
    alone = afsim_lite.run(path, output_dir=tmp_path).metrics
    assert alone.items() <= study(path, runs=1).runs[0].items()


def test_an_unrelated_platform_changes_no_other_metric(write):
    other = """platform other WSF_PLATFORM add processor noise LITE_MESSAGE_SOURCE
               interval exponential 3 sec end_processor end_platform\n"""
    both = study([write(other, "other.txt"), write()], runs=3)
    for few, many in zip(study("queue.txt", runs=3).runs, both.runs, strict=True):
        assert few.items() < many.items()


def test_intervals_cover_the_true_wait(write):
    write()
    rows = [
        row(study("queue.txt", runs=5, seed=seed, warmup=30, end_time=630).summary, WAIT)
        for seed in range(60)
    ]
    # The wait is rho / (mu - lambda). Fewer than 51 of 60 has a chance of 0.1% at 95%.
    assert sum(each["ci_low"] <= 0.5 <= each["ci_high"] for each in rows) >= 51
    assert statistics.fmean(each["ci_high"] - each["ci_low"] for each in rows) < 0.4


def test_sweeps_are_crossed_and_compared_run_by_run(write):
    result = study(write(), runs=4, vary={"SERVERS": [1, 2], "SERVICE": [0.5, 0.25]})
    runs = pandas.DataFrame(result.runs).set_index(["SERVERS", "SERVICE", "run"]).sort_index()
    assert len(runs) == 16
    differences = runs.loc[2, 0.25][WAIT] - runs.loc[1, 0.5][WAIT]
    found = row(result.comparison, WAIT, SERVERS=2, SERVICE=0.25)
    assert found["difference"] == pytest.approx(differences.mean())
    assert found["ci_high"] == pytest.approx(
        differences.mean() + 3.182446305284 * differences.sem()
    )
    arrivals = row(result.comparison, "desk.calls.sent", SERVERS=2, SERVICE=0.25)
    assert (arrivals["ci_low"], arrivals["ci_high"]) == (0, 0)


def test_quantiles_are_pooled_over_all_samples(write):
    script = """for (int i = 1; i <= 100; i += 1)
                   METRICS.Record("x", i + 100 * (WsfSimulation.RunNumber() - 1));"""
    found = row(study(write(at_start(script)), runs=4).summary, "user.x.p95")
    assert found["mean"] == pytest.approx(245, rel=0.01)
    assert found["pooled"] == pytest.approx(380, rel=0.01)


def test_a_missing_value_is_left_out_but_a_missing_count_is_zero(write):
    script = 'if (WsfSimulation.RunNumber() == 2) METRICS.Record("x", 8);'
    summary = study(write(at_start(script)), runs=4).summary
    assert [row(summary, "user.x.mean")[key] for key in ("runs", "mean")] == [1, 8]
    assert [row(summary, "user.x.count")[key] for key in ("runs", "mean")] == [4, 0.25]


def test_a_fleet_has_the_mean_of_its_members(write):
    result = study(write(more="edit platform desk count 3 end_platform"), runs=2)
    for each in result.runs:
        members = [each[f"desk-{n}.staff.wait_mean"] for n in (1, 2, 3)]
        assert each[WAIT] == pytest.approx(statistics.fmean(members))
    pooled = [row(result.summary, f"desk-{n}.staff.wait_p95")["pooled"] for n in (1, 2, 3)]
    assert min(pooled) <= row(result.summary, "desk.staff.wait_p95")["pooled"] <= max(pooled)


def test_a_variant_without_chance_is_run_once_and_paired_with_every_run(write):
    script = 'double x = 5; if ($<LUCK>$ > 0) x = RANDOM.Uniform(0, 1); METRICS.Record("x", x);'
    result = study(write(at_start(script)), runs=6, vary={"LUCK": [0, 1]})
    assert [each["LUCK"] for each in result.runs] == [0] + [1] * 6
    assert "no random draw with LUCK=0" in result.notes[0]
    assert row(result.summary, "user.x.mean", LUCK=0)["ci_low"] == 5
    lucky = row(result.summary, "user.x.mean", LUCK=1)
    assert row(result.comparison, "user.x.mean")["ci_low"] == pytest.approx(lucky["ci_low"] - 5)


def test_the_file_can_choose_the_runs(write):
    result = study(write(more="initial_run_number 5 number_of_runs 3"))
    assert [each["run"] for each in result.runs] == [5, 6, 7]


@pytest.mark.parametrize("runs", [1, 3, 10])
def test_only_an_overloaded_queue_is_said_to_grow(write, runs):
    result = study(write(), runs=runs, end_time=1000, vary={"SERVICE": [0.5, 0.8, 1.3]})
    (warning,) = result.warnings
    assert "desk.staff is still growing at the end with SERVICE=1.3," in warning


def test_a_line_of_requests_can_grow_too(write):
    """A customer comes every 10 s, and takes 100 kg."""
    customers = "".join(
        f"platform c{n} RECEIVER creation_time {10 * n} sec end_platform\n" for n in range(60)
    )
    text = """
    platform depot WSF_PLATFORM add processor x WSF_EXCHANGE_PROCESSOR
       container tank commodity OIL maximum_mass_quantity 9000 kg mass_rate $<RATE>$ kg/sec
          end_commodity initial_mass_quantity 9000 kg end_container
       transactor pump container_name tank is_offeror auto_reserve true end_transactor
    end_processor end_platform
    platform_type RECEIVER WSF_PLATFORM processor x WSF_EXCHANGE_PROCESSOR
       container tank commodity OIL maximum_mass_quantity 100 kg end_commodity end_container
       transactor cap container_name tank is_requestor wait_in_line true end_transactor
       on_initialize2 PROCESSOR.FindTransactor("cap").RequestAll(); end_on_initialize2
    end_processor end_platform_type
    end_time 600 sec
    """
    (warning,) = study(write(text + customers), vary={"RATE": [5, 11]}).warnings
    assert "requests for OIL is still growing at the end with RATE=5," in warning


def test_a_run_that_ends_within_its_warm_up_is_in_no_average(write):
    script = "if (WsfSimulation.RunNumber() == 2) WsfSimulation.Terminate();"
    counting = 'execute at_time 50 sec METRICS.Count("late"); end_execute'
    result = study(write(more=at_start(script) + counting), runs=3, warmup=10)
    late = row(result.summary, "user.late.count")
    assert (late["runs"], late["mean"]) == (2, 1)
    assert row(result.summary, "desk.staff.received")["runs"] == 2
    assert "ended 1 of 3 runs before the warm-up was over" in result.warnings[0]


def test_a_full_queue_is_not_growing(write):
    limit = "edit platform desk edit processor staff queue_limit 20 end_processor end_platform"
    assert study(write(more=limit), defines={"SERVICE": 3}).warnings == []


def test_precision_adds_runs_until_every_variant_is_tight(write):
    result = study(write(), precision={WAIT: "12%"}, vary={"SERVICE": [0.3, 0.5]})
    rows = [each for each in result.summary if each["metric"] == WAIT]
    assert 10 < rows[0]["runs"] == rows[1]["runs"] < 200
    assert all(each["ci_high"] - each["mean"] <= 0.12 * each["mean"] for each in rows)
    assert result.warnings == []


def test_precision_stops_at_the_most_runs_and_says_so(write):
    result = study(write(), precision={WAIT: 0.001}, max_runs=13)
    assert len(result.runs) == 13
    assert "did not reach a precision of 0.001 in 13 runs" in result.warnings[0]
