"""Studies on several processes and on a Dask cluster, some of which are killed."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import afsim_lite

from afsim_lite.limits import DEFAULT_LIMITS
from afsim_lite.studies import job as jobs
from afsim_lite.studies import pools
from afsim_lite.studies.design import Design
from afsim_lite.studies.runner import Batch, Runner
from afsim_lite.studies.study import StudyError, run_study

SWEEP = {"vary": {"SERVERS": [1, 2]}, "warmup": 10}
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def journal(folder):
    path = Path(folder, "journal.jsonl")
    return path.read_bytes().splitlines() if path.exists() else []


def saved_runs(folder):
    return sorted((each["variant"], each["run"]) for each in map(json.loads, journal(folder)))


def test_two_workers_give_what_one_does_even_if_one_is_killed(write, monkeypatch):
    started = []
    start = pools._start_worker
    monkeypatch.setattr(pools, "_start_worker", lambda: started.append(start()) or started[-1])

    def kill(done, _):
        if done:
            started[0].kill()

    settings = {**SWEEP, "precision": {"desk.staff.wait_mean": "15%"}}
    two = run_study(write(), jobs=2, out="out", on_progress=kill, **settings)
    assert two == run_study("queue.txt", jobs=1, **settings)
    assert len(started) == 3
    assert saved_runs("out") == [(each["SERVERS"] - 1, each["run"]) for each in two.runs]


def test_workers_that_always_die_end_the_study(write, monkeypatch):
    def start():
        return subprocess.Popen([sys.executable, "-S", "-c", ""], stdin=-1, stdout=-1)

    monkeypatch.setattr(pools, "_start_worker", start)
    with pytest.raises(StudyError, match="keep dying"):
        run_study(write(), jobs=2, runs=100)
    (failure,) = run_study("queue.txt", jobs=2, runs=1, out="out").failures
    assert failure.error == "its worker died 3 times"
    assert run_study("queue.txt", jobs=1, out="out", resume=True).failures == []


def test_a_script_needs_no_main_guard(write):
    script = f"""from afsim_lite.studies.study import run_study
print(len(run_study({write()!r}, runs=4, jobs=2).runs))"""
    done = subprocess.run([sys.executable, write(script, "script.py")], capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"4", b"")


def test_a_worker_loads_each_variant_once_and_not_from_its_disk(write, monkeypatch):
    write(name="model/parts/desk.txt")
    write("file_path parts\ninclude desk.txt", "model/main.txt")
    design = Design(("model/main.txt",), {}, {}, None, None, 0.0, False, None, DEFAULT_LIMITS)
    job = jobs.Job(design, jobs.Snapshot(), os.getcwd())
    expected = Runner(job, jobs.check_variants(job, print)).do(Batch(0, [1, 2])).outcomes
    shutil.rmtree("model")
    write("a decoy", "elsewhere/model/desk.txt")
    monkeypatch.chdir("elsewhere")
    loads, check = [], jobs.check
    monkeypatch.setattr(jobs, "check", lambda *given: loads.append(1) or check(*given))
    runner = Runner(pickle.loads(pickle.dumps(job)))
    assert [runner.do(Batch(0, [run])).outcomes[0] for run in (1, 2)] == expected
    assert len(loads) == 1


@posix_only
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_study_resumes(write, name, status):
    arguments = ["study", write(), "--jobs", "2", "--out", "out"]
    endless = [sys.executable, "-m", "afsim_lite", *arguments, "--runs", "1000000"]
    with subprocess.Popen(
        endless,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            wait_for(lambda: len(journal("out")) > 5)
            with pytest.raises(StudyError, match="another study is running"):
                run_study("queue.txt", out="out", resume=True)
        finally:
            os.killpg(process.pid, getattr(signal, name))
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == status
    whole = [json.loads(line) for line in journal("out") if line.endswith(b"}")]
    count = max(each["run"] for each in whole) + 5
    assert afsim_lite(*arguments, "--runs", count, "--resume", cwd=".").returncode == 0
    after = [json.loads(line) for line in journal("out") if line.endswith(b"}")]
    assert after[: len(whole)] == whole
    assert sorted(each["run"] for each in after) == list(range(1, count + 1))
    run_study("queue.txt", runs=count, jobs=1, out="whole")
    assert Path("out/summary.csv").read_bytes() == Path("whole/summary.csv").read_bytes()


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler and two workers, on loopback, in a folder that has no scenario."""
    distributed = pytest.importorskip("distributed")
    folder = tmp_path_factory.mktemp("cluster")
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *local]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        file = folder / "scheduler.json"
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        options = ["--no-nanny", "--nthreads", "1", "--local-directory", folder]
        workers = [start("worker", address, *options) for _ in range(2)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, scheduler, workers


def test_a_cluster_gives_the_same_and_survives_a_killed_worker(write, cluster):
    address, scheduler, workers = cluster
    write(name="parts/desk.txt")
    write("include parts/desk.txt", "main.txt")

    def killing(process):
        return lambda done, _: done >= 10 and process.kill()

    settings = {**SWEEP, "runs": 60}
    remote = run_study(
        "main.txt", cluster=address, out="out", on_progress=killing(workers[0]), **settings
    )
    assert workers[0].wait(60) != 0
    assert remote == run_study("main.txt", jobs=1, **settings)
    assert saved_runs("out") == [(variant, run) for variant in (0, 1) for run in range(1, 61)]

    with pytest.raises(StudyError, match="the cluster at"):
        run_study("main.txt", cluster=address, runs=10**6, on_progress=killing(scheduler))


READS_TWO_FILES = """execute at_time 1 s
   FileIO f = FileIO();
   int run = WsfSimulation.RunNumber();
   f.Open("index.txt", "in");
   if (f.Open(f.Readln(), "in")) METRICS.Record("x", (double)f.Readln());
   if (run == 5) f.Open("../outside.txt", "in");
   if (run == 6) f.Open("./index.txt");
end_execute"""


def test_a_cluster_is_sent_the_files_that_scripts_read(write, cluster):
    write("data%d.txt", "index.txt")
    for run in (1, 2, 3):
        write(str(10 * run), f"model/data{run}.txt")
    path = write(READS_TWO_FILES, "model/main.txt")
    remote = run_study(path, runs=6, cluster=cluster[0], out="out")
    assert [row.get("user.x.mean") for row in remote.runs] == [10, 20, 30, None]
    assert "outside the output folder" in remote.failures[0].error
    assert "it is an input" in remote.failures[1].error
    assert remote == run_study(path, runs=6, jobs=1)
    assert remote == run_study(path, out="out", resume=True)
