import csv
import io
import json
import subprocess
import sys
from fnmatch import fnmatchcase

import pytest
from click.testing import CliRunner
from support import ROOT

from afsim_lite import api
from afsim_lite.cli.main import cli
from afsim_lite.traces import reader, selection
from afsim_lite.traces.reader import read_trace


def shown(command, *arguments):
    lines = command("show", *arguments, "--format", "jsonl").stdout.splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(selection, "LINES_BEFORE_DATABASE", 3)
    monkeypatch.setattr(reader, "BLOCK_BYTES", 2000)


@pytest.mark.parametrize("end_time", ["300", "3e6"])
def test_text_is_the_runs_own_log_with_numbers(tmp_path, command, end_time):
    scenario, path = tmp_path / "slow.txt", tmp_path / "run.jsonl"
    text = (ROOT / "scenarios" / "mmc_queue.txt").read_text()
    scenario.write_text(text.replace("20 sec", f"{float(end_time) / 50} sec"))
    run = ["run", str(scenario), "--end-time", end_time, "--trace", str(path)]
    logged = CliRunner().invoke(cli, run).stdout.splitlines()
    expected = [f"{line} Seq: {seq}" for seq, line in enumerate(logged, 1)]
    assert command("show", path).stdout.splitlines() == expected


def test_filters(sample, command):
    lost = shown(command, sample, "--event", "*discarded", "--platform", "p*", "--part", "cl?rk")
    assert [(each["time"], each["message"]) for each in lost] == [(3, 3), (4, 4)]
    window = shown(
        command, sample, "--event", "MESSAGE_CREATED", "--from", "2s", "--to", "0.05 min"
    )
    assert [each["time"] for each in window] == [2, 3]
    assert [each["seq"] for each in shown(command, sample, "--limit", 3)] == [1, 2, 3]
    both = shown(command, sample, "--platform", "first,hasty")
    assert {each["platform"] for each in both} == {"first", "hasty"}


def test_mistaken_filters(sample, command):
    assert "MESSAGE_QUEUED" in command("show", sample, "--event", "MESSAGE_QUED", status=2).stderr
    assert "later than" in command("show", sample, "--from", 5, "--to", 4, status=2).stderr
    assert "no event matches" in command("show", sample, "--platform", "nobody").stderr


@pytest.mark.parametrize("glob", ["post", "p*", "[bh]as*", "[!p]*", "?ost", "*\\", "[", "nobody"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_large_trace_gives_the_same_events(
    sample, tmp_path, command, as_if_large, glob, is_edited
):
    lines = sample.read_text().splitlines()
    if is_edited:
        lines = [line if number % 5 != 4 else "" for number, line in enumerate(lines)]
    path = tmp_path / "run.jsonl"
    path.write_text("\n".join(lines) + "\n")
    expected = [
        event
        for event in read_trace(path)
        if event["platform"] and fnmatchcase(event["platform"], glob) and event["time"] <= 30
    ]
    assert shown(command, path, "--platform", glob, "--to", 30) == expected


def test_a_filter_does_not_hide_damage(sample, tmp_path, command, as_if_large):
    lines = sample.read_text().splitlines()
    lines[49] = lines[49][:30]
    (tmp_path / "bad").write_text("\n".join(lines) + "\n")
    assert "line 50" in command("show", tmp_path / "bad", "--part", "none", status=1).stderr


def test_csv_has_one_header_and_a_row_per_event(sample, command):
    rows = list(csv.DictReader(io.StringIO(command("show", sample, "--format", "csv").stdout)))
    assert len(rows) == len(list(read_trace(sample)))
    assert [row["reason"] for row in rows if row["reason"]] == ["queue_full", "queue_full", "busy"]


@pytest.mark.parametrize("name", ["show", "stats"])
def test_a_closed_pipe_is_quiet(tmp_path, name):
    api.run(ROOT / "scenarios" / "mmc_queue.txt", trace=tmp_path / "run.jsonl")
    arguments = [sys.executable, "-m", "afsim_lite", "trace", name, tmp_path / "run.jsonl"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0
