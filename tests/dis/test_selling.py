"""A local offeror and a remote customer."""

import struct
import time
from types import SimpleNamespace

import pytest
from dis_rig import AMMO, DIESEL, HERE, PEER, Side, at, interface, supplies, tanker

from afsim_lite.dis import stamps
from afsim_lite.dis.codec import DEACTIVATED, REPAIR, RESUPPLY, Logistics, Supply, Type

LEVEL, WORK = "tanker.p.tank.level", "tanker.p.work.level"


def offered(diesel=300, link="", **settings):
    side = Side(interface(link) + tanker(**settings))
    side.meet()
    side.from_customer(Type.SERVICE_REQUEST, RESUPPLY, diesel)
    return side


def test_what_was_taken_is_booked_at_once_and_the_rate_keeps_the_offeror_busy():
    side = offered(extra="rate 10")
    assert side.sent() == [Logistics(Type.RESUPPLY_OFFER, PEER, HERE, 0, supplies(300))]
    assert side.states()[0] == "OFFERING"
    side.from_customer(Type.RESUPPLY_RECEIVED, diesel=250)
    side.run(24.9)
    assert (side.metric(LEVEL), side.states()[0]) == (750, "SUPPLYING")
    side.run(25)
    assert (side.metric(LEVEL), side.states()[0], side.sent()) == (750, "READY", [])
    steps = side.fields("EXCHANGE_QUERIED", "step")
    assert steps == ["REQUESTED", "OFFERED", "ACCEPTED", "SUPPLIED", "RECEIVED"]
    assert side.fields("EXCHANGE_COMPLETED", "quantity") == [250]


def test_nothing_comes_back_once_the_customer_has_it():
    side = offered(extra="rate 10", scripts=at(5, "hose", "Cancel()"))
    side.from_customer(Type.RESUPPLY_RECEIVED, diesel=300)
    side.run(6)
    assert (side.metric(LEVEL), side.metric("tanker.p.tank.out")) == (700, 300)
    assert side.fields("EXCHANGE_COMPLETED", "quantity") == [300]
    assert side.metric("dis.unknown_outcomes") == 0


@pytest.mark.parametrize("stamp", [None, 0, 0x80000001])
def test_repeats_and_excess_are_not_booked(stamp):
    side = Side(interface() + tanker())
    side.meet()
    for round in (1, 2):
        for _ in range(2):
            side.from_customer(Type.SERVICE_REQUEST, RESUPPLY, 300, stamp)
        side.from_customer(Type.RESUPPLY_RECEIVED, diesel=301, stamp=stamp)
        assert side.states()[0] == "OFFERING"
        side.feed(side.from_customer(Type.RESUPPLY_RECEIVED, diesel=300, stamp=stamp))
        assert side.metric(LEVEL) == 1000 - 300 * round
    assert side.metric("dis.duplicates") >= 2
    assert side.metric("dis.unknown_outcomes") == 0


def test_a_received_that_is_sent_again_with_a_fresh_stamp_is_a_duplicate():
    side = offered()
    for _ in range(3):
        side.from_customer(Type.RESUPPLY_RECEIVED, diesel=300)
    counts = [side.metric(f"dis.{each}") for each in ("duplicates", "unknown_outcomes")]
    assert (side.metric(LEVEL), counts) == (700, [2, 0])
    side.from_customer(Type.SERVICE_REQUEST, RESUPPLY, 300)
    side.from_customer(Type.RESUPPLY_RECEIVED, diesel=300)
    assert side.metric(LEVEL) == 400


def test_an_old_stamp_voids_nothing_when_the_hour_comes_round(monkeypatch):
    side = offered()
    side.from_customer(Type.RESUPPLY_CANCEL, stamp=1000)
    side.from_customer(Type.SERVICE_REQUEST, RESUPPLY, 300, stamp=900)
    assert side.states()[0] == "READY"
    later = time.monotonic() + 3600
    monkeypatch.setattr(stamps, "time", SimpleNamespace(monotonic=lambda: later))
    side.from_customer(Type.SERVICE_REQUEST, RESUPPLY, 300, stamp=900)
    assert side.states()[0] == "OFFERING"


def test_stock_is_committed_at_the_offer():
    second = "transactor spare container_name tank is_offeror auto_reserve true end_transactor"
    side = offered(800, scripts=second)
    side.meet((4, 5, 7))
    side.hear(Logistics(Type.SERVICE_REQUEST, (4, 5, 7), HERE, RESUPPLY, supplies(800)))
    assert [each.supplies for each in side.sent()] == [supplies(800), supplies(200)]


