"""The part that owns containers and transactors."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, final

from afsim_lite.kernel.metrics import Metrics
from afsim_lite.models.exchange.container import Container, ContainerSettings
from afsim_lite.models.exchange.offeror import Offeror
from afsim_lite.models.exchange.pace import read_pace
from afsim_lite.models.exchange.requestor import Requestor
from afsim_lite.models.exchange.transactor import Transactor, TransactorSettings
from afsim_lite.models.host import Script
from afsim_lite.models.levels import report_levels
from afsim_lite.models.part import PartSettings
from afsim_lite.models.processor import Processor, ProcessorSettings

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


class Pairing(NamedTuple):
    item: str
    is_service: bool
    capability: str


class ExchangeSettings(NamedTuple):
    processor: ProcessorSettings
    containers: tuple[ContainerSettings, ...]
    transactors: tuple[TransactorSettings, ...]
    pairings: tuple[Pairing, ...]
    ignore_all_proximity_checks: bool
    force_transactions_instantaneous: bool
    callbacks: dict[str, Script]


@final
class ExchangeProcessor(Processor):
    def __init__(self, platform: Platform, settings: PartSettings, own: ExchangeSettings) -> None:
        super().__init__(platform, settings, own.processor)
        self.own = own
        self.containers = {each.name: Container(self, each) for each in own.containers}
        self.transactors: dict[str, Transactor] = {}
        self._offerors: list[Offeror] = []
        self._automatic: list[Requestor] = []
        for each in own.transactors:
            self._add(each)

    def bind(self) -> None:
        super().bind()
        for transactor in self.transactors.values():
            transactor.bind()

    def initialize(self) -> None:
        for container in self.containers.values():
            report_levels(self, container.stock, container.name, container.settings.item)
        super().initialize()
        for container in self.containers.values():
            container.pace = read_pace(self, container.pace)
        for transactor in self.transactors.values():
            transactor.pace = read_pace(self, transactor.pace)
        for offeror in self._offerors:
            offeror.take_stock()

    def finish_initializing(self) -> None:
        # The level that a script sets while it initializes is the starting level.
        for container in self.containers.values():
            container.stock.history.restart(self.scheduler.now)

    def update(self) -> None:
        super().update()
        for requestor in self._automatic:
            if self.on:
                requestor.request_if_low()

    def advertise(self, offeror: Offeror, is_offering: bool) -> None:
        item = offeror.container.settings
        for pairing in self.own.pairings:
            if pairing.item == item.item and pairing.is_service == item.is_service:
                self.world.market.count_reservation(self.platform, pairing.capability, is_offering)

    def closest_provider(self, item: str) -> Platform | None:
        market, seeker = self.world.market, self.platform
        paired = [each.capability for each in self.own.pairings if each.item == item]
        nearest = [market.closest_provider(seeker, capability) for capability in paired]
        found = [platform for platform in nearest if platform is not None]
        return min(found, key=lambda each: (seeker.range_to(each), each.index)) if found else None

    def fuel_on_its_way(self) -> float:
        """What open exchanges will add to the platform's fuel when they end."""
        total = 0.0
        for part in self.platform.parts:
            if isinstance(part, ExchangeProcessor):
                for each in part.transactors.values():
                    if each.settings.hook_to_fuel and each.stock is not self.platform.fuel:
                        total += sum([f.quantity for f in each.stock.inflows if f is each.exchange])
        return total

    def switch(self, on: bool) -> None:
        was_on = self.on
        super().switch(on)
        if self.on and not was_on:
            for offeror in self._offerors:
                offeror.call_next()

    def drop_work(self) -> None:
        self._cancel_all("off")

    def prepare_to_leave(self) -> None:
        self._cancel_all("deleted")
        for offeror in self._offerors:
            offeror.take_stock()
            offeror.suppliers.remove(self.platform)

    def restart_metrics(self) -> None:
        super().restart_metrics()
        for container in self.containers.values():
            container.restart_metrics()
        for transactor in self.transactors.values():
            transactor.restart_metrics()

    def write_metrics(self, metrics: Metrics) -> None:
        super().write_metrics(metrics)
        for container in self.containers.values():
            container.write_metrics(metrics)
        for transactor in self.transactors.values():
            transactor.write_metrics(metrics)

    def _add(self, settings: TransactorSettings) -> None:
        transactor: Transactor
        if settings.is_offeror:
            transactor = Offeror(self, settings)
            self._offerors.append(transactor)
            transactor.suppliers.add(transactor)
        else:
            transactor = Requestor(self, settings)
            if settings.auto_request:
                self._automatic.append(transactor)
        self.transactors[settings.name] = transactor
        if settings.exclusive_hook_to_fuel:
            self.platform.fuel = transactor.stock
            self.platform.is_fuel_claimed = True
        if settings.exclusive_hook_to_payload:
            self.platform.payload = transactor.stock
            self.platform.is_payload_claimed = True

    def _cancel_all(self, reason: str) -> None:
        for transactor in self.transactors.values():
            if transactor.exchange is not None:
                transactor.exchange.cancel(reason)
