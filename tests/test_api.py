import numpy as np
import pandas as pd
import pytest
from support import CASES, ROOT

import afsim_lite

REFUEL = CASES / "exchange/refuel.txt"
QUEUE = ROOT / "scenarios/mmc_queue.txt"


def test_validate_lists_problems_and_load_raises_them():
    path = CASES / "language/unclosed_block.txt"
    assert [(each.severity, each.line) for each in afsim_lite.validate(path)] == [("error", 2)]
    with pytest.raises(afsim_lite.ScenarioError, match="end_processor") as raised:
        afsim_lite.load(path)
    assert raised.value.problems == afsim_lite.validate(path)


def test_run_gives_metrics_output_and_events_for_pandas():
    result = afsim_lite.run(REFUEL, events="EXCHANGE_COMPLETED")
    assert pd.Series(result.metrics)["jet.x.tank.level"] == 3000
    assert result.output.splitlines()[-1] == "110 jet got 2000 from tanker completed"
    assert pd.DataFrame(result.events)[["time", "quantity"]].to_numpy().tolist() == [[110, 2000]]


def test_stepping_shows_the_state_at_each_time():
    with afsim_lite.Run(REFUEL) as run:
        levels = []
        for time in (10, 35, 60):
            run.run_until(time)
            levels.append((run.now, run.metrics()["jet.x.tank.level"]))
    assert levels == [(10, 1000), (35, 1500), (60, 2000)]


def test_stepping_and_listening_change_no_result():
    scenario = afsim_lite.load(QUEUE, defines={"OPERATORS": 2})
    run = afsim_lite.Run(scenario, seed=5, warmup=100)
    run.subscribe(lambda event: None)
    for time in range(0, 3600, 50):
        run.run_until(time)
    run.finish()
    assert run.metrics() == afsim_lite.run(scenario, seed=5, warmup=100).metrics


def test_a_failure_says_where_and_when():
    with pytest.raises(afsim_lite.RunFailure, match=r"runtime_error.txt:3: .* at 2 s"):
        afsim_lite.run(CASES / "scripts/runtime_error.txt")


def test_a_trace_holds_the_events_that_a_listener_hears(tmp_path):
    result = afsim_lite.run(REFUEL, events="*", trace=tmp_path / "t.jsonl.gz")
    heard, read = (
        pd.DataFrame(result.events),
        pd.DataFrame(afsim_lite.read_trace(tmp_path / "t.jsonl.gz")),
    )
    pd.testing.assert_frame_equal(
        heard.drop(columns="source"), read.drop(columns="source"), check_dtype=False
    )


@pytest.mark.parametrize("seven", [np.int64(7), np.float64(7), 7.0])
def test_a_number_from_a_data_frame_names_the_same_run(seven, tmp_path):
    given = afsim_lite.run(QUEUE, seed=seven, run_number=seven, summary=tmp_path / "s.json")
    assert given.metrics == afsim_lite.run(QUEUE, seed=7, run_number=7).metrics


@pytest.mark.parametrize("seed", [-1, 1.5, "7"])
def test_a_seed_is_a_whole_number(seed):
    with pytest.raises(ValueError, match="whole number"):
        afsim_lite.run(QUEUE, seed=seed)
