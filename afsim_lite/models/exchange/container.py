"""Containers, which hold the stock of one item."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, final

from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.streams import mean_of
from afsim_lite.models.exchange.pace import Pace, read_pace
from afsim_lite.models.exchange.tender import Tender
from afsim_lite.models.flow import Flow
from afsim_lite.models.host import Variable
from afsim_lite.models.stock import Stock

if TYPE_CHECKING:
    from afsim_lite.models.exchange.processor import ExchangeProcessor
    from afsim_lite.models.platform import Platform


class ContainerSettings(NamedTuple):
    name: str
    item: str
    is_service: bool
    capacity: float
    initial_quantity: float
    pace: Pace | Variable


@final
class Container:
    def __init__(self, processor: ExchangeProcessor, settings: ContainerSettings) -> None:
        self.processor = processor
        self.platform: Platform = processor.platform
        self.settings = settings
        self.name = settings.name
        self.stock = Stock(processor.scheduler, settings.initial_quantity, settings.capacity)
        self.pace = settings.pace
        self.total_in = 0.0
        self.total_out = 0.0

    def rate(self) -> float:
        pace = read_pace(self.processor, self.pace)
        return pace if isinstance(pace, float) else 1.0 / mean_of(pace)

    def tender(self) -> Tender:
        return Tender(self.settings.item, self.settings.is_service, self.stock.level(), self.rate())

    def restart_metrics(self) -> None:
        self.stock.restart_metrics()
        # A transfer under way is booked whole when it ends, but part of it came before now.
        self.total_in = -self._under_way(self.stock.inflows)
        self.total_out = -self._under_way(self.stock.outflows)

    def write_metrics(self, metrics: Metrics) -> None:
        stock = self.stock
        stock.settle()
        owner = (*self.processor.path, self.name)
        metrics.put(owner, "level", stock.level())
        metrics.put(owner, "level_min", stock.history.least)
        metrics.put(owner, "level_mean", stock.history.mean(self.processor.scheduler.now))
        metrics.put(owner, "in", self.total_in + self._under_way(stock.inflows))
        metrics.put(owner, "out", self.total_out + self._under_way(stock.outflows))
        metrics.put(owner, "adjusted", stock.adjusted)

    def _under_way(self, flows: list[Flow]) -> float:
        return sum([flow.moved_by(self.processor.scheduler.now) for flow in flows], 0.0)
