"""Two simulations, through a relay that drops, doubles and reorders their datagrams."""

import heapq
import random
from itertools import count

import pytest
from dis_rig import Side, interface, tanker, truck

ASKING = """execute at_interval_of 3 sec
   Transactor hose = PROCESSOR.FindTransactor("hose");
   Tender some = hose.Container().Tender();
   some.SetQuantity(10);
   if (TIME_NOW < 400) { hose.RequestTender(some); PROCESSOR.FindTransactor("bench").RequestAll(); }
end_execute"""


def trade(seed, loss, vanishing=False):
    chooser = random.Random(seed)
    seller = Side(interface() + tanker("rate 5", level=1e5))
    buyer = Side(interface(application=2) + truck(scripts=ASKING, capacity=1e5))
    in_flight, order = [], count()
    for turn in range(7000):
        now = turn / 10
        for side, other in ((seller, buyer), (buyer, seller)):
            side.run(now)
            for datagram in side.outbox:
                copies = 0 if chooser.random() < loss else chooser.choice([1, 1, 2, 3])
                for copy in range(0 if vanishing and now > 200 else copies):
                    delay = chooser.uniform(0, 8 if copy or chooser.random() < loss else 1)
                    heapq.heappush(in_flight, (now + delay, next(order), other, datagram))
            side.outbox.clear()
        while in_flight and in_flight[0][0] <= now:
            _, _, side, datagram = heapq.heappop(in_flight)
            side.feed(datagram)
    assert seller.states() == buyer.states() == ["READY"] * 3
    return seller, buyer


def books(seller, buyer):
    """By item: how many lots were given, taken, and logged as unknown."""
    for container, item, lot in (("tank", "DIESEL", 10), ("work", "FIX", 1)):
        unknown = [side.fields("DIS_OUTCOME_UNKNOWN", "item") for side in (seller, buyer)]
        yield (
            seller.metric(f"tanker.p.{container}.out") / lot,
            buyer.metric(f"truck.p.{container}.in") / lot,
            sum(each.count(item) for each in unknown),
        )


@pytest.mark.parametrize("seed", range(3))
def test_copies_and_reordering_alone_lose_nothing(seed):
    seller, buyer = trade(seed, loss=0)
    for given, taken, _ in books(seller, buyer):
        assert given == taken > 20
    assert min(seller.metric("dis.duplicates"), buyer.metric("dis.duplicates")) > 50


@pytest.mark.parametrize("vanishing", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_with_losses_every_difference_in_the_books_is_logged(seed, vanishing):
    fuel, repairs = books(*trade(seed, 0.25, vanishing))
    # Goods are booked first by the customer, and a repair by the repairer.
    assert 0 <= fuel[1] - fuel[0] <= fuel[2]
    assert 0 <= repairs[0] - repairs[1] <= repairs[2]
    assert min(fuel[0], repairs[1]) > 0
