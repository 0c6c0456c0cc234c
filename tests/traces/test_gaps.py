from support import CASES, afsim_lite


def test_lines_taken_out_of_a_trace_are_reported(tmp_path):
    trace = tmp_path / "t.jsonl"
    afsim_lite("run", CASES / "exchange/refuel.txt", "--quiet", "--trace", trace)
    assert afsim_lite("trace", "stats", trace).stderr == ""
    lines = trace.read_text().splitlines(keepends=True)
    trace.write_text("".join(lines[:5] + lines[8:]))
    assert "lacks 3 of its events" in afsim_lite("trace", "stats", trace).stderr
