"""Messages, internal links, the queue and the processors, against timelines worked by hand."""

import pytest
from models.sketches import (
    at,
    delay,
    fields,
    log,
    observer,
    on_message,
    platform,
    processor,
    run,
    script,
    send,
    text_of,
    values,
)
from support import problems

COUNTS = "received completed ignored discarded unfinished"


def fed(station, *feeding):
    """The platform `p`, whose `feed` sends to the processor `s`."""
    return platform("p", script("feed", "internal_link s", *feeding), station, log(), log("other"))


def router(*pieces):
    return processor("s", "WSF_MESSAGE_PROCESSOR", *pieces)


def test_each_class_starts_with_its_own_type():
    kinds = ["", "Track", "Image", "Video", "Status", "Control"]
    result = run(at(0, " ".join(f"writeln(Wsf{kind}Message().Type());" for kind in kinds)))
    assert result.lines == [f"WSF_{kind.upper()}_MESSAGE".replace("__", "_") for kind in kinds]


def test_each_send_makes_a_new_message_and_sources_share_the_counter():
    twice = 'WsfMessage m = Make("A"); PROCESSOR.SendMessage(m); PROCESSOR.SendMessage(m);'
    source = processor("src", "LITE_MESSAGE_SOURCE", "interval 2 sec message_type B processor log")
    result = run(
        platform("p", script("s", "internal_link log", at(1, twice), at(3, twice)), source, log()),
        end_time=3,
    )
    assert result.lines == [
        "1 p.log A #1",
        "1 p.log A #2",
        "2 p.log B #3",
        "3 p.log A #4",
        "3 p.log A #5",
    ]


def test_a_received_message_sent_later_keeps_its_identity():
    keeper = script(
        "s",
        "script_variables WsfMessage kept; end_script_variables internal_link log",
        on_message("kept = MESSAGE; PROCESSOR.SuppressMessage();"),
        at(7, "PROCESSOR.SendMessage(kept);"),
    )
    result = run(fed(keeper, at(2, send("A"))))
    assert result.lines == ["7 p.log A #1"]
    assert result.metrics["p.log.A.latency_max"] == 5


def test_a_change_travels_only_with_what_that_processor_forwards():
    change = 'MESSAGE.SetType("B"); MESSAGE.SetAuxData("k", 1);'
    check = script("check", on_message('writeln(MESSAGE.Type(), MESSAGE.AuxDataExists("k"));'))
    feed = script("feed", "internal_link s internal_link check", at(1, send("A")))
    result = run(platform("p", feed, script("s", on_message(change), "internal_link check"), check))
    assert result.lines == ["Btrue", "Afalse"]


def test_nobody_can_change_a_message_that_is_under_way():
    keeper = script(
        "s",
        "script_variables WsfMessage kept; end_script_variables internal_link hold",
        on_message("kept = MESSAGE;"),
        at(2, 'kept.SetType("KEEPER");'),
    )
    sending = 'WsfMessage m = Make("A"); PROCESSOR.SendMessage(m); m.SetType("SENDER");'
    result = run(
        fed(keeper + "\n" + delay("hold", 5, "internal_link log"), at(1, sending)),
        observer("MESSAGE_PROCESSED", "WsfPlatformPart p, WsfMessage m", 'm.SetType("OBSERVER");'),
    )
    assert result.lines == ["6 p.log A #1"]


def test_message_survives_a_send_that_returns_to_the_same_processor():
    code = f"""if (MESSAGE.Type() == "A") {{ {send("B")} writeln("still ", MESSAGE.Type()); }}
        else PROCESSOR.SuppressMessage();"""
    echo = script("echo", "on_message type A script PROCESSOR.SuppressMessage(); end_script")
    echo = echo.replace("end_processor", "end_on_message internal_link s end_processor")
    station = script("s", on_message(code), "internal_link echo internal_link log")
    result = run(fed(station + "\n" + echo, at(1, send("A"))))
    assert result.lines == ["1 p.log B #2", "still A", "1 p.log A #1"]


