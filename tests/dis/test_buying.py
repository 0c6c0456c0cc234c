"""A local requestor and a remote provider."""

import pytest
from dis_rig import AMMO, FUEL, HERE, PEER, REPAIRS, Side, at, interface, supplies, tanker, truck

from afsim_lite.dis.codec import DEACTIVATED, REPAIR, RESUPPLY, Logistics, Supply, Type

LEVEL, WORK = "truck.p.tank.level", "truck.p.work.level"


def asking(transactor, scripts="", link="", **settings):
    side = Side(interface(link) + truck(scripts=at(1, transactor) + scripts, **settings))
    side.meet(capabilities=FUEL | REPAIRS | 1, east=100)
    side.run(1)
    return side


@pytest.mark.parametrize(("offer", "taken"), [(150.5, 150.5), (9000, 400)])
def test_a_resupply_takes_no_time_and_is_booked_once(offer, taken):
    side = asking("hose", extra="rate 1")
    assert side.sent() == [Logistics(Type.SERVICE_REQUEST, HERE, PEER, RESUPPLY, supplies(400))]
    side.feed(side.from_provider(Type.RESUPPLY_OFFER, diesel=offer))
    assert side.sent() == [Logistics(Type.RESUPPLY_RECEIVED, HERE, PEER, 0, supplies(taken))]
    assert (side.metric(LEVEL), side.states()[0]) == (taken, "READY")
    steps = side.fields("EXCHANGE_QUERIED", "step")
    assert steps == ["REQUESTED", "OFFERED", "ACCEPTED", "SUPPLIED", "RECEIVED"]


def test_a_copy_of_an_old_offer_does_not_answer_a_new_request():
    side = asking("hose", at(2, "hose"))
    old = side.from_provider(Type.RESUPPLY_OFFER, diesel=100)
    side.run(2)
    side.feed(old)
    assert (side.metric(LEVEL), side.states()[0]) == (100, "REQUESTING")


def test_silence_is_a_time_out_and_our_own_cancel_is_not_taken_for_the_providers():
    side = asking("hose", at(12, "hose"))
    side.run(12)
    assert side.fields("EXCHANGE_REQUEST_FAILED", "reason") == ["no_answer"]
    echoes = side.outbox.copy()
    asked, cancel = Type.SERVICE_REQUEST, Type.RESUPPLY_CANCEL
    assert [each.type for each in side.sent()] == [asked, cancel, asked]
    side.feed(*echoes)
    assert (side.states()[0], side.metric("dis.irrelevant")) == ("REQUESTING", len(echoes))
    side.from_provider(cancel)
    assert (side.states()[0], side.sent()) == ("READY", [])


def test_a_local_candidate_comes_first_then_the_nearest_with_the_capability():
    scripts = at(1, "hose") + at(2, "hose") + at(20, "hose", "RequestAll(3)")
    side = Side(interface() + truck(scripts=scripts) + tanker(level=100))
    for number, east, capabilities in [(1, 900, FUEL), (2, 10, REPAIRS), (3, 500, FUEL)]:
        side.meet((4, 5, number), east, capabilities=capabilities)
    side.run(1.5)
    assert (side.metric(LEVEL), side.sent()) == (100, [])
    side.run(20)
    requests = [each for each in side.sent() if each.type == Type.SERVICE_REQUEST]
    assert [each.provider for each in requests] == [(4, 5, 3), (4, 5, 1)]


def test_a_provider_out_of_reach_is_not_asked():
    side = asking("hose", extra="proximity_limit 99 m")
    side.run(11)
    assert (side.sent(), side.fields("EXCHANGE_REQUEST_FAILED", "reason")) == ([], ["too_far"])


def test_an_item_without_an_entity_type_stays_local():
    side = Side((interface() + truck(scripts=at(1, "hose"))).replace("type DIESEL", "type OTHER"))
    side.meet(capabilities=FUEL)
    side.run(11)
    assert (side.sent(), side.fields("EXCHANGE_REQUEST_FAILED", "reason")) == ([], ["no_provider"])


