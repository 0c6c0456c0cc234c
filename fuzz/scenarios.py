"""The input parser: checks a mutated file and, if it is valid, runs it for a moment."""

import json
from pathlib import Path

from afsim_lite.builder.loading import Options, check
from afsim_lite.builder.simulation import RunFailure, Simulation
from afsim_lite.cli.failures import failure_text
from afsim_lite.limits import Limits
from afsim_lite.text.render import as_record, as_text
from fuzz.corpus import LIVE, scenario_texts
from fuzz.mutations import TextMutator, mutated_bytes

LIMITS = Limits(
    input_size=1_000_000,
    platforms=200,
    call_depth=20,
    loop_turns=200,
    collection_size=10_000,
    events_per_instant=3_000,
)
MOST_EVENTS = 3_000
MOST_BATCHES = 7


class Enough(Exception):
    pass


def inputs(random):
    texts = scenario_texts()
    mutator = TextMutator(random, texts, r"\S+")
    valid = valid_among(texts)
    while True:
        text = random.choice(random.choice((texts, valid, valid)))
        if random.random() < 0.05:
            yield mutated_bytes(random, text.encode(random.choice(("utf-8", "utf-16")), "replace"))
        else:
            yield mutator.mutated(text).encode(errors="replace")


def valid_among(texts):
    return [text for text in texts if _checked(text.encode(errors="replace")).scenario]


def attempt(data):
    checked = _checked(data)
    for diagnostic in checked.diagnostics:
        assert "\0" not in as_text(diagnostic)
        json.dumps(as_record(diagnostic))
    if checked.scenario is None or LIVE.search(data.decode(errors="replace")):
        return "not run"
    # Models take other paths when something listens.
    return _run(checked.scenario, is_heard=len(data) % 2 == 0)


def _checked(data):
    Path("input.txt").write_bytes(data)
    return check(["input.txt"], Options(skip_unsupported=len(data) % 3 == 0, limits=LIMITS))


def _run(scenario, is_heard):
    batches = iter(range(MOST_BATCHES))

    def count_batch():
        if next(batches, None) is None:
            raise Enough

    def hear(event):
        json.dumps(event.fields(), allow_nan=False)
        if event.seq > MOST_EVENTS:
            raise Enough

    simulation = Simulation(scenario)
    if is_heard:
        simulation.subscribe(hear)
    try:
        simulation.run(count_batch)
    except Enough:
        return "cut short"
    except RunFailure as failure:
        text = failure_text(failure, scenario)
        assert "-->" in text, text
        return "run failed"
    json.dumps(simulation.metrics().values, allow_nan=False)
    return "ran"
