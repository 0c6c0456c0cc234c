"""A local requestor's exchange with a remote provider."""

from __future__ import annotations

from typing import TYPE_CHECKING

from afsim_lite.dis import codec
from afsim_lite.dis.alarm import Alarm
from afsim_lite.dis.codec import REPAIR, RESUPPLY, Logistics, Supply, Type
from afsim_lite.dis.dealings import REPAIRS, REPEAT_SECONDS, Dealings, capabilities_of, reach_of
from afsim_lite.dis.entities import RemoteEntity
from afsim_lite.dis.quantities import on_wire, rounding_of
from afsim_lite.models.exchange.exchange import ACCEPTED, COMPLETED, Exchange, Party
from afsim_lite.models.exchange.requestor import Requestor
from afsim_lite.models.exchange.suppliers import NO_PROVIDER, Search

if TYPE_CHECKING:
    from afsim_lite.dis.link import Link


def purchase_for(
    link: Link, requestor: Requestor, addressee: int | None, search: Search
) -> Purchase | None:
    item, paired = requestor.container.settings, capabilities_of(requestor)
    if item.is_service and paired:  # a repair is the only service that the wire knows
        if REPAIRS not in paired:
            return None
        paired = [REPAIRS]
    if item.item not in link.settings.entity_types:
        return None
    if addressee is None:
        remote = _nearest(link, requestor, paired)
    else:
        remote = link.remotes_by_index.get(addressee)
    if remote is None:
        return None
    distance, reach = requestor.platform.range_to(remote.platform), reach_of(requestor)
    if distance > reach:
        if search.reason == NO_PROVIDER:
            search.blame("too_far", remote.platform, distance, reach)
        return None
    search.blame("no_answer", remote.platform, distance, reach)
    local = link.locals[requestor.platform.index]
    service = REPAIR if item.is_service else RESUPPLY
    return Purchase(link, remote.dealings(local, service, is_buying=True), requestor)


def _nearest(link: Link, requestor: Requestor, capabilities: list[str]) -> RemoteEntity | None:
    found = []
    for capability in capabilities:
        for distance, each in link.world.market.providers[capability].nearest_to(
            requestor.platform
        ):
            if each.index in link.remotes_by_index:
                found.append((distance, each.index))
                break
    return link.remotes_by_index[min(found)[1]] if found else None


class Purchase(Party):
    """The remote provider's side. Its PDU goes out only once the requestor has booked the goods."""

    def __init__(self, link: Link, dealings: Dealings, requestor: Requestor) -> None:
        super().__init__(dealings.remote.platform, "", "")
        assert requestor.exchange is not None
        self.exchange = requestor.exchange
        self._link = link
        self._dealings = dealings
        self._requestor = requestor
        self._is_repair = dealings.service == REPAIR
        item = self.exchange.request.item
        self._type = link.settings.entity_types[item]
        self._unit = link.wire_unit(item)
        self._units = 0.0
        self._asking = Alarm(requestor.scheduler, self._ask)
        self._has_asked = False
        self._was_able = False
        self._needs_cancel = True

    def answer(self, step: str, exchange: Exchange) -> None:
        if step == ACCEPTED:
            return exchange.supply(True)
        self._dealings.purchases.append(self)
        self._requestor.start_time_out()
        self.review()
        if len(self._dealings.purchases) == 1:
            self._ask()

    def review(self) -> None:
        """A repairer may take any time, for as long as it says that it is one."""
        if self._is_repair and self._dealings.remote.has(REPAIRS):
            self._was_able = True
            if not self.exchange.outcome:
                self._requestor.stop_time_out()
        elif self._was_able:
            self.give_up("not_reserved")

    def give_up(self, reason: str) -> None:
        if self.exchange.outcome or self.exchange.offeror is not None:
            return
        self._needs_cancel = False
        if self._is_repair and self._has_asked:
            self._link.report_unknown(
                self._requestor.processor, self.platform, reason, self.exchange
            )
        self.exchange.fail(reason)

    def hear(self, pdu: Logistics) -> str:
        """Says what came of a PDU from the provider; nothing if it answers no request."""
        exchange = self.exchange
        if not self._has_asked or exchange.offeror is not None:
            return ""
        if pdu.type == Type.RESUPPLY_CANCEL:
            self._needs_cancel = False
            exchange.cancel("partner")
            return "cancelled"
        if pdu.type == Type.REPAIR_COMPLETE:
            return self._take_repair(pdu)
        offered = pdu.totals().get(self._type)
        if offered is None:
            return ""
        if offered == 0.0:
            exchange.note_cause()
            exchange.fail("empty")
            return "nothing on offer"
        units = min(offered, self._units)
        self._units = self._fitted(units * self._unit)
        exchange.rounding = rounding_of(self._units, self._unit)
        self._take(self._units * self._unit)
        return f"taking {self._units:.9g}"

    def leave(self, exchange: Exchange) -> None:
        self._asking.stop()
        dealings = self._dealings
        dealings.purchases.remove(self)
        if dealings.purchases and not dealings.purchases[0]._has_asked:
            dealings.purchases[0]._asking.start()
        is_completed = exchange.outcome == COMPLETED
        if self._is_repair and exchange.offeror is not None:
            result = codec.REPAIR_ENDED if is_completed else codec.REPAIR_INTERRUPTED
            dealings.respond(result)
        elif is_completed:
            dealings.send(Type.RESUPPLY_RECEIVED, supplies=self._supplies())
        elif self._has_asked and self._needs_cancel and not self._would_cancel_another():
            dealings.send(Type.RESUPPLY_CANCEL)

    def _supplies(self) -> tuple[Supply, ...]:
        return (Supply(self._type, self._units),)

    def _fitted(self, quantity: float) -> float:
        room = self._requestor.room()
        return on_wire(min(quantity, room), room, self._unit)

    def _ask(self) -> None:
        if not self._has_asked:  # a provider that has only just started does not know us yet
            self._dealings.local.publish()
        self._has_asked = True
        self._dealings.last_word = None
        if self._is_repair:
            self._dealings.send(Type.SERVICE_REQUEST, REPAIR)
            self._asking.start(REPEAT_SECONDS)
        else:
            self._units = self._fitted(self.exchange.quantity)
            self._dealings.send(Type.SERVICE_REQUEST, RESUPPLY, self._supplies())

    def _take_repair(self, pdu: Logistics) -> str:
        if pdu.code == codec.NOTHING_REPAIRED:
            self._needs_cancel = False
            self._dealings.respond(codec.REPAIR_ENDED)
            self.exchange.note_cause()
            self.exchange.fail("not_repaired")
            return "nothing was repaired"
        self._take(min(1.0, self.exchange.quantity, self._requestor.room()))
        return "repaired"

    def _take(self, quantity: float) -> None:
        self.exchange.quantity = quantity
        self.exchange.offer(self, quantity, 0.0)

    def _would_cancel_another(self) -> bool:
        """A Resupply Cancel does not say which service it means."""
        local, remote = self._dealings.local, self._dealings.remote
        return self._is_repair and bool(remote.dealings(local, RESUPPLY, is_buying=True).purchases)
