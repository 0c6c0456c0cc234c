"""Ways to run the product from a test."""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from afsim_lite.builder.loading import Options, check
from afsim_lite.builder.simulation import Simulation
from afsim_lite.kernel.clock import to_seconds
from afsim_lite.text.render import as_record, as_text

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
SCENARIOS = sorted((ROOT / "scenarios").glob("*.txt"))
# The others need a partner, and take real time.
SELF_CONTAINED = [path for path in SCENARIOS if not path.stem.startswith("dis_")]


@dataclass
class Result:
    lines: list
    metrics: dict
    events: list

    def named(self, name):
        return [event for event in self.events if event["event"] == name]


def checked(text, **options):
    """Checks text as if it were a file beside the cases, so it can include `parts/log.txt`."""
    path = str((CASES / "scenario.txt").resolve())
    return check([path], Options(overlay={path: text}, **options))


def problems(text, severity="error", **options):
    records = map(as_record, checked(text, **options).diagnostics)
    return [record for record in records if record["severity"] == severity]


def scenario_of(text, **options):
    result = checked(text, **options)
    assert result.scenario, "".join(map(as_text, result.diagnostics))
    return result.scenario


def simulate(text, *, events=False, defines=None, **settings):
    """Runs text in this process. With `events`, the result has them as dictionaries."""
    output, seen = [], []
    simulation = Simulation(
        scenario_of(text, defines=defines or {}), write=output.append, **settings
    )
    if events:
        simulation.subscribe(lambda event: seen.append(_as_dictionary(event)))
    simulation.run()
    return Result("".join(output).splitlines(), simulation.metrics().values, seen)


def afsim_lite(*arguments, cwd=None, **settings):
    """Runs the command line in a process of its own, in an empty folder unless `cwd` is given."""
    command = [sys.executable, "-m", "afsim_lite", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as empty:
        done = subprocess.run(
            command,
            cwd=cwd or empty,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            **settings,
        )
    assert "Traceback" not in done.stderr
    assert "a fault in afsim-lite" not in done.stderr
    return done


def _as_dictionary(event):
    return {
        "seq": event.seq,
        "time": to_seconds(event.time),
        "event": event.kind.name,
        "platform": event.platform,
        "part": event.part,
        "cause": event.cause,
        **event.fields(),
    }
