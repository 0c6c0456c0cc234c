"""Writing a trace beside SimPy with `json.dumps`, and reading one beside a `json.loads` loop."""

import argparse
import tempfile
from pathlib import Path

from harness import PRODUCT, PYTHON, announce_build, measure, report

# At a load of 0.8, a message makes three events and, four times in five, has to queue.
EVENTS_PER_MESSAGE = 3.8

SCENARIO = """
platform desk WSF_PLATFORM
   add processor calls LITE_MESSAGE_SOURCE
      interval exponential 1 sec  message_type CALL  internal_link clerk
   end_processor
   add processor clerk WSF_DELAY_PROCESSOR
      number_of_servers 1  time_distribution exponential mean_time 0.8 sec
   end_processor
end_platform
platform branch WSF_PLATFORM
   add processor calls LITE_MESSAGE_SOURCE
      interval exponential 200 sec  message_type CALL  internal_link clerk
   end_processor
   add processor clerk WSF_SCRIPT_PROCESSOR end_processor
end_platform
"""

QUEUES = 5_000
DESK_TYPE = """
platform_type DESK WSF_PLATFORM
   processor calls LITE_MESSAGE_SOURCE
      interval exponential 1 sec  message_type CALL  internal_link clerk
   end_processor
   processor clerk WSF_DELAY_PROCESSOR
      number_of_servers 1  time_distribution exponential mean_time 0.8 sec
   end_processor
end_platform_type
"""

SIMPY_MODEL = """
import itertools, json, random, sys
import simpy

env, numbers = simpy.Environment(), itertools.count(1)
line, out = simpy.Store(env), open(sys.argv[1], "w")
is_busy = False

def log(event, part, cause, **fields):
    seq = next(numbers)
    out.write(json.dumps({
        "seq": seq, "time": env.now, "event": event, "platform": "desk", "part": part,
        "cause": cause, "source": "queue.txt:3", "type": "CALL", **fields}) + "\\n")
    return seq

def calls():
    for message in itertools.count(1):
        yield env.timeout(random.expovariate(1.0))
        seq = log("MESSAGE_CREATED", "calls", 1, message=message, subtype="", priority=0, size=0.0)
        if is_busy:
            length = len(line.items) + 1
            seq = log("MESSAGE_QUEUED", "clerk", seq, message=message, queue_length=length)
        line.put((message, env.now, seq))

def clerk():
    global is_busy
    while True:
        message, created, seq = yield line.get()
        is_busy, service = True, random.expovariate(1.25)
        seq = log("MESSAGE_PROCESSING_STARTED", "clerk", seq, message=message,
                  wait=env.now - created, service=service, queue_length=len(line.items))
        yield env.timeout(service)
        is_busy = False
        log("MESSAGE_PROCESSED", "clerk", seq, message=message, latency=env.now - created)

random.seed(1)
env.process(calls())
env.process(clerk())
env.run(float(sys.argv[2]))
out.close()
"""

JSON_LOOP = """
import json, sys
with open(sys.argv[1]) as lines:
    for line in lines:
        json.loads(line)
"""


def count_lines(path):
    with open(path, "rb") as stream:
        return sum(block.count(b"\n") for block in iter(lambda: stream.read(1 << 20), b""))


def time_writing(folder, events):
    scenario, trace, logged = folder / "queue.txt", folder / "run.jsonl", folder / "simpy.jsonl"
    scenario.write_text(SCENARIO)
    end = round(events / EVENTS_PER_MESSAGE)
    run = [*PRODUCT, "run", scenario, "--quiet", "--end-time", end]
    ours = measure([*run, "--trace", trace])
    theirs = measure([*PYTHON, "-c", SIMPY_MODEL, logged, end / 4])
    rate, simpy_rate = count_lines(trace) / ours.seconds, count_lines(logged) / theirs.seconds
    logged.unlink()
    report("writing a trace", rate, "events/s")
    report("SimPy with json.dumps", simpy_rate, "events/s")
    report("writing, times SimPy's rate", rate / simpy_rate, "x", at_least=3)
    return trace


def compare_with_loop(trace, shape, *commands):
    events = count_lines(trace) - 1
    loop = measure([*PYTHON, "-c", JSON_LOOP, trace])
    report(f"a json.loads loop over {events:,} events of {shape}", loop.seconds, "s")
    for name, *options in commands:
        what = f"{shape}: {' '.join([name, *options])}"
        taken = measure([*PRODUCT, "trace", name, trace, *options], repeats=2)
        report(f"{what}, times the loop's rate", loop.seconds / taken.seconds, "x", at_least=3)
        report(f"{what}, peak memory", taken.peak_megabytes, "MB", at_most=500)


def time_many_queues(folder, events):
    scenario, trace = folder / "desks.txt", folder / "desks.jsonl"
    desks = (f"platform desk{number} DESK end_platform\n" for number in range(QUEUES))
    scenario.write_text(DESK_TYPE + "".join(desks))
    end = events / EVENTS_PER_MESSAGE / QUEUES
    measure([*PRODUCT, "run", scenario, "--quiet", "--end-time", end, "--trace", trace])
    compare_with_loop(trace, f"{QUEUES:,} queues", ["stats"], ["stats", "--format", "json"])


def time_reading(trace):
    events = count_lines(trace) - 1
    compare_with_loop(trace, "one queue", ["stats"], ["show", "--platform", "branch"])
    first = measure([*PRODUCT, "trace", "show", trace, "--limit", 20], repeats=3)
    report("show --limit 20", first.seconds, "s", at_most=0.5)
    show = ["show", trace, "--event", "MESSAGE_QUEUED", "--limit", 1]
    queued = measure([*PRODUCT, "trace", *show]).output.split()[-1]
    report(
        "why a message had to wait", measure([*PRODUCT, "trace", "why", trace, queued]).seconds, "s"
    )
    for name, *options in (["why", events - 1], ["follow", "--message", events // 8]):
        report(name, measure([*PRODUCT, "trace", name, trace, *options]).seconds, "s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0)
    scale = parser.parse_args().scale
    announce_build()
    with tempfile.TemporaryDirectory() as folder:
        time_reading(time_writing(Path(folder), 5_000_000 * scale))
    with tempfile.TemporaryDirectory() as folder:
        time_many_queues(Path(folder), 5_000_000 * scale)


if __name__ == "__main__":
    main()
