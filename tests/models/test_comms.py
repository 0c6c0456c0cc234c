"""Comms, command chains, and loops of links."""

import pytest
from models.sketches import (
    at,
    comm,
    delay,
    fields,
    log,
    on_message,
    platform,
    processor,
    run,
    script,
    send,
    text_of,
    values,
)
from support import scenario_of

from afsim_lite.builder.simulation import RunFailure, Simulation
from afsim_lite.limits import Limits

SIZES = "message_table default_size 100 bits type BIG size 100 bytes end_message_table"
HEARS = "internal_link log"


def pair(*feeding, sender="", receiver="", body="", link="platform b via radio"):
    """`a` sends to `b`, which is 3 km above it."""
    feed = script("feed", f"external_link {link}", *feeding)
    b = platform("b", "altitude 3 km", body, comm(f"{HEARS} {receiver}"), log())
    return "\n".join([SIZES, platform("a", comm(sender), feed), b])


def test_a_message_takes_size_over_rate_then_range_over_speed():
    own = 'WsfMessage m = Make("BIG"); m.SetSizeInBits(50); PROCESSOR.SendMessage(m);'
    sender = "transfer_rate 100 bits/sec propagation_speed 1 km/sec"
    result = run(pair(at(0, send("BIG", "SMALL") + own), sender=sender), end_time=19)
    assert result.lines == ["11 b.log BIG #1", "12 b.log SMALL #2", "12.5 b.log BIG #3"]
    assert values(result, "a.radio", "transmitted wait_max utilization") == [3, 9, 0.5]
    assert result.metrics["b.radio.received"] == 3


def test_arrival_is_an_event_after_the_internal_links():
    feed = script(
        "feed",
        "report_to platform b via radio internal_link log",
        at(1, send("A") + 'writeln("sent");'),
    )
    result = run(platform("a", comm(), feed, log()), platform("b", comm(HEARS), log()))
    assert result.lines == ["1 a.log A #1", "sent", "1 b.log A #1"]


@pytest.mark.parametrize(
    ("settings", "part", "reason"),
    [
        ({"sender": "off"}, "a", "off"),
        ({"receiver": "off"}, "b", "off"),
        ({"receiver": "network_name other"}, "a", "no_route"),
        ({"body": "creation_time 2 sec"}, "a", "no_route"),
        ({"sender": "maximum_range 2999 m"}, "a", "out_of_range"),
    ],
)
def test_discard_reasons(settings, part, reason):
    result = run(pair(at(1, send("A")), **settings), events=True)
    assert fields(result, "MESSAGE_DISCARDED", "platform reason") == [(part, reason)]
    assert fields(result, "MESSAGE_DISCARDED", "type recipient") == [
        ("A", "b" if part == "a" else None)
    ]
    assert (result.metrics[f"{part}.radio.discarded"], result.lines) == (1, [])


def test_only_the_senders_range_counts():
    text = pair(at(1, send("A")), sender="maximum_range 3 km", receiver="maximum_range 1 m")
    assert run(text).lines == ["1 b.log A #1"]


def test_a_comms_queue_has_a_limit_and_a_method():
    sender = "transfer_rate 100 bits/sec queue_limit 2 queuing_method last_in_first_out"
    result = run(pair(at(0, send(*"ABCD")), sender=sender), events=True)
    assert result.lines == ["1 b.log A #1", "2 b.log C #3", "3 b.log B #2"]
    assert fields(result, "MESSAGE_DISCARDED", "type reason recipient") == [
        ("D", "queue_full", "b")
    ]


def test_turning_the_sender_off_loses_its_queue_but_not_what_has_left():
    feeding = at(0, send(*"ABC")), at(1.5, 'PLATFORM.Comm("radio").TurnOff();')
    result = run(pair(*feeding, sender="transfer_rate 100 bits/sec propagation_speed 1 km/sec"))
    assert result.lines == ["4 b.log A #1"]
    assert values(result, "a.radio", "transmitted discarded unfinished") == [1, 2, 0]


