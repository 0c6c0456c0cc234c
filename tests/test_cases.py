"""Runs each scenario under `cases/` against the expectations in its comments.

# args: -D X=2                     further arguments
# expect: TEXT                     the next line that `run --quiet` prints
# expect metric: NAME VALUE [TOL]  a value in the run's summary
# expect failure: TEXT             the run exits 1, with TEXT on stderr
# expect error: TEXT               `validate` reports an error on this line, with TEXT in it
"""

import json
import re
import shlex

import pytest
from click.testing import CliRunner
from support import CASES

from afsim_lite.cli.main import cli

FILES = sorted(path for path in CASES.rglob("*.txt") if path.parent.name != "parts")


def marks(text, kind):
    found = (re.search(rf"# {kind}: (.*)", line) for line in text.splitlines())
    return [(number, match[1].strip()) for number, match in enumerate(found, 1) if match]


@pytest.mark.parametrize("case", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_case(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = case.read_text(encoding="utf-8")
    assert "# expect" in text
    arguments = [
        str(case),
        *(word for _, line in marks(text, "args") for word in shlex.split(line)),
    ]
    if marks(text, "expect error"):
        check_errors(text, arguments)
    else:
        check_run(text, arguments, tmp_path / "summary.json")


def check_errors(text, arguments):
    done = CliRunner().invoke(cli, ["validate", "--format", "json", *arguments])
    errors = [each for each in json.loads(done.stdout) if each["severity"] == "error"]
    expected = marks(text, "expect error")
    assert done.exit_code == 1
    assert sorted(each["line"] for each in errors) == [line for line, _ in expected], errors
    for line, word in expected:
        said = " ".join(
            f"{each['message']} {each['help']}" for each in errors if each["line"] == line
        )
        assert re.search(rf"(?<!\w){re.escape(word)}(?!\w)", said)


def check_run(text, arguments, summary):
    done = CliRunner().invoke(cli, ["run", "--quiet", "--summary", str(summary), *arguments])
    failures = marks(text, "expect failure")
    assert done.exit_code == bool(failures), done.stderr
    for _, word in failures:
        assert word in re.sub("# expect.*", "", done.stderr)
    assert done.stdout.splitlines() == [line for _, line in marks(text, "expect")]
    for _, mark in marks(text, "expect metric"):
        name, value, *tolerance = mark.split()
        allowed = float(tolerance[0]) if tolerance else 1e-6
        got = json.loads(summary.read_text())["metrics"][name]
        assert got == pytest.approx(float(value), abs=allowed), name
