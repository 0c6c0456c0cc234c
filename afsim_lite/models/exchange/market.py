"""Who offers what: the suppliers of each item, and the platforms with each capability."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import mypyc_attr

from afsim_lite.kernel.metrics import Metrics
from afsim_lite.models.events import PLATFORM_CAPABILITY_CHANGED
from afsim_lite.models.exchange.suppliers import Search, Suppliers
from afsim_lite.models.neighbours import Neighbours

if TYPE_CHECKING:
    from afsim_lite.models.exchange.container import ContainerSettings
    from afsim_lite.models.exchange.exchange import Party
    from afsim_lite.models.exchange.requestor import Requestor
    from afsim_lite.models.platform import Platform

CAPABILITIES: Final = ("SUPPLY_PAYLOAD", "SUPPLY_FUEL", "VEHICLE_REPAIR", "VEHICLE_RECOVERY")


@mypyc_attr(allow_interpreted_subclasses=True)
class Outside:
    """Other simulations, which get the requests that no local offeror takes."""

    def provider_for(
        self, requestor: Requestor, addressee: int | None, search: Search
    ) -> Party | None:
        """Whom to ask. It may change the reason that the search gives for a time-out."""
        raise NotImplementedError

    def restart_metrics(self) -> None:
        raise NotImplementedError

    def write_metrics(self, metrics: Metrics) -> None:
        raise NotImplementedError


@final
class Market:
    def __init__(self) -> None:
        self.outside: Outside | None = None
        self.providers = {capability: Neighbours() for capability in CAPABILITIES}
        self._suppliers: dict[tuple[str, bool], Suppliers] = {}
        # By platform index and capability: how many offerors give the platform that capability.
        self._reservations: dict[tuple[int, str], int] = {}
        self._exchanges = 0

    def next_exchange_number(self) -> int:
        self._exchanges += 1
        return self._exchanges

    def count_reservation(self, platform: Platform, capability: str, is_held: bool) -> None:
        key = (platform.index, capability)
        count = self._reservations.pop(key, 0) + (1 if is_held else -1)
        if count:
            self._reservations[key] = count
        if count != int(is_held):
            return
        if is_held:
            self.providers[capability].add(platform)
        else:
            self.providers[capability].remove(platform)
        if platform.events.active:
            platform.report(
                PLATFORM_CAPABILITY_CHANGED,
                (capability, is_held),
                (platform, capability, is_held),
                platform.world.script_origin(),
            )

    def has_capability(self, platform: Platform, capability: str) -> bool:
        return (platform.index, capability) in self._reservations

    def closest_provider(self, seeker: Platform, capability: str) -> Platform | None:
        for _, platform in self.providers[capability].nearest_to(seeker):
            return platform
        return None

    def suppliers_of(self, item: ContainerSettings) -> Suppliers:
        key = (item.item, item.is_service)
        if key not in self._suppliers:
            self._suppliers[key] = Suppliers()
        return self._suppliers[key]