def test_each_recipient_finishes_before_the_next():
    feed = script("feed", "internal_link a processor c", at(1, send("M")))
    result = run(platform("p", feed, log("c"), log("b"), processor("a", "LOG", "internal_link b")))
    assert result.lines == ["1 p.a M #1", "1 p.b M #1", "1 p.c M #1"]


def test_clearing_drops_inherited_links():
    base = "processor BASE WSF_SCRIPT_PROCESSOR internal_link log end_processor"
    station = processor("s", "BASE", "clear_internal_links internal_link other")
    assert run(base, fed(station, at(1, send("A")))).lines == ["1 p.other A #1"]


def test_on_message_runs_the_first_match_or_else_the_default():
    entries = """on_message
        default script writeln("default"); end_script
        type A subtype X type B script writeln("first"); end_script
        type A script writeln("second"); end_script
    end_on_message"""
    narrow = 'WsfMessage m = Make("A"); m.SetSubType("X"); PROCESSOR.SendMessage(m);'
    result = run(fed(script("s", entries), at(1, narrow + send("A", "B", "C"))))
    assert result.lines == ["first", "second", "first", "default"]


@pytest.mark.parametrize(
    ("settings", "served", "lost"),
    [
        ("", "ABCD", []),
        ("queuing_method last_in_first_out", "ADCB", []),
        ("queuing_method priority", "ACBD", []),
        (
            "queuing_method none",
            "A",
            [(2, "servers_busy"), (3, "servers_busy"), (4, "servers_busy")],
        ),
        ("queue_limit 2", "ABC", [(4, "queue_full")]),
        ("queue_limit 0", "A", [(2, "queue_full"), (3, "queue_full"), (4, "queue_full")]),
        ("queuing_method priority queue_limit 1", "AB", [(3, "queue_full"), (4, "queue_full")]),
    ],
)
def test_queuing_methods(settings, served, lost):
    urgent = 'WsfMessage m = Make("C"); m.SetPriority(1); PROCESSOR.SendMessage(m);'
    station = delay("s", 10, "number_of_servers 1 internal_link log", settings)
    result = run(fed(station, at(0, send("A", "B") + urgent + send("D"))), events=True)
    assert [line.split()[:3:2] for line in result.lines] == [
        [str(10 * turn), type] for turn, type in enumerate(served, 1)
    ]
    assert fields(result, "MESSAGE_DISCARDED", "message reason") == lost


def test_queue_metrics():
    # Served over 0-10, 10-20 and 20-; the fourth is still waiting at 25.
    feeding = at(0, send("A", "A")), at(5, send("A")), at(18, send("A"))
    result = run(fed(delay("s", 10, "number_of_servers 1"), *feeding), end_time=25)
    assert values(result, "p.s", COUNTS) == [4, 2, 0, 0, 2]
    assert values(result, "p.s", "wait_mean wait_p50 wait_max") == pytest.approx([25 / 3, 10, 15])
    assert values(result, "p.s", "oldest_waiting queue_max utilization") == [7, 2, 1]
    assert result.metrics["p.s.queue_mean"] == pytest.approx((10 + 15 + 7) / 25)
    assert values(result, "p.s.A", "latency_mean latency_max") == [15, 20]


def test_a_warm_up_restarts_the_metrics_and_keeps_the_state():
    station = delay("s", 10, "number_of_servers 1")
    result = run(fed(station, at(0, send(*"AAAA"))), warmup=15, end_time=35)
    assert values(result, "p.s", COUNTS) == [0, 2, 0, 0, 1]
    assert values(result, "p.s", "wait_mean queue_max queue_mean") == [25, 2, (10 + 10) / 20]


def test_with_infinite_servers_nothing_waits():
    result = run(fed(delay("s", 10), at(0, send(*"AAA"))), end_time=20)
    assert values(result, "p.s", "wait_max busy_mean utilization") == [0, 1.5, None]


def test_the_server_takes_the_next_message_before_the_last_is_handled():
    show = on_message('writeln(PROCESSOR.QueueLength(), " ", PROCESSOR.BusyServers());')
    result = run(fed(delay("s", 1, "number_of_servers 1", show), at(0, send(*"ABC"))))
    assert result.lines == ["1 1", "0 1", "0 0"]


