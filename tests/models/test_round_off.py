"""A level that is met between two ticks of the clock leaves no crumb behind."""

import pytest
from models.sketches import at, fields, fuel, giver, run, taker

AWKWARD_RATES = [3, 7, 0.3, 1.1, 4.59, 3e9]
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
    terms = f"auto_reserve true exclusive_hook_to_fuel rate {rate}"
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
    truck = taker(capacity=200, level=1, t="exclusive_hook_to_fuel", body=burner)
    result = run(giver(t=f"rate {rate}"), truck, events=True)
    assert fields(result, "FUEL_EVENT", "kind") == [("empty",)]
    assert result.metrics["r.fuel.burned"] == pytest.approx(101, abs=1e-12)
