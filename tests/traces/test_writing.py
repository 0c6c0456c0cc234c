import gzip
import io
import os
import signal
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, afsim_lite

from afsim_lite import api
from afsim_lite.builder.simulation import RunFailure
from afsim_lite.traces.reader import read_trace
from afsim_lite.traces.writer import LiveGzip

QUEUE = ROOT / "scenarios" / "mmc_queue.txt"
TALKER = """
platform p WSF_PLATFORM
   add processor source LITE_MESSAGE_SOURCE interval 1 sec internal_link sink end_processor
   add processor sink WSF_SCRIPT_PROCESSOR end_processor
   {}
end_platform
end_time {} sec
"""
both_kinds = pytest.mark.parametrize("name", ["run.jsonl", "run.jsonl.gz"])


@both_kinds
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_a_readable_trace(tmp_path, name, stop):
    talk = 'execute at_interval_of 5 sec writeln("alive"); end_execute'
    (tmp_path / "endless.txt").write_text(TALKER.format(talk, "1e12"))
    run = [sys.executable, "-m", "afsim_lite", "run", "-q", "endless.txt", "--trace", name]
    with subprocess.Popen(
        run,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        assert process.stdout.readline() == b"alive\n"
        process.send_signal(stop)
        process.communicate()
    trace = read_trace(tmp_path / name)
    numbers = [event["seq"] for event in trace]
    assert numbers == list(range(1, len(numbers) + 1))
    assert not trace.is_complete
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)


@both_kinds
def test_a_trace_can_be_read_while_the_run_goes(tmp_path, name):
    with api.Run(QUEUE, trace=tmp_path / name) as run:
        seen = []
        run.subscribe(lambda event: seen.append(event["seq"]))
        for time in (100, 200):
            run.run_until(time)
            assert [event["seq"] for event in read_trace(tmp_path / name)] == seen
            assert not read_trace(tmp_path / name).is_complete


@both_kinds
def test_a_failed_run_keeps_every_event(traced, tmp_path, name):
    fault = "execute at_time 3.5 sec absolute Array<int> a; a.Get(1); end_execute"
    with pytest.raises(RunFailure):
        traced(TALKER.format(fault, 10), name)
    trace = read_trace(tmp_path / name)
    assert (trace.last_event["time"], trace.last_event["event"]) == (3, "MESSAGE_PROCESSED")
    assert not trace.is_complete


@both_kinds
def test_what_an_observer_does_at_the_end_leaves_a_trace_complete(traced, name):
    observer = """
    script void SimulationComplete()
       WsfProcessor source = WsfSimulation.FindPlatform("p").Processor("source");
       for (int i = 0; i < 1500; i = i + 1) { source.SendMessage(WsfMessage()); }
    end_script
    observer enable SIMULATION_COMPLETE end_observer
    """
    trace = read_trace(traced(TALKER.format("", 2) + observer, name))
    assert trace.last_event["event"] == "MESSAGE_PROCESSED"
    assert trace.is_complete


def test_equal_runs_give_equal_bytes_however_they_are_stepped(tmp_path):
    api.run(QUEUE, end_time=9000, trace=tmp_path / "plain.jsonl")
    api.run(QUEUE, end_time=9000, trace=tmp_path / "a.jsonl.gz")
    with api.Run(QUEUE, end_time=9000, trace=tmp_path / "b.jsonl.gz") as run:
        for time in range(0, 9000, 700):
            run.run_until(time)
        run.finish()
    packed = (tmp_path / "a.jsonl.gz").read_bytes()
    assert packed == (tmp_path / "b.jsonl.gz").read_bytes()
    assert gzip.decompress(packed) == (tmp_path / "plain.jsonl").read_bytes()
    assert read_trace(tmp_path / "a.jsonl.gz").is_complete


@given(st.lists(st.tuples(st.binary(max_size=20), st.integers(0, 9000), st.booleans()), max_size=8))
def test_gzip_holds_what_was_written(writes):
    file = io.BytesIO()
    stream = LiveGzip(file, can_rewind=True)
    for data, repeats, is_flushed in writes:
        stream.write(data * repeats)
        if is_flushed:
            stream.flush()
    stream.finish()
    assert gzip.decompress(file.getvalue()) == b"".join(data * n for data, n, _ in writes)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@both_kinds
def test_a_full_disk_is_a_clear_error(tmp_path, name):
    (tmp_path / name).symlink_to("/dev/full")
    done = afsim_lite("run", "-q", QUEUE, "--trace", name, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr == f"error: cannot write `{name}`: No space left on device\n"
