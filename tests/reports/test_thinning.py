"""Large traces: what is thinned keeps its peaks and says so, and the page stays small."""

import random

import duckdb
import pytest

from afsim_lite.reports.thinning import POINTS_IN_SECTION, thinned
from afsim_lite.reports.wording import LONGEST_NAME, clipped


@pytest.mark.parametrize("seed", range(5))
def test_a_thinned_series_keeps_its_ends_and_extremes(seed):
    draw = random.Random(seed)
    count = draw.choice([150, 1000, 3000])
    times = sorted(draw.choice([0, draw.random(), draw.random() * 1e6]) for _ in range(count))
    points = [(time, draw.randrange(10**6)) for time in times]
    rows = ",".join(f"(1, {n}, {time}::DOUBLE, {y})" for n, (time, y) in enumerate(points))
    query = f"FROM (VALUES {rows}) AS made (series, position, time, y)"
    kept, is_thinned = thinned(duckdb.connect(), query, ["y"], POINTS_IN_SECTION // 200)[1]
    assert is_thinned == (count > 200)
    assert len(kept) <= 200 if is_thinned else len(kept) == count
    values, kept_values = [y for _, y in points], [y for _, y in kept]
    assert {values[0], values[-1], min(values), max(values)} <= set(kept_values)
    assert [time for time, _ in kept] == sorted(time for time, _ in kept)


def test_long_names_stay_apart():
    first, second = (clipped("a" * 500 + middle + "a" * 500) for middle in "12")
    assert first != second
    assert len(first) <= LONGEST_NAME


def test_a_rare_peak_and_a_late_drop_survive_with_their_causes(report_of_events):
    def queued(time):
        fields = {"part": "p", "queue_length": 99 if time == 12_345 else 1 + time % 2}
        return (time, "MESSAGE_QUEUED", "desk", fields)

    events = [queued(time) for time in range(1, 20_000)]
    events[15_000] = (15_001, "MESSAGE_DISCARDED", "desk", {"reason": "off", "cause": 11_000})
    events[10_999][3]["cause"] = 9_500
    report = report_of_events(events, end=20_000)
    (queue,) = report.data["queues"]
    assert [12_345, 99] in queue["points"]
    assert "thinned" in queue["caption"]
    assert {1, 9_500, 11_000, 12_345, 15_001, 20_000} <= {row[0] for row in report.data["events"]}
    assert f"hold {len(report.data['events']):,} of the 20,000 events" in report.text


def test_a_tank_filled_at_a_stroke_keeps_its_lowest_level(report_of_events):
    def filled(time):
        fields = {"part": "f", "stock": "fuel", "level": 100, "slope": -97 if time == 4321 else -1}
        return (time, "LEVEL_CHANGED", "jet", fields)

    (stock,) = report_of_events(map(filled, range(6000)), end=6000).data["stocks"]
    assert [4322, 3] in stock["points"]
    assert "lowest 3 " in stock["caption"]
    assert "thinned" in stock["caption"]


def test_one_failure_among_thousands_of_transfers_stays_in_sight(report_of_events):
    def exchange(number):
        fields = {"exchange": number, "requestor": "jet", "item": "JP8"}
        yield (number, "EXCHANGE_QUERIED", "jet", {**fields, "step": "REQUESTED"})
        ending = "EXCHANGE_REQUEST_FAILED" if number == 1234 else "EXCHANGE_COMPLETED"
        yield (number + 0.5, ending, "jet", fields)

    report = report_of_events(each for number in range(1, 3000) for each in exchange(number))
    bars = report.data["exchanges"]["bars"]
    assert [bar["ended"] for bar in bars if bar["outcome"] == "failed"] == [1234.5]
    assert "share a bar" in report.text


def test_thousands_of_long_names_fit_in_five_megabytes(report_of_events, crowd):
    report = report_of_events(crowd(lambda n: f"{'<' * 150}{n}{'<' * 150}", 1200), end=5000)
    assert report.path.stat().st_size < 5_000_000
    assert len(report.data["events"]) > 200
    for note in ("Of 1,200 queues", "Of 1,200 stocks", "Of 1,200 platforms", "of 1,200 that moved"):
        assert note in report.text
    assert "and 1,195 more like these" in report.text
    assert "drawn as one" in report.text
