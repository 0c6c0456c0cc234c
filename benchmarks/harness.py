"""What the benchmarks share: timing whole processes, and printing figures beside their targets."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

# -P keeps the checkout off the path, so it is the installed build that is measured.
PYTHON = [sys.executable, "-P"]
PRODUCT = [*PYTHON, "-m", "afsim_lite"]


@dataclass
class Measured:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str


def measure(command, repeats=1, cwd=None):
    """Runs a process to its end, and gives the quickest of several tries."""
    return min((_once(command, cwd) for _ in range(repeats)), key=lambda each: each.seconds)


def report(what, figure, unit="", at_least=None, at_most=None):
    verdict = ""
    if at_least is not None:
        verdict = f"  (target >= {at_least:g}: {'met' if figure >= at_least else 'MISSED'})"
    if at_most is not None:
        verdict = f"  (target <= {at_most:g}: {'met' if figure <= at_most else 'MISSED'})"
    shown = f"{figure:,.0f}" if figure >= 1000 else f"{figure:.3g}"
    print(f"{what:<68} {shown:>12} {unit}{verdict}", flush=True)


def announce_build():
    print(measure([*PRODUCT, "--version"]).output.strip(), flush=True)


def _once(command, cwd):
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, cwd=cwd)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        bytes_per_unit = 1 if sys.platform == "darwin" else 1024
        peak = usage.ru_maxrss * bytes_per_unit / 1e6
        return Measured(seconds, usage.ru_utime + usage.ru_stime, peak, output.read())
