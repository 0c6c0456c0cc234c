"""The offerors of an item, and which of them a request goes to."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import mypyc_attr

from afsim_lite.models.exchange.line import Line
from afsim_lite.models.exchange.reach import Reach
from afsim_lite.models.neighbours import Neighbours

if TYPE_CHECKING:
    from afsim_lite.models.exchange.offeror import Offeror
    from afsim_lite.models.exchange.requestor import Requestor
    from afsim_lite.models.platform import Platform

NO_PROVIDER: Final = "no_provider"
# A request in line watches only so many busy offerors, and looks for more once they are done.
MOST_AWAITED: Final = 8


@final
class Suppliers:
    """The offerors of one item, and the requests that wait for them."""

    def __init__(self) -> None:
        self._offerors: dict[int, list[Offeror]] = {}
        self._platforms = Neighbours()
        # Those with an offeror that may be free. A search drops any that it finds are not.
        self.available = Neighbours()
        self.line = Line()
        # Those in line whose time-out is running, since no offeror within reach is busy.
        self.timing_out = Line()
        self._has_debug = False
        self._widest = Reach()

    def add(self, offeror: Offeror) -> None:
        self._offerors.setdefault(offeror.platform.index, []).append(offeror)
        self._has_debug = self._has_debug or offeror.processor.debug
        self._widest.widen_to(offeror.own_reach)
        self._platforms.add(offeror.platform)
        self.available.add(offeror.platform)

    def remove(self, platform: Platform) -> None:
        self._offerors.pop(platform.index, None)
        self._platforms.remove(platform)
        self.available.remove(platform)

    def search(self, requestor: Requestor, addressee: int | None) -> Search:
        found = Search()
        seeker = requestor.platform
        if addressee is not None:
            offerors = self._offerors.get(addressee)
            if offerors is not None and addressee != seeker.index:
                found.consider(requestor, offerors, seeker.range_to(offerors[0].platform))
            return found
        reach = self._widest.shared_with(requestor.own_reach)
        is_explained = requestor.processor.debug or self._has_debug
        if not is_explained:
            found.winner = self._nearest_able(requestor, reach)
            if found.winner is not None:
                return found
        for distance, platform in self._platforms.nearest_to(seeker):
            found.consider(requestor, self._offerors[platform.index], distance)
            may_join_more = found.wants_more_busy(requestor) and distance <= reach
            if found.winner is not None or not (
                is_explained or may_join_more or found.reason == NO_PROVIDER
            ):
                break
        return found

    def _nearest_able(self, requestor: Requestor, reach: float) -> Offeror | None:
        for distance, platform in self.available.nearest_to(requestor.platform, reach):
            may_be_free = False
            for offeror in self._offerors[platform.index]:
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
@mypyc_attr(free_list_len=1)
class Search:
    """What a request found: a `winner`; or the `busy` offerors to wait for, and why not."""

    def __init__(self) -> None:
        self.winner: Offeror | None = None
        self.busy: list[Offeror] = []
        self.reason = NO_PROVIDER
        # The platform that the reason describes, how far away it was, and how far it might be.
        self.nearest: str | None = None
        self.distance = math.inf
        self.reach = math.inf

    def blame(self, reason: str, platform: Platform, distance: float, reach: float) -> None:
        self.reason = reason
        self.nearest = platform.name
        self.distance = distance
        self.reach = reach

    def wants_more_busy(self, requestor: Requestor) -> bool:
        return requestor.settings.wait_in_line and len(self.busy) < MOST_AWAITED

    def consider(self, requestor: Requestor, offerors: list[Offeror], distance: float) -> None:
        """Looks at one platform's offerors. The nearest platform must come first."""
        for offeror in offerors:
            if not offeror.is_listening():
                continue
            reach = requestor.reach(offeror)
            is_in_reach = distance <= reach
            hindrance = offeror.hindrance() or ("" if is_in_reach else "too_far")
            if not hindrance:
                self.winner = offeror
                return
            if self.reason == NO_PROVIDER:
                self.blame(hindrance, offeror.platform, distance, reach)
            if self.wants_more_busy(requestor) and is_in_reach and offeror.exchange is not None:
                self.busy.append(offeror)
            if requestor.processor.debug or offeror.processor.debug:
                name = f"{offeror.processor.label()}.{offeror.name}"
                requestor.say(f"passed over {name}, {distance:.12g} m away: {hindrance}")
