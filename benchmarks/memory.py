"""Peak memory for a run and for one ten times as long, which should be the same."""

import argparse
import os
from pathlib import Path

from harness import PRODUCT, announce_build, measure, report

MODELS = Path(__file__).parent / "models"
# A title, the model, the simulated seconds of the longer run, and further options.
RUNS = [
    ("10 million messages", "mm1.txt", 12.5e6, []),
    ("10 million messages, traced", "mm1.txt", 12.5e6, ["--trace", os.devnull]),
    ("1 million exchanges, half of them cancelled", "exchanges.txt", 2e6, []),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    scale = parser.parse_args().scale
    announce_build()
    for title, model, seconds, options in RUNS:
        command = [*PRODUCT, "run", MODELS / model, "--quiet", *options, "--end-time"]
        short, long = (measure([*command, seconds * scale / share]) for share in (10, 1))
        report(title, long.peak_megabytes, "MB", at_most=150)
        ratio = long.peak_megabytes / short.peak_megabytes
        report("  against a tenth of that", ratio, "x", at_most=1.1)


if __name__ == "__main__":
    main()
