"""Loads, sizes and gaussian times."""

import random

import pytest
from support import problems, simulate

LEAVING = """add mover WSF_AIR_MOVER at_end_of_path remove end_mover
    route position 0n 0e speed 100 m/s position 0n 0.01e end_route"""


def desk(source="interval 2 sec", queue="", time="constant time 5 sec", rest=""):
    return f"""platform p WSF_PLATFORM count 4
        add processor s LITE_MESSAGE_SOURCE {source} internal_link q end_processor
        add processor q WSF_DELAY_PROCESSOR time_distribution {time}
        number_of_servers 2 {queue} # !
        end_processor {rest} end_platform"""


def test_the_load_is_rate_times_service_over_servers(warned):
    said = warned(desk(), "overloaded-queue", "load")
    assert "is 1.25" in said
    assert "at least 3 servers" in said


def test_a_load_of_exactly_one(warned):
    text = desk(
        "interval exponential 0.3 sec", time="uniform minimum_time 0.1 s maximum_time 1.1 s"
    )
    assert "at least 3 servers" in warned(text, "overloaded-queue", "is 1, so it has no time")


@pytest.mark.parametrize(
    "text",
    [
        desk("interval 2.51 sec"),
        desk("interval 2 sec maximum_count 5"),
        desk("interval 2 sec off"),
        desk("interval /variable gap", rest="script_variables int gap = 9; end_script_variables"),
        desk(queue="queue_limit 10"),
        desk(queue="queuing_method none"),
        desk(queue="number_of_servers infinite"),
        desk(rest='execute at_time 9 sec PLATFORM.Processor("s").TurnOff(); end_execute'),
        desk(rest="execute at_time 9 sec PLATFORM.DeletePlatform(); end_execute"),
        desk(rest=LEAVING),
    ],
)
def test_no_overload_is_known(warned, text):
    warned(text)


def test_a_full_queue_spares_the_next(warned):
    second = """add processor next WSF_DELAY_PROCESSOR number_of_servers 1
        time_distribution constant time 2.4 sec end_processor"""
    warned(desk(queue="internal_link next", rest=second), "overloaded-queue")


def test_a_full_priority_queue_may_let_none_of_a_kind_through(warned):
    rest = """add processor urgent LITE_MESSAGE_SOURCE
            interval 2 sec message_type URGENT message_priority 1 internal_link q end_processor
        add processor next WSF_MESSAGE_PROCESSOR number_of_servers 1 delay_time 9 sec
            process select type URGENT end_select ignore_message end_process end_processor"""
    text = desk(queue="queuing_method priority internal_link next", rest=rest)
    assert "`p-1.q`" in warned(text, "overloaded-queue")


@pytest.mark.parametrize(
    "absent",
    ["creation_time 2 hr", "execute at_time 9 sec PLATFORM.DeletePlatform(); end_execute", LEAVING],
)
def test_a_recipient_that_is_not_there_loads_no_transmitter(warned, absent):
    listener = """WSF_PLATFORM commander hq add comm radio WSF_COMM_RCVR internal_link sink end_comm
        add processor sink WSF_SCRIPT_PROCESSOR end_processor"""
    text = f"""platform hq WSF_PLATFORM
        add comm radio WSF_COMM_XMTR transfer_rate 8 bits/sec end_comm # !
        add processor s LITE_MESSAGE_SOURCE interval 1 sec message_size 6 bits
            report_to subordinates via radio end_processor end_platform
        platform a {listener} end_platform platform b {listener} {{}} end_platform end_time 1 hr"""
    warned(text.format(""), "overloaded-queue", "is 1.5,")
    warned(text.format(absent))


def test_a_periodic_script_is_a_known_source(warned):
    text = """platform p WSF_PLATFORM add processor s WSF_SCRIPT_PROCESSOR internal_link q
        update_interval 1 sec on_update {} PROCESSOR.SendMessage(WsfMessage()); end_on_update
        end_processor add processor q WSF_DELAY_PROCESSOR time_distribution constant time 2 sec
        number_of_servers 1 end_processor end_platform # !"""
    warned(text.format(""), "overloaded-queue", "is 2,")
    warned(text.format("if (RANDOM.Bernoulli(0.1))"))
    warned(text.format("if (TIME_NOW > 3) return;"))


