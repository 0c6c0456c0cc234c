"""The exchange state machine. It knows neither how partners are found nor how steps reach them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import mypyc_attr

from afsim_lite.kernel.clock import to_seconds, to_ticks
from afsim_lite.kernel.events import EventKind, Value
from afsim_lite.kernel.scheduler import Timer
from afsim_lite.models.events import (
    EXCHANGE_COMPLETED,
    EXCHANGE_NEGOTIATED,
    EXCHANGE_QUERIED,
    EXCHANGE_REQUEST_FAILED,
)
from afsim_lite.models.exchange.tender import Query, Tender, slower
from afsim_lite.models.flow import Flow

if TYPE_CHECKING:
    from afsim_lite.models.exchange.processor import ExchangeProcessor
    from afsim_lite.models.exchange.suppliers import Search
    from afsim_lite.models.platform import Platform

REQUESTED: Final = "REQUESTED"
OFFERED: Final = "OFFERED"
ACCEPTED: Final = "ACCEPTED"
SUPPLIED: Final = "SUPPLIED"
RECEIVED: Final = "RECEIVED"
OFFEROR_COMPLETED: Final = "OFFEROR_COMPLETED"
REQUESTOR_RESPONDED: Final = "REQUESTOR_RESPONDED"
CANCEL: Final = "CANCEL"

COMPLETED: Final = "completed"
CANCELLED: Final = "cancelled"
FAILED: Final = "failed"


@mypyc_attr(allow_interpreted_subclasses=True)
class Party:
    """One side of an exchange. It answers a step by taking the next one, at once or later."""

    def __init__(self, platform: Platform, part: str, name: str) -> None:
        self.platform = platform
        self.part = part
        self.name = name

    def enter(self, step: str, exchange: Exchange) -> None:
        """Brings this side's state up to a step, before anyone hears of it."""

    def answer(self, step: str, exchange: Exchange) -> None:
        """Reacts to a step that the other side took."""

    def leave(self, exchange: Exchange) -> None:
        """Books the exchange, which is over."""

    def conclude(self, exchange: Exchange, callback: str) -> None:
        """Tells this side's scripts how the exchange ended."""


