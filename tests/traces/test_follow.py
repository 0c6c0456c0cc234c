import re

import pytest
from support import ROOT

from afsim_lite import api
from afsim_lite.traces.journeys import branches, follow_message
from afsim_lite.traces.reader import read_trace

DESK = """
platform p WSF_PLATFORM
   add processor source LITE_MESSAGE_SOURCE
      interval 1 sec maximum_count 2 internal_link desk
   end_processor
   add processor desk WSF_DELAY_PROCESSOR
      number_of_servers 1 time_distribution constant time 10 sec {}
   end_processor
   {}
end_platform
end_time 40 sec
"""
LATER = (
    "add processor later WSF_DELAY_PROCESSOR time_distribution constant time 3 sec end_processor"
)


def totals(command, path, *options):
    """Each branch's total, waiting, service and transit."""
    pattern = r"Total (\S+) s = waiting (\S+) s \+ service (\S+) s \+ transit (\S+) s"
    found = re.findall(pattern, command("follow", path, *options).stdout)
    return [tuple(map(float, each)) for each in found]


def test_a_message_with_two_branches(sample, command):
    assert totals(command, sample, "--message", 2) == [(9, 4, 5, 0), (20, 4 + 2, 5 + 7, 2)]


def test_exchanges(sample, command):
    assert totals(command, sample, "--exchange", 1) == [(20, 0, 200 / 10, 0)]
    assert totals(command, sample, "--exchange", 2) == [(10, 10, 0, 0)]
    assert totals(command, sample, "--exchange", 3) == [(35, 15, 20, 0)]


def test_what_is_unfinished_counts_up_to_the_end(sample, traced, command):
    path = traced(sample.with_suffix(".txt").read_text(), end_time=12)
    assert totals(command, path, "--message", 2)[1] == (10, 4, 5, 1)
    assert totals(command, path, "--exchange", 1) == [(2, 0, 2, 0)]
    assert "still in transit when the run ended" in command("follow", path, "--message", 2).stdout


@pytest.mark.parametrize(
    ("action", "ending"),
    [('Processor("desk").TurnOff()', "turned off"), ("DeletePlatform()", "was deleted")],
)
def test_a_stay_that_is_cut_short(traced, command, action, ending):
    path = traced(DESK.format("", f"execute at_time 5 sec absolute PLATFORM.{action}; end_execute"))
    assert totals(command, path, "--message", 1) == [(4, 0, 4, 0)]
    assert totals(command, path, "--message", 2) == [(3, 3, 0, 0)]
    assert ending in command("follow", path, "--message", 2).stdout


def test_a_script_that_sends_something_else_first(traced, command):
    script = """internal_link later
        on_message default script PROCESSOR.SendMessage(WsfMessage()); end_script end_on_message"""
    assert totals(command, traced(DESK.format(script, LATER)), "--message", 1) == [(13, 0, 13, 0)]


def test_a_message_that_a_script_keeps_is_waiting(traced, command):
    script = """internal_link later
        script_variables WsfMessage kept; end_script_variables
        on_message default script kept = MESSAGE; PROCESSOR.SuppressMessage(); end_script
        end_on_message
        execute at_time 30 sec absolute PROCESSOR.SendMessage(kept); end_execute"""
    path = traced(DESK.format(script, LATER))
    assert totals(command, path, "--message", 2) == [(31, 9 + 9, 10 + 3, 0)]


def test_the_parts_add_up_to_the_latency_that_the_run_measured(tmp_path):
    api.run(ROOT / "scenarios" / "reporting_chain.txt", trace=tmp_path / "run.jsonl")
    trace = read_trace(tmp_path / "run.jsonl")
    arrivals = [event for event in trace if event.get("latency")][:8]
    assert arrivals
    for arrival in arrivals:
        [(_, stops)] = branches(follow_message(trace, arrival["message"]))
        assert stops[-1].spent.total() == round(arrival["latency"] * 1e9)
        assert stops[-1].spent["waiting"] == sum(round(s.event.get("wait", 0) * 1e9) for s in stops)


def test_mistakes(sample, command):
    assert "its last is message 4" in command("follow", sample, "--message", 5, status=1).stderr
    assert "either" in command("follow", sample, status=2).stderr
    assert "either" in command("follow", sample, "--message", 1, "--exchange", 1, status=2).stderr
