"""WSF_FUEL: a stock that burns, and tells when it runs low."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, final

from afsim_lite.kernel.clock import to_seconds
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.models.events import FUEL_EVENT
from afsim_lite.models.levels import report_levels
from afsim_lite.models.part import Part, PartSettings
from afsim_lite.models.stock import StockWatcher

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


class FuelSettings(NamedTuple):
    maximum_quantity: float
    initial_quantity: float
    consumption_rate: float
    bingo_quantity: float | None
    reserve_quantity: float | None


@final
class Fuel(Part):
    """The quantity is the platform's `fuel` stock, which a container may have taken over."""

    def __init__(self, platform: Platform, settings: PartSettings, own: FuelSettings) -> None:
        super().__init__(platform, settings)
        self.own = own
        self.consumption_rate = own.consumption_rate
        self._empty_at: float | None = None
        self._last_emptied: float | None = None
        platform.install_fuel(self)

    def bind(self) -> None:
        super().bind()
        stock = self.platform.fuel
        watcher = FuelWatcher(self)
        own = self.own
        for name, level in (("bingo", own.bingo_quantity), ("reserve", own.reserve_quantity)):
            if level is not None:
                stock.add_mark(name, level, watcher, self.origin)
        stock.add_mark("empty", 0.0, watcher, self.origin)
        self.set_consumption_rate(own.consumption_rate)

    def finish_initializing(self) -> None:
        # A tank that a script fills while it initializes was never dry.
        self.platform.fuel.history.restart(self.scheduler.now)
        if self._is_dry():
            self._note_dry()

    def initialize(self) -> None:
        super().initialize()
        if not self.platform.is_fuel_claimed:
            report_levels(self, self.platform.fuel, "fuel", "")

    def set_consumption_rate(self, rate: float) -> None:
        self.consumption_rate = rate
        self.platform.fuel.set_burn_rate(rate if self.on else 0.0)
        is_under_way = self._is_initialized and not self.world.is_initializing
        if is_under_way and self._last_emptied is None and self._is_dry():
            self._note_dry()  # it has been empty from the start, but had nothing to burn

    def switch(self, on: bool) -> None:
        super().switch(on)
        self.set_consumption_rate(self.consumption_rate)

    def halt(self) -> None:
        super().halt()
        self.set_consumption_rate(0.0)

    def reach(self, kind: str) -> None:
        if kind == "empty":
            self._note_dry()
        if self.events.active and self.platform.is_valid:
            self.report(FUEL_EVENT, (kind, self.platform.fuel.level()), (self.platform, kind))
        if self.platform.is_valid:
            self.run_hook(f"on_{kind}")

    def restart_metrics(self) -> None:
        self.platform.fuel.restart_metrics()
        self._empty_at = self._last_emptied if self.platform.fuel.level() == 0.0 else None

    def write_metrics(self, metrics: Metrics) -> None:
        stock = self.platform.fuel
        stock.settle()
        metrics.put(self.path, "remaining", stock.level())
        metrics.put(self.path, "minimum", stock.history.least)
        metrics.put(self.path, "burned", stock.burned)
        metrics.put(self.path, "ran_dry", int(self._empty_at is not None))
        metrics.put(self.path, "empty_at", self._empty_at)

    def _is_dry(self) -> bool:
        return self.platform.fuel.level() == 0.0 and self.consumption_rate > 0.0

    def _note_dry(self) -> None:
        self._last_emptied = to_seconds(self.scheduler.now)
        if self._empty_at is None:
            self._empty_at = self._last_emptied


@final
class FuelWatcher(StockWatcher):
    def __init__(self, fuel: Fuel) -> None:
        self._fuel = fuel

    def mark_reached(self, name: str) -> None:
        self._fuel.reach(name)
