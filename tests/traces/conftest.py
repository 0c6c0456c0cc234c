from pathlib import Path

import pytest
from click.testing import CliRunner

from afsim_lite import api
from afsim_lite.cli.main import cli


@pytest.fixture
def sample():
    """A trace of format 1, which no change may make unreadable. Never write it anew."""
    return Path(__file__).parent / "version1" / "sample.jsonl"


@pytest.fixture
def command():
    """Runs `afsim-lite trace ...` in this process, and checks its exit status."""

    def run(*arguments, status=0):
        done = CliRunner().invoke(cli, ["trace", *map(str, arguments)])
        assert "a fault in afsim-lite" not in done.stderr, done.stderr
        assert done.exit_code == status, done.output
        return done

    return run


@pytest.fixture
def traced(tmp_path):
    """Runs a scenario's text, and gives the path of its trace."""

    def run(text, name="run.jsonl", **settings):
        scenario = tmp_path / f"{name.partition('.')[0]}.txt"
        scenario.write_text(text, encoding="utf-8")
        api.run(scenario, trace=tmp_path / name, output_dir=tmp_path, **settings)
        return tmp_path / name

    return run


@pytest.fixture
def every_command(tmp_path):
    """The arguments of each command, for one trace."""

    def arguments(path):
        return [
            ["show", path],
            ["stats", path],
            ["follow", path, "--message", 1],
            ["why", path, 1],
            ["diff", path, path],
            *(["export", path, tmp_path / f"out.{kind}"] for kind in ("csv", "parquet", "json")),
            ["report", path, tmp_path / "out.html"],
        ]

    return arguments