def reporting(count, radio="", source="", rest=""):
    return f"""platform hq WSF_PLATFORM add comm radio WSF_COMM_RCVR internal_link desk end_comm
        add processor desk WSF_MESSAGE_PROCESSOR number_of_servers 1 {"# !" * (not radio)}
            process select type CHAT end_select delay_time 100 sec end_process
            process select sender subordinate end_select delay_time 1 sec end_process
        end_processor end_platform
        platform post WSF_PLATFORM count {count} commander hq
            add comm radio WSF_COMM_XMTR {radio} end_comm {"# !" * bool(radio)}
            add processor s LITE_MESSAGE_SOURCE interval 10 sec message_type REPORT {source}
                report_to commander via radio end_processor
        end_platform {rest}"""


def test_a_fleet_adds_up(warned):
    warned(reporting(9))
    warned(reporting(12), "overloaded-queue", "is 1.2,")


def test_a_comm_is_a_queue(warned):
    warned(reporting(2, "transfer_rate 100 bits/sec", "message_size 999 bits"))
    text = reporting(2, "transfer_rate 100 bits/sec", "message_size 1500 bits")
    assert "above 150 bits/sec" in warned(text, "overloaded-queue", "is 1.5,")


@pytest.mark.parametrize("seed", range(25))
def test_the_first_full_queue_of_a_random_network_is_the_one_that_a_run_shows(seed):
    draw = random.Random(seed)
    lines = ["platform p WSF_PLATFORM add processor s LITE_MESSAGE_SOURCE interval 1 sec"]
    lines[0] += " internal_link q0 end_processor"
    for n in range(5):
        links = [f"internal_link q{m}" for m in range(n + 1, 5) if draw.random() < 0.5]
        lines.append(
            f"add processor q{n} WSF_DELAY_PROCESSOR number_of_servers {draw.randint(1, 3)}"
            f" time_distribution constant time {draw.choice([0.23, 0.71, 1.37])} sec"
            f" {' '.join(links)} end_processor"
        )
    text = "\n".join([*lines, "end_platform end_time 1000 sec"])
    metrics = simulate(text).metrics
    growing = [n for n in range(5) if metrics[f"p.q{n}.unfinished"] > 12]
    named = [each["line"] - 2 for each in problems(text, "warning")]
    assert set(named) <= set(growing)
    assert named[:1] == growing[:1]


RATE = "transfer_rate 1 mbits/sec"


def test_messages_without_a_size(warned):
    assert "type REPORT" in warned(reporting(3, RATE), "sizeless-messages", "size")
    other = "message_table type OTHER size 1 bit end_message_table"
    warned(reporting(3, RATE, rest=other), "sizeless-messages", "size")


@pytest.mark.parametrize(
    "given",
    [
        {"source": "message_size 1 byte"},
        {"rest": "message_table default_size 1 byte end_message_table"},
        {"rest": "message_table type REPORT size 1 byte end_message_table"},
        {"source": "on_initialize WsfMessage m = WsfMessage(); m.SetSizeInBits(8);"
         " PROCESSOR.SendMessage(m); end_on_initialize"},
    ],
)  # fmt: skip
def test_messages_with_a_size(warned, given):
    warned(reporting(3, RATE, **given))


def test_a_script_that_sends_through_the_comm(warned):
    text = f"""platform p WSF_PLATFORM add comm c WSF_COMM_XMTR {RATE} end_comm # !
        on_initialize WsfMessage m = WsfMessage(); {{}}
        PLATFORM.Comm("c").SendMessage(m, "p"); end_on_initialize end_platform"""
    warned(text.format(""), "sizeless-messages")
    warned(text.format("m.SetSizeInBytes(4);"))


def test_a_gaussian_that_is_often_negative(warned):
    text = """processor D WSF_DELAY_PROCESSOR
        time_distribution gaussian mean_time 5 sec sigma_time {} sec # !
        end_processor
        platform a WSF_PLATFORM add processor x D end_processor add processor y D end_processor
        end_platform"""
    # One sigma from zero: P = 0.1587, and E[max(0, X)] = 5 * 0.8413 + 5 * 0.2420.
    said = warned(text.format(5), "often-negative", "negative")
    assert "16%" in said
    assert "5.417 s" in said
    warned(text.format(2))
    warned(text.format(0))
    warned(text.format(5).replace("gaussian", "log_normal"))
    warned("execute at_interval_of normal 1 sec 2 sec end_execute # !", "often-negative")
