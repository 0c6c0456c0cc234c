"""What buying and selling share."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from afsim_lite.dis.codec import EntityId, Logistics, Pdu, Supply, Type
from afsim_lite.dis.stamps import History
from afsim_lite.models.exchange.reach import Reach

if TYPE_CHECKING:
    from afsim_lite.dis.buying import Purchase
    from afsim_lite.dis.entities import LocalEntity, RemoteEntity
    from afsim_lite.dis.selling import Sale
    from afsim_lite.models.exchange.exchange import Exchange
    from afsim_lite.models.exchange.transactor import Transactor

# How often a customer asks for a repair.
REPEAT_SECONDS = 5.0
REPAIRS = "VEHICLE_REPAIR"


class Dealings:
    """What one local platform has to do with one remote entity, in one role and one service."""

    def __init__(
        self, local: LocalEntity, remote: RemoteEntity, service: int, is_buying: bool
    ) -> None:
        self.local = local
        self.remote = remote
        self.service = service
        self._parties: tuple[EntityId, EntityId] = (
            (local.id, remote.id) if is_buying else (remote.id, local.id)
        )
        # PDUs carry no number, so only the first purchase is on the wire; the rest wait for it.
        self.purchases: list[Purchase] = []
        self.sale: Sale | None = None
        self.last_response: Pdu | None = None
        # What the partner said last, unless this side has asked for something since.
        self.last_word: Logistics | None = None
        self.history = History()

    def open_exchanges(self) -> list[Exchange]:
        if self.sale is not None:
            return self.sale.unsettled()
        return [purchase.exchange for purchase in self.purchases[:1]]

    def send(self, type: Type, code: int = 0, supplies: tuple[Supply, ...] = ()) -> Pdu:
        customer, provider = self._parties
        return self.local.link.send(Logistics(type, customer, provider, code, supplies))

    def respond(self, result: int) -> None:
        self.last_response = self.send(Type.REPAIR_RESPONSE, result)


def capabilities_of(transactor: Transactor) -> list[str]:
    """Those that its processor pairs with its item."""
    item = transactor.container.settings
    return [
        each.capability
        for each in transactor.processor.own.pairings
        if (each.item, each.is_service) == (item.item, item.is_service)
    ]


def reach_of(transactor: Transactor) -> float:
    return transactor.own_reach.shared_with(Reach(math.inf))
