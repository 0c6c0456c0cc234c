"""Studies: speed-up from a second worker, overhead per run, and the coverage of intervals."""

import argparse
import tempfile
from pathlib import Path

from harness import PRODUCT, PYTHON, announce_build, measure, report

QUEUE = """
platform desk WSF_PLATFORM
   add processor calls LITE_MESSAGE_SOURCE
      interval exponential 1 sec  message_type CALL  internal_link staff
   end_processor
   add processor staff WSF_DELAY_PROCESSOR
      number_of_servers $<SERVERS:1>$
      time_distribution exponential mean_time 0.5 sec
   end_processor
end_platform
"""
TRUE_WAIT = 0.5  # load / (service rate - arrival rate)
COVERAGE = f"""
import sys
from afsim_lite.studies.study import run_study
covered = 0
for seed in range(1, int(sys.argv[2]) + 1):
    result = run_study(sys.argv[1], runs=10, seed=seed, warmup=500, end_time=10_500, jobs=1)
    row = next(each for each in result.summary if each["metric"] == "desk.staff.wait_mean")
    covered += row["ci_low"] <= {TRUE_WAIT} <= row["ci_high"]
print(covered)
"""
PARSES = """
import cProfile, sys
from afsim_lite.builder.loading import check
from afsim_lite.studies.study import run_study
with cProfile.Profile() as profile:
    run_study(sys.argv[1], runs=50, vary={"SERVERS": [1, 2, 3, 4]}, end_time=5, jobs=1)
print(sum(each.callcount for each in profile.getstats() if each.code is check.__code__) / 4)
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0)
    scale = parser.parse_args().scale
    announce_build()
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "queue.txt")
        model.write_text(QUEUE)

        def study(runs, end_time, jobs, *more):
            settings = ["--runs", runs, "--end-time", end_time, "--jobs", jobs]
            return measure([*PRODUCT, "study", model, *settings, *more])

        messages = round(8_000_000 * scale)
        one, two = (study(12, messages, jobs).seconds for jobs in (1, 2))
        report(f"12 runs of {messages:,} messages, one worker", one, "s")
        report("two workers against one", one / two, "x", at_least=1.7)

        runs = max(2, round(10_000 * scale))
        for jobs in (1, 2):
            seconds = study(runs, 3, jobs, "--out", Path(folder, f"tiny-{jobs}")).seconds
            what = f"{runs:,} tiny runs, saved, --jobs {jobs}: all the time, per run"
            report(what, 1000 * seconds / runs, "ms", at_most=2)

        parses = float(measure([*PYTHON, "-c", PARSES, model]).output)
        report("parses of each variant in 50 runs", parses, at_most=1)

        studies = max(1, round(200 * scale))
        share = 100 * int(measure([*PYTHON, "-c", COVERAGE, model, studies]).output) / studies
        what = f"95% intervals of {studies} M/M/1 studies that cover the true wait"
        report(what, share, "%", at_least=90)
        report(what, share, "%", at_most=99)


if __name__ == "__main__":
    main()
