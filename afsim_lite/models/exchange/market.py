"""Who offers what, and which of them a request goes to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import mypyc_attr

from afsim_lite.kernel.statistics import Metrics
from afsim_lite.models.events import PLATFORM_CAPABILITY_CHANGED
from afsim_lite.models.exchange.line import Line
from afsim_lite.models.exchange.reach import Reach
from afsim_lite.models.neighbours import Neighbours

if TYPE_CHECKING:
    from afsim_lite.models.exchange.exchange import Party
    from afsim_lite.models.exchange.offeror import Offeror
    from afsim_lite.models.exchange.requestor import Requestor
    from afsim_lite.models.exchange.transactor import Transactor
    from afsim_lite.models.platform import Platform

CAPABILITIES: Final = ("SUPPLY_PAYLOAD", "SUPPLY_FUEL", "VEHICLE_REPAIR", "VEHICLE_RECOVERY")
NO_PROVIDER: Final = "no_provider"


@final
class Suppliers:
    """The offerors of one item, and the requests that wait for them."""

    def __init__(self) -> None:
        self.offerors: dict[int, list[Offeror]] = {}
        self.platforms = Neighbours()
        # Those with an offeror that may be free. A search drops any that it finds are not.
        self.available = Neighbours()
        self.line = Line()
        self.has_debug = False
        self.widest = Reach()

    def add(self, offeror: Offeror) -> None:
        self.offerors.setdefault(offeror.platform.index, []).append(offeror)
        self.has_debug = self.has_debug or offeror.processor.debug
        self.widest.widen_to(offeror.own_reach)
        self.platforms.add(offeror.platform)
        self.available.add(offeror.platform)

    def remove(self, platform: Platform) -> None:
        self.offerors.pop(platform.index, None)
        self.platforms.remove(platform)
        self.available.remove(platform)

    def nearest_able(self, requestor: Requestor, reach: float) -> Offeror | None:
        for distance, platform in self.available.nearest_to(requestor.platform, reach):
            may_be_free = False
            for offeror in self.offerors[platform.index]:
                hindrance = offeror.hindrance()
                if (
                    not hindrance
                    and offeror.is_listening()
                    and distance <= requestor.reach(offeror)
                ):
                    return offeror
                # Stock can flow in unannounced, so being empty does not rule an offeror out.
                may_be_free = may_be_free or (
                    offeror.exchange is None and hindrance != "not_reserved"
                )
            if not may_be_free:
                self.available.remove(platform)
        return None


@final
class Search:
    """What a request found: a `winner`; or the `busy` offerors to wait for, and why not."""

    def __init__(self) -> None:
        self.winner: Offeror | None = None
        self.busy: list[Offeror] = []
        self.reason = NO_PROVIDER

    def consider(self, requestor: Requestor, offerors: list[Offeror], distance: float) -> None:
        """Looks at one platform's offerors. The nearest platform must come first."""
        for offeror in offerors:
            if not offeror.is_listening():
                continue
            is_in_reach = distance <= requestor.reach(offeror)
            hindrance = offeror.hindrance() or ("" if is_in_reach else "too_far")
            if not hindrance:
                self.winner = offeror
                return
            if self.reason == NO_PROVIDER:
                self.reason = hindrance
            if requestor.settings.wait_in_line and is_in_reach and offeror.exchange is not None:
                self.busy.append(offeror)
            if requestor.processor.debug or offeror.processor.debug:
                name = f"{offeror.processor.label()}.{offeror.name}"
                requestor.say(f"passed over {name}, {distance:.12g} m away: {hindrance}")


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

    def add(self, offeror: Offeror) -> None:
        self.suppliers_of(offeror).add(offeror)

    def remove(self, offeror: Offeror) -> None:
        """Takes out an offeror whose platform is going, with any others of that item there."""
        self.suppliers_of(offeror).remove(offeror.platform)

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

    def search(self, requestor: Requestor, addressee: int | None) -> Search:
        found = Search()
        suppliers = self.suppliers_of(requestor)
        seeker = requestor.platform
        reach = suppliers.widest.shared_with(requestor.own_reach)
        if addressee is not None:
            if addressee in suppliers.offerors and addressee != seeker.index:
                addressed = suppliers.offerors[addressee][0].platform
                found.consider(requestor, suppliers.offerors[addressee], seeker.range_to(addressed))
            return found
        is_explained = requestor.processor.debug or suppliers.has_debug
        if not is_explained:
            found.winner = suppliers.nearest_able(requestor, reach)
            if found.winner is not None:
                return found
        for distance, platform in suppliers.platforms.nearest_to(seeker):
            found.consider(requestor, suppliers.offerors[platform.index], distance)
            may_join_more = requestor.settings.wait_in_line and distance <= reach
            if found.winner is not None or not (
                is_explained or may_join_more or found.reason == NO_PROVIDER
            ):
                break
        return found

    def suppliers_of(self, transactor: Transactor) -> Suppliers:
        item = transactor.container.settings
        key = (item.item, item.is_service)
        if key not in self._suppliers:
            self._suppliers[key] = Suppliers()
        return self._suppliers[key]