def test_a_zero_delay_uses_a_server_and_the_scheduler():
    station = delay("s", 0, "number_of_servers 1 queuing_method none internal_link log")
    result = run(fed(station, at(1, send("A", "B") + 'writeln("sent");')))
    assert result.lines == ["sent", "1 p.log A #1"]


def test_a_delay_is_drawn_on_arrival_so_the_discipline_does_not_change_it():
    def services(method):
        settings = f"number_of_servers 1 queuing_method {method}"
        random = "time_distribution exponential mean_time 3 sec"
        station = processor("s", "WSF_DELAY_PROCESSOR", settings, random)
        result = run(fed(station, at(0, send(*"ABCDE"))), events=True)
        return fields(result, "MESSAGE_PROCESSING_STARTED", "message service")

    first, last = services("first_in_first_out"), services("last_in_first_out")
    assert first != last
    assert first == sorted(last)


def test_settings_read_from_variables():
    variables = "script_variables int n = 2; double d = 4; end_script_variables"
    station = router(variables, "number_of_servers /variable n delay_time /variable d")
    result = run(fed(station, at(0, send(*"AAA"))))
    assert values(result, "p.s.A", "latency_mean latency_max") == pytest.approx([16 / 3, 8])


def test_the_first_matching_process_handles_a_message():
    station = router(
        "process select type A end_select select type B end_select delay_time 1 sec end_process",
        "process select type B end_select delay_time 2 sec end_process",
        "delay_time 3 sec default_routing internal_link log end_default_routing",
    )
    result = run(fed(station, at(0, send(*"CBA"))))
    assert result.lines == ["1 p.log B #2", "1 p.log A #3", "3 p.log C #1"]


def test_an_ignored_message_meets_no_delay_script_or_route():
    actions = 'ignore_message delay_time 1 sec internal_link log script writeln("x"); end_script'
    station = router(f"default_process {actions} end_default_process", on_message('writeln("y");'))
    result = run(fed(station, at(0, send("A"))))
    assert result.lines == []
    assert values(result, "p.s", COUNTS) == [1, 0, 1, 0, 0]


@pytest.mark.parametrize("no_delay", ["", "delay_time 0 sec", "delay_time constant 0 sec"])
def test_a_message_without_delay_passes_busy_servers(no_delay):
    station = router(
        "number_of_servers 1 delay_time 5 sec",
        "default_routing internal_link log end_default_routing",
        f"process select type FAST end_select {no_delay} end_process",
        "process select type SLOW end_select delay_time 1 sec end_process",
    )
    result = run(fed(station, at(0, send("A", "SLOW", "FAST"))))
    assert result.lines == ["0 p.log FAST #3", "5 p.log A #1", "6 p.log SLOW #2"]


@pytest.mark.parametrize("stopper", ["block", "handler", None])
def test_the_blocks_script_runs_before_on_message_and_either_may_suppress(stopper):
    def body(name):
        return f'writeln("{name}");' + "PROCESSOR.SuppressMessage();" * (name == stopper)

    station = router(
        f"default_process script {body('block')} end_script internal_link log end_default_process",
        on_message(body("handler")),
    )
    forwarded = [] if stopper else ["0 p.log A #1"]
    assert run(fed(station, at(0, send("A")))).lines == ["block", "handler", *forwarded]


def test_a_selected_block_never_uses_the_links_of_default_process():
    station = router(
        "process select type OWN end_select internal_link other end_process",
        "process select type BARE end_select end_process",
        "internal_link log",
        at(1, send("SCRIPTED")),
    )
    result = run(fed(station, at(0, send("OWN", "BARE", "REST"))))
    assert result.lines == ["0 p.other OWN #1", "0 p.log REST #3", "1 p.log SCRIPTED #4"]


def test_a_scripts_message_falls_back_on_default_routing():
    station = router("default_routing internal_link log end_default_routing", at(1, send("A")))
    assert run(fed(station)).lines == ["1 p.log A #1"]


