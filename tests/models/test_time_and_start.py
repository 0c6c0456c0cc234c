"""The order of events, the start of a run, and platforms that come and go."""

import pytest
from models.sketches import (
    at,
    comm,
    delay,
    log,
    observer,
    on_message,
    platform,
    processor,
    run,
    script,
    send,
    values,
)

NOW = "writeln(TIME_NOW);"


def announcing(name):
    return f"""script_variables int v = Say("{name} variables"); end_script_variables
        on_initialize Say("{name} 1"); end_on_initialize
        on_initialize2 Say("{name} 2"); end_on_initialize2"""


SAY = 'script int Say(string text) writeln(TIME_NOW, " ", text); return 0; end_script'


def test_ten_tenths_end_at_exactly_one_second():
    ticking = f"update_interval 0.1 sec on_update {NOW} end_on_update"
    lines = run(platform("p", script("s", ticking)), end_time=1).lines
    assert (len(lines), lines[0], lines[-1]) == (10, "0.1", "1")


def test_endings_come_first_and_the_rest_in_the_order_scheduled():
    feed = script("feed", "processor s", at(5, 'writeln("first");'), at(0, send("A")))
    station = delay("s", 5, on_message('writeln("ending");'), at(5, 'writeln("second");'))
    assert run(platform("p", feed, station)).lines == ["ending", "first", "second"]


@pytest.mark.parametrize(
    "periodic",
    [
        script("s", f"update_interval 10 sec on_update {NOW} end_on_update"),
        script("s", f"execute at_interval_of 10 sec {NOW} end_execute"),
        processor("s", "LITE_MESSAGE_SOURCE", "interval 10 sec internal_link log"),
    ],
)
def test_turning_on_starts_one_new_chain(periodic):
    part = 'P("p").Processor("s")'
    switching = (
        at(15, f"{part}.TurnOff();"),
        at(17, f"{part}.TurnOn();"),
        at(18, f"{part}.TurnOn();"),
    )
    result = run(platform("p", periodic, log()), *switching, end_time=40)
    assert [line.split()[0] for line in result.lines] == ["10", "27", "37"]


def test_an_execute_that_falls_while_the_part_is_off_is_skipped():
    part = script("s", "off", at(1, NOW), at(3, NOW))
    assert run(platform("p", part), at(2, 'P("p").Processor("s").TurnOn();')).lines == ["3"]


def test_the_order_of_initialization():
    result = run(
        SAY,
        platform("a", script("s", announcing("a.s")), announcing("a")),
        platform("b", announcing("b")),
        "script_variables int n = Say((string)WsfSimulation.PlatformCount()); end_script_variables",
        observer("SIMULATION_STARTING", "", 'Say("starting");'),
        at(0, 'Say("event");'),
    )
    first = [f"{name} {step}" for name in ("a", "a.s", "b") for step in ("variables", "1")]
    expected = ["2", *first, "a 2", "a.s 2", "b 2", "starting", "event"]
    assert result.lines == [f"0 {line}" for line in expected]


@pytest.mark.parametrize("time", [0, 30])
def test_messages_sent_during_initialization_wait_until_it_is_over(time):
    early = f"internal_link log on_initialize {send('A', 'B')} end_on_initialize"
    late = 'on_initialize2 writeln("ready"); end_on_initialize2'
    direct = 'on_initialize PLATFORM.Comm("radio").SendMessage(Make("C"), "b"); end_on_initialize'
    result = run(
        platform(
            "a", f"creation_time {time} sec", script("s", early), script("t", direct), comm(), log()
        ),
        platform("b", f"creation_time {time} sec", late, comm("internal_link log"), log()),
    )
    assert result.lines == [
        "ready",
        f"{time} a.log A #1",
        f"{time} a.log B #2",
        f"{time} b.log C #3",
    ]


def test_a_late_platform_counts_from_its_creation():
    relative = (
        'execute at_time 5 sec relative writeln(TIME_NOW, " ", PLATFORM.Index()); end_execute'
    )
    source = processor("src", "LITE_MESSAGE_SOURCE", "interval 10 sec internal_link s")
    late = platform("late", "creation_time 100 sec", relative, source, delay("s", 5))
    result = run(late, platform("early"), end_time=120)
    assert result.lines == ["105 2"]
    assert values(result, "late.s", "received busy_mean") == [2, 5 / 20]


def test_a_deleted_platform_stops_and_keeps_its_metrics():
    source = processor("src", "LITE_MESSAGE_SOURCE", "interval 1 sec internal_link s")
    station = delay("s", 4, "number_of_servers 1", at(20, NOW))
    result = run(platform("p", source, station), at(10.5, 'P("p").DeletePlatform();'))
    assert result.lines == []
    assert values(result, "p.s", "received completed unfinished") == [10, 2, 8]
    assert result.metrics["p.s.utilization"] == pytest.approx(9.5 / 10.5)


def test_a_platform_deleted_by_one_recipient_serves_no_further_link():
    feed = script("feed", "internal_link s internal_link log", at(1, send("A")))
    station = script("s", on_message("PLATFORM.DeletePlatform();"), "internal_link log")
    assert run(platform("p", feed, station, log())).lines == []


def test_a_platform_may_delete_itself_while_it_initializes():
    quitter = script("s", "on_initialize PLATFORM.DeletePlatform(); end_on_initialize", at(1, NOW))
    counting = at(1, 'writeln("left: ", WsfSimulation.PlatformCount());')
    assert run(platform("p", quitter, delay("d", 1, at(1, NOW))), counting).lines == ["left: 0"]


def test_the_users_own_metrics():
    steps = [
        at(time, f'METRICS.Record("r", {value}); METRICS.Level("l", {value}); METRICS.Count("c");')
        for time, value in [(10, 8), (20, -2), (40, 3)]
    ]
    result = run(*steps, end_time=50)
    assert values(result, "user.r", "count mean min max p50") == [3, 3, -2, 8, 3]
    assert values(result, "user.l", "mean min max") == [(80 - 40 + 30) / 40, -2, 8]
    warm = run(*steps, end_time=50, warmup=30)
    assert values(warm, "user", "c.count r.mean l.mean l.max") == [1, 3, 0.5, 3]
