import json
import math
import shutil

import pytest
from models.sketches import at, fuel, giver, taker, text_of
from support import CASES

from afsim_lite import api
from afsim_lite.models.events import EVENTS
from afsim_lite.traces.reader import read_trace
from afsim_lite.traces.wording import sentence

RING = """
platform p WSF_PLATFORM
   add processor source LITE_MESSAGE_SOURCE
      interval 1 sec maximum_count 1 internal_link a
   end_processor
   add processor a WSF_DELAY_PROCESSOR
      time_distribution constant time 1 sec internal_link b
   end_processor
   add processor b WSF_SCRIPT_PROCESSOR internal_link a {} end_processor
   {}
end_platform
end_time 100 sec
"""


def story(command, path, name, *options):
    seq = next(event["seq"] for event in read_trace(path) if event["event"] == name)
    return command("why", path, seq, *options).stdout


def assert_in_order(text, *phrases):
    for phrase in phrases:
        assert phrase in text
        text = text.partition(phrase)[2]


def test_a_discarded_message(sample, command):
    assert_in_order(
        story(command, sample, "MESSAGE_DISCARDED"),
        "post.clerk discarded message 3 (CALL) because its queue was full",
        "post was created",
        "3 s later, a timer",
        "post.calls created message 3",
        "sample.txt:6 | add processor calls LITE_MESSAGE_SOURCE",
        "sample.txt:10 | add processor clerk WSF_DELAY_PROCESSOR",
        "busy with message 1 (CALL) until 6 s",
        "1 message was in the queue",
        "`queue_limit`",
    )


def test_a_failed_request(sample, command):
    assert_in_order(
        story(command, sample, "EXCHANGE_REQUEST_FAILED"),
        "hasty for DIESEL failed because the nearest offeror was serving another",
        "12 s later, a timer",
        "hasty asked for 200 DIESEL",
        "sample.txt:41 | script void Ask()",
        "10 s later, still with no offer",
        "base was supplying first (exchange 1)",
        "held 980 DIESEL",
        "`wait_in_line true`",
    )


def trade(traced, *pieces):
    return traced(f'file_path "{CASES}"\n' + text_of(*pieces), end_time=100)


def test_a_busy_offeror_out_of_reach_is_not_worth_waiting_for(traced, command):
    far = taker("far", t="proximity_limit 100 m wait_in_line true", body="altitude 250 m")
    told = story(command, trade(traced, giver(t="rate 1"), taker(), far), "EXCHANGE_REQUEST_FAILED")
    assert_in_order(told, "(busy)", "g was 250 m away", "allows 100 m", "help: the two must be")


def test_an_offeror_that_has_only_asked_so_far_is_listed(traced, command):
    offeror = "transactor out container_name c is_offeror auto_reserve true end_transactor"
    path = trade(traced, taker(), taker("depot", asks=30, x=offeror), taker("buyer", asks=30))
    told = story(command, path, "EXCHANGE_REQUEST_FAILED")
    assert_in_order(told, "depot, had nothing to give", "depot, about 0 m away, held 0 OIL")
    assert "buyer" not in told


def test_no_supplier_is_blamed_for_a_container_that_filled_up(traced, command):
    late = taker("late", asks=11, t="wait_in_line true")
    path = trade(
        traced, giver(t="rate 1"), taker(), late, at(20, 'C("late").SetCurrentQuantity(40);')
    )
    told = story(command, path, "EXCHANGE_REQUEST_FAILED")
    assert "(full)" in told
    assert "in the way" not in told


def test_a_stock_that_runs_out_is_no_timer(traced, command):
    tanker = giver(
        t="auto_reserve true exclusive_hook_to_fuel",
        reserves=False,
        body=fuel("maximum_quantity 100 kg consumption_rate 2 kg/sec"),
    )
    path = trade(traced, tanker)
    *_, lost = (each for each in read_trace(path) if each["event"] == "PLATFORM_CAPABILITY_CHANGED")
    told = command("why", path, lost["seq"]).stdout
    assert "at 50 s: g lost the capability" in told
    assert "timer" not in told


def test_a_transfer_that_another_has_drained_is_not_ended_by_a_timer(traced, command):
    second = "transactor u container_name c is_offeror auto_reserve true rate 1 end_transactor"
    tanker = giver(
        t="rate 1 exclusive_hook_to_fuel",
        x=second,
        body=fuel("maximum_quantity 100 kg consumption_rate 2 kg/sec"),
    )
    path = trade(traced, tanker, taker(asks=1), taker("next", asks=2))
    # After 2 s, 4 kg are burned and 1 kg given; the rest goes at 4 kg a second.
    ends = [each for each in read_trace(path) if each.get("step") == "CANCEL"]
    assert [each["time"] for each in ends] == [2 + 95 / 4] * 2
    for end in ends:
        links = [
            line for line in command("why", path, end["seq"]).stdout.splitlines() if "later" in line
        ]
        assert links[-1].strip() == "(23.75 s later)"


