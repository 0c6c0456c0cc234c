import json
import math

import pytest
from models.sketches import at, giver, taker, text_of
from support import CASES, ROOT

from afsim_lite import api
from afsim_lite.traces.reader import read_trace
from afsim_lite.traces.stats import trace_stats

# Messages that skip the transmitter's queue beside ones that use it, and a part turned off.
MIXED = """
platform a WSF_PLATFORM
   add comm radio WSF_COMM_TRANSCEIVER transfer_rate 100 bits/sec queue_limit 3 end_comm
   add processor large LITE_MESSAGE_SOURCE
      interval exponential 2 sec message_size 150 bits external_link platform b via radio
   end_processor
   add processor empty LITE_MESSAGE_SOURCE
      interval exponential 3 sec external_link platform b via radio
   end_processor
end_platform
platform b WSF_PLATFORM
   add comm radio WSF_COMM_TRANSCEIVER internal_link desk end_comm
   add processor desk WSF_DELAY_PROCESSOR
      number_of_servers 2 time_distribution exponential mean_time 4 sec
   end_processor
   execute at_time 99 sec absolute PLATFORM.Processor("desk").TurnOff(); end_execute
   execute at_time 290 sec absolute PLATFORM.Processor("desk").TurnOn(); end_execute
end_platform
end_time 300 sec
"""
COMPARED = ("completed", "cancelled", "failed", "discarded", "ignored", "transmitted", "queue_max")


def check_agreement(scenario, path, **settings):
    summary = api.run(scenario, trace=path, output_dir=path.parent, **settings).metrics
    stats = trace_stats(read_trace(path))
    found = stats.metrics().values
    expected = {
        name: value
        for name, value in summary.items()
        if name in found
        or (value and (name.endswith(COMPARED) or ".wait_" in name or ".latency_" in name))
    }
    assert found
    assert found == pytest.approx(expected, rel=1e-9)
    moved = sum(value for name, value in summary.items() if name.endswith(".in"))
    assert sum(stats.moved.values()) == pytest.approx(moved)


@pytest.mark.parametrize("share", [0, 0.37])
@pytest.mark.parametrize("name", ["air_refuelling", "field_repair", "mmc_queue", "reporting_chain"])
def test_agrees_with_the_summary_of_an_example(tmp_path, name, share):
    scenario = api.load(ROOT / "scenarios" / f"{name}.txt")
    check_agreement(scenario, tmp_path / "run.jsonl", warmup=scenario.end_time * share)


@pytest.mark.parametrize("warmup", [0, 50, 100])
def test_agrees_where_queues_are_skipped_or_emptied(tmp_path, warmup):
    (tmp_path / "mixed.txt").write_text(MIXED)
    check_agreement(tmp_path / "mixed.txt", tmp_path / "run.jsonl.gz", warmup=warmup)


@pytest.mark.parametrize("warmup", [0, 90, 95])
def test_agrees_where_a_platform_is_deleted_with_its_queue(tmp_path, warmup):
    text = MIXED.replace("at_time 99", "at_time 90").replace(
        'PLATFORM.Processor("desk").TurnOff()', "PLATFORM.DeletePlatform()"
    )
    (tmp_path / "mixed.txt").write_text(text.replace("mean_time 4 sec", "mean_time 40 sec"))
    check_agreement(tmp_path / "mixed.txt", tmp_path / "run.jsonl", warmup=warmup)


@pytest.mark.parametrize("skipping", [0, 1, 2])
@pytest.mark.parametrize("end", [19, 21])
@pytest.mark.parametrize(
    "blink", ["", 'PLATFORM.Comm("radio").TurnOff(); PLATFORM.Comm("radio").TurnOn();']
)
def test_a_skipped_queue_is_not_taken_for_a_lost_or_unfinished_transmission(
    tmp_path, skipping, end, blink
):
    """The transmitter is free at 4.5, 9 and 19 s, and busy at 11 and 21 s."""
    link = "external_link platform b via radio"
    empty = f"add processor empty LITE_MESSAGE_SOURCE interval 4.5 sec maximum_count {skipping}"
    (tmp_path / "s.txt").write_text(f"""
        platform a WSF_PLATFORM
           add comm radio WSF_COMM_TRANSCEIVER transfer_rate 100 bits/sec end_comm
           add processor large LITE_MESSAGE_SOURCE interval 5 sec message_size 200 bits {link}
           end_processor
           add processor twin LITE_MESSAGE_SOURCE interval 5 sec message_size 200 bits {link}
              maximum_count 1 end_processor
           {f"{empty} {link} end_processor" if skipping else ""}
           execute at_time 11 sec absolute {blink} end_execute
        end_platform
        platform b WSF_PLATFORM add comm radio WSF_COMM_TRANSCEIVER end_comm end_platform
    """)
    check_agreement(tmp_path / "s.txt", tmp_path / "run.jsonl", end_time=end)


