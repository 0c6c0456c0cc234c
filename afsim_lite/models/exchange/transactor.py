"""What offerors and requestors have in common."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final, NamedTuple

from afsim_lite.kernel.clock import to_seconds, to_ticks
from afsim_lite.kernel.gauge import Gauge
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.scheduler import Call
from afsim_lite.kernel.streams import Stream
from afsim_lite.models.exchange.container import Container
from afsim_lite.models.exchange.exchange import CANCELLED, COMPLETED, SUPPLIED, Exchange, Party
from afsim_lite.models.exchange.pace import Pace
from afsim_lite.models.exchange.reach import Reach
from afsim_lite.models.exchange.suppliers import Suppliers
from afsim_lite.models.exchange.tender import Tender, slower
from afsim_lite.models.host import Variable
from afsim_lite.models.stock import Stock

if TYPE_CHECKING:
    from afsim_lite.models.exchange.processor import ExchangeProcessor

DISABLED: Final = "DISABLED"
READY: Final = "READY"


class TransactorSettings(NamedTuple):
    name: str
    container_name: str
    is_offeror: bool
    pace: Pace | Variable
    proximity_limit: float
    time_out_clock_interval: float
    hook_to_fuel: bool
    hook_to_payload: bool
    exclusive_hook_to_fuel: bool
    exclusive_hook_to_payload: bool
    auto_request: bool
    request_below: float
    auto_reserve: bool
    keep: float
    wait_in_line: bool
    cancel_on_separation: bool
    origin: str


class Transactor(Party):
    def __init__(self, processor: ExchangeProcessor, settings: TransactorSettings) -> None:
        super().__init__(processor.platform, processor.name, settings.name)
        self.processor = processor
        self.settings = settings
        self.container: Container = processor.containers[settings.container_name]
        self.stock = self.container.stock
        self.scheduler = processor.scheduler
        self.suppliers: Suppliers = processor.world.market.suppliers_of(self.container.settings)
        self.exchange: Exchange | None = None
        self.own_reach = Reach(settings.proximity_limit, processor.own.ignore_all_proximity_checks)
        # The platform's masses that a transfer changes besides the container.
        self.hooked_masses: list[Stock] = []
        self.pace = settings.pace
        self.refused = 0
        self._completed = self._cancelled = self._failed = 0
        self._transferring = Gauge(processor.scheduler.now)
        self._longest_range = -math.inf
        self._service_times: Stream | None = None
        self._time_out = Call(self.time_out, settings.origin, is_ending=True)

    def bind(self) -> None:
        masses = [self.platform.fuel] if self.settings.hook_to_fuel else []
        if self.settings.hook_to_payload:
            masses.append(self.platform.payload)
        self.hooked_masses = [mass for mass in masses if mass is not self.stock]

    def state(self) -> str:
        raise NotImplementedError

    def quantity_left(self) -> float:
        """What remains of the reservation or the request."""
        raise NotImplementedError

    def time_out(self) -> None:
        raise NotImplementedError

    def reserve(self, tender: Tender | None) -> bool:
        """Offers at most the tender, or all. A requestor refuses."""
        return self.refuse()

    def request(self, tender: Tender | None, addressee: int | None = None) -> bool:
        """Asks the platform with the index `addressee`, or anyone. An offeror refuses."""
        return self.refuse()

    def cancel(self, reason: str) -> bool:
        if self.exchange is None:
            return False
        self.exchange.cancel(reason)
        return True

    def can_start(self, tender: Tender | None) -> bool:
        """Whether a new reservation or request is in order."""
        item = self.container.settings
        if self.exchange is not None or self.platform.is_leaving:
            return False
        if tender is None:
            return True
        return (
            tender.item == item.item
            and tender.is_service == item.is_service
            and tender.quantity > 0.0
        )

    def draw_rate_of(self, side: Transactor) -> float:
        """The lesser rate of a transactor and its container, drawn from this one's stream."""
        return slower(self._draw_rate(side.container.pace), self._draw_rate(side.pace))

    def refuse(self) -> bool:
        self.refused += 1
        return False

    def start_time_out(self) -> None:
        if not self._time_out.is_pending():
            self.scheduler.start(self._time_out, to_ticks(self.settings.time_out_clock_interval))

    def stop_time_out(self) -> None:
        self.scheduler.cancel(self._time_out)

    def enter(self, step: str, exchange: Exchange) -> None:
        if self.processor.debug:
            terms = f"{exchange.quantity:.12g} {exchange.request.item}"
            self.say(f"exchange {exchange.number} {step}: {terms}")
        if step == SUPPLIED:
            self.stop_time_out()
            self.stock.allow_for(exchange.rate)
            for mass in self.hooked_masses:
                mass.allow_for(exchange.rate)
            self.stock.settle()
            self.stock.replan()
            self._transferring.step(self.scheduler.now, 1.0)
            self._longest_range = max(exchange.distance, self._longest_range)

    def leave(self, exchange: Exchange) -> None:
        self.exchange = None
        self.stop_time_out()
        if exchange.outcome == COMPLETED:
            self._completed += 1
        elif exchange.outcome == CANCELLED:
            self._cancelled += 1
        elif not self.settings.is_offeror:
            self._failed += 1
        if exchange.is_moving:
            self._transferring.step(self.scheduler.now, 0.0)
            self._longest_range = max(exchange.distance, self._longest_range)

    def conclude(self, exchange: Exchange, callback: str) -> None:
        if exchange.offeror is not None:
            self.stock.notify()
            for mass in self.hooked_masses:  # it may be another container's level
                mass.notify()
        script = self.processor.own.callbacks.get(callback)
        if script is not None and self.platform.is_valid:
            self.processor.call(script, (exchange.query(),))

    def say(self, text: str) -> None:
        seconds = to_seconds(self.scheduler.now)
        self.processor.world.write(f"{seconds:.12g} {self.processor.label()}.{self.name}: {text}\n")

    def restart_metrics(self) -> None:
        self.refused = 0
        self._completed = self._cancelled = self._failed = 0
        self._transferring.restart(self.scheduler.now)
        self._longest_range = -math.inf

    def write_metrics(self, metrics: Metrics) -> None:
        owner = (*self.processor.path, self.name)
        metrics.put(owner, "completed", self._completed)
        metrics.put(owner, "cancelled", self._cancelled)
        metrics.put(owner, "failed", self._failed)
        metrics.put(owner, "refused", self.refused)
        metrics.put(owner, "unfinished", int(self.exchange is not None))
        metrics.put(owner, "utilization", self._transferring.mean(self.scheduler.now))
        metrics.put(owner, "range_max", self._longest_range)

    def _draw_rate(self, pace: Pace | Variable) -> float:
        if isinstance(pace, float):
            return pace
        assert not isinstance(pace, Variable)  # it was read when the part initialized
        if self._service_times is None:
            self._service_times = self.processor.stream(f"service for {self.name}")
        interval = self._service_times.draw(pace)
        return 1.0 / interval if interval > 0.0 else 0.0