def test_a_comm_is_not_told_to_add_servers(traced, command):
    text = """platform a WSF_PLATFORM
       add comm radio WSF_COMM_XMTR transfer_rate 1 bits/sec queuing_method none end_comm
       add processor s LITE_MESSAGE_SOURCE
          interval 1 sec  message_size 8 bits  external_link platform b via radio
       end_processor
    end_platform
    platform b WSF_PLATFORM add comm radio WSF_COMM_RCVR end_comm end_platform"""
    assert "raise `transfer_rate`" in story(command, traced(text), "MESSAGE_DISCARDED")


def test_a_request_from_too_far_gives_the_distance(tmp_path, command):
    api.run(CASES / "exchange" / "failed_requests.txt", trace=tmp_path / "run.jsonl")
    told = story(
        command, tmp_path / "run.jsonl", "EXCHANGE_REQUEST_FAILED", "--inputs", CASES / "exchange"
    )
    # A hundredth of a degree along the equator.
    assert_in_order(
        told,
        "the nearest offeror, tanker, was too far away",
        "../parts/fuel.txt:21 | script",
        "tanker was 1113.195 m away, and `proximity_limit` allows 500 m",
        "tanker, about 1,113 m away",
    )


EQUATOR_RADIUS = 6_378_137
# The tanker covers a tenth of a degree of the equator in 111.3 s, and is asked 50 s into that.
CLIMB = """
include {fuel}
platform tanker TANKER
   add mover WSF_AIR_MOVER at_end_of_path stop end_mover
   route
      position 0n 0e altitude 1000 m speed 100 m/s
      position 0n 0.1e altitude {top} m
   end_route
   execute at_time 80 sec absolute {order} end_execute
end_platform
platform low RECEIVER
   position 0n 0e altitude 200 m
   edit processor x execute at_time 50 sec absolute Ask(); end_execute end_processor
end_platform
"""


def climb_story(traced, command, end_time, top=9000, order=""):
    text = CLIMB.format(fuel=CASES / "parts" / "fuel.txt", top=top, order=order)
    return story(command, traced(text, end_time=end_time), "EXCHANGE_REQUEST_FAILED")


@pytest.mark.parametrize("top", [0, 1000, 9000])
@pytest.mark.parametrize("order", ["", "PLATFORM.GoToLocation(1, 1, 0);", "PLATFORM.Pause();"])
def test_a_distance_takes_in_the_climb(traced, command, top, order):
    angle = 100 * 50 / EQUATOR_RADIUS
    high = EQUATOR_RADIUS + 1000 + (top - 1000) * angle / math.radians(0.1)
    apart = math.dist((EQUATOR_RADIUS + 200, 0), (high * math.cos(angle), high * math.sin(angle)))
    assert f"tanker, about {apart:,.0f} m away, held" in climb_story(
        traced, command, 200, top, order
    )


@pytest.mark.parametrize(("end_time", "order"), [(70, ""), (200, "PLATFORM.DeletePlatform();")])
def test_an_unfinished_leg_gives_the_distance_over_the_ground(traced, command, end_time, order):
    told = climb_story(traced, command, end_time, order=order)
    assert "tanker, about 5,000 m away over the ground, held" in told


@pytest.mark.parametrize(
    ("chosen", "change"),
    [({"event": "COURSE_CHANGED", "speed": 0}, {"latitude": 1}), ({"exchange": 1}, {"part": None})],
    ids=["a jump", "a remote requestor"],
)
def test_no_distance_is_given_from_a_course_that_may_not_have_held(traced, command, chosen, change):
    path = traced(CLIMB.format(fuel=CASES / "parts" / "fuel.txt", top=9000, order=""), end_time=200)
    lines = map(json.loads, path.read_text().splitlines())
    edited = (each | change if chosen.items() <= each.items() else each for each in lines)
    path.write_text("".join(json.dumps(each) + "\n" for each in edited))
    assert "tanker held 7000 JP8" in story(command, path, "EXCHANGE_REQUEST_FAILED")


