import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import simulate

DEGREE = 6378137 * math.pi / 180
RANGE = 'writeln(PLATFORM.SlantRangeTo(WsfSimulation.FindPlatform("lead")));'


def lead(route, body=""):
    return f"platform lead WSF_PLATFORM add mover WSF_AIR_MOVER end_mover route {route} end_route {body} end_platform\n"


def chaser(speed, body="", name="chaser", target="lead"):
    return f"""platform {name} WSF_PLATFORM add mover WSF_AIR_MOVER end_mover
        on_initialize2
           PLATFORM.GoToSpeed({speed}); PLATFORM.GoToPlatform(WsfSimulation.FindPlatform("{target}"));
        end_on_initialize2
        on_arrival writeln(TIME_NOW); end_on_arrival {body} end_platform\n"""


def printed(text, end="1 day"):
    return [float(line) for line in simulate(f"{text} end_time {end}").lines]


def test_a_crossing_target_is_intercepted_on_a_straight_course():
    # A 3-4-5 triangle, small enough to be flat.
    text = lead("position 0n 0.01e speed 30 m/s position 1n 0.01e") + chaser(50)
    assert printed(text) == pytest.approx([DEGREE * 0.01 / 40], abs=1e-3)


def test_a_slower_pursuer_meets_an_oncoming_target_and_is_left_behind():
    check = f"execute at_time 1000 sec {RANGE} end_execute"
    arrival, gap = printed(lead("position 0n 1e speed 200 m/s position 0n 50w") + chaser(50, check))
    assert arrival == pytest.approx(DEGREE / 250)
    assert gap == pytest.approx((1000 - arrival) * 150, rel=1e-3)


def test_a_pursuer_stays_with_its_target_through_turns_and_climbs():
    route = (
        "label a position 1n 1e speed 100 m/s altitude 1 km position 1.2n 1e altitude 3 km goto a"
    )
    check = f"execute at_time 5 hr {RANGE} end_execute"
    _, gap = printed(lead(route) + chaser(150, check))
    assert gap == 0


def test_a_pursuer_follows_a_change_of_course():
    turn = "execute at_time 100 sec PLATFORM.GoToLocation(0, -5); end_execute"
    text = lead("position 0n 1e speed 100 m/s position 0n 9e", turn) + chaser(200)
    assert printed(text) == pytest.approx([100 + (DEGREE - 10000) / 300])


def test_two_that_seek_each_other_meet_halfway_and_stay():
    check = f"execute at_time 5 hr {RANGE} writeln(PLATFORM.Longitude()); end_execute"
    text = chaser(100, "position 0n 1e", "lead", "chaser") + chaser(100, check)
    assert printed(text) == pytest.approx([DEGREE / 200, DEGREE / 200, 0, 0.5], abs=0.01)


@pytest.mark.parametrize("speed", [0, 50, 100])
def test_a_target_that_cannot_be_caught_is_never_arrived_at(speed):
    assert printed(lead("position 0n 0.001e speed 100 m/s position 0n 9e") + chaser(speed)) == []


def test_a_pursuer_stops_when_its_target_is_deleted():
    vanish = "execute at_time 100 sec PLATFORM.DeletePlatform(); end_execute"
    check = "execute at_time 1 hr writeln(PLATFORM.Longitude()); end_execute"
    text = lead("position 0n 1e", vanish) + chaser(100, check)
    assert printed(text) == pytest.approx([10000 / DEGREE])


@given(st.integers(0, 88), st.integers(0, 359), st.integers(10, 190))
def test_a_faster_pursuer_always_arrives_exactly(latitude, heading, speed):
    route = f"position {latitude}n 179.5e speed {speed} m/s"
    body = f"position {latitude + 1}n 179w on_arrival {RANGE} end_on_arrival"
    text = lead(route, f"heading {heading} deg") + chaser(200).replace(
        "on_arrival writeln(TIME_NOW); end_on_arrival", body
    )
    assert printed(text) == [0]


def refuelling(tanker_body, jet_body=""):
    return (
        simulate(f"""include parts/fuel.txt
        platform tanker TANKER add mover WSF_GROUND_MOVER end_mover {tanker_body} end_platform
        platform jet RECEIVER
           add mover WSF_GROUND_MOVER end_mover {jet_body}
           edit processor x
              edit transactor probe cancel_on_separation true end_transactor
              execute at_time 0 sec Ask(); end_execute
           end_processor
        end_platform
        end_time 5 min""")
        .lines[0]
        .split()
    )


def test_a_transfer_ends_at_the_instant_of_separation():
    # 500 m at 10 m/s, and 20 kg a second until then.
    time, _, _, moved, _, _, outcome = refuelling(
        "route position 0n 0e speed 10 m/s position 0n 1e end_route"
    )
    assert (float(time), float(moved), outcome) == (
        pytest.approx(50),
        pytest.approx(1000),
        "cancelled",
    )


def test_separation_allows_for_a_change_of_course():
    start = (
        "execute at_time 20 sec PLATFORM.GoToSpeed(25); PLATFORM.GoToLocation(1, 0); end_execute"
    )
    assert float(refuelling(start)[0]) == pytest.approx(40)


def test_platforms_that_travel_together_do_not_separate():
    join = 'on_initialize2 PLATFORM.GoToSpeed(300); PLATFORM.GoToPlatform(WsfSimulation.FindPlatform("tanker")); end_on_initialize2'
    route = "route label a position 0n 0e speed 200 m/s position 0n 0.05e goto a end_route"
    assert " ".join(refuelling(route, join)) == "100 jet got 2000 from tanker completed"


def test_an_arrival_is_caused_by_the_order_to_go_and_not_by_the_targets_turns():
    result = simulate(
        lead("label a position 0n 1e speed 10 m/s position 0n 1.01e goto a")
        + """platform jet WSF_PLATFORM add mover WSF_AIR_MOVER end_mover
           add fuel WSF_FUEL initial_quantity 5 kg consumption_rate 1 kg/sec
              on_empty PLATFORM.GoToSpeed(99); PLATFORM.GoToPlatform(WsfSimulation.FindPlatform("lead")); end_on_empty
           end_fuel
           on_arrival PLATFORM.DeletePlatform(); end_on_arrival
        end_platform end_time 1 hr""",
        events=True,
    )
    assert result.named("PLATFORM_DELETED")[0]["cause"] == result.named("FUEL_EVENT")[0]["seq"]


def test_two_under_way_that_seek_each_other_turn_straight_in():
    def under_way(longitude):
        return f"route position 0n {longitude}e speed 100 m/s position 9n {longitude}e end_route"

    text = chaser(100, under_way(0.1), "lead", "chaser") + chaser(100, under_way(0))
    assert printed(text) == pytest.approx([DEGREE * 0.1 / 200] * 2, abs=0.01)


def test_a_ring_of_three_closes_in():
    text = chaser(100, "position 0n 0.1e", "a", "b") + chaser(100, "position 0.1n 0e", "b", "c")
    arrivals = printed(text + chaser(100, "", "c", "a"))
    assert len(arrivals) >= 3
    assert max(arrivals) < DEGREE * 0.1 / 100


def test_a_ship_stays_beneath_the_aircraft_that_it_follows():
    check = f"execute at_time 1 hr {RANGE} writeln(PLATFORM.Altitude()); end_execute"
    ship = chaser(20, check).replace("AIR", "SURFACE")
    text = lead("position 0n 0.01e altitude 1 km speed 10 m/s position 0n 9e") + ship
    assert printed(text)[1:] == [1000, 0]