@pytest.mark.parametrize(("gone", "lines", "lost"), [("a", ["3 b.log A #1"], 0), ("b", [], 1)])
def test_a_platform_is_deleted_while_a_message_is_in_flight(gone, lines, lost):
    text = pair(at(0, send("A")), sender="propagation_speed 1 km/sec")
    result = run(text, at(1, f'P("{gone}").DeletePlatform();'))
    assert (result.lines, result.metrics["a.radio.discarded"]) == (lines, lost)


@pytest.mark.parametrize(
    ("via", "link", "heard_by"),
    [("radio", "", "radio"), ("spare", "", "first"), ("radio", "comm first", "first")],
)
def test_the_choice_of_receiving_comm(via, link, heard_by):
    feed = script("feed", f"external_link platform b {link} via {via}", at(0, send("A")))
    deaf = comm("", "mute", "XMTR"), comm("network_name other", "spare")
    result = run(
        platform("a", comm(), comm("", "spare"), feed),
        platform("b", *deaf, comm("", "first", "RCVR"), comm()),
        events=True,
    )
    assert fields(result, "MESSAGE_RECEIVED", "part") == [(heard_by,)]


def staff(speaker, link, *listening):
    """`top` commands `a`, `b` and `c`; `a` commands `low`; in chain `fire`, `c` commands `a`."""
    chains = {
        "top": "commander SELF",
        "a": "commander top command_chain fire c",
        "b": "commander top",
        "c": "commander top",
        "low": "commander a",
    }
    feed = script("feed", f"external_link {link} via radio", at(0, send("M")))
    radio = comm(f"{HEARS} transfer_rate 100 bits/sec")
    return SIZES, *(
        platform(name, chain, radio, *(listening or [log()]), feed * (name == speaker))
        for name, chain in chains.items()
    )


@pytest.mark.parametrize(
    ("speaker", "link", "heard"),
    [
        ("top", "subordinates", ["1 a", "2 b", "3 c"]),
        ("top", "commander", []),
        ("top", "peers", []),
        ("b", "peers", ["1 a", "2 c"]),
        ("a", "commander", ["1 top"]),
        ("a", "command_chain fire commander", ["1 c"]),
        ("c", "command_chain fire subordinates", ["1 a"]),
    ],
)
def test_chain_links_reach_one_recipient_at_a_time(speaker, link, heard):
    result = run(*staff(speaker, link))
    assert result.lines == [f"{each}.log M #1" for each in heard]
    assert result.metrics[f"{speaker}.radio.discarded"] == 0


@pytest.mark.parametrize(
    ("speaker", "relation"), [("top", "commander"), ("b", "peer"), ("low", "subordinate")]
)
def test_selecting_by_sender(speaker, relation):
    blocks = (
        f'process select sender {each} end_select script writeln("{each}"); end_script end_process'
        for each in ("self", "commander", "peer", "subordinate")
    )
    listener = processor("log", "WSF_MESSAGE_PROCESSOR", *blocks)
    assert run(*staff(speaker, "platform a", listener)).lines == [relation]


def test_a_relay_becomes_the_sender_and_the_originator_stays():
    show = 'writeln(MESSAGE.Originator(), " ", MESSAGE.Sender(), " ", MESSAGE.CreationTime());'
    result = run(
        platform("a", comm(), script("s", "report_to platform b via radio", at(2, send("A")))),
        platform(
            "b", comm(HEARS), delay("log", 5, on_message(show), "report_to platform c via radio")
        ),
        platform("c", comm(HEARS), script("log", on_message(show))),
    )
    assert result.lines == ["a a 2", "a b 2"]


def test_a_script_sends_through_a_comm():
    code = """WsfComm c = P("a").Comm("radio");
        c.SendMessage(Make("ONE"), "b"); c.SendMessage(Make("TWO"), "b", "radio");
        c.SendMessageToCommander(Make("UP")); c.SendMessageToSubordinates(Make("DOWN"));
        c.SendMessageToPeers(Make("SIDE")); c.SendMessage(Make("LOST"), "nobody");"""
    result = run(*staff(None, "peers"), at(0, code))
    heard = ["b.log ONE", "b.log TWO", "top.log UP", "low.log DOWN", "b.log SIDE", "c.log SIDE"]
    assert [" ".join(line.split()[1:3]) for line in result.lines] == heard
    assert result.metrics["a.radio.discarded"] == 1


