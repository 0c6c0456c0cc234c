"""Reserving, requesting, the steps of an exchange, and the ways in which one ends."""

import random

import pytest
from models.sketches import at, fields, giver, observer, run, taker, text_of, values
from support import problems

from afsim_lite.builder.simulation import RunFailure

QUERY = "WsfExchangeProcessor p, Query q"
STATES = 'writeln(TIME_NOW, " ", q.Step(), " ", T("g").State(), " ", T("r").State());'
PATIENT = "wait_in_line true"


def levels(result, names="g r"):
    return [result.metrics[f"{name}.x.c.level"] for name in names.split()]


def test_the_steps_of_goods():
    result = run(
        giver(t="rate 2"), taker(), observer("EXCHANGE_QUERIED", QUERY, STATES), events=True
    )
    assert result.lines == [
        "10 REQUESTED READY REQUESTING",
        "10 OFFERED OFFERING REQUESTING",
        "10 ACCEPTED OFFERING ACCEPTING",
        "10 SUPPLIED SUPPLYING ACCEPTING",
        "10 RECEIVED SUPPLYING ACCEPTING",
        "30 r completed 40",
    ]
    assert fields(result, "EXCHANGE_NEGOTIATED", "time quantity rate") == [(10, 40, 2)]
    assert fields(result, "EXCHANGE_COMPLETED", "time exchange outcome") == [(30, 1, "completed")]


def test_the_steps_of_a_service():
    pieces = giver(kind="service", tender="service_interval 3"), taker(kind="service")
    result = run(*pieces, observer("EXCHANGE_QUERIED", QUERY, STATES))
    assert result.lines[3:] == [
        "10 SUPPLIED SUPPLYING ACCEPTING",
        "130 OFFEROR_COMPLETED READY READY",
        "130 REQUESTOR_RESPONDED READY READY",
        "130 r completed 40",
    ]


def test_negotiation_follows_the_calling_script_and_callbacks_follow_the_event():
    mine = 'script void on_exchange_completed(Query q) writeln("offeror"); end_script'
    show = 'writeln(C("g").CurrentQuantity(), " ", T("g").State(), " ", T("r").State());'
    result = run(
        giver(x=mine),
        taker(asks=None),
        at(1, 'T("r").RequestAll();' + show),
        observer("EXCHANGE_COMPLETED", QUERY, show),
    )
    assert result.lines == ["100 READY REQUESTING", "60 READY READY", "offeror", "1 r completed 40"]


@pytest.mark.parametrize("slowest", range(6))
def test_the_least_rate_that_is_not_zero_applies(slowest):
    rates = [8, 0, 5, 0, 9, 0]
    rates[slowest] = 4
    result = run(
        giver(t=f"rate {rates[0]}", tender=f"rate {rates[1]}", reserves=False),
        taker(t=f"rate {rates[2]}", tender=f"mass_rate {rates[3]} kg/sec", asks=None),
        at(
            0,
            f'T("g").ReserveTender(Oil(99, {rates[4]}));T("r").RequestTender(Oil(20, {rates[5]}));',
        ),
    )
    assert result.lines == ["5 r completed 20"]


@pytest.mark.parametrize("least", range(4))
def test_the_least_quantity_applies(least):
    asked, reserved, stock, room = (7 if each == least else 50 for each in range(4))
    code = f"""T("g").ReserveTender(Oil({reserved}, 0)); C("g").SetCurrentQuantity({stock});
        T("r").RequestTender(Oil({asked}, 0));"""
    result = run(giver(reserves=False), taker(capacity=room, asks=None), at(0, code))
    assert result.lines == ["0 r completed 7"]


@pytest.mark.parametrize("side", [0, 1])
def test_either_side_can_waive_time_and_distance(side):
    waivers = ["", ""]
    waivers[side] = "force_transactions_instantaneous true ignore_all_proximity_checks true"
    near = "rate 1 proximity_limit 1 m"
    result = run(giver(t=near, x=waivers[0]), taker(t=near, x=waivers[1], body="altitude 1 km"))
    assert result.lines == ["10 r completed 40"]
    assert result.metrics["r.x.t.range_max"] == pytest.approx(1000)