def test_two_requests_to_one_provider_take_turns():
    side = asking("hose", at(1, "crane"))
    assert len(side.sent()) == 1
    side.from_provider(Type.RESUPPLY_OFFER, diesel=400)
    assert [each.supplies for each in side.sent()] == [supplies(400), (Supply(AMMO, 50),)]


def test_a_repair_is_asked_for_every_five_seconds_until_it_is_complete():
    side = asking("bench")
    side.run(100)
    assert side.sent() == [Logistics(Type.SERVICE_REQUEST, HERE, PEER, REPAIR)] * 20
    side.from_provider(Type.REPAIR_COMPLETE, 4020)
    side.run(120)
    assert side.sent() == [Logistics(Type.REPAIR_RESPONSE, HERE, PEER, 1)]
    assert (side.metric(WORK), side.states()[2]) == (1, "READY")
    middle = ["OFFERED", "ACCEPTED", "SUPPLIED", "OFFEROR_COMPLETED"]
    assert side.fields("EXCHANGE_QUERIED", "step") == ["REQUESTED", *middle, "REQUESTOR_RESPONDED"]


@pytest.mark.parametrize(
    ("ending", "reasons"),
    [
        (lambda side: side.meet(capabilities=FUEL), ["not_reserved"]),
        (lambda side: side.meet(capabilities=REPAIRS, appearance=DEACTIVATED), ["no_provider"]),
        (lambda side: side.run(40), ["no_provider"]),
        (lambda side: side.from_provider(Type.REPAIR_COMPLETE, 0), ["not_repaired"]),
        (lambda side: side.world.created[0].processors["p"].switch(False), []),
    ],
)
def test_other_ends_of_a_repair(ending, reasons):
    side = asking("bench", link="entity_time_out 40 sec")
    ending(side)
    side.sent()
    side.run(200)
    assert side.fields("EXCHANGE_REQUEST_FAILED", "reason") == reasons
    assert (side.metric(WORK), side.states()[2], side.sent()) == (0, "READY", [])


def test_a_repair_times_out_if_the_addressee_is_no_repairer():
    side = Side(interface() + truck(scripts=at(1, "bench", "RequestAll(2)")))
    side.meet()
    side.run(11)
    assert side.fields("EXCHANGE_REQUEST_FAILED", "reason") == ["no_answer"]


def test_a_repair_that_comes_after_the_cancel_is_disputed():
    side = asking("bench", at(2, "bench", "Cancel()"))
    side.run(2)
    side.from_provider(Type.REPAIR_COMPLETE, 1)
    assert side.sent()[-1] == Logistics(Type.REPAIR_RESPONSE, HERE, PEER, 2)
    assert (side.metric(WORK), side.metric("dis.unknown_outcomes")) == (0, 1)


@pytest.mark.parametrize(("offer", "level", "requests"), [(9000, 350.1, 0), (350, 350, 1)])
def test_rounding_leaves_no_room_to_ask_for_but_real_room_stays(offer, level, requests):
    side = asking("hose", at(2, "hose"), capacity=350.1)
    side.from_provider(Type.RESUPPLY_OFFER, diesel=offer)
    side.sent()
    side.run(2)
    assert (side.metric(LEVEL), len(side.sent())) == (level, requests)


def test_entries_of_one_item_in_an_offer_add_up():
    side = asking("hose")
    side.hear(Logistics(Type.RESUPPLY_OFFER, HERE, PEER, 0, supplies(10) * 2))
    assert side.metric(LEVEL) == 20


def test_a_repair_complete_with_a_fresh_stamp_gets_the_same_answer_until_the_next_request():
    side = asking("bench", at(2, "bench") + at(3, "bench", "Cancel()"))
    side.sent()
    for _ in range(2):
        side.from_provider(Type.REPAIR_COMPLETE, 1)
    assert side.sent() == [Logistics(Type.REPAIR_RESPONSE, HERE, PEER, 1)] * 2
    assert (side.metric(WORK), side.metric("dis.unknown_outcomes")) == (1, 0)
    side.run(3)
    side.from_provider(Type.REPAIR_COMPLETE, 1)
    assert side.sent()[-1] == Logistics(Type.REPAIR_RESPONSE, HERE, PEER, 2)
