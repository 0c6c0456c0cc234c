import gzip
import json
import re

import pandas
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import ROOT

from afsim_lite.cli.main import cli
from afsim_lite.traces.database import open_database
from afsim_lite.traces.fields import FIELDS
from afsim_lite.traces.reader import TraceError, read_trace


def rows_in_database(path):
    with open_database(read_trace(path)) as connection:
        return connection.execute("SELECT count(*) FROM events").fetchone()[0]


def test_version_1_opens_whole(sample, command, every_command):
    header, *events = map(json.loads, sample.read_text().splitlines())
    trace = read_trace(sample)
    assert trace.header == header
    assert header["afsim_lite_trace"] == 1
    assert list(trace) == events
    assert trace.is_complete
    assert {name for event in events for name in event} <= set(FIELDS)
    assert len(pandas.DataFrame(trace)) == rows_in_database(sample) == len(events)
    for arguments in every_command(sample):
        assert "incomplete" not in command(*arguments).output


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.floats(0.1, 0.98), st.booleans())
def test_a_trace_cut_anywhere_gives_its_first_events(sample, tmp_path, share, is_compressed):
    data = gzip.compress(sample.read_bytes()) if is_compressed else sample.read_bytes()
    (tmp_path / "cut").write_bytes(data[: int(len(data) * (0.3 + 0.7 * share))])
    trace = read_trace(tmp_path / "cut")
    events = list(trace)
    assert events == list(read_trace(sample))[: len(events)]
    assert trace.last_event == events[-1]
    assert not trace.is_complete


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_command_says_that_a_trace_is_incomplete(
    sample, tmp_path, command, every_command, pack
):
    (tmp_path / "cut").write_bytes(pack(sample.read_bytes())[:-200])
    for arguments in every_command(tmp_path / "cut"):
        assert "is incomplete" in command(*arguments).stderr


def test_a_header_alone_is_an_incomplete_trace(sample, tmp_path, command):
    path = tmp_path / "empty.jsonl"
    path.write_bytes(sample.read_bytes().splitlines(keepends=True)[0])
    assert "0 events" in command("stats", path).stdout
    assert "is incomplete" in command("why", path, 1, status=1).stderr
    command("export", path, tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["traceEvents"]


def with_line(sample, path, number, text):
    lines = sample.read_bytes().splitlines()
    lines[number - 1] = text
    path.write_bytes(b"\n".join(lines) + b"\n")
    return path


def test_every_command_names_a_damaged_line(sample, tmp_path, command, every_command):
    path = with_line(sample, tmp_path / "bad.jsonl", 40, b'{"seq":39,"time":')
    for arguments in every_command(path):
        assert "bad.jsonl:40:" in command(*arguments, status=1).stderr
    assert not list(tmp_path.glob("out.*"))


@pytest.mark.parametrize(
    "text",
    [
        b"[1]",
        b"{}",
        b"\xff\x00",
        b'{"seq":"x","time":1,"event":"E"}',
        b'{"seq":39,"time":NaN,"event":"E"}',
        b'{"seq":39,"time":1e999,"event":"E"}',
        b'{"seq":39,"time":-1,"event":"E"}',
        b'{"seq":39,"time":1,"event":"MESSAGE_PROCESSED","latency":"long"}',
        b'{"seq":39,"time":1,"event":"MESSAGE_PROCESSED","latency":1e999}',
        b'{"seq":39,"time":1,"event":"E","platform":"\\ud800"}',
        b'{"seq":99999999999999999999,"time":1,"event":"E"}',
        b"[" * 100_000,
    ],
    ids=range(12),
)
@pytest.mark.parametrize("name", ["show", "stats"])
def test_kinds_of_damage(sample, tmp_path, command, name, text):
    path = with_line(sample, tmp_path / "bad.jsonl", 40, text)
    assert "line 40 is damaged" in command(name, path, status=1).stderr


def test_two_traces_in_one_file_are_refused(sample, tmp_path, command):
    (tmp_path / "two").write_bytes(sample.read_bytes() * 2)
    second = len(sample.read_bytes().splitlines()) + 1
    for name in ("show", "stats"):
        assert f"two:{second}:" in command(name, tmp_path / "two", status=1).stderr


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b"", ":1: not a trace"),
        (b"platform a WSF_PLATFORM\n", ":1: not a trace"),
        (b'{"format": 1}\n', ":1: not a trace"),
        (b'{"afsim_lite_trace": 2}\n', ":1: .* format 2"),
        (b'{"afsim_lite_trace": 1, "warmup": "long"}\n', ":1: .*`warmup`"),
        (b"\x1f\x8b but no gzip", "compressed data is damaged"),
    ],
)
def test_what_is_no_trace(tmp_path, data, problem):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(TraceError, match=problem):
        read_trace(tmp_path / "file")


def test_a_missing_file_and_a_folder(tmp_path, command):
    for path in (tmp_path / "none", tmp_path):
        assert "cannot read" in command("stats", path, status=1).stderr


def test_a_trace_saved_by_an_editor(sample, tmp_path):
    path = tmp_path / "saved.jsonl"
    text = sample.read_bytes().rstrip().replace(b"\n", b"\r\n").replace(b"\n", b"\n\r\n", 3)
    path.write_bytes(b"\xef\xbb\xbf" + text)
    assert list(read_trace(path)) == list(read_trace(sample))
    assert read_trace(path).is_complete
    assert rows_in_database(path) == rows_in_database(sample)


@pytest.mark.parametrize("name", ["a[1].jsonl", "a*.jsonl", "it's.jsonl", "a\\[.gz", "plain.gz"])
def test_a_file_name_is_taken_as_it_is(sample, tmp_path, name):
    folder = tmp_path / "event=x"
    folder.mkdir()
    (folder / "a1.jsonl").write_text("not this one")
    (folder / name).write_bytes(sample.read_bytes())
    assert rows_in_database(folder / name) == rows_in_database(sample)


def test_events_and_fields_of_a_later_release(sample, tmp_path, command, every_command):
    line = b'{"seq":39,"time":10,"event":"GATE_OPENED","platform":"base","width":[3]}'
    path = with_line(sample, tmp_path / "later.jsonl", 40, line)
    assert "10 GATE_OPENED base Width: [3] Seq: 39" in command("show", path).stdout
    for arguments in every_command(path):
        command(*arguments)


def test_the_format_page_names_every_field():
    page = (ROOT / "docs" / "trace-format.md").read_text(encoding="utf-8")
    assert [name for name in FIELDS if f"`{name}`" not in page] == []


@pytest.mark.parametrize("field", ["altitude", "wait", "service"])
@pytest.mark.parametrize("value", ["Infinity", "NaN", "1e308", "-1e308"])
def test_absurd_numbers_are_never_a_fault(sample, tmp_path, every_command, field, value):
    path = tmp_path / "absurd.jsonl"
    path.write_text(re.sub(rf'"{field}":[\d.]+', f'"{field}":{value}', sample.read_text()))
    discarded = next(each for each in read_trace(sample) if each["event"] == "MESSAGE_DISCARDED")
    for arguments in (["why", path, discarded["seq"]], *every_command(path)):
        done = CliRunner().invoke(cli, ["trace", *map(str, arguments)])
        assert done.exit_code == 0 or f"{path}" in done.stderr, (arguments, done.stderr)