def test_a_reservation_falls_with_each_transfer_and_a_new_one_replaces_it():
    show = 'writeln(T("g").State(), " ", T("g").Quantity());'
    result = run(
        giver(t="rate 2", reserves=False),
        taker(),
        taker("s", asks=50),
        at(1, show + 'T("g").ReserveAll(); T("g").ReserveTender(Oil(50, 0));' + show),
        at(20, show + 'writeln(T("r").Quantity());'),
        at(60, show + 'T("g").ReserveAll();' + show + 'T("g").Cancel();' + show),
    )
    assert result.lines == [
        *("DISABLED 0", "READY 50", "SUPPLYING 30", "20"),
        *("30 r completed 40", "55 s completed 10"),
        *("DISABLED 0", "READY 50", "DISABLED 0"),
    ]


def test_refusals_are_counted_and_do_nothing():
    code = """Tender other = Oil(1, 0); other.SetItemName("GAS");
        Tender service = Oil(1, 0); service.SetIsService(true);
        writeln(T("g").RequestAll(), T("g").ReserveTender(other), T("r").ReserveAll(),
            T("r").RequestTender(other), T("r").RequestTender(service), T("full").RequestAll());"""
    busy = at(11, 'writeln(T("g").ReserveAll(), T("r").RequestAll());')
    result = run(giver(t="rate 2"), taker(), taker("full", level=40, asks=None), at(1, code), busy)
    assert result.lines == ["false" * 6, "false" * 2, "30 r completed 40"]
    assert [result.metrics[f"{name}.x.t.refused"] for name in ("g", "r", "full")] == [3, 4, 1]


@pytest.mark.parametrize(
    ("addressee", "winner"),
    [("", "near"), ('P("far")', "far"), ("3", "twin"), ("99", None), ("4", None)],
)
def test_the_nearest_wins_unless_one_is_addressed(addressee, winner):
    second = "transactor u container_name c is_offeror auto_reserve true end_transactor"
    result = run(
        giver("far", body="altitude 9 m"),
        giver("near", body="altitude 5 m", x=second),
        giver("twin", body="altitude 5 m"),
        taker(asks=None, level=1, x=second),
        at(1, f'T("r").RequestAll({addressee});'),
        events=True,
    )
    served = fields(result, "EXCHANGE_COMPLETED", "offeror offeror_transactor")
    assert served == ([(winner, "t")] if winner else [])


@pytest.mark.parametrize(
    ("others", "reason"),
    [
        ([], "no_provider"),
        ([giver(kind="service")], "no_provider"),
        ([giver(x="off")], "no_provider"),
        ([giver(reserves=False, body="altitude 1 km")], "not_reserved"),
        ([giver(), at(1, 'C("g").SetCurrentQuantity(0);')], "empty"),
        ([giver(t="keep 100")], "empty"),
        ([giver(t="rate 0.01", body="altitude 1 km"), taker("s", asks=1)], "busy"),
        ([giver(body="altitude 101 m")], "too_far"),
        ([giver(body="altitude 50 m", t="proximity_limit 49 m")], "too_far"),
        ([giver("h", body="altitude 1 km"), giver(reserves=False)], "not_reserved"),
        ([giver(reserves=False), at(11, 'T("g").ReserveAll();')], "not_reserved"),
    ],
)
def test_a_request_times_out_with_a_reason(others, reason):
    result = run(*others, taker(t="proximity_limit 100 m"), at(19, 'writeln(T("r").State());'))
    assert result.lines == ["REQUESTING", f"20 r {reason}"]
    assert values(result, "r.x.t", "failed completed wait_mean") == [1, 0, None]


def test_a_time_out_has_no_effect_on_a_transfer():
    brief = "rate 1 response_time_out_interval 1 sec"
    assert run(giver(t=brief), taker(t=brief)).lines == ["50 r completed 40"]


