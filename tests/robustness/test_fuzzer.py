"""Each target of the fuzzer starts, and finds no fault in its first inputs."""

import subprocess
import sys

import pytest
from support import ROOT

pytest.importorskip("resource")


@pytest.mark.parametrize("target", ["scenarios", "scripts", "members", "traces", "pdus"])
def test_target(target, tmp_path):
    # Only the fuzzer is taken from the clone, so that an installed product is the one tried.
    (tmp_path / "fuzz").symlink_to(ROOT / "fuzz")
    command = [sys.executable, "-m", "fuzz", target, "--inputs", "40"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.startswith("40 inputs")
