"""`wait_in_line`: the requests for one item that wait, longest first."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, final

from afsim_lite.models.exchange.reach import Reach
from afsim_lite.models.neighbours import Neighbours

if TYPE_CHECKING:
    from afsim_lite.models.exchange.offeror import Offeror
    from afsim_lite.models.exchange.requestor import Requestor


@final
class Line:
    def __init__(self) -> None:
        self._tickets: dict[Requestor, int] = {}
        self._issued = 0
        self._platforms = Neighbours()
        self._by_platform: dict[int, list[Requestor]] = {}
        self._widest = Reach()

    def is_in_use(self) -> bool:
        return len(self._tickets) > 0

    def join(self, requestor: Requestor) -> None:
        self._issued += 1
        self._tickets[requestor] = self._issued
        self._platforms.add(requestor.platform)
        self._by_platform.setdefault(requestor.platform.index, []).append(requestor)
        self._widest.widen_to(requestor.own_reach)

    def leave(self, requestor: Requestor) -> None:
        if self._tickets.pop(requestor, None) is None:
            return
        fellows = self._by_platform[requestor.platform.index]
        fellows.remove(requestor)
        if not fellows:
            self._platforms.remove(requestor.platform)

    def first_for(self, offeror: Offeror) -> Requestor | None:
        """The longest-waiting request that the offeror could serve."""
        # Mostly that is the very first. Otherwise only those nearby are worth a look.
        reach = self._widest.shared_with(offeror.own_reach)
        for requestor in self._tickets:
            if requestor.would_take_from(offeror):
                return requestor
            if reach < math.inf:
                near = self.all_for(offeror)
                return near[0] if near else None
        return None

    def all_for(self, offeror: Offeror) -> list[Requestor]:
        """The requests that the offeror could serve, longest-waiting first."""
        reach = self._widest.shared_with(offeror.own_reach)
        if reach == math.inf:
            return [each for each in self._tickets if each.would_take_from(offeror)]
        near = [
            requestor
            for _, platform in self._platforms.nearest_to(offeror.platform, reach)
            for requestor in self._by_platform[platform.index]
            if requestor.would_take_from(offeror)
        ]
        return sorted(near, key=self._tickets.__getitem__)