@final
class Exchange(Flow):
    """Observers run between any two steps and may cancel, so each step checks `outcome` again."""

    def __init__(
        self, reporter: ExchangeProcessor, requestor: Party, request: Tender, origin: str
    ) -> None:
        super().__init__()
        self.number = reporter.world.market.next_exchange_number()
        self.reporter = reporter
        self.requestor = requestor
        self.offeror: Party | None = None
        self.request = request
        self.quantity = request.quantity
        self.rate = request.rate
        self.origin = origin
        self.opened = reporter.scheduler.now
        self.step = ""
        self.outcome = ""
        self.reason = ""
        self.moved = 0.0
        # The slant range between the two when the transfer started, or when it ended.
        self.distance = 0.0
        # The requestor has it all as soon as it is supplied; the rate only keeps the offeror busy.
        self.is_handed_over = False
        # How much the quantity may have lost on its way through a PDU.
        self.rounding = 0.0
        self._asked: Party | None = None
        self._scheduler = reporter.scheduler
        self._cause = reporter.scheduler.cause
        self._timer: TransferEnd | None = None

    def announce(self) -> None:
        if not self.step:
            self._take(REQUESTED)

    def resume(self) -> None:
        """Makes the latest step the cause of what happens next."""
        self._scheduler.cause = self._cause

    def note_cause(self) -> None:
        """Makes what has just happened the cause of the next step."""
        self._cause = self._scheduler.cause

    def put_to(self, offeror: Party) -> None:
        """Lets an offeror answer the request."""
        self.resume()
        self._asked = offeror
        offeror.answer(REQUESTED, self)

    def offer(self, offeror: Party, quantity: float, rate: float) -> None:
        self.offeror = offeror
        self.quantity = min(self.quantity, quantity)
        self.rate = slower(self.rate, rate)
        if self._take(OFFERED):
            self.requestor.answer(OFFERED, self)

    def accept(self) -> None:
        if self._take(ACCEPTED) and self.offeror is not None:
            self.offeror.answer(ACCEPTED, self)

    def supply(self, is_instantaneous: bool) -> None:
        if is_instantaneous:
            self.rate = 0.0
        duration = to_ticks(self.quantity / self.rate) if self.rate > 0.0 else 0
        self.is_moving = True
        self.started = self._scheduler.now
        self.ends = self.started + duration
        self._measure_distance()
        self._timer = TransferEnd(self)
        self._scheduler.start(self._timer, duration)
        if not self._take(SUPPLIED):
            return
        self._report(EXCHANGE_NEGOTIATED, ())
        if not self.outcome and not self.request.is_service:
            self._take(RECEIVED)

    def complete(self) -> None:
        self.resume()
        self._close(COMPLETED, "", self.quantity)
        if self.request.is_service:
            self._take(OFFEROR_COMPLETED)
            self._take(REQUESTOR_RESPONDED)
        self._conclude(EXCHANGE_COMPLETED, (self.outcome, None), "on_exchange_completed")

    def cancel(self, reason: str) -> None:
        self.announce()
        if self.outcome:
            return
        moved = self.quantity if self.is_booked() else self.moved_by(self._scheduler.now)
        self._close(CANCELLED, reason, moved)
        self._take(CANCEL, self.reporter.world.script_origin())
        if self.is_moving:
            self._conclude(EXCHANGE_COMPLETED, (self.outcome, reason), "on_exchange_completed")

    def fail(self, reason: str, search: Search | None = None) -> None:
        self.resume()
        self._close(FAILED, reason, 0.0)
        self._take(CANCEL)
        nearest: tuple[Value, ...] = (None, None, None)
        if search is not None:
            nearest = (search.nearest, _limited(search.distance), _limited(search.reach))
        self._conclude(EXCHANGE_REQUEST_FAILED, (reason, *nearest), "on_request_failed")

    def cut_short(self, reason: str) -> None:
        self.cancel(reason)

    def is_booked(self) -> bool:
        """Whether the offeror has parted with everything ahead of the end."""
        return self.is_handed_over and self.is_moving

    def query(self) -> Query:
        request = self.request
        tender = Tender(request.item, request.is_service, self.quantity, self.rate)
        offeror = None if self.offeror is None else self.offeror.platform
        return Query(tender, self.requestor.platform, offeror, self.step, self.outcome, self.reason)

    def _take(self, step: str, origin: str = "") -> bool:
        """Takes a step, and says whether the exchange is still open afterwards."""
        self.step = step
        if self.offeror is not None:
            self.offeror.enter(step, self)
        self.requestor.enter(step, self)
        if self.reporter.events.active:
            self._report(EXCHANGE_QUERIED, (step,), self.origin if step == REQUESTED else origin)
        return not self.outcome

    def _close(self, outcome: str, reason: str, moved: float) -> None:
        if self._timer is not None:
            self._scheduler.cancel(self._timer)
            self._timer = None
        self.outcome = outcome
        self.reason = reason
        self.moved = moved
        if self.is_moving:
            self._measure_distance()
        if self.offeror is not None:
            self.offeror.leave(self)
        self.requestor.leave(self)
        if self.offeror is None and self._asked is not None:
            self._asked.leave(self)
        if self.is_moving:
            self.quantity = moved

    def _measure_distance(self) -> None:
        if self.offeror is not None:
            self.distance = self.requestor.platform.range_to(self.offeror.platform)

    def _conclude(self, kind: EventKind, values: tuple[Value, ...], callback: str) -> None:
        self._report(kind, values)
        if self.offeror is not None and self.outcome != FAILED:
            self.resume()
            self.offeror.conclude(self, callback)
        self.resume()
        self.requestor.conclude(self, callback)

    def _report(self, kind: EventKind, extra: tuple[Value, ...], origin: str = "") -> None:
        reporter = self.reporter
        if reporter.events.active:
            offeror = None if self.offeror is None else self.offeror.platform.name
            terms = (self.number, self.request.item, _limited(self.quantity), self.rate)
            giver = (None, None) if self.offeror is None else (self.offeror.part, self.offeror.name)
            here = self.requestor.platform.location()
            places = (self.requestor.name, *giver, here.latitude, here.longitude)
            values = (*terms, self.requestor.platform.name, offeror, *extra, *places)
            reporter.report(kind, values, (reporter, self.query()), origin)
            self._cause = self._scheduler.cause

    def waited(self) -> float:
        return to_seconds(self.started - self.opened)


@final
class TransferEnd(Timer):
    def __init__(self, exchange: Exchange) -> None:
        super().__init__(exchange.origin, is_ending=True)
        self._exchange = exchange

    def fire(self) -> None:
        self._exchange.complete()


def _limited(value: float) -> float | None:
    return value if value < math.inf else None
