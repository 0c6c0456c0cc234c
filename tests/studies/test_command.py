"""`afsim-lite study`: its output, its folder and its refusals."""

import json
import os
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from afsim_lite.cli.main import cli

FRAGILE = """
execute at_time 5 sec
   int n = WsfSimulation.RunNumber() - 3;
   METRICS.Record("x", 6 / n);
end_execute
"""
READER = """
execute at_time 1 sec
   FileIO file = FileIO();
   file.Open("data.txt", "in");
   METRICS.Count(file.Readln());
end_execute
"""


def study(arguments, status=0):
    done = CliRunner().invoke(cli, ["study", "--jobs", "1", *shlex.split(arguments)])
    assert done.exit_code == status, done.output
    assert "a fault in afsim-lite" not in done.output
    return done


def contents(folder):
    return {each.name: each.read_bytes() for each in Path(folder).iterdir()}


def test_the_table_and_the_files(write, read_csv):
    done = study(f"{write()} --runs 3 --vary SERVICE=0.50,0.25 --out out")
    assert "desk.staff.wait_p95" in done.stdout
    runs, summary = read_csv("out/runs.csv"), read_csv("out/summary.csv")
    assert [list(each.values())[:2] for each in runs] == [
        [service, run] for service in ("0.50", "0.25") for run in "123"
    ]
    assert ",".join(summary[0]) == "SERVICE,metric,runs,mean,ci_low,ci_high,pooled"
    assert len(summary) == 2 * (len(runs[0]) - 2)
    changes = {each["metric"]: each for each in read_csv("out/comparison.csv")}
    assert float(changes["desk.staff.utilization"]["difference"]) == pytest.approx(-0.25, abs=0.05)
    assert "desk.staff.wait_p95" in Path("out/report.html").read_text(encoding="utf-8")


def test_metrics_can_be_chosen(write):
    done = study(f"{write()} --runs 2 --metric '*.sent' --metric desk.staff.wait_meen")
    assert "desk.calls.sent" in done.stdout
    assert "wait_mean" not in done.stdout
    assert "did you mean `desk.staff.wait_mean`" in done.stderr


def test_a_failed_run_is_in_no_average_and_its_command_repeats_it(write, read_csv):
    write(name="my queue.txt", more=FRAGILE)
    done = study("'my queue.txt' --runs 4 --vary 'SERVICE=0.5' --seed 9 --warmup 2 --out out", 1)
    assert [each["run"] for each in read_csv("out/runs.csv")] == ["1", "2", "4"]
    mean = next(each for each in read_csv("out/summary.csv") if each["metric"] == "user.x.mean")
    assert (mean["runs"], float(mean["mean"])) == ("3", (-3 - 6 + 6) / 3)
    (failure,) = read_csv("out/failures.csv")
    command = "afsim-lite run 'my queue.txt' -D SERVICE=0.5 --seed 9 --run-number 3 --warmup 2"
    assert failure["command"] == command
    assert command in done.stderr
    again = CliRunner().invoke(cli, shlex.split(command)[1:])
    assert again.exit_code == 1
    assert "by zero" in again.stderr
    assert "by zero" in failure["error"]


def test_names_stay_text(write, read_csv):
    write('execute at_time 1 sec METRICS.Count("[red]</script>$<X>$"); end_execute')
    done = study("queue.txt --vary X==1+1,-2,\x1bc --out out")
    assert [each["X"] for each in read_csv("out/runs.csv")] == ["'=1+1", "-2", "\\x1bc"]
    assert "[red]</script>" in done.stdout
    assert "\x1b" not in done.output
    assert "[red]</script>" not in Path("out/report.html").read_text(encoding="utf-8")


def test_a_study_is_never_overwritten(write):
    study(f"{write()} --runs 2 --out out")
    before = contents("out")
    assert "--resume" in study("queue.txt --runs 3 --out out", 1).stderr
    assert contents("out") == before


def test_other_files_are_never_overwritten(write):
    write("mine", "out/summary.csv")
    study(f"{write()} --out out --resume", 1)
    assert contents("out") == {"summary.csv": b"mine"}


@pytest.mark.parametrize(
    "change", ["--seed 2", "--warmup 5", "--end-time 9", "-D SERVERS=2", "--vary SERVERS=1,2"]
)
def test_resuming_with_other_settings_is_refused(write, change):
    study(f"{write()} --runs 2 --out out")
    before = contents("out")
    assert f"{change.split()[0]} was" in study(f"queue.txt --out out --resume {change}", 1).stderr
    assert contents("out") == before


@pytest.mark.parametrize("changed", ["part.txt", "data.txt"])
def test_resuming_after_an_input_has_changed_is_refused(write, changed):
    write("one", "data.txt")
    write(READER, "part.txt")
    study(f"{write(more='include part.txt')} --runs 2 --out out")
    study("queue.txt --out out --resume")
    write(Path(changed).read_text(), changed, more="# edited")
    assert "has changed" in study("queue.txt --out out --resume", 1).stderr


