"""What must hold in any world, tried on random ones."""

import random
from collections import Counter

import pytest
from models.sketches import (
    at,
    comm,
    fields,
    fuel,
    observer,
    platform,
    processor,
    run,
    trader,
    values,
)

NAMES = "abcd"
METHODS = ["first_in_first_out", "last_in_first_out", "priority", "none"]


def meddling(dice, actions):
    """Acts on platforms at random times, and from observers in the middle of a step."""
    cases = " ".join(f"if (k == {k}) {{ {action} }}" for k, action in enumerate(actions))
    return f"""script void Meddle()
        WsfPlatform p = WsfSimulation.FindPlatform(RANDOM.Integer(1, {len(NAMES)}));
        if (!p.IsValid()) return;
        string n = p.Name();
        int k = RANDOM.Integer(0, {len(actions) - 1});
        if (RANDOM.Bernoulli(0.004)) p.DeletePlatform(); else {{ {cases} }}
    end_script
    execute at_interval_of {dice.choice(["1 sec", "exponential 1 sec"])} Meddle(); end_execute"""


def network(seed):
    dice = random.Random(seed)

    def queue():
        return f"queuing_method {dice.choice(METHODS)} queue_limit {dice.randint(0, 5)}"

    def node(name):
        sources = (
            processor(
                type,
                "LITE_MESSAGE_SOURCE",
                f"interval exponential 4 sec message_type {type} message_size 8 bits",
                f"message_priority {dice.randint(0, 2)} internal_link s",
            )
            for type in "AB"
        )
        station = processor(
            "s",
            "WSF_MESSAGE_PROCESSOR",
            f"number_of_servers {dice.randint(1, 3)} {queue()}",
            "process select script return RANDOM.Bernoulli(0.3); end_script end_select",
            "ignore_message end_process",
            f"process select type A end_select delay_time {dice.randint(0, 3)} sec end_process",
            "delay_time exponential 2 sec",
            f"default_routing report_to platform {dice.choice(NAMES)} via radio",
            "end_default_routing",
        )
        radio = comm(f"internal_link s transfer_rate 8 bits/sec {queue()}")
        return platform(
            name, f"creation_time {dice.choice([0, 0, 20])} sec", *sources, station, radio
        )

    parts = ['p.Processor("s")', 'p.Comm("radio")']
    actions = [f"{part}.Turn{way}();" for part in parts for way in ("Off", "On", "On", "On")]
    watchers = (
        observer(f"MESSAGE_{event}", "", "if (RANDOM.Bernoulli(0.1)) Meddle();")
        for event in ("QUEUED", "PROCESSING_STARTED", "PROCESSED", "DISCARDED")
    )
    return [*map(node, NAMES), meddling(dice, actions), *watchers]


def market(seed, burns=False):
    """Returns the scenario, and each platform's starting level and capacity."""
    dice = random.Random(seed)
    stocks, pieces = {}, []

    def terms(*extras):
        pace = dice.choice(["", "rate 0.7", "rate 3", "service_interval exponential 0.5 sec"])
        return " ".join([pace, *(extra for extra in extras if dice.random() < 0.5)])

    for name in NAMES:
        capacity = dice.choice([0.3, 10, 77.7])
        level = capacity * dice.choice([0, 0.5, 1, 1])
        stocks[name] = level, capacity
        directions = {
            "u": "is_offeror " + terms("auto_reserve true", "keep 0.1"),
            "v": "is_requestor " + terms("wait_in_line true"),
            "w": "is_requestor " + terms("wait_in_line true", "time_out_clock_interval 1 sec"),
        }
        others = " ".join(
            f"transactor {each} container_name c {how} end_transactor"
            for each, how in directions.items()
        )
        marks = f"bingo_quantity {capacity / 3} kg on_bingo Meddle(); end_on_bingo"
        tank = fuel(f"consumption_rate {dice.choice([0, 0.01, 0.3]) * burns} kg/sec {marks}")
        hook = terms("auto_reserve true") + " exclusive_hook_to_fuel"
        pieces.append(trader(name, "is_offeror", level, capacity, t=hook, x=others, body=tank))
    tender = "Oil(RANDOM.Integer(1, 90) / 10.0, RANDOM.Integer(0, 2))"
    calls = {
        "tu": ["ReserveAll()", f"ReserveTender({tender})", "Cancel()"],
        "vw": ["RequestAll()", f"RequestTender({tender})", f"RequestTender({tender})", "Cancel()"],
    }
    actions = [
        f'X(n).FindTransactor("{each}").{call};'
        for names, options in calls.items()
        for each in names
        for call in options
    ]
    actions += ["X(n).TurnOff();", *["X(n).TurnOn();"] * 3]
    actions += ["C(n).SetCurrentQuantity(RANDOM.Uniform(-0.3, 1.3) * C(n).MaximumQuantity());"] * 2
    watchers = (
        observer(event, "", "if (RANDOM.Bernoulli(0.3)) Meddle();")
        for event in ("EXCHANGE_QUERIED", "EXCHANGE_COMPLETED", "PLATFORM_CAPABILITY_CHANGED")
    )
    return [*pieces, meddling(dice, actions), *watchers], stocks