def test_transactors_that_share_a_container_never_overdraw_or_overfill_it():
    hose = "transactor u container_name c is_offeror auto_reserve true rate 1 end_transactor"
    result = run(giver(level=50, t="rate 1", x=hose), taker(), taker("s"))
    assert result.lines == ["20 s completed 10", "50 r completed 40"]
    probe = "transactor u container_name c is_requestor end_transactor"
    code = 'T("r").RequestTender(Oil(30, 1)); X("r").FindTransactor("u").RequestAll();'
    result = run(giver(), giver("h"), taker(asks=None, x=probe), at(0, code))
    assert result.lines == ["0 r completed 10", "30 r completed 30"]


@pytest.mark.parametrize("kind", ["commodity", "service"])
@pytest.mark.parametrize("side", "gr")
@pytest.mark.parametrize(
    "action", ["T({}).Cancel();", "X({}).TurnOff();", "P({}).DeletePlatform();"]
)
def test_what_has_moved_stays_moved(action, side, kind):
    result = run(giver(t="rate 2", kind=kind), taker(kind=kind), at(15, action.format(f'"{side}"')))
    assert result.lines == ["15 r cancelled 10"]
    assert levels(result) == [90, 10]
    assert values(result, "g.x.t", "cancelled completed") == [1, 0]


def test_the_offeror_keeps_the_rest_of_its_reservation():
    code = 'T("r").Cancel(); writeln(T("g").Quantity(), T("g").State(), T("r").State());'
    assert run(giver(t="rate 2"), taker(), at(15, code)).lines[1] == "90READYREADY"


@pytest.mark.parametrize(("side", "level", "end", "moved"), [("g", 4, 17, 14), ("r", 34, 18, 16)])
def test_a_source_that_runs_dry_or_a_target_that_fills_cancels(side, level, end, moved):
    result = run(giver(t="rate 2"), taker(), at(15, f'C("{side}").SetCurrentQuantity({level});'))
    assert result.lines == [f"{end} r cancelled {moved}"]


@pytest.mark.parametrize("rate", [0, 2])
@pytest.mark.parametrize("step", ["REQUESTED", "OFFERED", "ACCEPTED", "SUPPLIED", "RECEIVED"])
@pytest.mark.parametrize(
    "action",
    [
        'T("r").Cancel();',
        'T("g").Cancel();',
        'X("g").TurnOff();',
        'P("g").DeletePlatform();',
        'P("r").DeletePlatform();',
        'C("g").SetCurrentQuantity(0);',
        'C("r").SetCurrentQuantity(40);',
    ],
)
def test_an_observer_may_interfere_at_any_step(action, step, rate):
    meddler = observer("EXCHANGE_QUERIED", QUERY, f'if (q.Step() == "{step}") {action}')
    result = run(giver(t=f"rate {rate}"), taker(), meddler)
    assert values(result, "r.x.c", "in") == values(result, "g.x.c", "out") == [0]
    assert sum(values(result, "r.x.t", "cancelled failed")) == 1


def test_the_offerors_callback_may_delete_the_requestor():
    callback = (
        "script void on_exchange_completed(Query q) q.Requestor().DeletePlatform(); end_script"
    )
    result = run(giver(x=callback), taker())
    assert (result.lines, levels(result)) == ([], [60, 40])


def test_levels_and_metrics_in_mid_transfer():
    pieces = giver(t="rate 2"), taker(), at(15, 'writeln(C("r").CurrentQuantity());')
    result = run(*pieces, end_time=20)
    assert result.lines == ["10"]
    assert values(result, "g.x.c", "level level_min level_mean in out") == [80, 80, 95, 0, 20]
    assert values(result, "r.x.t", "utilization completed wait_max") == [0.5, 0, 0]
    warm = run(*pieces, warmup=20, end_time=40)
    assert values(warm, "r.x.c", "level level_min level_mean in") == [40, 20, 35, 20]
    assert values(warm, "r.x.t", "utilization completed") == [0.5, 1]


