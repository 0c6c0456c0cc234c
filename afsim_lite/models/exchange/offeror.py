"""The transactor that gives."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, final

from afsim_lite.kernel.scheduler import Call
from afsim_lite.models.exchange.exchange import ACCEPTED, OFFERED, REQUESTED, SUPPLIED, Exchange
from afsim_lite.models.exchange.requestor import Requestor
from afsim_lite.models.exchange.tender import Tender, slower
from afsim_lite.models.exchange.transactor import DISABLED, READY, Transactor, TransactorSettings
from afsim_lite.models.stock import Stock, StockWatcher

if TYPE_CHECKING:
    from afsim_lite.models.exchange.processor import ExchangeProcessor


@final
class Offeror(Transactor):
    def __init__(self, processor: ExchangeProcessor, settings: TransactorSettings) -> None:
        super().__init__(processor, settings)
        # The requests in line whose time-out waits for this offeror to be done.
        self.line: dict[Requestor, None] = {}
        self._reserved = self._reservation(math.inf if settings.auto_reserve else 0.0)
        self._reserved_rate = 0.0
        self._is_advertised = False
        # An ending, so that no newcomer at the same instant jumps the line.
        self._next_turn = Call(self.serve_line, settings.origin, is_ending=True)
        restocking = Restocking(self)
        self.stock.watchers.append(restocking)
        if settings.keep > 0.0:
            # Burning fuel can use up what was spare when it was offered.
            self.stock.add_mark("keep", settings.keep, restocking, settings.origin)

    def state(self) -> str:
        if self.exchange is not None:
            return "SUPPLYING" if self.exchange.is_moving else "OFFERING"
        return READY if self._reserved.level() > 0.0 else DISABLED

    def quantity_left(self) -> float:
        if self.settings.auto_reserve:
            return self.stock.excess(self.settings.keep)
        if self.exchange is None or self.exchange.is_booked():
            return self._reserved.level()
        return self._reserved.level() - self.exchange.moved_by(self.scheduler.now)

    def most_to_offer(self) -> float:
        return min(self._reserved.level(), self.stock.spare(self.settings.keep))

    def reserve(self, tender: Tender | None) -> bool:
        level = self.stock.level()
        if not self.can_start(tender) or level == 0.0:
            return self.refuse()
        self._reserved_rate = 0.0 if tender is None else tender.rate
        if not self.settings.auto_reserve:
            self._reserved = self._reservation(
                level if tender is None else min(level, tender.quantity)
            )
        self.take_stock()
        return True

    def cancel(self, reason: str) -> bool:
        """Cancels the exchange or, if there is none, withdraws the reservation."""
        if self.exchange is not None:
            return super().cancel(reason)
        if self.settings.auto_reserve or self._reserved.level() == 0.0:
            return False
        self._reserved = self._reservation(0.0)
        self.take_stock()
        return True

    def hindrance(self) -> str:
        """Why this offeror cannot make an offer now, distance aside; empty if it can."""
        if self._reserved.level() == 0.0:
            return "not_reserved"
        if self.stock.spare(self.settings.keep) == 0.0:
            return "empty"
        return "" if self.exchange is None else "busy"

    def is_worth_waiting_for(self) -> bool:
        return self.exchange is not None or self._next_turn.is_pending()

    def is_listening(self) -> bool:
        return self.processor.on and not self.platform.is_leaving

    def take_stock(self) -> None:
        """Brings the platform's capabilities, and the line, up to date with what is on offer."""
        self.call_next()
        is_offering = self.quantity_left() > 0.0 or self.exchange is not None
        is_offering = is_offering and not self.platform.is_leaving
        if is_offering != self._is_advertised:
            self._is_advertised = is_offering
            self.processor.advertise(self, is_offering)

    def call_next(self) -> None:
        if not self.platform.is_leaving:
            self.suppliers.available.add(self.platform)
        if self.suppliers.line.is_in_use() and self.exchange is None:
            self.scheduler.start(self._next_turn, 0)

    def serve_line(self) -> None:
        if self.exchange is None and self.is_listening() and not self.hindrance():
            first = self.suppliers.line.first_for(self)
            if first is not None and first.exchange is not None:
                first.exchange.put_to(self)
        if self.exchange is None:
            for requestor in list(self.line):
                requestor.reconsider_waiting()

    def stop_at_keep(self) -> None:
        exchange = self.exchange
        if exchange is not None and exchange.ends > self.scheduler.now and not exchange.is_booked():
            self.stock.land(exchange, self.settings.keep)
            exchange.cancel("empty")

    def answer(self, step: str, exchange: Exchange) -> None:
        requestor = exchange.requestor
        if step == REQUESTED:
            quantity = self.most_to_offer()
            rate = self._reserved_rate
            if isinstance(requestor, Requestor):
                quantity = min(quantity, requestor.room())
                rate = slower(rate, requestor.rate_with(self))
            else:
                rate = slower(rate, self.draw_rate_of(self))
            if min(quantity, exchange.quantity) == math.inf:
                raise self.processor.failure(
                    f"both sides of this exchange of {exchange.request.item} are unlimited",
                    exchange.origin,
                    "ask with RequestTender(t), or give one of the containers a finite quantity",
                )
            exchange.offer(self, quantity, rate)
        elif step == ACCEPTED:
            is_instantaneous = self.processor.own.force_transactions_instantaneous
            exchange.supply(
                is_instantaneous or exchange.reporter.own.force_transactions_instantaneous
            )

    def enter(self, step: str, exchange: Exchange) -> None:
        if step == OFFERED:
            self.exchange = exchange
            self.stock.outflows.append(exchange)
            self.start_time_out()
            if self.suppliers.timing_out.is_in_use():
                for requestor in self.suppliers.timing_out.all_for(self):
                    requestor.wait_for([self])
        elif step == SUPPLIED and exchange.is_booked():
            self._book(exchange, exchange.quantity)
        super().enter(step, exchange)

    def leave(self, exchange: Exchange) -> None:
        super().leave(exchange)
        if not exchange.is_booked():
            self._book(exchange, exchange.moved)
        self.call_next()

    def time_out(self) -> None:
        self.cancel("no_answer")

    def _book(self, exchange: Exchange, moved: float) -> None:
        self.stock.release(exchange, moved)
        self.container.total_out += moved
        self._reserved.allow_for(exchange.rate)
        self._reserved.shift(-moved)
        for mass in self.hooked_masses:
            mass.shift(-moved)
        if exchange.rounding > 0.0 and moved > 0.0:
            self.stock.drain_crumb(exchange.rounding, self.settings.keep)
            for stock in [self._reserved, *self.hooked_masses]:
                stock.drain_crumb(exchange.rounding)

    def _reservation(self, quantity: float) -> Stock:
        # A stock, so that round-off strands no remainder here either.
        return Stock(self.scheduler, quantity, math.inf)


@final
class Restocking(StockWatcher):
    def __init__(self, offeror: Offeror) -> None:
        self._offeror = offeror

    def stock_changed(self) -> None:
        self._offeror.take_stock()

    def mark_reached(self, name: str) -> None:
        self._offeror.stop_at_keep()
