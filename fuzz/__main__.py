"""Feeds one target for a while, and keeps the shortest input for each kind of fault."""

import argparse
import contextlib
import importlib
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random

TARGETS = ("scenarios", "scripts", "members", "traces", "pdus")
MOST_MEMORY = 4 << 30
MOST_CPU_SECONDS = 10


class TooSlow(BaseException):
    """Not an `Exception`, so that the product does not catch it."""


def _give_up(*_):
    raise TooSlow


def _refuse_network(event, _):
    if event in ("socket.bind", "socket.connect", "socket.sendto", "socket.getaddrinfo"):
        raise AssertionError(f"a fuzzed input reached {event}")


def _kind(fault):
    frames = traceback.extract_tb(fault.__traceback__)
    last = [each for each in frames if "afsim_lite" in each.filename][-1:] or frames[-1:]
    return f"{type(fault).__name__}-{Path(last[0].filename).stem}-{last[0].lineno}"


def fuzz(target, inputs, minutes, findings):
    outcomes, shortest = Counter(), {}
    deadline = time.monotonic() + 60 * minutes
    for data in inputs:
        if time.monotonic() > deadline:
            break
        signal.setitimer(signal.ITIMER_PROF, MOST_CPU_SECONDS)
        try:
            outcomes[target.attempt(data)] += 1
        except (Exception, TooSlow) as fault:
            outcomes["FAULT"] += 1
            kind = _kind(fault)
            if kind not in shortest:
                print(kind, flush=True)
            if len(data) < shortest.get(kind, len(data) + 1):
                shortest[kind] = len(data)
                findings.mkdir(parents=True, exist_ok=True)
                (findings / f"{kind}.input").write_bytes(data)
                (findings / f"{kind}.log").write_text(traceback.format_exc(-30), errors="replace")
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return outcomes


def main():
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--inputs", type=int, help="stop after this many, if that is sooner")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--findings", type=Path, default=Path("build/findings"))
    parser.add_argument("--replay", type=Path, metavar="FILE", help="try this one input instead")
    given = parser.parse_args()
    target = importlib.import_module(f"fuzz.{given.target}")
    findings = given.findings.resolve() / given.target
    replayed = given.replay and given.replay.read_bytes()

    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    signal.signal(signal.SIGPROF, _give_up)
    sys.addaudithook(_refuse_network)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        if given.replay:
            print(target.attempt(replayed))
            return
        inputs = islice(target.inputs(Random(given.seed)), given.inputs)
        outcomes = fuzz(target, inputs, given.minutes, findings)
    print(f"{outcomes.total():,} inputs in {time.process_time():.0f} s of CPU", end=": ")
    print(dict(outcomes.most_common()))
    if outcomes["FAULT"]:
        sys.exit(f"the inputs at fault are in {findings}")


main()