def test_an_offer_is_a_32_bit_number_that_never_exceeds_the_stock():
    side = offered(1, level=0.1)  # the nearest such number to 0.1 lies above it
    [[(_, quantity)]] = [each.supplies for each in side.sent()]
    assert struct.pack(">f", quantity).hex() == "3dcccccc"
    side.from_customer(Type.RESUPPLY_RECEIVED, diesel=quantity)
    assert side.metric("tanker.p.tank.out") == quantity


def test_a_wire_unit_scales_the_quantity():
    side = offered(5000, link="dis_exchange wire_unit DIESEL 0.5 kg end_dis_exchange")
    assert side.sent()[0].supplies == supplies(2000)
    side.from_customer(Type.RESUPPLY_RECEIVED, diesel=100)
    assert side.metric(LEVEL) == 950


def test_one_request_may_name_several_supplies():
    side = Side(interface() + tanker())
    side.meet()
    wanted = (Supply(DIESEL, 10), Supply((9,) * 7, 1), Supply(AMMO, 80))
    side.hear(Logistics(Type.SERVICE_REQUEST, PEER, HERE, RESUPPLY, wanted))
    assert [each.supplies for each in side.sent()] == [(Supply(DIESEL, 10), Supply(AMMO, 50))]
    side.hear(Logistics(Type.RESUPPLY_RECEIVED, PEER, HERE, 0, (Supply(AMMO, 20),)))
    assert (side.metric(LEVEL), side.metric("tanker.p.rack.level")) == (1000, 30)
    assert (side.states(), side.sent()) == (["READY"] * 3, [])


def test_an_offer_that_expires_is_cancelled_and_of_unknown_outcome():
    side = offered()
    side.run(10)
    assert [each.type for each in side.sent()] == [Type.RESUPPLY_OFFER, Type.RESUPPLY_CANCEL]
    side.from_customer(Type.RESUPPLY_RECEIVED, diesel=300)
    assert side.fields("DIS_OUTCOME_UNKNOWN", "reason") == ["no_answer", "no_offer"]
    assert (side.metric(LEVEL), side.states()[0]) == (1000, "READY")


@pytest.mark.parametrize(
    ("ending", "unknown"),
    [
        (lambda side: side.from_customer(Type.RESUPPLY_CANCEL), []),
        (lambda side: (side.run(8), side.from_customer(Type.RESUPPLY_CANCEL)), ["late_cancel"]),
        (lambda side: side.meet(appearance=DEACTIVATED), ["partner_left"]),
        (lambda side: side.world.platforms["PEER"].delete(), ["partner_left"]),
    ],
)
def test_an_offer_ends_with_its_customer(ending, unknown):
    side = offered()
    ending(side)
    assert side.fields("DIS_OUTCOME_UNKNOWN", "reason") == unknown
    assert (side.metric(LEVEL), side.states()[0]) == (1000, "READY")


def test_an_offer_that_is_open_at_the_end_is_of_unknown_outcome():
    side = offered()
    side.link.sign_off()
    assert side.fields("DIS_OUTCOME_UNKNOWN", "reason") == ["run_ended"]


def test_a_customer_out_of_reach_gets_no_answer_and_debug_says_why():
    side = Side(interface("dis_exchange debug end_dis_exchange") + tanker("proximity_limit 50 m"))
    side.meet(east=51)
    side.from_customer(Type.SERVICE_REQUEST, RESUPPLY, 300)
    assert side.sent() == []
    assert "Service Request (customer 4:5:6, provider 1:1:1) 300 of 6:3:0:3:2:0:0" in side.output[0]
    assert "too_far" in side.output[1]


def test_a_repair_is_complete_at_once_and_booked_once():
    side = Side(interface() + tanker("service_interval 20 sec"))
    side.meet()
    request = side.from_customer(Type.SERVICE_REQUEST, REPAIR)
    assert side.sent() == [Logistics(Type.REPAIR_COMPLETE, PEER, HERE, 1)]
    assert side.states()[2] == "SUPPLYING"
    side.run(21)
    side.from_customer(Type.SERVICE_REQUEST, REPAIR)
    assert side.sent() == [Logistics(Type.REPAIR_COMPLETE, PEER, HERE, 1)]
    side.from_customer(Type.REPAIR_RESPONSE, 1)
    side.feed(request)  # a copy, overtaken by all the rest
    side.run(100)
    assert (side.metric(WORK), side.sent(), side.metric("dis.unknown_outcomes")) == (999, [], 0)
    assert side.fields("EXCHANGE_QUERIED", "step")[3:] == [
        "SUPPLIED",
        "OFFEROR_COMPLETED",
        "REQUESTOR_RESPONDED",
    ]