@pytest.mark.parametrize(
    ("criteria", "kind", "setting", "matches"),
    [
        ("subtype S", "", 'SetSubType("S")', True),
        ("type OTHER subtype S", "", 'SetSubType("S")', False),
        ("sensor_name n", "Track", 'SetSensorName("n")', True),
        ("sensor_type n", "Image", 'SetSensorType("n")', True),
        ("sensor_mode n", "Video", 'SetSensorMode("n")', True),
        ("sensor_mode n", "Video", 'SetSensorName("n")', False),
        ("sensor_name n", "", 'SetType("WSF_TRACK_MESSAGE")', False),
        ("system_name n", "Status", 'SetSystemName("n")', True),
        ("system_name n", "Status", 'SetStatus("n")', False),
        ("sender peer sender self", "", "SetPriority(1)", True),
        ("sender commander", "", "SetPriority(1)", False),
        ("script return MESSAGE.Priority() > 1; end_script", "", "SetPriority(2)", True),
        ("script return MESSAGE.Priority() > 1; end_script", "", "SetPriority(1)", False),
        ('script writeln("ran"); return true; end_script type OTHER', "", "SetPriority(1)", False),
    ],
)
def test_select_criteria(criteria, kind, setting, matches):
    station = router(f"process select {criteria} end_select ignore_message end_process")
    code = f"Wsf{kind}Message m = Wsf{kind}Message(); m.{setting}; PROCESSOR.SendMessage(m);"
    result = run(fed(station, at(0, code)))
    assert (result.metrics["p.s.ignored"], result.lines) == (matches, [])


def test_a_source_makes_its_count_of_messages():
    settings = """interval 5 sec maximum_count 2 message_type A message_subtype S
        message_size 3 bytes message_priority -2 internal_link log"""
    result = run(platform("p", processor("s", "LITE_MESSAGE_SOURCE", settings), log()), events=True)
    created = fields(result, "MESSAGE_CREATED", "time type subtype size priority")
    assert created == [(5, "A", "S", 24, -2), (10, "A", "S", 24, -2)]
    assert result.metrics["p.s.sent"] == 2


def test_turning_off_discards_what_is_held_and_what_arrives():
    result = run(
        fed(
            delay("s", 10, "number_of_servers 1 internal_link log"),
            at(0, send("A", "B")),
            at(4, 'PLATFORM.Processor("s").TurnOff();' + send("C")),
            at(6, 'PLATFORM.Processor("s").TurnOn();' + send("D")),
        ),
        events=True,
        end_time=20,
    )
    assert result.lines == ["16 p.log D #4"]
    assert fields(result, "MESSAGE_DISCARDED", "time type reason") == [(4, t, "off") for t in "ABC"]
    assert result.metrics["p.s.utilization"] == pytest.approx(14 / 20)


@pytest.mark.parametrize("action", ["p.TurnOff();", "p.Platform().DeletePlatform();"])
@pytest.mark.parametrize("turn", [1, 2])
@pytest.mark.parametrize("event", ["QUEUED", "PROCESSING_STARTED", "PROCESSED", "DISCARDED"])
def test_an_observer_that_stops_the_processor_loses_no_message(event, turn, action):
    source = processor("src", "LITE_MESSAGE_SOURCE", "interval 1 sec internal_link s")
    station = delay("s", 6, "number_of_servers 1 queue_limit 2")
    code = f"static int n = 0; n += 1; if (n == {turn}) {action}"
    result = run(
        platform("p", source, station),
        observer(f"MESSAGE_{event}", "WsfPlatformPart p", code),
        end_time=30,
    )
    received, *fates = values(result, "p.s", COUNTS)
    assert received == sum(fates) == result.metrics["p.src.sent"]
    assert fates[0] <= 2
    assert fates[-1] == 0 or "Delete" in action


@pytest.mark.parametrize(
    ("station", "word"),
    [
        (script("s", "internal_link nowhere"), "nowhere"),
        (script("s", "external_link commander via nothing"), "nothing"),
        (delay("s", 1, "number_of_servers 0"), "number_of_servers"),
        (router("process select type A type B end_select end_process"), "another `select`"),
        (router("process delay_time 1 sec end_process"), "select"),
        (processor("s", "LITE_MESSAGE_SOURCE"), "interval"),
    ],
)
def test_input_errors(station, word):
    [error] = problems(text_of(fed(station)))
    assert word in f"{error['message']} {error['help']}"
