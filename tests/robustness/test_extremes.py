"""Extreme scenarios end well, or with a located refusal, in a process of bounded size."""

import signal
import subprocess
import sys
import time

import pytest
from robustness import extremes
from robustness.extremes import RESEND, handler, once, platform, processor
from support import afsim_lite

resource = pytest.importorskip("resource")

DEEP = "call_depth=1000000"


def cap():
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, 1 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


@pytest.fixture
def arguments(tmp_path):
    def arguments(text, *limits):
        (tmp_path / "s.txt").write_text(f"end_time 1 hr\n{text}")
        return ["run", "-q", "s.txt", *(f"--limit={each}" for each in limits)]

    return arguments


@pytest.fixture
def run(arguments, tmp_path):
    return lambda *given: afsim_lite(*arguments(*given), cwd=tmp_path, preexec_fn=cap)


def named(call):
    return once(f'for (int i = 0; i < 11; i++) {{ string name = "n" + i; {call} }}')


TYPED = "WsfMessage m = WsfMessage(); m.SetType(name); PROCESSOR.SendMessage(m);"
# The scenario, the limit's name, the last value that refuses it, and one that lets it run.
LIMITED = {
    "resending": (extremes.link_chain(1500, handler(RESEND)), "call_depth", 1501, 1502),
    "deletions": (extremes.deletion_cascade(1500), "call_depth", 1500, 1501),
    "fan_out": (extremes.fan_out(12), "events_per_instant", 5000, 2**13),
    "count": (platform("count 50"), "platforms", 49, 50),
    "substitution": ("$define A xxxxxxxx\n" + "$define A $<A>$$<A>$\n" * 10, "input_size", 8000, 10**5),
    "counts": (named("METRICS.Count(name); METRICS.Count(name);"), "metric_names", 10, 11),
    "samples": (named("METRICS.Record(name, 1);"), "metric_names", 10, 11),
    "levels": (named("METRICS.Level(name, 1);"), "metric_names", 10, 11),
    "types": (platform(processor("a", f"internal_link b {named(TYPED)}") + processor("b", "")), "metric_names", 10, 11),
}  # fmt: skip


@pytest.mark.parametrize(("text", "name", "tight", "enough"), LIMITED.values(), ids=LIMITED)
def test_a_refusal_names_an_option_that_works(run, text, name, tight, enough):
    if name == "call_depth" and sys.version_info[:2] == (3, 12):
        pytest.skip("Python 3.12 has a lower limit of its own on calls through compiled code")
    refused = run(text, f"{name}={tight}")
    assert refused.returncode == 1
    assert "--> s.txt:" in refused.stderr
    assert f"the limit is {tight:,}; raise it with --limit {name}=N" in refused.stderr
    assert run(text, f"{name}={enough}").returncode == 0


REFILL = "PLATFORM.Fuel().SetQuantityRemaining(2); PLATFORM.Fuel().SetQuantityRemaining(0.5);"
STAY = "PLATFORM.GoToLocation(0, 0);"
AGAIN = 'PLATFORM.ExecuteAtTime(TIME_NOW, "Again");'
STANDSTILLS = {
    "fuel": f"add fuel WSF_FUEL initial_quantity 2 kg consumption_rate 1 kg/s bingo_quantity 1 kg on_bingo {REFILL} end_on_bingo end_fuel",
    "arrival": f"add mover WSF_GROUND_MOVER end_mover on_arrival {STAY} end_on_arrival {once(STAY)}",
    "calls": f"script void Again() {AGAIN} end_script {once(AGAIN)}",
}


@pytest.mark.parametrize("body", STANDSTILLS.values(), ids=STANDSTILLS)
@pytest.mark.parametrize("limit", [100, 3000])
def test_a_standstill_is_located(run, body, limit):
    refused = run(platform(body), f"events_per_instant={limit}")
    assert "time does not pass\n  --> s.txt:" in refused.stderr


