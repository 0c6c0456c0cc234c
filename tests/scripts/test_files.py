"""`FileIO` never destroys what the run has read."""

import pytest
from scripts.programs import once

import afsim_lite
from afsim_lite.builder.simulation import RunFailure

READ = 'f.Open("data.txt", "in"); write(f.Readln()); f.Close();'


@pytest.fixture
def run(tmp_path):
    def run(code, **outputs):
        (tmp_path / "s.txt").write_text(once(f"FileIO f = FileIO(); {code}"))
        return afsim_lite.run(tmp_path / "s.txt", output_dir=tmp_path, **outputs).output

    (tmp_path / "data.txt").write_text("given")
    return run


@pytest.mark.parametrize("mode", ["out", "append"])
@pytest.mark.parametrize("name", ["data.txt", "./data.txt", "soft.txt", "hard.txt"])
def test_a_file_that_was_read_is_an_input(run, tmp_path, name, mode):
    (tmp_path / "soft.txt").symlink_to("data.txt")
    (tmp_path / "hard.txt").hardlink_to(tmp_path / "data.txt")
    with pytest.raises(RunFailure, match=r"s.txt:2: cannot write .* an input of this run"):
        run(f'{READ} f.Open("{name}", "{mode}"); f.Write("lost");')
    assert (tmp_path / "data.txt").read_text() == "given"


def test_the_run_may_rewrite_its_own_file(run):
    write = 'f.Open("data.txt"); f.Write({});'
    assert run(write.format(1) + READ + write.format(2) + READ) == "12"


def test_a_file_that_was_missing_may_be_made(run, tmp_path):
    run('if (!f.Open("new.txt", "in")) { f.Open("new.txt"); f.Write(1); }')
    assert (tmp_path / "new.txt").read_text() == "1"


def test_the_summary_does_not_replace_a_file_that_is_read(run, tmp_path):
    with pytest.raises(afsim_lite.OutputError, match="an output of this run"):
        run(READ, summary=tmp_path / "data.txt")
    assert (tmp_path / "data.txt").read_text() == "given"


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("f.Readln();", "no file is open"),
        ('f.Open("none.txt", "in"); f.Eof();', "`none.txt` is not open for reading"),
        ('f.Open("data.txt", "in"); f.Write(1);', "`data.txt` is not open for writing"),
    ],
)
def test_a_file_must_be_open_for_its_use(run, code, said):
    with pytest.raises(RunFailure, match=said):
        run(code)
