import pytest


@pytest.fixture
def text(sample):
    return sample.with_suffix(".txt").read_text()


def test_moved_lines_and_compression_are_no_difference(traced, command, text):
    done = command("diff", traced(text, "a.jsonl"), traced("\n\n" + text, "b.jsonl.gz"))
    assert "The runs are the same" in done.stdout
    assert "input a.txt: only in A" in done.stdout


def test_the_first_difference_and_the_totals(traced, command, text):
    slower = text.replace("constant time 7 sec", "constant time 9 sec")
    done = command("diff", traced(text, "a.jsonl"), traced(slower, "b.jsonl"), status=1)
    rows = [line.split() for line in done.stdout.splitlines()]
    assert "first differ at 8 s" in done.stdout
    assert "service differs: 7.0 and 9.0" in done.stdout
    assert ["base.staff.CALL.latency_max", "20", "24", "+4"] in rows
    assert "post.clerk" not in done.stdout


def test_a_trace_that_ends_early_differs(sample, tmp_path, command):
    (tmp_path / "cut").write_text("".join(sample.read_text().splitlines(keepends=True)[:21]))
    done = command("diff", sample, tmp_path / "cut", status=1)
    assert "after 20 equal events" in done.stdout
    assert "B: the trace ends here" in done.stdout


def test_another_seed(traced, command, text):
    text = text.replace("interval 1 sec", "interval exponential 1 sec")
    first, second = traced(text, "a.jsonl", seed=1), traced(text, "b.jsonl", seed=2)
    assert "seed: 1 and 2" in command("diff", first, second, status=1).stdout
