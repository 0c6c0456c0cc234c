"""Whatever a file holds, it gets diagnostics in every format, and runs only if none is an error."""

import json
import random
import re

import pytest
from click.testing import CliRunner
from support import SCENARIOS, checked

from afsim_lite.cli.main import cli
from afsim_lite.text.render import as_annotation, as_record, as_text

ODD_WORDS = [
    *(
        '"',
        "/*",
        "*/",
        "$<",
        ">$",
        "$<A>$",
        "$<A:end_platform>$",
        "$<A:>$",
        "$<A:script x>$",
        ";",
        "```",
    ),
    *(
        "\n$define A platform a\n",
        "$define",
        "include",
        "include parts/log.txt",
        "file_path",
        "\u201c",
    ),
    *(
        "add",
        "edit",
        "delete",
        "end",
        "end_",
        "weapon",
        "end_weapon",
        "{",
        "}",
        "\x1b[0m",
        "\xa0",
        '""',
    ),
]


def scrambled(draw):
    pieces = re.findall(r"\S+|\s+", draw.choice(SCENARIOS).read_text(encoding="utf-8"))
    for _ in range(draw.choice([1, 2, 5, 30])):
        at, length = draw.randrange(len(pieces) + 1), draw.choice([0, 1, 1, 3, 20])
        other = draw.randrange(len(pieces) + 1)
        pieces[at : at + length] = draw.choice(
            [[], [draw.choice(ODD_WORDS)], pieces[other : other + 5]]
        )
    text = "".join(pieces)
    return draw.choice(
        [text, text, text[: draw.randrange(len(text))], " ".join(re.sub("#.*", "", text).split())]
    )


def check_scrambled(seed):
    draw = random.Random(seed)
    result = checked(scrambled(draw), skip_unsupported=draw.random() < 0.3)
    for each in result.diagnostics:
        assert "\x1b" not in as_annotation(each)
        assert each.code.label in as_text(each)
        record = as_record(each)
        assert (record["line"], record["column"]) <= (record["end_line"], record["end_column"])
    refusals = [
        each
        for each in result.diagnostics
        if each.severity == "error" or each.code.label == "not-simulated"
    ]
    assert (result.scenario is None) == bool(refusals)


def test_scrambled_scenarios():
    for seed in range(300):
        check_scrambled(seed)


@pytest.fixture
def validate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments):
        (tmp_path / "a,b.txt").write_text(text)
        return CliRunner().invoke(cli, ["validate", "a,b.txt", *arguments])

    return run


def test_json(validate):
    done = validate("\n  end_tim 5 s", "--format", "json")
    assert done.exit_code == 1
    assert json.loads(done.stdout) == [
        {
            "severity": "error",
            "code": "misspelled-word",
            "message": "unknown command `end_tim` at the top level",
            "file": "a,b.txt",
            "line": 2,
            "column": 3,
            "end_line": 2,
            "end_column": 10,
            "help": "did you mean `end_time`?",
        }
    ]


def test_github_annotations_escape_what_would_end_them(validate):
    (line,) = validate("end_time 5% s", "--format", "github").stdout.splitlines()
    assert line.startswith(
        "::error file=a%2Cb.txt,line=1,col=10,endLine=1,endColumn=12,title=invalid-value::"
    )
    assert "`5%25`" in line


@pytest.mark.parametrize(
    ("text", "status"), [("zone z end_zone", 1), ("event_pipe end_event_pipe", 0), ("# empty", 1)]
)
def test_strict_fails_on_warnings_but_not_on_notes(validate, text, status):
    assert (validate(text).exit_code, validate(text, "--strict").exit_code) == (0, status)
