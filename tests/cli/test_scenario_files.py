import csv

import pytest
from support import afsim_lite

from afsim_lite.output.files import for_run

SOURCE = """platform =p WSF_PLATFORM
   add processor s LITE_MESSAGE_SOURCE interval 59.96 sec message_type @JOB internal_link t end_processor
   add processor t WSF_SCRIPT_PROCESSOR end_processor
end_platform
"""


@pytest.fixture
def run(tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()

    def run(text, *arguments):
        (folder / "s.txt").write_text(text)
        return afsim_lite("run", "s.txt", "--quiet", *arguments, cwd=folder)

    run.folder = folder
    return run


def script(statements):
    return f"execute at_time 1 sec FileIO f = FileIO(); {statements} end_execute"


def test_event_output_writes_the_enabled_events(run):
    run(
        SOURCE
        + """event_output file logs/e.txt enable all disable PLATFORM_ADDED end_event_output
        event_output disable MESSAGE_PROCESSED time_format h:m:s.1 end_event_output""",
        "--output-dir",
        "out",
    )
    lines = (run.folder / "out/logs/e.txt").read_text().splitlines()
    assert [line.split()[:2] for line in lines] == [
        ["00:00:00.0", "SIMULATION_STARTING"],
        ["00:01:00.0", "MESSAGE_CREATED"],
        ["00:01:00.0", "SIMULATION_COMPLETE"],
    ]


def test_csv_has_one_header_and_no_formulas(run):
    run(
        SOURCE
        + "csv_event_output file e.csv enable MESSAGE_CREATED enable MESSAGE_PROCESSED end_csv_event_output"
    )
    with (run.folder / "e.csv").open() as stream:
        rows = [
            (row["time"], row["platform"], row["type"], row["latency"])
            for row in csv.DictReader(stream)
        ]
    assert rows == [("59.96", "'=p", "'@JOB", ""), ("59.96", "'=p", "'@JOB", "0.0")]


def test_each_run_gets_its_own_files(run):
    text = "number_of_runs 2 log_file run%d.log " + script("writeln(WsfSimulation.RunNumber());")
    assert run(text, "--summary", "s.json").stdout == "1\n2\n"
    assert [(run.folder / f"run{n}.log").read_text() for n in (1, 2)] == ["1\n", "2\n"]
    assert sorted(path.name for path in run.folder.glob("*.json")) == ["s-1.json", "s-2.json"]


def test_a_script_reads_back_what_it_wrote(run):
    done = run(
        script("""f.Open("a/n.txt"); f.Write("x="); f.Writeln(0.5); f.Close();
        f.Open("a/n.txt", "append"); f.Writeln(true);
        FileIO g = FileIO(); writeln(g.Open("none.txt", "in"));
        g.Open("a\\\\n.txt", "in"); while (!g.Eof()) writeln(g.Readln());""")
    )
    assert done.stdout.splitlines() == ["false", "x=0.5", "true"]


@pytest.mark.parametrize(
    "form",
    ["log_file {}", "event_output file {} enable all end_event_output", script('f.Open("{}");')],
)
@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("../escaped.txt", "--output-dir"),
        ("link/escaped.txt", "--output-dir"),
        (".hidden", "hidden"),
        (".git/config", "hidden"),
        ("s.txt", "an input"),
        ("t.jsonl", "another output"),
    ],
)
def test_a_scenario_writes_only_inside_the_output_folder(run, tmp_path, form, path, said):
    (run.folder / "link").symlink_to(tmp_path)
    done = run(form.format(path), "--trace", "t.jsonl")
    assert done.returncode == 1
    assert said in done.stderr
    assert "s.txt:1" in done.stderr
    assert (run.folder / "s.txt").read_text() == form.format(path)
    assert [each.name for each in tmp_path.iterdir()] == ["work"]


def test_a_script_cannot_read_outside_its_folders(run, tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    done = run(script('f.Open("../secret.txt", "in"); writeln(f.Readln());'))
    assert (done.returncode, done.stdout) == (1, "")
    assert "outside" in done.stderr


def test_a_later_run_does_not_overwrite_what_an_earlier_one_read(run):
    (run.folder / "data2.txt").write_text("given")
    reading = script('if (WsfSimulation.RunNumber() == 1) f.Open("data2.txt", "in");')
    done = run(f"number_of_runs 2 {reading}", "--summary", "data%d.txt")
    assert (done.returncode, "`data2.txt` is an input" in done.stderr) == (1, True)
    assert (run.folder / "data2.txt").read_text() == "given"


@pytest.mark.parametrize(
    ("name", "second"),
    [
        ("load0.8.json", "load0.8-2.json"),
        ("v1.2.jsonl.gz", "v1.2-2.jsonl.gz"),
        ("RUN.JSONL.GZ", "RUN-2.JSONL.GZ"),
        ("out.d/run", "out.d/run-2"),
    ],
)
def test_a_run_number_goes_before_the_suffix_and_not_into_the_name(name, second):
    assert for_run(name, 2, is_one_of_several=True) == second