@pytest.mark.parametrize("rate", [0, 0.7])
def test_round_off_strands_no_remainder(rate):
    draws = [at(time, f'T("r").RequestTender(Oil(0.1, {rate}));') for time in (1, 2, 3)]
    show = at(5, 'writeln(T("g").State(), T("r").RequestAll());')
    result = run(giver(level=0.3), taker(capacity=0.3, asks=None), *draws, show)
    assert (levels(result), result.lines[-1]) == ([0, 0.3], "DISABLEDfalse")


def test_a_script_sets_a_level_as_far_as_it_fits():
    result = run(
        giver(level=30, capacity=50),
        at(1, 'C("g").SetCurrentQuantity(99);'),
        at(2, 'C("g").SetCurrentQuantity(-1);'),
    )
    assert values(result, "g.x.c", "level adjusted level_mean") == pytest.approx(
        [0, -30, 80 / 1000]
    )


def test_the_level_set_during_initialization_is_the_starting_level():
    filling = 'on_initialize C("r").SetCurrentQuantity(5); end_on_initialize'
    assert run(taker(x=filling, asks=None)).metrics["r.x.c.level_min"] == 5


def test_auto_request_asks_below_its_level_and_auto_reserve_keeps_some_back():
    result = run(
        giver(t="auto_reserve true keep 25", reserves=False),
        taker(asks=None, t="request_below 10", x="update_interval 60 sec auto_request true"),
        at(70, 'C("r").SetCurrentQuantity(10);'),
        at(130, 'C("r").SetCurrentQuantity(0);'),
        at(190, 'C("r").SetCurrentQuantity(0);'),
        at(260, 'C("g").SetCurrentQuantity(30);'),
        end_time=300,
    )
    assert result.lines == [
        "60 r completed 40",
        "180 r completed 35",
        "250 r empty",
        "300 r completed 5",
    ]
    assert result.metrics["r.x.t.refused"] == 0


def test_a_line_is_served_in_order_and_cancel_leaves_it():
    waiting = [
        taker(name, 10, asks=time, t=PATIENT)
        for name, time in zip("abcd", [0, 3, 2, 1], strict=True)
    ]
    result = run(giver(t="rate 0.1"), *waiting, taker("new", asks=100), at(50, 'T("d").Cancel();'))
    assert result.lines == [
        "100 a completed 10",
        "110 new busy",
        "200 c completed 10",
        "300 b completed 10",
    ]
    assert result.metrics["b.x.t.wait_max"] == 197


def test_a_request_waits_for_whichever_offeror_frees_first():
    waiting = [taker(name, 10, t=PATIENT) for name in "abc"]
    result = run(giver(t="rate 0.1"), giver("h", t="rate 0.25"), *waiting)
    assert result.lines == ["50 b completed 10", "90 c completed 10", "110 a completed 10"]


@pytest.mark.parametrize(
    ("event", "last"),
    [("", "60 b not_reserved"), (at(20, 'P("g").DeletePlatform();'), "30 b no_provider")],
)
def test_a_line_with_nothing_to_wait_for_times_out(event, last):
    result = run(giver(level=40, t="rate 1"), taker("a"), taker("b", t=PATIENT), event)
    assert result.lines[1:] == [last]


def test_a_line_stops_timing_out_when_its_offeror_is_busy_again():
    restock = at(55, 'C("g").SetCurrentQuantity(80); T("g").ReserveAll();')
    waiting = [taker(name, t=PATIENT) for name in "abc"]
    result = run(giver(level=40, capacity=80, t="rate 1"), *waiting, restock)
    assert result.lines == ["50 a completed 40", "95 b completed 40", "135 c completed 40"]


