"""`FileIO` never destroys what the run has read."""

import pytest
from scripts.programs import once

import afsim_lite
from afsim_lite.builder.simulation import RunFailure

READ = 'f.Open("data.txt", "in"); write(f.Readln()); f.Close();'
APPEND = 'f.Open("data.txt", "append"); f.Write("+"); f.Close();'


@pytest.fixture
def run(tmp_path):
    def run(code, **outputs):
        (tmp_path / "s.txt").write_text(once(f"FileIO f = FileIO(); {code}"))
        return afsim_lite.run(tmp_path / "s.txt", output_dir=tmp_path, **outputs).output

    (tmp_path / "data.txt").write_text("given")
    return run


@pytest.mark.parametrize("before", [READ, READ + APPEND, APPEND + READ])
@pytest.mark.parametrize("name", ["data.txt", "./data.txt", "soft.txt", "hard.txt"])
def test_a_file_that_was_read_is_an_input(run, tmp_path, name, before):
    (tmp_path / "soft.txt").symlink_to("data.txt")
    (tmp_path / "hard.txt").hardlink_to(tmp_path / "data.txt")
    with pytest.raises(RunFailure, match=r"s.txt:2: cannot write .* an input, which"):
        run(f'{before} f.Open("{name}", "out"); f.Write("lost");')
    assert (tmp_path / "data.txt").read_text() == "given" + "+" * (APPEND in before)


def test_a_file_may_be_probed_and_then_appended_to(run, tmp_path):
    log = """bool is_old = f.Open("log.txt", "in"); f.Open("log.txt", "append");
        if (!is_old) f.Writeln("header"); f.Writeln("row");"""
    run(log)
    run(log)
    assert (tmp_path / "log.txt").read_text() == "header\nrow\nrow\n"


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


@pytest.fixture
def series(tmp_path):
    def series(code, more=""):
        text = once(f"FileIO f = FileIO(); int run = WsfSimulation.RunNumber(); {code}", more)
        (tmp_path / "s.txt").write_text(f"{text} number_of_runs 2")
        scenario = afsim_lite.load(tmp_path / "s.txt")
        return lambda number, **outputs: (
            afsim_lite.run(scenario, run_number=number, output_dir=tmp_path, **outputs).output
        )

    return series


@pytest.mark.parametrize("output", ["script", "log", "trace", "summary", "report"])
def test_what_one_run_has_read_no_later_run_overwrites(series, tmp_path, output):
    (tmp_path / "data2.txt").write_text("given")
    run = series(
        'if (run == 1) f.Open("data2.txt", "in");' + 'f.Open("data%d.txt");' * (output == "script"),
        "log_file data%d.txt" * (output == "log"),
    )
    named = {} if output in ("script", "log") else {output: tmp_path / "data%d.txt"}
    run(1, **named)
    with pytest.raises((RunFailure, afsim_lite.OutputError), match="is an input"):
        run(2, **named)
    assert (tmp_path / "data2.txt").read_text() == "given"


def test_a_series_may_carry_a_file_of_its_own_until_someone_else_changes_it(series, tmp_path):
    run = series(f'if (run > 1) {{ {READ} }} f.Open("data.txt"); f.Write(run);')
    assert [run(number) for number in (1, 2, 3)] == ["", "1", "2"]
    (tmp_path / "data.txt").write_text("edited")
    with pytest.raises(RunFailure, match="is an input"):
        run(4)
    assert (tmp_path / "data.txt").read_text() == "edited"


def test_an_output_that_was_not_written_is_not_the_series_own(series, tmp_path):
    (tmp_path / "data1.txt").write_text("given")
    run = series('write(1 / (run - 1)); f.Open("data1.txt", "in"); f.Open("data1.txt");')
    with pytest.raises(RunFailure, match="division by zero"):
        run(1, summary=tmp_path / "data%d.txt")
    with pytest.raises(RunFailure, match="is an input"):
        run(2)
