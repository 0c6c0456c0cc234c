"""Takes each logistics PDU to the exchange that it belongs to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from afsim_lite.dis.codec import REPAIR, REPAIR_INVALID, RESUPPLY, Logistics, Pdu, Type, dotted
from afsim_lite.dis.dealings import Dealings
from afsim_lite.dis.selling import sell

if TYPE_CHECKING:
    from afsim_lite.dis.link import Link

_FROM_PROVIDER = (Type.RESUPPLY_OFFER, Type.REPAIR_COMPLETE)
_OF_REPAIRS = (Type.REPAIR_COMPLETE, Type.REPAIR_RESPONSE)


def deliver(link: Link, pdu: Pdu, body: Logistics) -> str:
    """Says what came of it."""
    is_from_provider = body.type in _FROM_PROVIDER or (
        body.type == Type.RESUPPLY_CANCEL and link.is_ours(body.customer)
    )
    sender, recipient = body.customer, body.provider
    if is_from_provider:
        sender, recipient = recipient, sender
    if link.is_ours(sender):
        return link.drop_own(pdu)
    local = link.locals.get(recipient[2]) if link.is_ours(recipient) else None
    service = REPAIR if body.type in _OF_REPAIRS else RESUPPLY
    service = body.code if body.type == Type.SERVICE_REQUEST else service
    if local is None:
        return link.drop("irrelevant", "not for a platform here")
    if service not in (RESUPPLY, REPAIR):
        return link.drop("irrelevant", "not a resupply or a repair")
    remote = link.remotes.get(sender)
    if remote is None:
        return link.drop("unmatched", "its sender has sent no Entity State")
    dealings = remote.dealings(local, service, is_from_provider)
    if dealings.history.is_stale(body.type, pdu):
        return _copy(link, dealings, body)
    # It may open or answer an exchange even so; only if it does not is it a copy.
    is_same = body == dealings.last_word or pdu == dealings.history.latest(body.type)
    dealings.last_word = body
    dealings.history.add(body.type, pdu, remote.stamp)
    for exchange in dealings.open_exchanges():
        exchange.resume()
    link.report_pdu(remote.platform.name, body.type)
    outcome = _take(link, dealings, body)
    if outcome:
        return outcome
    return _copy(link, dealings, body) if is_same else _stray(link, dealings, body)


def described(body: Logistics) -> str:
    words = [body.type.title]
    words.append(f"(customer {dotted(body.customer)}, provider {dotted(body.provider)})")
    if body.type == Type.SERVICE_REQUEST and body.code == REPAIR:
        words.append("for a repair")
    elif body.type in _OF_REPAIRS:
        words.append(f"code {body.code}")
    supplies = (f"{each.quantity:.9g} of {dotted(each.type)}" for each in body.supplies)
    return " ".join([*words, ", ".join(supplies)]).rstrip()


def _take(link: Link, dealings: Dealings, body: Logistics) -> str:
    if dealings.purchases:
        return dealings.purchases[0].hear(body)
    if body.type != Type.SERVICE_REQUEST:
        return "" if dealings.sale is None else dealings.sale.hear(body)
    if dealings.sale is None:
        return sell(link, dealings, body)
    dealings.sale.repeat()
    return "the same request, answered again"


def _copy(link: Link, dealings: Dealings, body: Logistics) -> str:
    """Its sender may be repeating itself because the answer was lost."""
    if body.type == Type.REPAIR_COMPLETE and dealings.last_response is not None:
        link.transmit(dealings.last_response)  # with a new stamp it could confirm the next repair
    elif body.type == Type.SERVICE_REQUEST and dealings.sale is not None:
        dealings.sale.repeat()
    return link.drop("duplicates", "a duplicate")


def _stray(link: Link, dealings: Dealings, body: Logistics) -> str:
    """With these two, the sender has booked something that this side has not."""
    if body.type == Type.REPAIR_COMPLETE:
        dealings.respond(REPAIR_INVALID)
    if body.type in (Type.REPAIR_COMPLETE, Type.RESUPPLY_RECEIVED):
        reason = "no_request" if body.type == Type.REPAIR_COMPLETE else "no_offer"
        link.report_unknown(dealings.local.platform, dealings.remote.platform, reason)
    return link.drop("unmatched", "no exchange is waiting for it")