@pytest.mark.parametrize("seed", range(20))
def test_nobody_in_line_times_out_within_10_s_of_a_transfer(seed):
    dice = random.Random(seed)
    limit = dice.choice(["", "proximity_limit 1 km"])
    terms = f"auto_reserve true {limit} rate "
    givers = [
        giver(f"g{n}", 10 * (n % 3 == 0), 10, False, t=terms + str(dice.uniform(0.5, 5)))
        for n in range(12)
    ]
    restocks = [
        at(dice.uniform(1, 150), f'C("g{dice.randrange(12)}").SetCurrentQuantity(10);')
        for _ in range(12)
    ]
    takers = [taker(f"r{n}", 10, asks=0, t=PATIENT) for n in range(20)]
    result = run(*givers, *takers, *restocks, events=True)
    starts, ends, failures = (
        {each["exchange"]: each["time"] for each in result.named(f"EXCHANGE_{name}")}
        for name in ("NEGOTIATED", "COMPLETED", "REQUEST_FAILED")
    )
    assert len(ends) + len(failures) == 20
    for time in failures.values():
        latest_end = max(ends[number] for number, start in starts.items() if start < time)
        assert time == pytest.approx(latest_end + 10)


def test_an_offeror_that_is_turned_on_again_serves_the_line():
    blink = at(15, 'X("g").TurnOff();'), at(16, 'X("g").TurnOn();')
    result = run(giver(t="rate 1"), taker("a"), taker("b", t=PATIENT), *blink)
    assert result.lines == ["15 a cancelled 5", "56 b completed 40"]


@pytest.mark.parametrize("keep", [0, 5])
def test_an_emptied_container_that_gets_more_than_it_gives_goes_on_giving(keep):
    others = f"""transactor fill container_name c is_requestor end_transactor
        transactor idle container_name c is_offeror keep {keep} end_transactor
        {at(11, 'PROCESSOR.FindTransactor("fill").RequestAll();')}"""
    hub = giver("h", level=40, capacity=100, t="rate 1", x=others)
    depot = giver(t="rate 2", body="altitude 1 m")
    result = run(depot, hub, taker(), at(15, 'C("h").SetCurrentQuantity(0);'))
    assert "50 r completed 40" in result.lines


def test_a_level_that_is_unlimited_for_no_time_has_a_mean():
    result = run(giver(level="unlimited"), at(0, 'C("g").SetCurrentQuantity(50);'))
    assert result.metrics["g.x.c.level_mean"] == 50


def test_the_reason_describes_the_start_of_the_time_out():
    drained = at(20, 'C("g").SetCurrentQuantity(0);'), at(25, 'T("g").Cancel();')
    result = run(giver(t="rate 1"), taker("a"), taker("b", t=PATIENT), *drained)
    assert result.lines == ["20 a cancelled 10", "30 b empty"]


def test_a_request_that_finds_its_container_full_is_no_failure_of_the_offeror():
    ask_and_fill = at(10, 'T("r").RequestAll(); C("r").SetCurrentQuantity(40);')
    result = run(giver(), taker(asks=None), ask_and_fill)
    assert result.lines == ["10 r full"]
    assert [result.metrics[f"{name}.x.t.failed"] for name in "gr"] == [0, 1]


def test_a_line_waits_on_when_one_of_two_offerors_that_free_together_is_empty():
    waiting = [taker(name, 20, t=PATIENT) for name in "abcd"]
    result = run(giver(level=20, t="rate 1"), giver("h", t="rate 1"), *waiting)
    assert result.lines[2:] == ["50 c completed 20", "70 d completed 20"]


def test_many_small_draws_from_a_vast_stock_all_count():
    refill = "transactor u container_name c is_requestor auto_request true end_transactor"
    depot = giver(level=1e13, t="auto_reserve true", x=f"update_interval 2 sec {refill}")
    plant = giver("h", level="unlimited", body="altitude 1 m")
    draws = 'execute at_interval_of 2 sec T("r").RequestTender(Oil(1, 0)); end_execute'
    result = run(depot, plant, taker(capacity=999, asks=None, x=draws))
    assert values(result, "g.x.c", "in out level") == [499, 500, 1e13 - 1]


