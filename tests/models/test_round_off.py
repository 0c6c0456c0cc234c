"""A level that is met between two ticks of the clock leaves no crumb behind."""

import pytest
from models.sketches import at, fields, fuel, giver, platform, run, taker, values

AWKWARD_RATES = [3, 7, 0.3, 1.1, 4.59, 3e9]
EXCLUSIVE = "exclusive_hook_to_fuel"
ASKS_AGAIN = at(500, 'T("r").RequestAll();')


@pytest.mark.parametrize("rate", AWKWARD_RATES)
@pytest.mark.parametrize(
    "threshold",
    [
        {"x": "transactor idle container_name c is_offeror keep 10 end_transactor"},
        {"body": fuel("bingo_quantity 10 kg")},
    ],
    ids=["keep", "bingo"],
)
def test_a_transfer_that_passes_a_threshold_moves_everything(rate, threshold):
    terms = f"auto_reserve true {EXCLUSIVE} rate {rate}"
    result = run(giver(level=20, t=terms, **threshold), taker(), ASKS_AGAIN)
    assert [line.split(" ", 1)[1] for line in result.lines] == ["r completed 20", "r empty"]


@pytest.mark.parametrize("rate", AWKWARD_RATES[:-1])
@pytest.mark.parametrize("keep", [0, 5])
def test_a_transfer_that_is_cut_short_has_moved_all_there_was(rate, keep):
    depot = giver(t=f"auto_reserve true keep {keep} rate {rate}")
    result = run(depot, taker(), at(11, 'C("g").SetCurrentQuantity(15);'), ASKS_AGAIN)
    moved = f"r cancelled {rate + 15 - keep:.12g}"
    assert [line.split(" ", 1)[1] for line in result.lines] == [moved, "r empty"]


@pytest.mark.parametrize("rate", AWKWARD_RATES[:-1])
@pytest.mark.parametrize("shortfall", [0, 1])
def test_a_tank_that_burns_all_it_gets_runs_dry_once(rate, shortfall):
    burner = fuel(f"consumption_rate {rate + shortfall} kg/sec")
    truck = taker(capacity=200, level=1, t=EXCLUSIVE, body=burner)
    result = run(giver(t=f"rate {rate}"), truck, events=True)
    assert fields(result, "FUEL_EVENT", "kind") == [("empty",)]
    assert result.metrics["r.fuel.burned"] == pytest.approx(101, abs=1e-12)


def test_warning_levels_change_no_quantity():
    tank = "maximum_quantity 30 kg consumption_rate 3 kg/sec bingo_quantity 28 kg reserve_quantity 26 kg"
    result = run(platform("p", fuel(tank)), end_time=10, events=True)
    assert fields(result, "FUEL_EVENT", "time kind quantity") == [
        (0.666666667, "bingo", 28),
        (1.333333333, "reserve", 26),
        (10, "empty", 0),
    ]


@pytest.mark.parametrize("rate", AWKWARD_RATES[:-1])
def test_a_starved_tank_holds_nothing_whatever_its_supplier_passes(rate):
    tanker = giver(level=200, t=f"{EXCLUSIVE} rate {rate}", body=fuel("bingo_quantity 199 kg"))
    truck = taker(capacity=200, t=EXCLUSIVE, body=fuel("consumption_rate 9 kg/sec"))
    result = run(tanker, truck, at(33, 'writeln(C("r").CurrentQuantity());'))
    assert result.lines[0] == "0"


@pytest.mark.parametrize("rate", AWKWARD_RATES[:-1])
def test_a_tank_that_is_held_at_bingo_reports_it_once(rate):
    ask = 'on_bingo T("r").RequestTender(Oil(10, 0)); end_on_bingo'
    burner = fuel(f"consumption_rate {rate} kg/sec bingo_quantity 50 kg {ask}")
    jet = taker(capacity=100, level=80, asks=None, t=EXCLUSIVE, body=burner)
    result = run(giver(t=f"rate {rate}"), jet, events=True)
    assert fields(result, "FUEL_EVENT", "kind") == [("bingo",), ("empty",)]


@pytest.mark.parametrize("reserving", ["", "auto_reserve true"])
def test_a_transfer_that_began_between_ticks_leaves_no_crumb(reserving):
    # `b` is served from 20/3 s, so it has 10 when it cancels.
    line = [
        taker(name, wants, asks=0, t="wait_in_line true")
        for name, wants in (("a", 20), ("b", 20), ("c", 10), ("d", 5))
    ]
    result = run(giver(level=40, t=f"rate 3 {reserving}"), *line, at(10, 'T("b").Cancel();'))
    assert result.lines[-1].endswith("d empty" if reserving else "d not_reserved")
    assert values(result, "g.x.c", "level") == [0]


def test_a_level_that_is_at_request_below_is_not_under_it():
    terms = f"{EXCLUSIVE} auto_request true request_below 7.2"
    burner = fuel("consumption_rate 0.1 kg/sec")
    jet = taker(capacity=10, level=10, asks=None, t=terms, x="update_interval 28 sec", body=burner)
    assert run(giver(), jet).lines[0] == "56 r completed 5.6"