@pytest.mark.parametrize("seed", range(25))
def test_every_message_is_completed_ignored_discarded_or_unfinished(seed):
    held = """WsfPlatform p = P("{0}"); if (!p.IsValid()) return;
        WsfMessageProcessor s = (WsfMessageProcessor)p.Processor("s");
        writeln("{0} ", s.QueueLength() + s.BusyServers());"""
    counting = (at(200.5, held.format(name)) for name in NAMES)
    result = run(*network(seed), *counting, seed=seed, end_time=200.5, events=True)
    events = Counter((each["platform"], each["part"], each["event"]) for each in result.events)
    for name, count in map(str.split, result.lines):
        fates = [
            events[name, "s", f"MESSAGE_{each}"] for each in ("PROCESSED", "IGNORED", "DISCARDED")
        ]
        fates.append(int(count))
        arrived = sum(values(result, name, "A.sent B.sent radio.received"))
        assert values(result, f"{name}.s", "completed ignored discarded unfinished") == fates
        assert result.metrics[f"{name}.s.received"] == sum(fates) == arrived
    assert result.named("MESSAGE_CREATED")


@pytest.mark.parametrize("burns", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_stock_and_mass_are_conserved_and_stay_within_bounds(seed, burns):
    pieces, stocks = market(seed, burns)
    result = run(*pieces, seed=seed, end_time=400, events=True)
    world = 0
    for name, (initial, capacity) in stocks.items():
        level, taken, given, adjusted = values(result, f"{name}.x.c", "level in out adjusted")
        remaining, burned = values(result, f"{name}.fuel", "remaining burned")
        assert remaining == level
        assert level == pytest.approx(initial + taken - given + adjusted - burned, abs=1e-6)
        levels = [
            each["level"] for each in result.named("LEVEL_CHANGED") if each["platform"] == name
        ]
        assert 0 <= min(levels) <= max(levels) <= capacity
        world += initial + adjusted - remaining - burned
    assert world == pytest.approx(0, abs=1e-6)
    endings = Counter(fields(result, "EXCHANGE_COMPLETED", "exchange"))
    assert set(endings.values()) <= {1}


@pytest.mark.parametrize("world", [network(1), market(1, burns=True)[0]], ids=["messages", "stock"])
def test_a_seed_fixes_the_trace_and_listening_changes_nothing(world):
    first, again, other = (run(*world, seed=seed, end_time=200, events=True) for seed in (7, 7, 8))
    assert first.events == again.events != other.events
    assert run(*world, seed=7, end_time=200).metrics == first.metrics


def test_an_unrelated_platform_changes_no_draw():
    def office(name):
        source = processor("in", "LITE_MESSAGE_SOURCE", "interval exponential 2 sec processor s")
        station = processor(
            "s",
            "WSF_DELAY_PROCESSOR",
            "number_of_servers 1 time_distribution exponential mean_time 1 sec",
            "execute at_interval_of uniform 1 sec 9 sec",
            "METRICS.Record(PLATFORM.Name(), RANDOM.Gaussian(0, 1)); end_execute",
        )
        return platform(name, source, station)

    alone, among = run(office("p")), run(office("o"), office("p"), office("q"))
    assert alone.metrics.items() <= among.metrics.items()
    assert among.metrics["o.s.wait_mean"] != among.metrics["p.s.wait_mean"]