def loop_failure(*pieces):
    with pytest.raises(RunFailure, match="loop of links") as caught:
        run(*pieces)
    return caught.value.message


def test_a_loop_that_takes_time_is_legal():
    result = run(platform("p", delay("s", 0.1, "internal_link s", at(0, send("A")))))
    assert result.metrics["p.s.completed"] == 10_000


@pytest.mark.parametrize("links", ["internal_link a", "internal_link a internal_link a"])
def test_a_loop_through_a_zero_delay_names_its_parts(links):
    feed = script("feed", "internal_link a", at(1, send("A")))
    message = loop_failure(platform("p", feed, script("a", "processor b"), delay("b", 0, links)))
    assert set(message.split(": ")[-1].split(" -> ")) == {"p.a", "p.b"}


def test_a_mesh_of_zero_delays_is_caught_before_it_fills_the_memory():
    names = "abcdef"
    mesh = (delay(n, 0, *(f"processor {other}" for other in names if other != n)) for n in names)
    feed = script("feed", "internal_link a", at(1, send("A")))
    assert "feed" not in loop_failure(platform("p", feed, *mesh))


def peers(count, *relaying):
    radio = comm("internal_link relay")
    return (
        platform("top"),
        platform("n", f"count {count} commander top", radio, script("relay", *relaying)),
        at(1, 'P("n-1").Comm("radio").SendMessageToPeers(Make("A"));'),
    )


@pytest.mark.parametrize(
    ("count", "answer"), [(2, ""), (60, ""), (12, send("ACK") + "PROCESSOR.SuppressMessage();")]
)
def test_a_broadcast_storm_names_its_parts(count, answer):
    message = loop_failure(*peers(count, "report_to peers via radio", on_message(answer)))
    assert ".radio -> n-" in message
    assert ".relay -> n-" in message


def crowd_failure(start, audience, *others):
    """Each of 100 peers passes on what it hears."""
    relay = script("relay", f"report_to {audience} via radio")
    fleet = platform("n", "count 100 commander top", comm("internal_link relay"), relay)
    text = text_of(platform("top", comm()), fleet, at(1, start), *others)
    with pytest.raises(RunFailure, match="too many events at one instant") as caught:
        Simulation(scenario_of(text, limits=Limits(events_per_instant=300_000))).run()
    return caught.value.message


def test_a_storm_that_fills_the_instant_before_its_first_lap_names_its_parts():
    start = """foreach (WsfPlatform p in P("top").Subordinates())
        p.Comm("radio").SendMessageToPeers(Make("A"));"""
    names = crowd_failure(start, "peers").split(": ")[-1].split(" -> ")
    assert names[0] == names[-1]
    assert [name.split(".")[1] for name in names[:-1]] == ["radio", "relay"] * (len(names) // 2)


def test_a_crowd_with_no_loop_blames_none():
    crews = (platform(f"c{n}", f"count 30 commander n-{n}", comm()) for n in range(1, 101))
    start = """for (int i = 0; i < 100; i++)
        P("top").Comm("radio").SendMessageToSubordinates(Make("A"));"""
    assert crowd_failure(start, "subordinates", *crews).endswith("time does not pass")


def test_a_flood_that_drops_duplicates_is_no_storm():
    once = "static bool seen = false; if (seen) PROCESSOR.SuppressMessage(); seen = true;"
    result = run(*peers(360, "report_to peers via radio", on_message(once)))
    assert result.metrics["n-2.relay.received"] == 360


def test_many_messages_at_one_instant_are_no_loop():
    feed = script("feed", "internal_link s", at(1, f"for (int i = 0; i < 5000; i++) {send('A')}"))
    result = run(platform("p", feed, delay("s", 0, "number_of_servers 1 processor t"), script("t")))
    assert result.metrics["p.t.completed"] == 5000
