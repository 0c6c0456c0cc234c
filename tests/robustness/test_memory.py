"""Work that is cancelled or finished leaves nothing behind."""

import gc
import os
import subprocess
import sys

import pytest
from robustness.extremes import handler, platform, processor
from support import scenario_of

from afsim_lite.builder.simulation import Simulation


def each_second(code):
    return f"execute at_interval_of 1 sec {code} end_execute\n"


SEND = "WsfMessage m = WsfMessage(); m.SetPriority((int)TIME_NOW); m.SetSubType((string)TIME_NOW); PROCESSOR.SendMessage(m);"
SENDER = processor(
    "a", "internal_link b " + each_second(f"for (int i = 0; i < 3; i++) {{ {SEND} }}")
)
SLOW = "number_of_servers 1 queuing_method priority time_distribution constant time 100 hr"
FLIP = 'PLATFORM.Processor("b").TurnOff(); PLATFORM.Processor("b").TurnOn();'
CHURN = {
    "timers": processor("b", "update_interval 100 hr") + each_second(FLIP),
    "intervals": processor("b", each_second("PROCESSOR.SetUpdateInterval(1e6 + TIME_NOW);")),
    "queues": SENDER + processor("b", SLOW, "WSF_DELAY_PROCESSOR") + each_second(FLIP),
    "calls": "script void Later() end_script "
    + each_second('PLATFORM.ExecuteAtTime(TIME_NOW + 5, "Later");'),
    "courses": "add mover WSF_GROUND_MOVER end_mover "
    + each_second("PLATFORM.GoToSpeed(1); PLATFORM.GoToLocation(10, TIME_NOW / 1000);"),
    "samples": SENDER + processor("b", handler('METRICS.Record("n", (int)TIME_NOW % 7);')),
}


@pytest.mark.parametrize("body", CHURN.values(), ids=CHURN)
def test_memory_is_flat(body):
    simulation = Simulation(scenario_of(platform(body) + "end_time 2 hr"))
    blocks = []
    for seconds in (500, 2500):
        simulation.run_until(seconds)
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    assert blocks[1] - blocks[0] < 200  # a leak would take 2,000


def test_finished_runs_do_not_pile_up(tmp_path):
    (tmp_path / "s.txt").write_text(platform("count 5000 " + processor("a", "")))
    code = """import sys, afsim_lite
scenario = afsim_lite.load("s.txt")
for _ in range(6):
    afsim_lite.run(scenario)
    print(sys.getallocatedblocks())"""
    blocks = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).split()
    assert max(map(int, blocks)) < 1.3 * int(blocks[0])


def test_freeing_a_long_backlog_writes_to_no_other_memory(tmp_path):
    """Python's debug allocator ends the process if it does; see `acyclic` in architecture.md."""
    source = "add processor s LITE_MESSAGE_SOURCE interval 1 sec internal_link b end_processor"
    stuck = "number_of_servers 1 time_distribution constant time 100 hr"
    body = source + " " + processor("b", stuck, "WSF_DELAY_PROCESSOR")
    (tmp_path / "s.txt").write_text(platform(body) + "end_time 500 sec")
    code = """import gc, afsim_lite
print(afsim_lite.run("s.txt").metrics["p.b.unfinished"])
gc.collect()"""
    environment = {**os.environ, "PYTHONMALLOC": "debug"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert int(printed) == 500
