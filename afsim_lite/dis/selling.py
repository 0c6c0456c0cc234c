"""A remote customer's exchanges with local offerors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from afsim_lite.dis import codec
from afsim_lite.dis.alarm import Alarm
from afsim_lite.dis.codec import REPAIR, EntityType, Logistics, Pdu, Supply, Type
from afsim_lite.dis.dealings import REPAIRS, REPEAT_SECONDS, Dealings, capabilities_of, reach_of
from afsim_lite.dis.quantities import on_wire, rounding_of
from afsim_lite.kernel.clock import to_seconds
from afsim_lite.models.exchange.exchange import Exchange, Party
from afsim_lite.models.exchange.offeror import Offeror
from afsim_lite.models.exchange.processor import ExchangeProcessor
from afsim_lite.models.exchange.tender import Tender

if TYPE_CHECKING:
    from afsim_lite.dis.link import Link

# How long a repair waits for its response, during which a request is taken as a repeat.
RESPONSE_SECONDS = 6 * REPEAT_SECONDS
# Safely more than what a 32-bit number rounds to zero.
FEWEST_UNITS = 1e-30


def sell(link: Link, dealings: Dealings, request: Logistics) -> str:
    """Answers a new request, and says what came of it."""
    sale = Repair(link, dealings) if dealings.service == REPAIR else Resupply(link, dealings)
    if not sale.open(request):
        return f"not answered: {sale.hindrance}"
    dealings.sale = sale
    return "answered"


class Sale(Party):
    """The remote customer's side, from the answer to its request until it says what it took."""

    def __init__(self, link: Link, dealings: Dealings) -> None:
        super().__init__(dealings.remote.platform, "", "")
        self.hindrance = "no such item"
        self._link = link
        self._dealings = dealings
        self._reply: Pdu | None = None

    def open(self, request: Logistics) -> bool:
        raise NotImplementedError

    def hear(self, pdu: Logistics) -> str:
        """Says what came of a PDU that is not a request."""
        raise NotImplementedError

    def abandon(self, reason: str) -> None:
        """The customer's answer will never come."""
        raise NotImplementedError

    def unsettled(self) -> list[Exchange]:
        raise NotImplementedError

    def repeat(self) -> None:
        """Sends the very same bytes, so that a customer who has had them can tell."""
        assert self._reply is not None
        self._link.transmit(self._reply)

    def report_unknown(self, reason: str) -> None:
        for exchange in self.unsettled():
            self._link.report_unknown(exchange.reporter, self.platform, reason, exchange)

    def _offerors(self) -> list[Offeror]:
        return [
            each
            for part in self._dealings.local.platform.parts
            if isinstance(part, ExchangeProcessor)
            for each in part.transactors.values()
            if isinstance(each, Offeror)
            and each.container.settings.item in self._link.settings.entity_types
        ]

    def _can_serve(self, offeror: Offeror, least: float) -> bool:
        if not offeror.is_listening() or self.platform.is_leaving:
            self.hindrance = "off"
        elif offeror.platform.range_to(self.platform) > reach_of(offeror):
            self.hindrance = "too_far"
        else:
            self.hindrance = offeror.hindrance() or (
                "empty" if offeror.most_to_offer() < least else ""
            )
        return not self.hindrance

    def _request(self, offeror: Offeror, quantity: float, least: float) -> Exchange | None:
        """Takes the first step, if the offeror can serve both before and after its observers."""
        if not self._can_serve(offeror, least):
            return None
        item = offeror.container.settings
        tender = Tender(item.item, item.is_service, quantity, 0.0)
        exchange = Exchange(offeror.processor, self, tender, offeror.settings.origin)
        exchange.is_handed_over = True
        exchange.announce()
        if self._can_serve(offeror, least):
            return exchange
        exchange.cancel(self.hindrance)
        return None