@pytest.mark.parametrize(("warmup", "end"), [(2, 60), (6, 12), (10, 20), (22, 40), (30, 50)])
def test_agrees_when_events_fall_on_the_limits(sample, tmp_path, warmup, end):
    check_agreement(sample.with_suffix(".txt"), tmp_path / "run.jsonl", warmup=warmup, end_time=end)


def test_a_trace_that_ends_within_its_warm_up_has_moved_nothing(sample, tmp_path, command):
    path = tmp_path / "run.jsonl"
    with api.Run(sample.with_suffix(".txt"), trace=path, warmup=40) as run:
        run.run_until(15)  # the first transfer is under way
    assert trace_stats(read_trace(path)).moved == {"DIESEL": 0}
    assert "ends within the warm-up of 40 s" in command("stats", path).stdout


@pytest.mark.parametrize("count", [1, 19, 20, 101])
def test_each_of_several_queues_has_its_own_percentiles(traced, count):
    """A desk's messages come each second and take 1 + `lag` s, so the nth waits `lag` * (n - 1)."""
    lags = {"a": 1, "b": 3, "c": 40}
    desks = (
        f"""platform {name} WSF_PLATFORM
           add processor calls LITE_MESSAGE_SOURCE
              interval 1 sec maximum_count {count} message_type CALL internal_link desk
           end_processor
           add processor desk WSF_DELAY_PROCESSOR
              number_of_servers 1 time_distribution constant time {1 + lag} sec
           end_processor
        end_platform\n"""
        for name, lag in lags.items()
    )
    found = trace_stats(read_trace(traced("".join(desks), end_time=5000))).metrics().values
    for name, lag in lags.items():
        assert found[f"{name}.desk.wait_mean"] == pytest.approx(lag * (count - 1) / 2)
        assert found[f"{name}.desk.CALL.latency_max"] == lag * count + 1
        for percent in (50, 95, 99):
            rank = math.ceil(count * percent / 100)
            assert found[f"{name}.desk.wait_p{percent}"] == lag * (rank - 1)


def test_figures_worked_out_by_hand(sample, command):
    found = json.loads(command("stats", sample, "--format", "json").stdout)
    metrics = found["metrics"]
    assert found["events"]["MESSAGE_CREATED"] == 4
    assert metrics["post.clerk.wait_mean"] == (0 + 4) / 2
    assert metrics["base.staff.CALL.latency_mean"] == (14 + 20) / 2
    assert metrics["patient.refuel.inlet.wait_max"] == 30 - 15
    assert found["items"] == {"DIESEL": {"completed": 2, "failed": 1, "moved": 400}}
    assert found["discards"] == [
        {"platform": "post", "part": "clerk", "reason": "queue_full", "count": 2}
    ]


def test_tables(sample, command):
    rows = [line.split() for line in command("stats", sample).stdout.splitlines()]
    assert ["base.staff.CALL", "2", "17", "14", "20", "20", "20"] in rows
    assert ["DIESEL", "2", "0", "1", "0", "400"] in rows
    assert ["hasty.DIESEL:", "busy", "1"] in rows
    assert "more; --limit" in command("stats", sample, "--limit", 2).stdout


def test_a_request_that_fails_after_an_offer_is_not_the_offerors_failure(tmp_path):
    late = taker("late", asks=11, t="wait_in_line true")
    text = text_of(giver(t="rate 1"), taker(), late, at(20, 'C("late").SetCurrentQuantity(40);'))
    (tmp_path / "s.txt").write_text(f'file_path "{CASES}"\n{text}')
    check_agreement(tmp_path / "s.txt", tmp_path / "run.jsonl", end_time=100)
    assert trace_stats(read_trace(tmp_path / "run.jsonl")).failures == {("late", "OIL", "full"): 1}