def test_a_repair_without_a_response_is_of_unknown_outcome():
    side = Side(interface() + tanker())
    side.meet()
    side.from_customer(Type.SERVICE_REQUEST, REPAIR)
    side.run(30)
    assert side.fields("DIS_OUTCOME_UNKNOWN", "reason") == ["no_answer"]


@pytest.mark.parametrize("step", ["REQUESTED", "OFFERED", "ACCEPTED", "SUPPLIED"])
@pytest.mark.parametrize("victim", ["Requestor()", "Requestor().Index() - 1"])
@pytest.mark.parametrize("service", [RESUPPLY, REPAIR])
def test_an_observer_may_delete_either_side_at_any_step(step, victim, service):
    index = f"q.{victim}" + ".Index()" * (victim == "Requestor()")
    observer = f"""script void Watch(WsfExchangeProcessor p, Query q)
        if (q.Step() == "{step}") WsfSimulation.FindPlatform({index}).DeletePlatform();
        end_script observer enable EXCHANGE_QUERIED Watch end_observer"""
    side = Side(interface() + tanker() + observer)
    side.meet()
    side.from_customer(Type.SERVICE_REQUEST, service, 1 if service == RESUPPLY else None)
    told = {each.type for each in side.sent()}
    if Type.RESUPPLY_OFFER in told:
        side.from_customer(Type.RESUPPLY_RECEIVED, diesel=1)
    side.run(100)
    assert side.states() == ["READY"] * 3
    given = 2000 - side.metric(LEVEL) - side.metric(WORK)
    taken = len(told & {Type.RESUPPLY_OFFER, Type.REPAIR_COMPLETE})
    assert given == taken or side.metric("dis.unknown_outcomes") > 0


@pytest.mark.parametrize(
    ("level", "extra", "scripts", "left"),
    [
        (1000.1, "", "", 0),
        (1100.1, "keep 100 rate 500", "", 100),
        (1000.1, "auto_reserve false", at(0, "hose", "ReserveAll()"), 0),
    ],
)
def test_rounding_leaves_no_crumb_on_offer(level, extra, scripts, left):
    side = offered(5000, level=level, extra=extra, scripts=scripts)
    [[(_, quantity)]] = [each.supplies for each in side.sent()]
    side.from_customer(Type.RESUPPLY_RECEIVED, diesel=quantity)
    side.run(5)
    side.from_customer(Type.SERVICE_REQUEST, RESUPPLY, 5000)
    assert (side.sent(), side.metric("tanker.p.tank.out")) == ([], quantity)
    assert side.metric(LEVEL) == pytest.approx(left, abs=1e-12)
    assert side.fields("EXCHANGE_COMPLETED", "outcome") == ["completed"]
    assert not side.world.market.has_capability(side.world.created[0], "SUPPLY_FUEL")


def test_entries_of_one_item_add_up():
    side = Side(interface() + tanker())
    side.meet()
    side.hear(Logistics(Type.SERVICE_REQUEST, PEER, HERE, RESUPPLY, supplies(5) * 2))
    assert side.sent()[0].supplies == supplies(10)
    for each, level in [(10, 1000), (4, 992)]:
        side.hear(Logistics(Type.RESUPPLY_RECEIVED, PEER, HERE, 0, supplies(each) * 2))
        assert side.metric(LEVEL) == level


def test_debug_tells_a_request_for_nothing_from_an_unknown_item():
    side = offered(0, link="dis_exchange debug end_dis_exchange")
    assert "a quantity of 0" in side.output[1]


def test_an_offeror_that_ignores_proximity_answers_from_any_distance():
    side = Side(interface() + tanker("proximity_limit 50 m", "ignore_all_proximity_checks true"))
    side.meet(east=5e5)
    side.from_customer(Type.SERVICE_REQUEST, RESUPPLY, 300)
    assert [each.type for each in side.sent()] == [Type.RESUPPLY_OFFER]


def test_a_resupply_and_a_repair_may_be_open_together():
    side = offered()
    side.from_customer(Type.SERVICE_REQUEST, REPAIR)
    side.from_customer(Type.RESUPPLY_RECEIVED, diesel=300)
    side.from_customer(Type.REPAIR_RESPONSE, 1)
    assert [each.type for each in side.sent()] == [Type.RESUPPLY_OFFER, Type.REPAIR_COMPLETE]
    assert (side.metric(LEVEL), side.metric(WORK), side.metric("dis.unmatched")) == (700, 999, 0)


def test_only_a_service_paired_with_repair_answers_a_request_for_one():
    side = Side(interface() + tanker().replace("VEHICLE_REPAIR", "VEHICLE_RECOVERY"))
    side.meet()
    side.from_customer(Type.SERVICE_REQUEST, REPAIR)
    assert (side.sent(), side.metric(WORK)) == ([], 1000)
