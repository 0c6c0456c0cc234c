"""An output takes the place of an earlier one only when it could be written."""

import json
import os
import stat
import subprocess
import sys

import pytest
from support import ROOT, afsim_lite

from afsim_lite import OutputError, RunFailure, api

QUEUE = ROOT / "scenarios" / "mmc_queue.txt"
LOGGED = "event_output file old.txt enable all end_event_output"

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs limits, links and permissions")


def with_room_for(size):
    import resource

    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        # Under the limit, Python would leave cut-off bytecode behind.
        "env": {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", "XDG_CACHE_HOME": os.devnull},
    }


def rewriting(lines, ending=""):
    loop = f"for (int i = 0; i < {lines}; i += 1) f.Writeln(i);"
    return (
        f'execute at_time 1 s FileIO f = FileIO(); f.Open("old.txt"); {loop} {ending} end_execute'
    )


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("", ["--summary", "old.txt"]),
        (LOGGED, []),
        (rewriting(50_000), []),
        (rewriting(500), []),
        (rewriting(500, "f.Close();"), []),
        (rewriting(500, 'FileIO g = FileIO(); g.Open("more.txt", "in");'), []),
        (rewriting(1, 'f.Open("old.txt", "append"); for (;;) f.Write(1);'), []),
    ],
)
def test_a_full_disk_leaves_the_earlier_file(tmp_path, text, options):
    (tmp_path / "more.txt").write_text(f"end_time 1 hr {text}")
    (tmp_path / "old.txt").write_text("good")
    done = afsim_lite("run", "-q", QUEUE, "more.txt", *options, cwd=tmp_path, **with_room_for(200))
    assert (done.returncode, "cannot write" in done.stderr) == (1, True)
    assert (tmp_path / "old.txt").read_text() == "good"
    assert sorted(os.listdir(tmp_path)) == ["more.txt", "old.txt"]


def test_a_log_grows_under_its_own_name_and_outlasts_a_failed_run(tmp_path):
    scenario, log = tmp_path / "s.txt", tmp_path / "old.txt"
    scenario.write_text(f"{LOGGED} execute at_time 5 sec int n = 0; writeln(1 / n); end_execute")
    log.write_text("earlier")
    run = api.Run(scenario, output_dir=tmp_path)
    run.run_until(1)
    assert log.read_text() == "0 SIMULATION_STARTING\n"
    with pytest.raises(RunFailure):
        run.finish()
    assert log.read_text() == "0 SIMULATION_STARTING\n"
    assert sorted(os.listdir(tmp_path)) == ["old.txt", "s.txt"]


def test_a_run_that_fails_in_a_step_keeps_what_it_came_to_read(tmp_path):
    scenario, data = tmp_path / "s.txt", tmp_path / "old.txt"
    scenario.write_text(
        f'{LOGGED} execute at_time 1 s FileIO f = FileIO(); f.Open("old.txt", "in"); end_execute'
    )
    data.write_text("precious")
    with api.Run(scenario, output_dir=tmp_path, summary=tmp_path / "s.json") as run:
        with pytest.raises(OutputError, match="an output of this run"):
            run.run_until(5)
        with pytest.raises(ValueError, match="this run is over"):
            run.finish()
    assert data.read_text() == "precious"
    assert sorted(os.listdir(tmp_path)) == ["old.txt", "s.txt"]


def test_a_log_that_cannot_be_written_is_refused_before_the_trace_is_touched(tmp_path):
    (tmp_path / "s.txt").write_text("log_file s.txt/log")
    (tmp_path / "t.jsonl").write_text("good")
    with pytest.raises(OutputError, match="is not a folder"):
        api.run(tmp_path / "s.txt", output_dir=tmp_path, trace=tmp_path / "t.jsonl")
    assert (tmp_path / "t.jsonl").read_text() == "good"


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_stdout_that_is_appended_to_a_file_does_not_empty_it(tmp_path, name):
    (tmp_path / "all.txt").write_text("good\n")
    with (tmp_path / "all.txt").open("a") as stream:
        command = [sys.executable, "-m", "afsim_lite", "run", "-q", QUEUE, "--summary", name]
        subprocess.run(command, stdout=stream, check=True)
    first, summary = (tmp_path / "all.txt").read_text().split("\n", 1)
    assert (first, json.loads(summary)["run"]) == ("good", 1)


def test_a_link_and_permissions_are_kept(tmp_path):
    private, link = tmp_path / "private.json", tmp_path / "link.json"
    private.touch(0o600)
    link.symlink_to(private.name)
    api.run(QUEUE, summary=link, seed=3)
    assert json.loads(private.read_text())["seed"] == 3
    assert (link.is_symlink(), stat.S_IMODE(private.stat().st_mode)) == (True, 0o600)


def test_a_summary_can_go_to_stdout():
    assert json.loads(afsim_lite("run", "-q", QUEUE, "--summary", "/dev/stdout").stdout)["run"] == 1


@pytest.mark.parametrize(
    ("name", "problem"),
    [("file/s.json", "`file` is not a folder"), ("new/", "it is a folder"), ("", "is empty")],
)
def test_a_name_that_cannot_be_written_is_refused_before_the_run(
    tmp_path, monkeypatch, name, problem
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(OutputError, match=problem):
        api.Run(QUEUE, summary=name)


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("data.jsonl", "", ["--trace", "data.jsonl"]),
        ("data.html", "", ["--report", "data.html"]),
        ("data.json", "", ["--summary", "data.json"]),
        ("data.log", "log_file data.log", []),
        ("data.log", "event_output file data.log enable all end_event_output", []),
    ],
)
def test_no_output_overwrites_what_a_script_reads(tmp_path, name, text, options):
    spliced = "File$<X:IO>$"
    reading = f'execute at_time 1 s {spliced} f = {spliced}(); f.Open("{name}", "in"); end_execute'
    (tmp_path / "s.txt").write_text(f"{reading}\n{text}")
    (tmp_path / name).write_text("precious")
    done = afsim_lite("run", "s.txt", *options, cwd=tmp_path)
    assert done.returncode == 1
    assert f"s.txt:1: cannot read `{name}`: it is an output of this run" in done.stderr
    assert (tmp_path / name).read_text() == "precious"
    assert sorted(each.name for each in tmp_path.iterdir()) == [name, "s.txt"]
