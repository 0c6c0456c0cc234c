"""Who offers what, and which of them a request goes to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final, final

from afsim_lite.models.events import PLATFORM_CAPABILITY_CHANGED
from afsim_lite.models.neighbours import Neighbours

if TYPE_CHECKING:
    from afsim_lite.models.exchange.offeror import Offeror
    from afsim_lite.models.exchange.requestor import Requestor
    from afsim_lite.models.platform import Platform

CAPABILITIES: Final = ("SUPPLY_PAYLOAD", "SUPPLY_FUEL", "VEHICLE_REPAIR", "VEHICLE_RECOVERY")


@final
class Suppliers:
    """The offerors of one item."""

    def __init__(self) -> None:
        self.platforms = Neighbours()
        self.offerors: dict[int, list[Offeror]] = {}


@final
class Search:
    """What a request found: a `winner`, or the `busy` offerors to wait for, and why not."""

    def __init__(self) -> None:
        self.winner: Offeror | None = None
        self.busy: list[Offeror] = []
        self.reason = ""


@final
class Market:
    def __init__(self) -> None:
        self.providers = {capability: Neighbours() for capability in CAPABILITIES}
        self._suppliers: dict[tuple[str, bool], Suppliers] = {}
        # By platform index and capability: how many offerors give the platform that capability.
        self._reservations: dict[tuple[int, str], int] = {}
        self._exchanges = 0

    def next_exchange_number(self) -> int:
        self._exchanges += 1
        return self._exchanges

    def add(self, offeror: Offeror) -> None:
        item = offeror.container.settings
        suppliers = self._suppliers.setdefault((item.item, item.is_service), Suppliers())
        suppliers.platforms.add(offeror.platform)
        suppliers.offerors.setdefault(offeror.platform.index, []).append(offeror)

    def remove(self, offeror: Offeror) -> None:
        """Takes out an offeror whose platform is going, with any others of that item there."""
        item = offeror.container.settings
        suppliers = self._suppliers[item.item, item.is_service]
        suppliers.platforms.remove(offeror.platform)
        suppliers.offerors.pop(offeror.platform.index, None)

    def count_reservation(self, platform: Platform, capability: str, is_held: bool) -> None:
        key = (platform.index, capability)
        count = self._reservations.get(key, 0) + (1 if is_held else -1)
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

    def closest_provider(self, seeker: Platform, capability: str) -> Platform | None:
        for _, platform in self.providers[capability].nearest_to(seeker):
            return platform
        return None

    def search(self, requestor: Requestor, addressee: int | None) -> Search:
        found = Search()
        for distance, offeror in self._offerors_for(requestor, addressee):
            is_in_reach = distance <= requestor.reach(offeror)
            hindrance = offeror.hindrance() or ("" if is_in_reach else "too_far")
            if not hindrance:
                found.winner = offeror
                return found
            found.reason = found.reason or hindrance
            if requestor.settings.wait_in_line and is_in_reach and offeror.exchange is not None:
                found.busy.append(offeror)
            if requestor.processor.debug or offeror.processor.debug:
                name = f"{offeror.processor.label()}.{offeror.name}"
                requestor.say(f"passed over {name}, {distance:.12g} m away: {hindrance}")
        found.reason = found.reason or "no_provider"
        return found

    def _offerors_for(
        self, requestor: Requestor, addressee: int | None
    ) -> Iterator[tuple[float, Offeror]]:
        """Nearest first, then by platform index, then as declared."""
        item = requestor.container.settings
        suppliers = self._suppliers.get((item.item, item.is_service))
        if suppliers is None:
            return
        seeker = requestor.platform
        platforms: Iterator[tuple[float, Platform]]
        if addressee is None:
            platforms = suppliers.platforms.nearest_to(seeker)
        elif addressee in suppliers.offerors and addressee != seeker.index:
            addressed = suppliers.offerors[addressee][0].platform
            platforms = iter([(seeker.range_to(addressed), addressed)])
        else:
            return
        for distance, platform in platforms:
            for offeror in suppliers.offerors[platform.index]:
                if offeror.is_listening():
                    yield distance, offeror
