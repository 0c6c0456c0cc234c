"""The transactor that asks."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, final

from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.samples import Intake
from afsim_lite.kernel.scheduler import Call
from afsim_lite.models.exchange.exchange import ACCEPTED, OFFERED, SUPPLIED, Exchange, Party
from afsim_lite.models.exchange.separation import SeparationWatch
from afsim_lite.models.exchange.suppliers import Search
from afsim_lite.models.exchange.tender import Tender, slower
from afsim_lite.models.exchange.transactor import READY, Transactor, TransactorSettings

if TYPE_CHECKING:
    from afsim_lite.models.exchange.offeror import Offeror
    from afsim_lite.models.exchange.processor import ExchangeProcessor


@final
class Requestor(Transactor):
    def __init__(self, processor: ExchangeProcessor, settings: TransactorSettings) -> None:
        super().__init__(processor, settings)
        self._addressee: int | None = None
        self._search = Search()
        self._awaited: list[Offeror] = []
        self._waits = Intake()
        self._negotiation = Call(self.negotiate, settings.origin)
        self._separation: SeparationWatch | None = None

    def state(self) -> str:
        if self.exchange is None:
            return READY
        has_accepted = self.exchange.is_moving or self.exchange.step == ACCEPTED
        return "ACCEPTING" if has_accepted else "REQUESTING"

    def quantity_left(self) -> float:
        exchange = self.exchange
        if exchange is None:
            return 0.0
        return exchange.request.quantity - exchange.moved_by(self.scheduler.now)

    def room(self) -> float:
        room = self.stock.room()
        fuel = self.platform.fuel
        if self.settings.hook_to_fuel and fuel is not self.stock:
            room = min(room, max(0.0, fuel.room() - self.processor.fuel_on_its_way()))
        return room

    def request(self, tender: Tender | None, addressee: int | None = None) -> bool:
        room = self.room()
        if not self.can_start(tender) or room == 0.0 or not self.processor.on:
            return self.refuse()
        item = self.container.settings
        wanted = Tender(item.item, item.is_service, room, 0.0)
        if tender is not None:
            wanted.quantity = min(room, tender.quantity)
            wanted.rate = tender.rate
        origin = self.processor.world.script_origin() or self.settings.origin
        self.exchange = Exchange(self.processor, self, wanted, origin)
        self._addressee = addressee
        self.scheduler.start(self._negotiation, 0)
        return True

    def request_if_low(self) -> None:
        is_low = self.stock.is_below(self.settings.request_below)
        if self.exchange is None and is_low and self.room() > 0.0:
            self.request(None)

    def negotiate(self) -> None:
        exchange = self.exchange
        assert exchange is not None
        exchange.announce()
        if exchange.outcome:
            return
        search = self.suppliers.search(self, self._addressee)
        winner: Party | None = search.winner
        outside = self.processor.world.market.outside
        if winner is None and outside is not None:
            winner = outside.provider_for(self, self._addressee, search)
        self._search = search
        if winner is not None:
            exchange.put_to(winner)
        elif search.busy:
            self.suppliers.line.join(self)
            self.wait_for(search.busy)
        else:
            self.start_time_out()

    def reconsider_waiting(self) -> None:
        """Starts the time-out once no offeror within reach is busy any more."""
        if any(offeror.is_worth_waiting_for() for offeror in self._awaited):
            return
        search = self.suppliers.search(self, self._addressee)
        if search.winner is not None:
            search.winner.call_next()
            self.wait_for([search.winner])
        elif search.busy:
            self.wait_for(search.busy)
        elif not self._time_out.is_pending():
            self._search = search
            self.suppliers.timing_out.join(self)
            self.start_time_out()

    def wait_for(self, offerors: list[Offeror]) -> None:
        self.suppliers.timing_out.leave(self)
        self.stop_time_out()
        for offeror in offerors:
            if self not in offeror.line:
                offeror.line[self] = None
                self._awaited.append(offeror)

    def reach(self, offeror: Transactor) -> float:
        """How far apart the two may be."""
        return self.own_reach.shared_with(offeror.own_reach)

    def would_take_from(self, offeror: Offeror) -> bool:
        giver = offeror.platform
        if giver is self.platform or self._addressee not in (None, giver.index):
            return False
        reach = self.reach(offeror)
        return reach == math.inf or self.platform.range_to(giver) <= reach

    def rate_with(self, offeror: Offeror) -> float:
        """The least rate of both transactors and containers. Random ones are drawn here."""
        return slower(self.draw_rate_of(offeror), self.draw_rate_of(self))

    def enter(self, step: str, exchange: Exchange) -> None:
        if step == OFFERED:
            self._leave_line()
            self.stop_time_out()
            self.stock.inflows.append(exchange)
        elif step == SUPPLIED:
            self._waits.add(exchange.waited())
            self._watch_separation(exchange)
        super().enter(step, exchange)

    def answer(self, step: str, exchange: Exchange) -> None:
        if exchange.quantity > 0.0:
            exchange.accept()
        else:  # the container filled up since the request
            exchange.fail("full")

    def leave(self, exchange: Exchange) -> None:
        super().leave(exchange)
        self.scheduler.cancel(self._negotiation)
        if self._separation is not None:
            self._separation.stop()
            self._separation = None
        self._leave_line()
        if exchange.offeror is not None:
            self.stock.release(exchange, exchange.moved)
            self.container.total_in += exchange.moved
            for mass in self.hooked_masses:
                mass.shift(exchange.moved)
            if exchange.rounding > 0.0 and exchange.moved > 0.0:
                for stock in [self.stock, *self.hooked_masses]:
                    stock.fill_crumb(exchange.rounding)

    def time_out(self) -> None:
        if self.exchange is not None:
            self.exchange.fail(self._search.reason, self._search)

    def restart_metrics(self) -> None:
        super().restart_metrics()
        self._waits = Intake()

    def write_metrics(self, metrics: Metrics) -> None:
        super().write_metrics(metrics)
        metrics.put_samples(
            (*self.processor.path, self.name), "wait_", self._waits.samples(), "mean p95 max"
        )

    def _watch_separation(self, exchange: Exchange) -> None:
        offeror = exchange.offeror
        if not isinstance(offeror, Transactor) or self.reach(offeror) == math.inf:
            return
        if self.settings.cancel_on_separation or offeror.settings.cancel_on_separation:
            self._separation = SeparationWatch(
                exchange, self.platform, offeror.platform, self.reach(offeror)
            )

    def _leave_line(self) -> None:
        if self._awaited:
            self.suppliers.line.leave(self)
            self.suppliers.timing_out.leave(self)
            for offeror in self._awaited:
                del offeror.line[self]
            self._awaited = []
