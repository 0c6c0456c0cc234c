"""Tenders, and the queries that show an exchange to scripts."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from mypy_extensions import mypyc_attr

from afsim_lite.models.births import BIRTHS

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


@final
@mypyc_attr(free_list_len=1)
class Tender:
    """An item with a quantity and a rate; a rate of zero sets no limit."""

    def __init__(self, item: str, is_service: bool, quantity: float, rate: float) -> None:
        self.item = item
        self.is_service = is_service
        self.quantity = quantity
        self.rate = rate
        self.birth = BIRTHS.next()

    def matches(self, other: Tender) -> bool:
        return self.item == other.item and self.is_service == other.is_service

    def copy(self) -> Tender:
        return Tender(self.item, self.is_service, self.quantity, self.rate)


@final
class Query:
    """An exchange as it stood at one moment."""

    def __init__(
        self,
        tender: Tender,
        requestor: Platform,
        offeror: Platform | None,
        step: str,
        outcome: str,
        reason: str,
    ) -> None:
        self.tender = tender
        self.requestor = requestor
        self.offeror = offeror
        self.step = step
        self.outcome = outcome
        self.reason = reason
        self.birth = BIRTHS.next()


def slower(rate: float, other: float) -> float:
    """The lesser of two rates, of which zero is no limit."""
    return other if rate == 0.0 or 0.0 < other < rate else rate
