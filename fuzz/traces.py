"""The trace reader, under each command that is built on it."""

import gzip
import json
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

from click.testing import CliRunner

import afsim_lite
from afsim_lite.cli.main import cli
from afsim_lite.traces import reader, selection
from fuzz.corpus import LIVE, ROOT
from fuzz.mutations import mutated_bytes

SCENARIOS = ("scenarios/*.txt", "tests/cases/exchange/*.txt", "tests/cases/world/*.txt")
EVENTS_KEPT = 120
# So that a small trace takes the paths of a large one.
selection.LINES_BEFORE_DATABASE = 30
reader.BLOCK_BYTES = 4_000
VALUES = [
    *(None, True, 0, -1, 1, 2, 0.5, -0.5, 1e-320, 1e18, 1e308, -1e308, 2**63, 10**400),
    *(float("nan"), float("inf"), "", "x", "1", "a:b", "\x1b[2J", "\ud800", "\0", "[/b]", "=1"),
    *([], [1], [[]], ["a"], {}, {"a": 1}, [{}]),
]
COMMANDS = [
    *(f"show {{trace}} --format {form}" for form in ("text", "jsonl", "csv")),
    "show {trace} --platform * --part * --from 1",
    "stats {trace}",
    "stats {trace} --format json",
    "follow {trace} --message {small}",
    "follow {trace} --exchange {small}",
    "why {trace} {seq}",
    "why {trace} {seq}",
    "diff {trace} whole.jsonl",
    "diff {trace} {trace}",
    *(f"export {{trace}} out.{suffix}" for suffix in ("csv", "parquet", "json")),
    "report {trace} out.html",
    "report {trace} out.html",
]


def inputs(random):
    paths = sorted(path for pattern in SCENARIOS for path in ROOT.glob(pattern))
    paths = [path for path in paths if not LIVE.search(path.read_text()) and _is_sound(path)]
    while True:
        lines = list(_sample(random.choice(paths)))
        if random.random() < 0.3:
            lines[0] = {**lines[0], "warmup": random.choice(lines[1:])["time"]}
        for _ in range(random.choice((1, 1, 2, 5))):
            _change(random, lines)
        data = _encoded(lines)
        if random.random() < 0.1:
            data = gzip.compress(data, mtime=0)
        yield mutated_bytes(random, data) if random.random() < 0.15 else data


def attempt(data):
    random = Random(zlib.crc32(data))
    name = "input.jsonl.gz" if data.startswith(b"\x1f\x8b") else "input.jsonl"
    Path(name).write_bytes(data)
    Path("whole.jsonl").write_bytes(_encoded(_sample(ROOT / "scenarios/mmc_queue.txt")))
    numbers = {"small": random.randint(1, 4), "seq": random.randint(1, data.count(b"\n") + 1)}
    arguments = ["trace", *random.choice(COMMANDS).format(trace=name, **numbers).split()]
    runner = CliRunner(env={"AFSIM_LITE_TRACEBACK": "1"})
    result = runner.invoke(cli, arguments, catch_exceptions=False)
    assert "\x1b" not in result.output, arguments
    return f"exit {result.exit_code}"


def _is_sound(scenario):
    return all(each.severity != "error" for each in afsim_lite.validate(scenario))


@cache
def _sample(scenario):
    with suppress(afsim_lite.RunFailure):
        afsim_lite.run(scenario, trace="sample.jsonl")
    lines = Path("sample.jsonl").read_text().splitlines()
    del lines[EVENTS_KEPT:-1]
    return [json.loads(line) for line in lines]


def _encoded(lines):
    return "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in lines).encode()


def _instead_of(random, value):
    """Mostly null or a value of the same kind, which gets past the reader to the commands."""
    alike = [each for each in VALUES if each is None or type(each) is type(value)]
    return random.choice(alike if random.random() < 0.7 else VALUES)


def _change(random, lines):
    at = random.choice((0, -1)) if random.random() < 0.2 else random.randrange(len(lines))
    other = random.choice(lines)
    match random.randrange(10):
        case 0:
            del lines[at]
        case 1:
            lines.insert(at, other)
        case 2 | 3 if isinstance(other, dict) and other and isinstance(lines[at], dict):
            key = random.choice(list(other))
            lines[at] = {**lines[at], key: other[key]}
        case 4 | 5 if isinstance(other, dict) and other:
            key = random.choice(list(other))
            value = _instead_of(random, other[key])
            for index, line in enumerate(lines):
                if isinstance(line, dict) and line.get("event") == other.get("event"):
                    lines[index] = {**line, key: value}
        case _:
            lines[at] = _changed(random, lines[at])


def _changed(random, value):
    if not value or not isinstance(value, dict | list) or random.random() < 0.03:
        return _instead_of(random, value)
    copy = value.copy()
    key = random.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if random.random() < 0.2:
        del copy[key]
    else:
        copy[key] = _changed(random, copy[key])
    return copy
