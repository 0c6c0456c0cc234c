"""Burning fuel, its thresholds, and the hooks between containers and masses."""

import pytest
from models.sketches import at, fields, fuel, giver, platform, run, taker, text_of, values
from support import problems

TANK = "maximum_quantity 100 kg consumption_rate 2 kg/sec"
MARKS = "bingo_quantity 40 kg reserve_quantity 10 kg"
EXCLUSIVE = "exclusive_hook_to_fuel"


def marks(result):
    return fields(result, "FUEL_EVENT", "time kind")


def masses(name):
    p = f'P("{name}")'
    return f'writeln({p}.FuelMass(), " ", {p}.PayloadMass(), " ", {p}.TotalMass());'


def set_fuel(time, kilograms):
    return at(time, f'P("p").Fuel().SetQuantityRemaining({kilograms});')


def test_thresholds_fire_at_the_exact_instant_and_again_after_a_refill():
    hooks = [f'on_{k} writeln(TIME_NOW, " {k}"); end_on_{k}' for k in ("bingo", "reserve", "empty")]
    result = run(
        platform("p", fuel(f"{TANK} {MARKS} {' '.join(hooks)}")), set_fuel(60, 30), events=True
    )
    expected = [(30, "bingo"), (45, "reserve"), (50, "empty"), (70, "reserve"), (75, "empty")]
    assert marks(result) == expected
    assert result.lines == [f"{time} {kind}" for time, kind in expected]
    assert values(result, "p.fuel", "remaining minimum burned ran_dry empty_at") == [
        0,
        0,
        130,
        1,
        50,
    ]


def test_a_jump_crosses_each_threshold_in_turn():
    result = run(platform("p", fuel(f"{TANK} {MARKS}")), set_fuel(1, 0), events=True)
    assert marks(result) == [(1, "bingo"), (1, "reserve"), (1, "empty")]


def test_a_tank_that_starts_below_a_threshold_has_not_crossed_it():
    result = run(platform("p", fuel(f"{TANK} {MARKS} initial_quantity 30 kg")), events=True)
    assert marks(result) == [(10, "reserve"), (15, "empty")]


def test_a_new_rate_and_turning_off_move_the_thresholds():
    part = 'P("p").Fuel()'
    changes = (
        at(10, f"{part}.SetConsumptionRate(4);"),
        at(15, f"{part}.TurnOff();"),
        at(115, f"{part}.TurnOn();"),
    )
    result = run(platform("p", fuel(TANK)), *changes, events=True)
    assert marks(result) == [(130, "empty")]


def test_fuel_burns_from_creation_to_deletion():
    p = platform(
        "p", "creation_time 10 sec empty_mass 5 kg payload_mass 1 kg fuel_mass 7 kg", fuel(TANK)
    )
    result = run(p, at(20, masses("p")), at(30, 'P("p").DeletePlatform();'), warmup=15, events=True)
    assert (result.lines, marks(result)) == (["80 1 86"], [])
    assert values(result, "p.fuel", "remaining burned ran_dry empty_at") == [60, 30, 0, None]


@pytest.mark.parametrize(("filling", "empty_at"), [(0, 0), (50, 25)])
def test_a_tank_that_starts_empty_is_dry_unless_initialization_fills_it(filling, empty_at):
    fill = f"on_initialize PLATFORM.Fuel().SetQuantityRemaining({filling}); end_on_initialize"
    result = run(platform("p", fuel(f"{TANK} initial_quantity 0 kg"), fill))
    assert result.metrics["p.fuel.empty_at"] == empty_at


@pytest.mark.parametrize(
    ("mass", "before", "after"),
    [
        ("fuel", "30 20 50", ["0 20 20", "70 20 90"]),
        ("payload", "30 20 50", ["30 0 30", "30 60 90"]),
    ],
)
def test_a_plain_hook_changes_the_mass_when_the_transfer_ends(mass, before, after):
    both = {"t": f"rate 2 hook_to_{mass} true", "body": "fuel_mass 30 kg payload_mass 20 kg"}
    result = run(
        giver(**both), taker(**both), at(29, masses("r")), at(31, masses("g") + masses("r"))
    )
    assert result.lines == [before, "30 r completed 40", *after]
    assert result.metrics["g.x.c.level"] == 60


def test_a_plain_hook_asks_for_no_more_than_the_fuel_part_holds():
    probe = "transactor u container_name c is_requestor hook_to_fuel true end_transactor"
    jet = taker(capacity=500, t="hook_to_fuel true rate 4", x=probe, body=fuel(TANK))
    second = at(12, 'X("r").FindTransactor("u").RequestAll();')
    result = run(giver(), giver("h"), jet, second, end_time=20)
    assert result.lines == ["12 r completed 4", "15 r completed 20"]
    assert result.metrics["r.fuel.remaining"] == 100 - 40 + 24


