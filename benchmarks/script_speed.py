"""Script loops and calls, each beside the same code written in plain Python."""

import argparse
import math
import os
import time

from harness import report

from afsim_lite.builder.loading import Options, check
from afsim_lite.builder.simulation import Simulation

TARGET = 2
TRIES = 3
# By name: the size, the body of the script `double Work(int n)`, other scripts, and the Python.
WORK = {}


def beside(name, size, body, helpers=""):
    return lambda function: WORK.setdefault(name, (size, body, helpers, function))


@beside(
    "integer sum in a counting loop",
    4_000_000,
    """int sum = 0;
    for (int i = 0; i < n; i++) { if (i % 3 == 0) continue; sum += i % 7; }
    return sum;""",
)
def counting(n):
    total = 0
    for i in range(n):
        if i % 3 == 0:
            continue
        total += i % 7
    return total


@beside(
    "integer arithmetic in a while loop",
    30_000,
    """int steps = 0;
    for (int i = 1; i < n; i++) {
       int x = i;
       while (x != 1) { if (x % 2 == 0) x = x / 2; else x = 3 * x + 1; steps++; }
    }
    return steps;""",
)
def collatz(n):
    steps = 0
    for i in range(1, n):
        x = i
        while x != 1:
            x = x // 2 if x % 2 == 0 else 3 * x + 1
            steps += 1
    return steps


@beside(
    "floating point with MATH",
    1_500_000,
    """double x = 1; double v = 0; double path = 0;
    for (int i = 0; i < n; i++) {
       v -= x * 0.001; x += v * 0.001; path += MATH.Sqrt(x * x + v * v);
    }
    return path;""",
)
def spring(n):
    x, v, path = 1.0, 0.0, 0.0
    for _ in range(n):
        v -= x * 0.001
        x += v * 0.001
        path += math.sqrt(x * x + v * v)
    return path


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


@beside(
    "recursive calls",
    100,
    "int sum = 0; for (int i = 0; i < n; i++) sum += Fib(20); return sum;",
    "script int Fib(int n) if (n < 2) return n; return Fib(n - 1) + Fib(n - 2); end_script",
)
def recursion(n):
    return sum(fib(20) for _ in range(n))


def blend(a, b):
    return 0.5 * (a + b)


@beside(
    "calls in a loop",
    2_000_000,
    "double x = 0; for (int i = 0; i < n; i++) x = Blend(x, 3); return x;",
    "script double Blend(double a, double b) return 0.5 * (a + b); end_script",
)
def calls(n):
    x = 0.0
    for _ in range(n):
        x = blend(x, 3.0)
    return x


@beside(
    "an array as a sieve",
    1_000_000,
    """Array<bool> hit; int primes = 0;
    for (int i = 0; i < n; i++) hit.PushBack(false);
    for (int i = 2; i < n; i++) {
       if (hit[i]) continue;
       primes++;
       for (int j = i * i; j < n; j += i) hit[j] = true;
    }
    return primes;""",
)
def sieve(n):
    hit, primes = [], 0
    for _ in range(n):
        hit.append(False)
    for i in range(2, n):
        if hit[i]:
            continue
        primes += 1
        for j in range(i * i, n, i):
            hit[j] = True
    return primes


@beside(
    "array members and foreach",
    20_000,
    """Array<double> a; double sum = 0;
    for (int i = 0; i < 100; i++) a.PushBack(i);
    for (int k = 0; k < n; k++) {
       for (int i = 1; i < a.Size(); i++) a.Set(i, (a.Get(i) + a.Get(i - 1)) / 2 + 1);
       foreach (double x in a) sum += x;
    }
    return sum;""",
)
def smoothing(n):
    a, total = [float(i) for i in range(100)], 0.0
    for _ in range(n):
        for i in range(1, len(a)):
            a[i] = (a[i] + a[i - 1]) / 2 + 1
        for x in a:
            total += x
    return total


@beside(
    "strings as keys of a map",
    1_000_000,
    """Map<string, int> counts;
    for (int i = 0; i < n; i++) counts["k" + i % 1000] += 1;
    return counts["k0"];""",
)
def tally(n):
    counts = {}
    for i in range(n):
        key = f"k{i % 1000}"
        counts[key] = counts.get(key, 0) + 1
    return counts["k0"]


def script_runner(body, helpers, size):
    text = f"""{helpers} script double Work(int n) {body} end_script
        execute at_time 0 sec write(Work({size})); end_execute"""
    path = os.path.realpath("work.txt")
    scenario = check([path], Options(overlay={path: text})).scenario

    def run():
        output = []
        Simulation(scenario, write=output.append).run()
        return float(output[0])

    return run


def timed(work, *arguments):
    began = time.process_time()
    result = work(*arguments)
    return time.process_time() - began, result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    scale = parser.parse_args().scale
    for name, (size, body, helpers, plain) in WORK.items():
        size = max(2, int(size * scale))
        script = script_runner(body, helpers, size)
        tries = [(timed(script), timed(plain, size)) for _ in range(TRIES)]
        (ours, answer), (theirs, expected) = map(min, zip(*tries, strict=True))
        assert math.isclose(answer, expected, rel_tol=1e-9), (name, answer, expected)
        report(f"{name}: time against plain Python", ours / theirs, "x", at_most=TARGET)


if __name__ == "__main__":
    main()
