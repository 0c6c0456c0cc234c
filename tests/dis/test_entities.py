import gc
import math
import random

import pytest
from dis_rig import FUEL, HERE, PEER, RADIUS, REPAIRS, Side, at, interface, tanker, truck

from afsim_lite.dis.codec import DEACTIVATED, EntityState, Logistics, Pdu, Supply, Type, encode
from afsim_lite.dis.motion import point_at
from afsim_lite.models.geodesy import Point
from afsim_lite.models.platform import Platform

DRIVER = """
platform_type BASE WSF_PLATFORM end_platform_type
platform_type CAR BASE end_platform_type
platform a_very_long_name CAR
   side red
   add mover WSF_GROUND_MOVER
      route position 0n 0e speed 10 m/s  position 0n 0.001e end_route
   end_mover
end_platform
"""


def test_a_platform_publishes_at_the_start_each_heartbeat_and_each_change_of_course():
    side = Side(interface("entity_type BASE 1:1:225") + DRIVER)
    [state] = side.sent(EntityState)
    assert (state.id, state.force, state.marking) == (HERE, 2, b"a_very_long")
    assert (state.type, state.dead_reckoning) == ((1, 1, 225, 0, 0, 0, 0), 2)
    assert state.location == pytest.approx((RADIUS, 0, 0))
    assert state.velocity == pytest.approx((0, 10, 0), abs=1e-5)
    # Facing along the Earth's y axis, with its underside towards minus x.
    assert state.orientation == pytest.approx((math.pi / 2, 0, -math.pi / 2), abs=1e-6)
    side.run(11.1)
    assert len(side.sent(EntityState)) == 2
    side.run(11.2)  # 111.3 m
    assert [each.dead_reckoning for each in side.sent(EntityState)] == [1]
    side.link.sign_off()
    assert [each.appearance for each in side.sent(EntityState)] == [DEACTIVATED]


def test_a_change_of_capability_is_published_at_once():
    empty = (
        'execute at_time 1 sec PROCESSOR.FindContainer("tank").SetCurrentQuantity(0); end_execute'
    )
    side = Side(interface() + tanker(scripts=empty))
    side.run(1)
    assert [each.capabilities for each in side.sent(EntityState)] == [
        1 | FUEL | REPAIRS,
        1 | REPAIRS,
    ]


@pytest.mark.parametrize("place", [(48.5, 9.2, 300), (-89.99, -170, 0), (90, 0, 1e4), (5, 5, 4e7)])
def test_places_survive_the_wire(place):
    point = Point(*map(float, place))
    assert point_at((point.x, point.y, point.z)).chord_to(point) < 1e-5


def test_one_run_sees_another_platform_where_it_is_and_facing_as_it_does():
    text = "platform far WSF_PLATFORM position 33s 151e altitude 20 m heading 200 deg end_platform"
    side = Side(interface())
    side.feed(*Side(interface(application=2) + text).outbox)
    far = side.world.platforms["far"]
    here = far.location()
    seen = (here.latitude, here.longitude, here.altitude, far.heading())
    assert seen == pytest.approx((-33, 151, 20, 200), abs=1e-4)


@pytest.mark.parametrize(
    ("algorithm", "metres"), [(1, 100), (2, 130), (4, 230), (5, 230), (9, 230)]
)
def test_dead_reckoning(algorithm, metres):
    side = Side(interface() + truck())
    along = (1, 0, 0) if algorithm == 9 else (0, 1, 0)
    side.meet(
        east=100,
        dead_reckoning=algorithm,
        orientation=(math.pi / 2, 0, 0),
        velocity=[3 * each for each in along],
        acceleration=[2 * each for each in along],
    )
    side.run(10)
    assert side.world.created[0].range_to(side.world.platforms["PEER"]) == pytest.approx(metres)


@pytest.mark.parametrize("algorithm", [4, 5])
def test_a_turning_entity_heads_where_its_acceleration_takes_it(algorithm):
    side = Side(interface())
    motion = {"velocity": (0, 10, 0), "acceleration": (0, 0, 1), "angular_velocity": (0, 0, -0.1)}
    side.meet(dead_reckoning=algorithm, **motion)
    peer = side.world.platforms["PEER"]
    assert peer.heading() == pytest.approx(90)
    side.run(10)
    there = peer.location()
    assert (there.y, there.z, peer.heading()) == pytest.approx((100, 50, 45), abs=1e-3)


def test_a_state_that_was_overtaken_is_not_applied():
    side = Side(interface() + truck())
    side.meet(east=50, stamp=4)
    side.meet(east=10, stamp=2**32 - 4)  # from just before the hour
    assert side.world.created[0].range_to(side.world.platforms["PEER"]) == pytest.approx(50)


def test_scripts_see_remote_entities_and_local_indices_stay_as_they_are():
    look = """execute at_interval_of 100 sec
       WsfPlatform near = PROCESSOR.ClosestPossibleProvider("DIESEL");
       write(PROCESSOR.FuelProviders().Size(), " ", WsfSimulation.PlatformEntry(1).Name());
       if (near.IsValid()) write(" ", near.Name(), " ", near.Index(), " ", near.Type());
       writeln(" ", WsfSimulation.FindPlatform("late").Index());
    end_execute"""
    late = "platform late WSF_PLATFORM creation_time 50 sec end_platform"
    side = Side(interface() + truck(scripts=look) + late)
    side.meet(capabilities=FUEL, type=(1, 2, 3, 0, 0, 0, 0))
    side.run(200)
    assert "".join(side.output).splitlines() == ["1 late PEER 3 1:2:3:0:0:0:0 2", "0 late 2"]


