"""Executes the examples in the README and the manual, each page in an empty folder.

A block marked `text title="NAME"` is saved as that file. In a `console` block each `$ ` line is
run, and the lines after it must appear in its output, in order; `...` stands for any text.
A `python` block is run as a script.
"""

import os
import re
import subprocess
import sys

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(.*)\n((?s:.*?))^```$", re.MULTILINE)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def is_executable(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return any(info in ("console", "python") for info, _ in blocks)


@pytest.mark.parametrize("page", list(filter(is_executable, PAGES)), ids=name_of)
def test_examples_do_what_the_page_says(page, tmp_path):
    for info, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title := re.search(r'title="(.+)"', info):
            (tmp_path / title[1]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title[1]).write_text(body, encoding="utf-8")
        elif info == "python":
            (tmp_path / "example.py").write_text(body, encoding="utf-8")
            done = run("python example.py", tmp_path)
            assert done.returncode == 0, done.stderr
        elif info == "console":
            for entry in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *expected = entry.splitlines()
                check_command(command, expected, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", re.sub("`[^`\n]*`", "", prose))
    assert [each for each in targets if not (page.parent / each).exists()] == []


def run(command, folder):
    functions = 'python() { "$PYTHON" "$@"; }; afsim-lite() { python -m afsim_lite "$@"; }; '
    return subprocess.run(
        ["bash", "-c", functions + command],
        cwd=folder,
        env={**os.environ, "PYTHON": sys.executable},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )


def check_command(command, expected, folder):
    done = run(command, folder)
    output = " ".join((done.stdout + done.stderr).split())
    assert done.returncode == 0 or "error" in "".join(expected), f"{command}\n{done.stderr}"
    position = 0
    for piece in (piece for line in expected for piece in line.split("...")):
        wanted = " ".join(piece.split())
        position = output.find(wanted, position)
        assert position >= 0, f"{command}\nlacks {wanted!r}:\n{done.stdout}{done.stderr}"
        position += len(wanted)
