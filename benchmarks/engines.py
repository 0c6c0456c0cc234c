"""Runs the same models here and in SimPy, Ciw and cimba, as whole processes, and compares them.

The slower engines get a shorter run, which is still long enough to hide their start-up. The
installed build is measured, and then the checkout's source as plain Python.
"""

import argparse
import json
import math
import os
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from harness import PRODUCT, PYTHON, announce_build, measure, report

MODELS = Path(__file__).parent / "models"


def mean_of(suffix):
    return lambda metrics: statistics.fmean(
        v for name, v in metrics.items() if name.endswith(suffix)
    )


def moved_per_exchange(metrics):
    ended = mean_of("take.completed")(metrics) + mean_of("take.cancelled")(metrics)
    return metrics["customer-1.x.store.in"] / ended


class Model(NamedTuple):
    """`pace` is the messages or exchanges in a simulated second; `theory` is the true answer."""

    title: str
    file: str
    in_simpy: str
    pace: float
    jobs: float
    answer: Callable[[dict], float]
    theory: float
    target: float
    defines: tuple[str, ...] = ()


WAIT = mean_of("server.wait_mean")
MM1 = Model("M/M/1", "mm1.txt", "mm1", 0.8, 1e7, WAIT, 4, 20)
OTHERS = [
    Model("Scripts make and handle each message", "scripted.txt", "mm1", 0.8, 3e6, WAIT, 4, 8),
    Model("1,000 queues", "mm1.txt", "queues", 800, 3e6, WAIT, 4, 8, ("QUEUES=1000",)),
    # Pollaczek-Khinchine, with a second moment of service of 2.665.
    Model("20 rules", "rules.txt", "rules", 0.8, 3e6, WAIT, 5.33, 8),
    Model("Three radio links", "chain.txt", "chain", 0.8, 2e6, mean_of("latency_mean"), 5, 8),
    Model(
        "Exchanges with cancels", "exchanges.txt", "exchanges", 0.5, 5e5, moved_per_exchange, 75, 8
    ),
]


def check(engine, answer, theory, jobs):
    # About five standard errors of the noisiest answer, the mean wait at load 0.8.
    if not math.isclose(answer, theory, rel_tol=60 / math.sqrt(jobs)):
        raise SystemExit(f"{engine} DISAGREES: it gives {answer:.4g}, and theory {theory:g}")


def ours(model, jobs):
    defines = [word for each in model.defines for word in ("-D", each)]
    with tempfile.TemporaryDirectory() as folder:
        summary = Path(folder, "summary.json")
        options = ["--quiet", "--end-time", jobs / model.pace, "--summary", summary, *defines]
        run = measure([*PRODUCT, "run", MODELS / model.file, *options], repeats=2)
        answer = model.answer(json.loads(summary.read_text())["metrics"])
    check("afsim-lite", answer, model.theory, jobs)
    return run


def rival(model, jobs, script, *arguments):
    run = measure([*PYTHON, MODELS / script, *arguments, jobs / model.pace])
    check(script, float(run.output.split()[0]), model.theory, jobs)
    return run


def beside_simpy(model, scale):
    """Prints the product's rate and its ratio to SimPy's, and returns the rate."""
    jobs = model.jobs * scale
    rate = jobs / ours(model, jobs).seconds
    api = measure(
        [*PYTHON, MODELS / "through_api.py", MODELS / model.file, jobs / model.pace, *model.defines]
    )
    fewer = min(jobs / 5, 1e6)
    simpy = fewer / rival(model, fewer, "in_simpy.py", model.in_simpy).seconds
    report(f"{model.title}, {jobs:,.0f} times: command line", rate, "a second")
    report("  Python API", jobs / api.seconds, "a second")
    report("  SimPy", simpy, "a second")
    report("  times SimPy", rate / simpy, "x", at_least=model.target)
    return rate


def beside_others(rate, scale):
    jobs, million = MM1.jobs * scale, 1e6 * scale
    report("  times Ciw", rate / (jobs / 50 / rival(MM1, jobs / 50, "in_ciw.py").seconds), "x")
    compiled_seconds = float(rival(MM1, jobs, "in_cimba.py").output.split()[1])
    report(
        "  times cimba, not counting its start-up", rate * compiled_seconds / jobs, "x", at_least=1
    )
    short, long = ours(MM1, million), ours(MM1, jobs)
    ratio = rival(MM1, million, "in_cimba.py").seconds / short.seconds
    report(f"  {million:,.0f} messages: times cimba with its start-up", ratio, "x", at_least=3)
    report(f"  memory for {million:,.0f} messages", short.peak_megabytes, "MB", at_most=150)
    report(f"  memory for {jobs:,.0f} messages", long.peak_megabytes, "MB", at_most=150)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    scale = parser.parse_args().scale
    announce_build()
    beside_others(beside_simpy(MM1, scale), scale)
    for model in OTHERS:
        beside_simpy(model, scale)
    os.environ["PYTHONPATH"] = str(Path(__file__).parent.parent)
    announce_build()
    beside_simpy(MM1._replace(jobs=3e6, target=1.5), scale)


if __name__ == "__main__":
    main()