def doubling_includes(folder, levels, leaf):
    for n in range(levels):
        unread = f"# include {n + 1}.txt\n/* include {n + 1}.txt */ include_once {n + 1}.txt\n"
        (folder / f"{n}.txt").write_text(f"include {n + 1}.txt\n" * 2 + unread)
    (folder / f"{levels}.txt").write_text(leaf)
    return "include 0.txt"


def test_includes_that_multiply_are_refused_without_reading_them_all(run, tmp_path):
    refused = run(doubling_includes(tmp_path, 40, "random_seed 1\n" * 200))
    assert refused.returncode == 1
    assert "--limit input_size=N" in refused.stderr


def test_a_long_value_used_too_often_is_refused_at_its_first_use(run):
    done = run("$define A " + "end_time 1 s " * 40_000 + "\n" + "$<A>$\n" * 2_000)
    assert "s.txt:3:1" in done.stderr
    assert "--limit input_size" in done.stderr


def test_includes_that_just_fit_are_read(run, tmp_path):
    text = doubling_includes(tmp_path, 8, "")  # 512 files in all, each counted as 1,000
    assert run(text, "input_size=512000").returncode == 0
    assert run(text, "input_size=511999").returncode == 1


def test_include_depth_can_be_raised(run, tmp_path):
    for n in range(1, 301):
        (tmp_path / f"{n}.txt").write_text(f"include {n + 1}.txt" * (n < 300))
    assert "--limit include_depth=N" in run("include 1.txt").stderr
    assert run("include 1.txt", "include_depth=300").returncode == 0


TOO_DEEP = {
    "links": (extremes.link_chain(5100), [], "more than 5,000 internal links"),
    "resending": (extremes.link_chain(2100, handler(RESEND)), [DEEP], "more than 2,000 deep"),
    "deletions": (extremes.deletion_cascade(30_000), [DEEP], "more than 2,000 deep"),
    "switching": (extremes.switching_observers(), [DEEP], "more than 2,000 deep"),
    "switching_and_calling": (extremes.switching_observers(900), [], "--limit call_depth=N"),
    "echoing": (extremes.echoing_observer(), [DEEP], "p.b -> p.b"),
}


@pytest.mark.parametrize(("text", "limits", "said"), TOO_DEEP.values(), ids=TOO_DEEP)
def test_recursion_stops_before_the_stack_is_full(run, text, limits, said):
    refused = run(text, *limits)
    assert refused.returncode == 1
    assert "--> s.txt:" in refused.stderr
    # From 3.12 on, Python has a limit of its own on the C stack, which may be met first.
    by_python = sys.version_info >= (3, 12) and "nested too deep" in refused.stderr
    assert said in refused.stderr or by_python


LONG = {
    "links": extremes.link_chain(4990, handler("int n;"), "WSF_MESSAGE_PROCESSOR"),
    "radios": extremes.radio_chain(10_000),
    "queue": extremes.long_queue(100_000) + once('writeln("arrived");', 2),
    "convoy": extremes.convoy(3000),
}


@pytest.mark.parametrize("text", LONG.values(), ids=LONG)
def test_long_chains_are_followed_and_freed(run, text):
    done = run(f"final_run_number 2\n{text}")
    assert (done.returncode, done.stdout) == (0, "arrived\n" * 2)


def begun(time):
    return once('FileIO mark = FileIO(); mark.Open("begun", "out"); mark.Close();', time)


ENDLESS = {
    "script_loop": begun(0.5) + once("while (true) {}"),
    "deep_loop": extremes.deletion_cascade(100).replace('writeln("arrived");', "while (true) {}")
    + begun(0.5),
    "fan_out": begun(0.5) + extremes.fan_out(60),
    "suddenly_slow": begun(300) + extremes.ticking(300) + extremes.sensors(20_000, 300),
}


@pytest.mark.parametrize("text", ENDLESS.values(), ids=ENDLESS)
def test_an_interrupt_stops_what_would_not_end(arguments, tmp_path, text):
    given = arguments(text, f"events_per_instant={10**15}", f"loop_turns={10**15}")
    command = [sys.executable, "-m", "afsim_lite", *given]
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=cap) as process:
        while not (tmp_path / "begun").exists() and process.poll() is None:
            time.sleep(0.01)
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
