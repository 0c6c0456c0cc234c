"""What a report says and draws, for runs whose course can be worked out by hand."""

import gzip
import os
from itertools import pairwise

import pytest
from support import afsim_lite

from afsim_lite.output.files import OutputError
from afsim_lite.reports.trace_report import write_report
from afsim_lite.traces.reader import TraceError

# A call comes every second and takes 4 s, and two may wait. So calls start at 1, 5 and 9 s,
# after waits of 0, 3 and 6 s, and those of 4, 6, 7, 8 and 10 s are dropped.
DESK = """
platform desk WSF_PLATFORM
   add processor calls LITE_MESSAGE_SOURCE interval 1 sec internal_link clerk end_processor
   add processor clerk WSF_DELAY_PROCESSOR
      number_of_servers 1 queue_limit 2 time_distribution constant time 4 sec
   end_processor
   %s
end_platform
end_time 10 sec
"""
# The jet takes 2,000 kg at 20 kg/s from 10 s. The other asks meanwhile, and times out after 10 s.
REFUELLING = """
include parts/fuel.txt
platform tanker TANKER end_platform
platform jet RECEIVER position 0n 0.001e
   edit processor x execute at_time 10 sec absolute Ask(); end_execute end_processor
end_platform
platform late RECEIVER
   edit processor x execute at_time 20 sec absolute Ask(); end_execute end_processor
end_platform
end_time %s sec
"""
BURNER = """
platform jet WSF_PLATFORM
   add fuel WSF_FUEL maximum_quantity 100 kg consumption_rate 2 kg/sec end_fuel
   %s
end_platform
end_time 80 sec
"""
FLIGHT = """
platform jet WSF_PLATFORM
   add mover WSF_AIR_MOVER at_end_of_path %s end_mover
   route position %s speed 1113.1949079 m/s position %s end_route
end_platform
end_time %s sec
"""


def test_a_queue_its_waits_and_its_drops(report_of_run):
    report = report_of_run(DESK % "")
    (queue,) = report.data["queues"]
    assert queue["points"][1:] == [[1, 0], [2, 1], [3, 2], [5, 1], [5, 2], [9, 1], [9, 2], [10, 2]]
    (waits,) = report.data["waits"]
    assert [(to, count) for _, to, count in waits["bins"]] == [(3, 1), (6, 1)]
    assert waits["caption"].startswith("2 of 3 messages waited · mean of all 3 s")
    assert "Messages created 10 Messages dropped 5" in report.text
    assert "desk.clerk dropped 5 messages because its queue was full" in report.text
    assert "first at 4 s" in report.text
    assert "desk.clerk had the busiest queue 2 messages waiting at 3 s" in report.text
    assert "Thinned" not in report.text
    assert not {"stocks", "exchanges", "map"} & set(report.sections)


@pytest.mark.parametrize(
    "action", ['PLATFORM.Processor("clerk").TurnOff();', "PLATFORM.DeletePlatform();"]
)
def test_a_queue_empties_with_its_part(report_of_run, action):
    report = report_of_run(DESK % f"execute at_time 3.5 sec absolute {action} end_execute")
    assert report.data["queues"][0]["points"][-3:] == [[3, 2], [3.5, 0], [10, 0]]


def test_counts_and_waits_leave_the_warm_up_out(report_of_run):
    report = report_of_run(DESK % "", warmup=6.0)
    assert "The first 6 s are a warm-up." in report.text
    assert "Messages dropped 3" in report.text
    assert "desk.clerk dropped 3 messages" in report.text
    assert [count for _, _, count in report.data["waits"][0]["bins"]] == [1]


def test_exchanges_and_the_levels_that_they_change(report_of_run):
    report = report_of_run(REFUELLING % 200)
    timeline = report.data["exchanges"]
    bars = {
        timeline["lanes"][bar["lane"]]: (bar["outcome"], bar["asked"], bar["started"], bar["ended"])
        for bar in timeline["bars"]
    }
    transfer = ("completed", 10, 10, 110)
    assert bars == {"jet": transfer, "tanker": transfer, "late": ("failed", 20, 30, 30)}
    levels = {stock["name"]: dict(stock["points"]) for stock in report.data["stocks"]}
    assert levels == {
        "jet.x.tank": {0: 1000, 10: 1000, 110: 3000, 200: 3000},
        "tanker.x.tank": {0: 7000, 10: 7000, 110: 5000, 200: 5000},
    }
    spots = [(spot["x"], spot["failed"]) for spot in report.data["map"]["transfers"]]
    assert spots == [(0.001, False), (0, True)]
    assert "late had 1 request for JP8 fail because the nearest offeror was serving" in report.text
    assert "JP8 1 0 1 0 2,000" in report.text
    assert "queues" not in report.sections


def test_a_transfer_under_way_runs_to_the_end(report_of_run):
    report = report_of_run(REFUELLING % 60)
    bar = report.data["exchanges"]["bars"][0]
    assert (bar["outcome"], bar["ended"]) == ("unfinished", 60)
    assert sorted(stock["points"][-1] for stock in report.data["stocks"]) == [
        [60, 2000],
        [60, 6000],
    ]


def test_an_empty_tank(report_of_run):
    report = report_of_run(BURNER % "")
    assert "jet ran out of fuel at 50 s" in report.text
    assert dict(report.data["stocks"][0]["points"]) == {0: 100, 50: 0, 80: 0}


