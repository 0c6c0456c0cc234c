import csv
import io
import json
import os
import shutil
from collections import defaultdict
from itertools import pairwise

import duckdb
import pandas
import pytest
from support import ROOT

from afsim_lite import api
from afsim_lite.traces.reader import read_trace

NAMES = ["</script>", "[bold]", "=1+1", "\x1b[31m", " @x", 'a,"b"\nc', "{who}", "\u202e车"]


def timeline(command, path, folder):
    command("export", path, folder / "out.json")
    entries = json.loads((folder / "out.json").read_text())["traceEvents"]
    names = {(e["pid"], e["tid"]): e["args"]["name"] for e in entries if e["ph"] == "M"}
    tracks = defaultdict(list)
    for each in entries:
        platform = names[each["pid"], 0]
        if each["ph"] == "X":
            span = (each["ts"] / 1e6, (each["ts"] + each["dur"]) / 1e6)
            tracks[platform, names[each["pid"], each["tid"]]].append(span)
        elif each["ph"] == "C":
            tracks[platform, each["name"]].append((each["ts"] / 1e6, *each["args"].values()))
    return entries, tracks


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_tables_load_as_they_are(sample, tmp_path, command, kind):
    out = tmp_path / "new folder" / f"it's.{kind}"
    command("export", sample, out)
    events = list(read_trace(sample))
    frames = [getattr(duckdb, f"read_{kind}")(str(out)).df()]
    if kind == "csv":
        frames.append(pandas.read_csv(out))
    for frame in frames:
        assert frame["seq"].tolist() == [event["seq"] for event in events]
        assert frame["time"].tolist() == [event["time"] for event in events]
        assert frame["wait"].sum() == 4 + 2
        assert frame["slope"].min() == -10
        assert frame["reason"].dropna().tolist() == ["queue_full", "queue_full", "busy"]


def test_perfetto_tracks_counters_and_flows(sample, tmp_path, command):
    entries, tracks = timeline(command, sample, tmp_path)
    assert tracks["post", "clerk server 1"] == [(1, 6), (6, 11)]
    assert tracks["base", "supply.hose"] == [(10, 30), (30, 50)]
    assert tracks["patient", "refuel.inlet"] == [(15, 30), (30, 50)]
    assert (2, 1) in tracks["post", "clerk queue"]
    assert (20, 900) in tracks["base", "supply.tank"]
    starts = {(e["pid"], e["tid"], e["ts"]) for e in entries if e["ph"] == "X"}
    arrows = defaultdict(list)
    for each in entries:
        if each["ph"] in "sf":
            assert (each["pid"], each["tid"], each["ts"]) in starts
            if each["name"] == "message 2":
                arrows[each["id"]].append(each["ts"] / 1e6)
    # To the clerk, to the filter and the radio, off the radio, to the base and to its staff.
    assert sorted(arrows.values()) == [[2, 6], [6, 11], [6, 11], [11, 13], [13, 13], [13, 15]]
    assert len(pandas.read_json(tmp_path / "out.json")) == len(entries)


def test_perfetto_has_a_track_per_server(tmp_path, command):
    result = api.run(ROOT / "scenarios" / "mmc_queue.txt", trace=tmp_path / "run.jsonl")
    _, tracks = timeline(command, tmp_path / "run.jsonl", tmp_path)
    servers = [spans for (_, name), spans in tracks.items() if "server" in name]
    assert len(servers) == 3
    assert all(one[1] <= after[0] for spans in servers for one, after in pairwise(spans))
    busy = sum(end - start for spans in servers for start, end in spans)
    assert busy / 3600 == pytest.approx(result.metrics["desk.operators.busy_mean"])


def test_perfetto_ends_a_service_when_its_part_is_turned_off(sample, traced, tmp_path, command):
    path = traced(sample.with_suffix(".txt").read_text().replace("at_time 50", "at_time 9"))
    assert timeline(command, path, tmp_path)[1]["base", "staff server 1"] == [(8, 9)]


def test_no_output_overwrites_an_input(sample, tmp_path, command):
    path = tmp_path / "run.json"
    shutil.copy(sample, path)
    shutil.copy(sample.with_suffix(".txt"), tmp_path)
    (tmp_path / "link.csv").symlink_to(path)
    for arguments in (["export", path], ["report", path]):
        for out in (path, tmp_path / "link.csv"):
            assert "not be overwritten" in command(*arguments, out, status=1).stderr
    assert "not be overwritten" in command("report", path, tmp_path / "sample.txt", status=1).stderr
    assert path.read_bytes() == sample.read_bytes()


def test_no_output_overwrites_another_trace(sample, tmp_path, command):
    other = shutil.copy(sample, tmp_path / "other.jsonl")
    assert "is a trace" in command("report", sample, other, status=1).stderr
    assert other.read_bytes() == sample.read_bytes()


def test_an_unknown_format(sample, tmp_path, command):
    assert ".parquet" in command("export", sample, tmp_path / "out.xlsx", status=2).stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("kind", ["csv", "parquet", "json"])
def test_a_full_disk(sample, tmp_path, command, kind):
    (tmp_path / f"out.{kind}").symlink_to("/dev/full")
    assert "No space left" in command("export", sample, tmp_path / f"out.{kind}", status=1).stderr


@pytest.mark.parametrize("name", NAMES, ids=range(len(NAMES)))
def test_names_stay_text(sample, tmp_path, command, name):
    path = tmp_path / "named.jsonl"
    text = sample.read_text().replace('"CALL"', json.dumps(name))
    path.write_text(text.replace('"post"', json.dumps(name)))
    lost = next(each["seq"] for each in read_trace(path) if each.get("reason"))
    for arguments in (
        ["show", path, "--platform", name],
        ["stats", path],
        ["follow", path, "--message", 2],
        ["why", path, lost],
        ["diff", path, sample],
    ):
        printed = command(*arguments, status=int(arguments[0] == "diff")).stdout
        assert all(line.isprintable() for line in printed.split("\n"))
        assert name in printed or not name.isprintable()
        assert ("\\x1b[31m" in printed) == ("\x1b" in name)
    command("export", path, tmp_path / "out.csv")
    cell = {"=1+1": "'=1+1", " @x": "' @x", "\x1b[31m": "\\x1b[31m", "\u202e车": "\\u202e车"}
    exported = (tmp_path / "out.csv").read_text(encoding="utf-8")
    for table in (exported, command("show", path, "--format", "csv").stdout):
        assert next(csv.DictReader(io.StringIO(table)))["platform"] == cell.get(name, name)
    command("export", path, tmp_path / "out.parquet")
    assert duckdb.read_parquet(str(tmp_path / "out.parquet")).df()["platform"][0] == name
    assert (name, "clerk server 1") in timeline(command, path, tmp_path)[1]
