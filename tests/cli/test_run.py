import json
import os
import signal
import subprocess
import sys

import pytest
from support import CASES, ROOT, SCENARIOS, SELF_CONTAINED, afsim_lite

QUEUE = ROOT / "scenarios" / "mmc_queue.txt"
ENDLESS = [sys.executable, "-m", "afsim_lite", "run", QUEUE, "--end-time", "1e12"]


def test_the_log_and_script_output_come_in_order_and_the_summary_apart():
    done = afsim_lite("run", CASES / "exchange/refuel.txt", "--events", "exchange_neg*,*COMPLETED")
    assert [line.split()[:2] for line in done.stdout.splitlines()] == [
        ["10", "EXCHANGE_NEGOTIATED"],
        ["ACCEPTING", "2000"],
        ["110", "EXCHANGE_COMPLETED"],
        ["110", "jet"],
    ]
    assert "tanker.x.tank" in done.stderr


def test_options_override_the_file(tmp_path):
    arguments = ["--seed", 7, "--run-number", 3, "--end-time", "1.5 hr", "--warmup", "90s"]
    done = afsim_lite("run", QUEUE, "--quiet", "--summary", "s.json", *arguments, cwd=tmp_path)
    summary = json.loads((tmp_path / "s.json").read_text())
    assert (done.stdout, done.stderr) == ("", "")
    assert [summary[key] for key in ("format", "seed", "run", "end_time", "warmup")] == [
        1,
        7,
        3,
        5400,
        90,
    ]


@pytest.mark.parametrize(("warmup", "received"), [(599, 0), (600, None), (601, None)])
def test_a_run_that_ends_within_its_warm_up_measures_nothing(tmp_path, warmup, received):
    (tmp_path / "s.txt").write_text("""end_time 1 hr
        platform p WSF_PLATFORM add processor q WSF_SCRIPT_PROCESSOR end_processor end_platform
        execute at_time 600 sec WsfSimulation.Terminate(); end_execute""")
    done = afsim_lite("run", "s.txt", "--warmup", warmup, "--summary", "s.json", cwd=tmp_path)
    assert json.loads((tmp_path / "s.json").read_text())["metrics"]["p.q.received"] == received
    assert ("before the warm-up" in done.stderr) == (received is None)


@pytest.mark.parametrize(
    "arguments",
    [
        ["--end-time", "soon"],
        ["--warmup", "2hr"],
        ["--events", "NOPE*"],
        ["-D", "X"],
        ["--limit", "x=1"],
        ["--seed", "-1"],
    ],
)
def test_wrong_usage_exits_with_2(arguments):
    assert afsim_lite("run", QUEUE, *arguments).returncode == 2


@pytest.mark.parametrize("option", ["--trace", "--summary"])
def test_no_output_overwrites_an_input(tmp_path, option):
    (tmp_path / "s.txt").write_text("end_time 1 sec")
    (tmp_path / "alias").symlink_to("s.txt")
    assert afsim_lite("run", "s.txt", option, "alias", cwd=tmp_path).returncode == 1
    assert (tmp_path / "s.txt").read_text() == "end_time 1 sec"


@pytest.mark.parametrize(("word", "meant"), [("valdiate", "`validate`"), (QUEUE.name, "run")])
def test_a_word_that_is_no_command_gets_a_suggestion(word, meant):
    done = afsim_lite(word)
    assert (done.returncode, meant in done.stderr) == (2, True)


def test_a_missing_file_is_an_error_that_suggests_the_right_one():
    done = afsim_lite("run", QUEUE.with_name("mmc_queu.txt"))
    assert done.returncode == 1
    assert "mmc_queue.txt" in done.stderr


def test_names_and_strings_stay_text(tmp_path):
    (tmp_path / "s.txt").write_text("""platform [bold]\x1b[31m WSF_PLATFORM
        add processor s LITE_MESSAGE_SOURCE interval 1 min end_processor
        on_initialize writeln("\\x1b[2J"); end_on_initialize end_platform""")
    done = afsim_lite("run", "s.txt", cwd=tmp_path)
    assert "\x1b" not in done.stdout + done.stderr
    assert "\\x1b[2J" in done.stdout
    assert "[bold]\\x1b[31m.s" in done.stderr


def test_a_closed_pipe_ends_the_run_quietly(tmp_path):
    with subprocess.Popen(
        ENDLESS, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=tmp_path
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal and signals")
def test_a_long_run_shows_progress_and_can_be_interrupted(tmp_path):
    ours, theirs = os.openpty()
    with subprocess.Popen(
        [*ENDLESS, "--quiet"],
        stderr=theirs,
        cwd=tmp_path,
        env={**os.environ, "TERM": "xterm"},
    ) as process:
        os.close(theirs)
        shown = b""
        while b"Running" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    os.close(ours)


@pytest.mark.parametrize("scenario", SELF_CONTAINED, ids=lambda path: path.stem)
def test_each_example_is_copied_and_runs_without_a_warning(scenario, tmp_path):
    assert afsim_lite("examples", scenario.stem, cwd=tmp_path).returncode == 0
    done = afsim_lite("run", scenario.name, "--quiet", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


def test_examples_are_listed_and_never_overwrite_a_changed_copy(tmp_path):
    listed = [line.split()[0] for line in afsim_lite("examples").stdout.splitlines()]
    assert listed == [path.stem for path in SCENARIOS]
    (tmp_path / "mmc_queue.txt").write_text("mine")
    assert afsim_lite("examples", "mmc_queue", cwd=tmp_path).returncode == 1
    assert (tmp_path / "mmc_queue.txt").read_text() == "mine"