@pytest.mark.parametrize("plain", ["", "hook_to_payload true"])
def test_an_exclusive_hook_overrides_the_file_and_scripts(plain):
    truck = taker(
        level=4, t=f"exclusive_hook_to_payload {plain} rate 2", body="payload_mass 900 kg"
    )
    looks = [at(time, 'P("r").SetPayloadMass(1);' + masses("r")) for time in (0, 15, 50)]
    assert run(giver(), truck, *looks).lines == ["0 4 4", "0 14 14", "28 r completed 36", "0 40 40"]


def test_a_plain_hook_beside_another_exclusive_one_gets_a_warning():
    [warning] = [
        each
        for each in problems(
            text_of(giver(), taker(t=f"{EXCLUSIVE} hook_to_payload true")), "warning"
        )
        if "hook" in each["message"]
    ]
    assert "hook_to_payload" in warning["message"]


def test_a_burning_tanker_runs_dry_during_two_transfers():
    # 90 kg are left at 10 s, and leave at 1 + 2 + 2 kg/s.
    hose = "transactor u container_name c is_offeror auto_reserve true rate 2 end_transactor"
    tanker = giver(t=f"{EXCLUSIVE} rate 2", x=hose, body=fuel("consumption_rate 1 kg/sec"))
    result = run(tanker, taker(), taker("s"))
    assert result.lines == ["28 r cancelled 36", "28 s cancelled 36"]
    assert values(result, "g.fuel", "remaining burned empty_at") == [0, 28, 28]


def test_an_empty_tank_burns_only_what_comes_in():
    jet = taker(t=f"{EXCLUSIVE} rate 1", body=fuel("consumption_rate 3 kg/sec"))
    result = run(giver(), jet)
    assert result.lines == ["50 r completed 40"]
    assert values(result, "r.fuel", "remaining burned") == [0, 40]


def test_a_refill_under_way_arms_a_threshold_again():
    jet = taker(t=f"{EXCLUSIVE} rate 1", body=fuel("bingo_quantity 10 kg"))
    result = run(giver(), jet, at(30, 'C("r").SetCurrentQuantity(5);'), events=True)
    assert marks(result) == [(30, "bingo")]


def test_passing_a_threshold_between_two_ticks_strands_no_remainder():
    tanker = giver(
        t=f"{EXCLUSIVE} rate 7", body=fuel("bingo_quantity 60 kg reserve_quantity 50 kg")
    )
    result = run(tanker, taker(capacity=100), events=True)
    assert [kind for _, kind in marks(result)] == ["bingo", "reserve", "empty"]
    assert marks(result)[0][0] == pytest.approx(10 + 40 / 7, abs=1e-9)
    assert result.lines[0].endswith("completed 100")
    assert result.metrics["g.fuel.remaining"] == 0


def test_a_tanker_that_burns_down_to_what_it_keeps_loses_its_capability():
    burning = fuel("consumption_rate 2 kg/sec")
    result = run(giver(t=f"{EXCLUSIVE} auto_reserve true keep 30 kg", body=burning), events=True)
    assert fields(result, "PLATFORM_CAPABILITY_CHANGED", "time present") == [(0, True), (35, False)]


def test_a_fuel_hook_may_delete_the_platform_in_mid_transfer():
    part = fuel("bingo_quantity 80 kg on_bingo PLATFORM.DeletePlatform(); end_on_bingo")
    result = run(giver(t=f"{EXCLUSIVE} rate 2", body=part), taker())
    assert result.lines == ["20 r cancelled 20"]
    assert result.metrics["g.fuel.remaining"] == 80


def test_a_warm_up_keeps_the_time_at_which_a_tank_that_does_not_burn_was_emptied():
    result = run(platform("p", fuel("maximum_quantity 10 kg")), set_fuel(5, 0), warmup=10)
    assert values(result, "p.fuel", "ran_dry empty_at") == [1, 5]


def test_an_empty_tank_runs_dry_when_it_is_first_to_burn():
    start = at(7, 'P("p").Fuel().SetConsumptionRate(1);')
    result = run(platform("p", fuel("initial_quantity 0 kg")), start)
    assert values(result, "p.fuel", "ran_dry empty_at") == [1, 7]


def test_a_plain_hook_restocks_the_container_that_is_the_fuel():
    meter = """container meter commodity OIL quantity 30 end_commodity end_container
        transactor take container_name meter is_requestor hook_to_fuel true end_transactor"""
    meter += " " + at(1, 'PROCESSOR.FindTransactor("take").RequestAll();')
    tanker = giver("h", 0, 100, reserves=False, t=f"auto_reserve true {EXCLUSIVE}", x=meter)
    result = run(giver(t="rate 1"), tanker, events=True)
    assert (31, "h", True) in fields(result, "PLATFORM_CAPABILITY_CHANGED", "time platform present")
    assert "never-filled" not in [each["code"] for each in problems(text_of(tanker), "warning")]