def test_a_tank_that_was_empty_all_along(report_of_run):
    report = report_of_run(BURNER.replace("end_fuel", "initial_quantity 0 kg end_fuel") % "")
    assert "jet started with no fuel" in report.text


def test_a_level_ends_with_its_platform(report_of_run):
    deletion = "execute at_time 20 sec absolute PLATFORM.DeletePlatform(); end_execute"
    report = report_of_run(BURNER % deletion)
    assert report.data["stocks"][0]["points"][-1] == [20, 60]
    assert "Nothing was lost." in report.text


def test_a_container_that_runs_empty(report_of_events):
    def level(time, level, slope):
        fields = {"part": "x", "stock": "bin", "item": "BOLT", "level": level, "slope": slope}
        return (time, "LEVEL_CHANGED", "depot", fields)

    changes = [level(0, 0, 0), level(1, 4, -1), level(5, 0, 0), level(6, 0, 1), level(7, 0, 0)]
    assert "depot.x.bin ran out of BOLT 2 times · first at 5 s" in report_of_events(changes).text


@pytest.mark.parametrize(("start", "end"), [("179e", "179w"), ("179w", "179e")])
def test_a_route_crosses_the_antimeridian_by_the_short_way(report_of_run, start, end):
    drawn = report_of_run(FLIGHT % ("stop", f"0n {start}", f"0n {end}", 500)).data["map"]
    assert (drawn["box"]["west"], drawn["box"]["east"]) == (179, 181)
    assert None not in drawn["routes"][0]["points"]


def test_the_last_leg_runs_on_to_the_end(report_of_run):
    # At this speed a degree of the equator takes 100 s.
    drawn = report_of_run(FLIGHT % ("extrapolate", "0n 0e", "0n 1e", 750)).data["map"]
    assert drawn["routes"][0]["points"][-1] == pytest.approx([7.5, 0], abs=1e-5)


def test_a_long_leg_follows_the_geodesic(report_of_run):
    # On a sphere, tan(highest latitude) = tan(60°) / cos(45°).
    drawn = report_of_run(FLIGHT % ("stop", "60n 45w", "60n 45e", 9000)).data["map"]
    assert drawn["box"]["north"] == pytest.approx(67.79, abs=0.05)


def test_a_route_round_the_globe_breaks_at_the_edge(report_of_run):
    drawn = report_of_run(FLIGHT % ("extrapolate", "0n 0e", "0n 1e", 80_000)).data["map"]
    points = drawn["routes"][0]["points"]
    assert None in points
    assert all(0 <= b[0] - a[0] < 10 for a, b in pairwise(points) if a and b)


def test_what_was_left_out_is_named(report_of_run):
    report = report_of_run(DESK % "add mover WSF_SPACE_MOVER end_mover", skip_unsupported=True)
    assert "Parts of the scenario were left out." in report.text
    assert "WSF_SPACE_MOVER" in report.text


def test_a_trace_that_was_cut_off(report_of_run):
    report = report_of_run(DESK % "")
    assert "incomplete" not in report.text
    text = report.trace.read_text()
    report.trace.write_text(text[: text.index('"time":5')])
    assert "This trace is incomplete. It stops at 4 s of 10 s" in type(report)(report.trace).text


def test_the_same_trace_gives_the_same_page_compressed_or_not(report_of_run, tmp_path):
    report = report_of_run(REFUELLING % 200)
    (tmp_path / "run.jsonl.gz").write_bytes(gzip.compress(report.trace.read_bytes()))
    write_report(str(tmp_path / "run.jsonl.gz"), str(tmp_path / "new" / "again.html"))
    assert (tmp_path / "new" / "again.html").read_bytes() == report.path.read_bytes()


def test_the_trace_is_never_overwritten(report_of_run):
    trace = report_of_run(DESK % "").trace
    before = trace.read_bytes()
    with pytest.raises(OutputError, match="will not be overwritten"):
        write_report(str(trace), f"{trace.parent}/./{trace.name}")
    assert trace.read_bytes() == before


@pytest.mark.parametrize("room", [8_000, 100_000])
def test_a_full_temporary_folder_is_a_clear_error(report_of_run, room):
    resource = pytest.importorskip("resource")
    trace = report_of_run((DESK % "").replace("end_time 10", "end_time 5000")).trace

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    # Under the limit, Python would leave cut-off bytecode behind.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    done = afsim_lite("trace", "report", trace, "out.html", preexec_fn=fill_disk, env=environment)
    assert done.returncode == 1
    assert "error: cannot " in done.stderr


def test_a_damaged_trace_leaves_an_earlier_report_alone(report_of_run):
    report = report_of_run(DESK % "")
    before = report.path.read_bytes()
    report.trace.write_text(report.trace.read_text().replace('{"seq":5,', "oops"))
    with pytest.raises(TraceError, match="line 6"):
        write_report(str(report.trace), str(report.path))
    assert report.path.read_bytes() == before


@pytest.mark.parametrize("field", ["platform", "part", "item", "requestor", "level", "heading"])
def test_a_field_may_be_null(report_of_events, crowd, field):
    events = [(*start, {**fields, field: None}) for *start, fields in crowd("p{}".format, 2)]
    assert "Events 25" in report_of_events(events, end=9).text
