"""A run's summary as JSON."""

from __future__ import annotations

import json

from afsim_lite.builder.simulation import Simulation
from afsim_lite.output.files import replacing

SUMMARY_FORMAT = 1


def run_description(simulation: Simulation, end_time: float) -> dict[str, object]:
    """What it takes, besides the input files, to repeat a run."""
    scenario = simulation.scenario
    return {
        "name": scenario.name,
        "seed": simulation.seed,
        "run": simulation.run_number,
        "end_time": end_time,
        "warmup": simulation.warmup,
        "defines": dict(scenario.defines),
        "left_out": list(scenario.left_out),
    }


def write_summary(path: str, simulation: Simulation) -> None:
    summary = {
        "format": SUMMARY_FORMAT,
        **run_description(simulation, simulation.now),
        "metrics": simulation.metrics().values,
    }
    with replacing(path) as stream:
        stream.write(json.dumps(summary, indent=1).encode() + b"\n")
