import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import problems, scenario_of, simulate

from afsim_lite.builder.simulation import Simulation
from afsim_lite.models.neighbours import Neighbours

# 0.01 degrees on the equator is 1113 m.
TARGETS = """
platform far WSF_PLATFORM position 0n 0.03e side red end_platform
platform near WSF_PLATFORM position 0n 0.01e side blue end_platform
platform middle WSF_PLATFORM position 0n 0.02e side red category decoy end_platform
"""


def reports(sensor, body="", end=10):
    return simulate(f"""{TARGETS}
        platform post WSF_PLATFORM side blue
           add sensor eye WSF_GEOMETRIC_SENSOR internal_link log {sensor} end_sensor
           add processor log WSF_SCRIPT_PROCESSOR on_message script
              WsfTrackMessage track = (WsfTrackMessage)MESSAGE;
              writeln(TIME_NOW, " ", track.TargetName(), " ", track.SensorMode());
           end_script end_on_message end_processor
           {body}
        end_platform end_time {end} sec""").lines


@pytest.mark.parametrize(
    ("commands", "seen"),
    [
        ("on", ["far", "near", "middle"]),
        ("", []),
        ("on maximum_range 3 km", ["near", "middle"]),
        ("on minimum_range 2 km", ["far", "middle"]),
        ("on ignore_same_side", ["far", "middle"]),
        ("on ignore_category decoy", ["far", "near"]),
    ],
)
def test_each_frame_reports_in_index_order(commands, seen):
    assert reports(f"frame_time 10 sec {commands}") == [f"10 {name} default" for name in seen]


def test_a_mode_overrides_only_what_it_sets():
    sensor = """on frame_time 10 sec maximum_range 2 km initial_mode slow
        mode fast frame_time 3 sec end_mode  mode slow end_mode"""
    switch = 'execute at_time 11 sec PLATFORM.Sensor("eye").SelectMode("fast"); end_execute'
    assert reports(sensor, switch, 18) == ["10 near slow", "14 near fast", "17 near fast"]


def test_turning_on_starts_one_new_chain_of_frames():
    body = """execute at_time 4 sec PLATFORM.Sensor("eye").TurnOn(); end_execute
        execute at_time 5 sec PLATFORM.Sensor("eye").TurnOn(); end_execute
        execute at_time 25 sec PLATFORM.Sensor("eye").TurnOff(); end_execute"""
    assert reports("frame_time 10 sec maximum_range 2 km", body, 60) == [
        "14 near default",
        "24 near default",
    ]


def test_only_platforms_that_exist_are_seen():
    body = """execute at_time 15 sec WsfSimulation.FindPlatform("near").DeletePlatform(); end_execute
        end_platform platform late WSF_PLATFORM creation_time 12 sec"""
    assert reports("on frame_time 10 sec maximum_range 2 km", body, 20) == [
        "10 near default",
        "20 late default",
    ]


@pytest.mark.parametrize(
    ("commands", "said"),
    [
        ("", "needs `frame_time`"),
        ("frame_time 0 sec", "more than zero"),
        ("frame_time 1 sec initial_mode wide", "no mode `wide`"),
        ("frame_time 1 sec minimum_range 2 m maximum_range 1 m", "above"),
    ],
)
def test_mistakes_in_sensors(commands, said):
    (error,) = problems(
        f"platform p WSF_PLATFORM add sensor s WSF_GEOMETRIC_SENSOR {commands} end_sensor end_platform"
    )
    assert said in error["message"]


@given(st.integers(0, 10**6))
def test_the_index_agrees_with_a_scan_of_every_platform(seed):
    chance = random.Random(seed)

    def place():
        return f"position {chance.uniform(0, 0.5):.4f}n {chance.uniform(0, 0.5):.4f}e altitude {chance.choice([0, 9])} km"

    def platform(number):
        fate = chance.choice(["PLATFORM.DeletePlatform();", "PLATFORM.GoToSpeed(900);", ";"])
        return f"""platform p{number} WSF_PLATFORM add mover WSF_AIR_MOVER end_mover
            creation_time {chance.choice([0, 0, 100])} sec
            route {place()} speed {chance.choice([0, 30, 300])} m/s {place()} end_route
            execute at_time {chance.randrange(300)} sec {fate} end_execute end_platform """

    simulation = Simulation(scenario_of("".join(map(platform, range(30))) + "end_time 1 hr"))
    world = simulation.world
    for time in range(0, 300, 20):
        simulation.run_until(time)
        seeker, reach = chance.choice(world.roster()), chance.choice([5e3, 3e4, float("inf")])
        ranges = sorted(
            (seeker.range_to(each), each.index) for each in world.roster() if each is not seeker
        )
        found = [
            (distance, each.index) for distance, each in world.everyone().nearest_to(seeker, reach)
        ]
        assert found == [each for each in ranges if each[0] <= reach]


@given(st.integers(0, 10**6))
def test_platforms_that_share_a_spot_are_found_in_index_order(seed):
    chance = random.Random(seed)
    spots = ["0n 0e", "0n 0.01e", "0n 0.01w", "0.02n 0e"]
    text = "".join(f"platform p{n} WSF_PLATFORM position {chance.choice(spots)} end_platform\n" for n in range(80))  # fmt: skip
    simulation = Simulation(scenario_of(text))
    simulation.run_until(0)
    platforms, index = simulation.world.roster(), Neighbours()
    present = set()
    for _ in range(12):
        for each in chance.sample(platforms, 25):
            (index.remove if each in present else index.add)(each)
            present ^= {each}
        seeker = chance.choice(platforms)
        expected = sorted((seeker.range_to(each), each.index) for each in present - {seeker})
        assert [(range, each.index) for range, each in index.nearest_to(seeker)] == expected