def test_resuming_does_only_what_a_damaged_journal_lacks(write):
    study(f"{write()} --precision desk.staff.wait_mean=12% --out whole")
    study("queue.txt --precision desk.staff.wait_mean=12% --out cut")
    journal = Path("cut/journal.jsonl")
    lines = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(b"".join(lines[:3] + lines[4:12]) + lines[12][:50])
    study("queue.txt --out cut --resume")
    assert sorted(journal.read_bytes().splitlines(True)) == sorted([*lines, lines[12][:50] + b"\n"])
    assert Path("cut/summary.csv").read_bytes() == Path("whole/summary.csv").read_bytes()


def test_a_study_can_be_moved_and_extended(write):
    study(f"{write(name='a/queue.txt')} --runs 2 --out a/out")
    os.rename("a", "b")
    study("b/queue.txt --runs 5 --out b/out --resume")
    study("b/queue.txt --runs 5 --out whole")
    assert contents("b/out") == contents("whole")


def test_another_versions_study_opens_but_gets_no_more_runs(write):
    study(f"{write()} --runs 2 --out out")
    manifest = Path("out/study.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": "0.0.1"}))
    assert "2 runs" in study("queue.txt --out out --resume").stdout
    assert "0.0.1" in study("queue.txt --out out --resume --runs 3", 1).stderr


def test_a_scenarios_own_files_are_not_written(write):
    done = study(write(more="event_output file events.log enable all end_event_output"))
    assert done.stderr.count("does not write the files") == 1
    assert os.listdir() == ["queue.txt"]


def test_a_wrong_variant_stops_the_study_before_it_starts(write):
    assert "with SERVERS=many" in study(f"{write()} --vary SERVERS=1,many --out out", 1).stderr
    assert "`SERVERS`" in study("queue.txt --vary SERVER=1,2 --out out", 1).stderr
    assert not os.path.exists("out")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--vary SERVERS", "NAME=VALUE"),
        ("--vary SERVERS=1,,2", "empty value"),
        ("--vary SERVERS=1,1.0", "same value twice"),
        ("--vary SERVERS=1 --vary SERVERS=2", "given twice"),
        ("--vary SERVERS=1,2 -D SERVERS=3", "both varied and fixed"),
        ("--warmup 1hr", "nothing to measure"),
        ("--resume", "--out"),
        ("--max-runs 5", "--precision"),
        ("--precision x=0%", "above zero"),
        ("--precision wait_mean=5%", "did you mean `desk.staff.wait_mean`"),
        ("--precision user.x.mean=5%", "no run has"),
        ("--precision x=5% --runs 9 --max-runs 5", "more than --max-runs"),
    ],
)
def test_wrong_usage(write, arguments, message):
    assert message in study(f"{write()} {arguments}", 2).stderr


def test_a_run_number_asked_for_by_a_spliced_name_counts_as_chance(write, read_csv):
    write('execute at_time 1 s METRICS.Record("x", WsfSimulation.Run$<X:Number>$()); end_execute')
    study("queue.txt --runs 3 --out out")
    assert [float(row["user.x.mean"]) for row in read_csv("out/runs.csv")] == [1, 2, 3]


def test_a_dropped_file_is_not_read_from_disk_under_another_spelling(write):
    write("stale", "data.txt")
    write(READER.replace("file.Open", 'file.Open("./data.txt"); file.Open'))
    assert "cannot read `data.txt` back" in study("queue.txt", status=1).stderr


def test_the_results_do_not_overwrite_a_data_file(write):
    write("given", "runs.csv")
    write(READER.replace("data.txt", "runs.csv"))
    assert "would be overwritten" in study("queue.txt --out . --resume", status=1).stderr
    assert Path("runs.csv").read_text() == "given"


@pytest.mark.parametrize(("usual", "is_told"), [(0, True), (-1, False), (9, False)])
def test_an_interval_that_alone_goes_below_zero_is_called_rough(write, read_csv, usual, is_told):
    value = f"WsfSimulation.RunNumber() == 1 ? 10 : {usual}"
    write(f'execute at_time 1 s METRICS.Record("x", {value}); end_execute')
    done = study("queue.txt --out out --metric user.x.mean")
    assert ("user.x.mean reaches below zero" in done.stderr) == is_told
    assert ("below zero" in Path("out/report.html").read_text(encoding="utf-8")) == is_told
    # One run in ten lies d above the rest: the mean is d/10 above them, and so is its error.
    row = next(row for row in read_csv("out/summary.csv") if row["metric"] == "user.x.mean")
    assert float(row["ci_low"]) == pytest.approx(usual + (10 - usual) / 10 * (1 - 2.262157))