def test_a_request_that_has_filled_up_does_not_cost_others_their_place():
    waiting = [taker(name, 20, t=PATIENT) for name in "abcd"]
    result = run(giver(t="rate 1"), *waiting, at(15, 'C("b").SetCurrentQuantity(20);'))
    assert result.lines == [
        "30 a completed 20",
        "30 b full",
        "50 c completed 20",
        "70 d completed 20",
    ]


def test_unlimited_containers_need_one_bound():
    pieces = giver(level="unlimited"), taker(capacity="unlimited", asks=None)
    result = run(*pieces, at(1, 'T("r").RequestTender(Oil(7, 0));'))
    assert (levels(result), result.metrics["g.x.c.out"]) == ([None, 7], 7)
    with pytest.raises(RunFailure, match="are unlimited"):
        run(*pieces, at(1, 'T("r").RequestAll();'))


def test_a_random_service_time_belongs_to_the_requestor():
    def duration(*others):
        mechanic = giver(kind="service", tender="service_interval exponential 5 sec")
        result = run(mechanic, *others, taker(capacity=2, kind="service", asks=500), events=True)
        [(rate,)] = fields(result, "EXCHANGE_NEGOTIATED", "rate")[-1:]
        assert result.named("EXCHANGE_COMPLETED")[-1]["time"] == pytest.approx(500 + 2 / rate)
        return 2 / rate

    assert duration() == duration(taker("earlier", 1, kind="service")) != 10


def test_capabilities_follow_reservations():
    look = """foreach (int i in X("r").FuelProviders()) write(i, " ");
        writeln(X("r").ClosestPossibleProvider("OIL").Name(), " ", X("r").PayloadProviders().Size(),
            " ", X("r").ClosestPossibleProvider("GAS").IsValid(),
            " ", X("far").FuelProviders().Size());"""
    result = run(
        giver("far", body="altitude 9 km"),
        giver(level=40, t="rate 4"),
        taker(),
        at(15, look),
        at(25, look),
        at(30, 'P("far").DeletePlatform();'),
        events=True,
    )
    assert result.lines == ["1 2 g 0 false 1", "20 r completed 40", "1 far 0 false 0"]
    changes = fields(result, "PLATFORM_CAPABILITY_CHANGED", "time platform present")
    assert changes == [(0, "far", True), (0, "g", True), (20, "g", False), (30, "far", False)]


def test_debug_tells_why_an_offeror_was_passed_over():
    lines = run(giver(reserves=False), giver("h"), taker(x="debug")).lines
    assert any("g.x.t" in line and "not_reserved" in line for line in lines)
    assert any("SUPPLIED" in line for line in lines)


def test_edits_change_only_what_they_give():
    edits = """edit container c commodity OIL quantity 5 maximum_quantity 25 end_commodity
        end_container edit transactor t proximity_limit 1 m end_transactor"""
    assert run(
        giver(), taker(tender="rate 2", x=edits).replace(" initial_quantity 0", "")
    ).lines == ["20 r completed 20"]


@pytest.mark.parametrize(
    ("piece", "word"),
    [
        (giver(level=9, capacity=5), "capacity"),
        (giver(x="auto_request true"), "update_interval"),
        (taker(x="auto_request true"), "update_interval"),
        (taker(t="auto_request true"), "update_interval"),
        (taker(t="container_name nothing"), "nothing"),
        (taker(x="edit transactor t is_offeror end_transactor"), "direction"),
        (taker(x="transactor u container_name c end_transactor"), "is_requestor"),
        (taker(x="container d end_container"), "commodity"),
        (taker(kind="service", t="hook_to_payload true"), "service"),
        (
            taker(
                t="exclusive_hook_to_fuel",
                x="""container d commodity GAS quantity 1 end_commodity end_container
                transactor u container_name d is_requestor exclusive_hook_to_fuel end_transactor""",
            ),
            "same mass",
        ),
    ],
    ids=lambda each: each if len(each) < 30 else "",
)
def test_input_errors(piece, word):
    [error] = problems(text_of(piece))
    assert word in error["message"]