PURSUER = """platform car WSF_PLATFORM
   add mover WSF_GROUND_MOVER minimum_speed 20 m/s end_mover
   execute at_time 1 sec PLATFORM.GoToPlatform(WsfSimulation.FindPlatform("PEER")); end_execute
   on_arrival write(TIME_NOW); end_on_arrival
end_platform"""


def test_a_platform_can_go_to_a_remote_one():
    side = Side(interface() + PURSUER)
    side.meet(east=90, dead_reckoning=2, velocity=(0, 10, 0))
    side.run(20)
    assert float(side.output[0]) == pytest.approx(11, abs=1e-3)


def test_time_goes_on_beside_a_fast_entity_that_stays_over_one_spot():
    side = Side(interface() + PURSUER)
    side.meet(location=(0, 0, 1e-30), dead_reckoning=2, velocity=(4e5, 0, 0))
    side.run(100)
    assert (side.output, side.simulation.now) == (["1"], 100)


@pytest.mark.parametrize(
    "marking", [b"", b"   ", b"\x1b[2J", b"a\nb", b"\xff\xfe", b"truck", b"FIRST"]
)
def test_a_marking_that_is_not_plain_or_not_free_gives_way_to_the_id(marking):
    side = Side(interface() + truck())
    side.meet((9, 9, 9), marking=b"FIRST")
    side.meet(marking=marking)
    assert list(side.world.platforms) == ["truck", "FIRST", "4:5:6"]


def test_echoes_and_other_exercises_are_ignored_and_a_clash_of_ids_is_told():
    side = Side(interface() + truck())
    side.feed(*side.outbox)
    side.hear(EntityState(PEER), exercise=2)
    assert side.fields("DIS_PROBLEM", "problem") == []
    side.meet(HERE)
    assert "`site` and `application`" in side.fields("DIS_PROBLEM", "problem")[0]
    assert (list(side.world.platforms), side.metric("dis.irrelevant")) == (["truck"], 3)


def test_a_flood_of_ids_is_capped_and_leaves_nothing_behind():
    text = interface("maximum_remote_entities 100") + truck(scripts=at(1, "hose"))
    side = Side(text)
    for wave in range(3):
        for number in range(300):
            side.meet((7, wave, number), number, capabilities=FUEL)
        assert len(side.world.platforms) == 101
        side.run(150 * (wave + 1))
    assert [side.metric(f"dis.{each}") for each in ("over_limit", "remote_entities")] == [600, 0]
    assert len(side.fields("DIS_PROBLEM", "problem")) == 1
    side.events.clear()
    gc.collect()
    kept = [each for each in gc.get_objects() if isinstance(each, Platform)]
    # The spatial index may hold those of one wave until its next search.
    assert sum(each.world is side.world for each in kept) <= 102


@pytest.mark.parametrize("seed", range(4))
def test_no_mixture_of_pdus_and_garbage_stops_a_run_or_sticks_a_transactor(seed):
    chooser = random.Random(seed)
    asks = "".join(at(t, chooser.choice(["hose", "crane", "bench"])) for t in range(0, 300, 2))
    side = Side(interface() + truck(scripts=asks) + tanker("rate 20", level=100))
    ids = [HERE, (1, 1, 2), PEER, (4, 5, 7)]
    garbage = 0
    for turn in range(3000):
        side.run(turn / 10)
        type = chooser.choice(list(Type))
        wanted = [
            (chooser.choice(list(side.link.names_by_type)), chooser.choice([0, 1e-44, 3, 50, 3e38]))
            for _ in range(chooser.randrange(3) * (5 <= type <= 7))
        ]
        if chooser.random() < 0.1:
            side.feed(b"\x63" + chooser.randbytes(chooser.randrange(200)))
            garbage += 1
        elif type == Type.ENTITY_STATE:
            appearance = DEACTIVATED * (chooser.random() < 0.1)
            capabilities = chooser.choice([15, 15, chooser.getrandbits(32)])
            side.meet(chooser.choice(ids), capabilities=capabilities, appearance=appearance)
        else:
            supplies = tuple(Supply(*each) for each in wanted)
            body = Logistics(type, *chooser.sample(ids, 2), chooser.randrange(3), supplies)
            side.feed(encode(Pdu(6, 1, chooser.getrandbits(32), body)))
    side.run(1000)
    assert side.metric("dis.malformed") == garbage
    for platform in side.world.created:
        assert all(each.exchange is None for each in platform.processors["p"].transactors.values())
    assert 0 < side.metric("truck.p.tank.level") == pytest.approx(side.metric("truck.p.tank.in"))
    assert side.metric("tanker.p.tank.level") + side.metric("tanker.p.tank.out") == pytest.approx(
        100
    )


def test_a_twin_with_the_same_ids_and_markings_is_told_once():
    side, twin = Side(interface() + truck()), Side(interface() + truck())
    side.feed(*side.outbox)
    assert side.fields("DIS_PROBLEM", "problem") == []
    twin.run(20)
    side.feed(*twin.outbox)
    [problem] = side.fields("DIS_PROBLEM", "problem")
    assert "`site` and `application`" in problem


@pytest.mark.parametrize(
    ("bit", "member"),
    [
        (1, "PayloadProviders"),
        (2, "FuelProviders"),
        (4, "VehicleRecoverers"),
        (8, "VehicleRepairers"),
    ],
)
def test_each_capability_bit_fills_its_list_until_the_entity_times_out(bit, member):
    look = f"execute at_interval_of 143 sec write(PROCESSOR.{member}().Size()); end_execute"
    side = Side(interface() + truck(scripts=look))
    side.meet(capabilities=bit)
    side.meet((4, 5, 7), capabilities=15 - bit)
    side.run(286)
    assert side.output == ["1", "0"]