def test_a_part_that_was_turned_off_has_forgotten_its_work(traced, command):
    path = traced("""platform p WSF_PLATFORM
       add processor s LITE_MESSAGE_SOURCE interval 1 sec message_type A internal_link desk
       end_processor
       add processor desk WSF_DELAY_PROCESSOR
          number_of_servers 1 time_distribution constant time 100 sec
       end_processor
       execute at_time 3.5 sec absolute
          PLATFORM.Processor("desk").TurnOff(); PLATFORM.Processor("desk").TurnOn();
       end_execute
    end_platform end_time 6.5 sec""")
    queued = {e["time"]: e["seq"] for e in read_trace(path) if e["event"] == "MESSAGE_QUEUED"}
    first, second = (command("why", path, queued[time]).stdout for time in (5, 6))
    assert first.count("was busy") == 1
    assert "busy with message 4 (A) until 104 s" in first
    assert "in the queue" not in first
    assert "1 message was in the queue" in second


def test_a_service_that_is_due_at_this_instant_still_holds_its_server(traced, command):
    # At 6 s, `slow` ends its 5 s before `desk` ends its 3 s, which it began later.
    path = traced("""platform p WSF_PLATFORM
       add processor a LITE_MESSAGE_SOURCE interval 1 sec maximum_count 1 internal_link slow
       end_processor
       add processor b LITE_MESSAGE_SOURCE interval 3 sec maximum_count 1 message_type B
          internal_link desk
       end_processor
       add processor slow WSF_DELAY_PROCESSOR
          time_distribution constant time 5 sec internal_link desk
       end_processor
       add processor desk WSF_DELAY_PROCESSOR
          number_of_servers 1 time_distribution constant time 3 sec
       end_processor
    end_platform""")
    assert "busy with message 2 (B) until 6 s" in story(command, path, "MESSAGE_QUEUED")


def test_a_service_of_no_length_is_over_once_it_has_ended(traced, command):
    send = "PROCESSOR.SendMessage(WsfMessage());"
    path = traced(f"""platform p WSF_PLATFORM
       add processor s WSF_SCRIPT_PROCESSOR internal_link desk
          execute at_time 1 sec {send} end_execute
          execute at_time 1 sec {send} {send} end_execute
       end_processor
       add processor desk WSF_DELAY_PROCESSOR number_of_servers 1 end_processor
    end_platform""")
    told = story(command, path, "MESSAGE_QUEUED")
    assert told.count("was busy") == 1
    assert "busy with message 2 " in told


def test_a_lost_transmission_names_its_recipient(traced, command):
    text = """platform a WSF_PLATFORM
       add comm radio WSF_COMM_XMTR maximum_range 1 m end_comm
       add processor s LITE_MESSAGE_SOURCE
          interval 1 sec  message_type A  external_link platform b via radio
       end_processor
    end_platform
    platform b WSF_PLATFORM altitude 2 m add comm radio WSF_COMM_RCVR end_comm end_platform"""
    told = story(command, traced(text), "MESSAGE_DISCARDED")
    assert "a.radio discarded message 1 (A) for b because the recipient was out of range" in told


def test_a_part_that_is_off(traced, command):
    assert "p.b began as `off`" in story(
        command, traced(RING.format("off", "")), "MESSAGE_DISCARDED"
    )
    switch = 'execute at_time 1.5 sec absolute PLATFORM.Processor("b").TurnOff(); end_execute'
    told = story(command, traced(RING.format("", switch)), "MESSAGE_DISCARDED")
    assert_in_order(told, "in the way", "p.b was turned off", "at 1.5 s", f"run.txt:10 | {switch}")


def test_a_long_chain_keeps_both_ends(traced, command):
    path = traced(RING.format("", ""))
    # Every event but SIMULATION_STARTING is a link of this chain.
    told = command("why", path, 200, "--limit", 10).stdout
    assert_in_order(told, "created message 1", f"... {199 - 10 - 5} more events", "#191", "#200")
    assert "more events" not in command("why", path, 200, "--limit", 199).stdout


def test_an_edited_input_is_not_quoted(sample, tmp_path, command, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(sample, tmp_path)
    (tmp_path / "sample.txt").write_text("\n" + sample.with_suffix(".txt").read_text())
    done = command("why", "sample.jsonl", 1)
    assert "sample.txt:4\n" in done.stdout
    assert "has changed since the run" in done.stderr


def test_an_event_that_is_not_there(sample, command):
    assert "has no event 9999" in command("why", sample, 9999, status=1).stderr


@pytest.mark.parametrize("name", [name for name in EVENTS if name != "EXCHANGE_QUERIED"])
def test_every_kind_of_event_has_words(name):
    assert name not in sentence({"event": name, "platform": "p"})