class Resupply(Sale):
    """An exchange for each kind of supply that is offered; they share their PDUs."""

    def __init__(self, link: Link, dealings: Dealings) -> None:
        super().__init__(link, dealings)
        self._offers: dict[EntityType, tuple[Exchange, float]] = {}
        self._offered_at = link.world.scheduler.now
        self._was_repeated = False

    def open(self, request: Logistics) -> bool:
        for type, units in request.totals().items():
            names = self._link.names_by_type.get(type, [])
            for offeror in self._offerors():
                item = offeror.container.settings
                if item.item not in names or item.is_service or type in self._offers:
                    continue
                if units > 0.0:
                    self._offer(offeror, type, units)
                else:
                    self.hindrance = "a quantity of 0 was asked for"
        supplies = tuple(Supply(type, units) for type, (_, units) in self._offers.items())
        if supplies:
            self._reply = self._dealings.send(Type.RESUPPLY_OFFER, supplies=supplies)
        return bool(supplies)

    def repeat(self) -> None:
        self._was_repeated = True
        super().repeat()

    def hear(self, pdu: Logistics) -> str:
        if pdu.type == Type.RESUPPLY_CANCEL:
            # A late one may be about a later request, after a Resupply Received that was lost.
            age = to_seconds(self._link.world.scheduler.now - self._offered_at)
            if self._was_repeated or age > REPEAT_SECONDS:
                self.report_unknown("late_cancel")
            self._cancel("partner")
            return "cancelled"
        taken = pdu.totals()
        offered = {type: units for type, (_, units) in self._offers.items()}
        if any(units > offered.get(type, 0.0) for type, units in taken.items()):
            self._link.counts["unmatched"] += 1
            return "not booked: more than was offered"
        self._dealings.sale = None
        for type in offered:
            if type in self._offers:  # what one sets off may cancel the next
                self._hand_over(type, taken.get(type, 0.0))
        return "booked"

    def abandon(self, reason: str) -> None:
        self.report_unknown(reason)
        self._cancel(reason)

    def unsettled(self) -> list[Exchange]:
        return [exchange for exchange, _ in self._offers.values()]

    def leave(self, exchange: Exchange) -> None:
        """The offeror timed out or cancelled, perhaps with the customer's answer on its way."""
        if exchange.is_booked() or exchange not in self.unsettled():
            return
        self._offers = {
            type: each for type, each in self._offers.items() if each[0] is not exchange
        }
        if self._reply is None:
            return
        self._link.report_unknown(exchange.reporter, self.platform, exchange.reason, exchange)
        if self._dealings.sale is self:
            self._dealings.send(Type.RESUPPLY_CANCEL)
            self.abandon(exchange.reason)

    def _offer(self, offeror: Offeror, type: EntityType, units: float) -> None:
        unit = self._link.wire_unit(offeror.container.settings.item)
        exchange = self._request(offeror, units * unit, unit * FEWEST_UNITS)
        if exchange is not None:
            most = offeror.most_to_offer()
            units = on_wire(min(exchange.quantity, most), most, unit)
            exchange.quantity = units * unit
            self._offers[type] = exchange, units
            exchange.put_to(offeror)

    def _hand_over(self, type: EntityType, units: float) -> None:
        exchange, _ = self._offers[type]
        if units > 0.0:
            unit = self._link.wire_unit(exchange.request.item)
            exchange.quantity = units * unit
            exchange.rounding = rounding_of(units, unit)
            exchange.accept()
        self._offers.pop(type, None)
        if units == 0.0:
            exchange.cancel("partner")

    def _cancel(self, reason: str) -> None:
        exchanges, self._offers, self._dealings.sale = self.unsettled(), {}, None
        for exchange in exchanges:
            exchange.cancel(reason)


class Repair(Sale):
    """One unit, which is booked and reported complete at once."""

    def __init__(self, link: Link, dealings: Dealings) -> None:
        super().__init__(link, dealings)
        self._done: list[Exchange] = []
        self._patience = Alarm(link.world.scheduler, lambda: self.abandon("no_answer"))

    def open(self, request: Logistics) -> bool:
        for offeror in self._offerors():
            if not offeror.container.settings.is_service or REPAIRS not in capabilities_of(offeror):
                continue
            exchange = self._request(offeror, 1.0, 1.0)
            if exchange is None:
                continue
            exchange.put_to(offeror)
            if exchange.is_booked():
                self._done.append(exchange)
                self._reply = self._dealings.send(Type.REPAIR_COMPLETE, codec.ALL_REPAIRED)
                self._patience.start(RESPONSE_SECONDS)
                return True
            self.hindrance = "cancelled"
        return False

    def answer(self, step: str, exchange: Exchange) -> None:
        exchange.accept()

    def repeat(self) -> None:
        self._patience.start(RESPONSE_SECONDS)
        super().repeat()

    def hear(self, pdu: Logistics) -> str:
        if pdu.code != codec.REPAIR_ENDED:
            self.abandon("disputed")
            return "the customer disputes the repair"
        self._close()
        return "confirmed"

    def abandon(self, reason: str) -> None:
        self.report_unknown(reason)
        self._close()

    def unsettled(self) -> list[Exchange]:
        return self._done

    def _close(self) -> None:
        self._patience.stop()
        self._dealings.sale = None
