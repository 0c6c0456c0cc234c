"""Requestors and offerors that cannot find each other, or that do so at any distance."""

from collections.abc import Iterable, Iterator
from functools import cache

from afsim_lite.builder.lints import calls
from afsim_lite.builder.lints.survey import Survey, unanimous
from afsim_lite.builder.wiring import Group, Trader
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.spelling import Hints, nearest

Market = dict[tuple[str, bool], dict[Group, Trader]]


def warnings(survey: Survey) -> Iterator[Diagnostic]:
    offerors = [each for each in survey.traders if each.settings.is_offeror]
    requestors = [each for each in survey.traders if not each.settings.is_offeror]
    if requestors and not survey.has_unseen_partners():
        market = _market(offerors)
        for requestor in unanimous(
            ((each.draft.definition, each.item), None if _partner(each, market) else each)
            for each in requestors
        ):
            yield _nobody_offers(requestor, market, survey.hints)
    for offeror in unanimous(
        (each.draft.definition, None if _reserves(each, survey) else each) for each in offerors
    ):
        name = offeror.settings.name
        yield Diagnostic(
            Code.NEVER_RESERVES,
            f"the offeror `{name}` of `{offeror.station.label}` never reserves,"
            " so it hears no request",
            offeror.draft.place,
            f'add `auto_reserve true` to it, or call `PROCESSOR.FindTransactor("{name}")'
            ".ReserveAll()` in `on_initialize`",
        )
    yield from _at_any_distance(requestors, offerors, survey)


def _market(offerors: Iterable[Trader]) -> Market:
    market: Market = {}
    for each in offerors:
        market.setdefault(each.item, {}).setdefault(each.station.group, each)
    return market


def _partner(requestor: Trader, market: Market) -> Trader | None:
    return next(filter(requestor.can_meet, market.get(requestor.item, {}).values()), None)


def _reserves(offeror: Trader, survey: Survey) -> bool:
    own = offeror.settings
    return own.auto_reserve or survey.calls.may_be_left_out(
        calls.RESERVE, offeror.station, own.name
    )


def _nobody_offers(requestor: Trader, market: Market, hints: Hints) -> Diagnostic:
    item, is_service = requestor.item
    kind, other_kind = ("service", "commodity") if is_service else ("commodity", "service")
    close: tuple[str, bool] | None = requestor.item
    if close in market:
        help = "a platform cannot supply itself; put an offeror on another one"
    elif (close := (item, not is_service)) in market:
        help = f"`{item}` is offered as a {other_kind}; both sides must name the same kind"
    elif match := hints.get(item, nearest, item, (name for name, _ in market)):
        close = (match, is_service) if (match, is_service) in market else (match, not is_service)
        help = f"did you mean `{match}`?"
    else:
        close, help = None, f"give another platform a container of `{item}` and an offeror for it"
    offer = None if close is None else next(iter(market[close].values()))
    return Diagnostic(
        Code.NOBODY_OFFERS,
        f"nobody else offers the {kind} `{item}`, so every request"
        f" of `{requestor.station.label}` for it fails",
        requestor.draft.place,
        help,
        ((requestor.tender.place, "it asks for this"),)
        + (((offer.tender.place, "this is on offer"),) if offer else ()),
    )


def _at_any_distance(
    requestors: list[Trader], offerors: list[Trader], survey: Survey
) -> Iterator[Diagnostic]:
    def moves(group: Group) -> bool:
        return group.draft.child("mover") is not None and (
            len(group.settings.route) > 1 or survey.calls.may_befall(calls.MOVE, group)
        )

    @cache
    def minds_distance(group: Group) -> bool:
        deeds = survey.calls.written_in(group.draft)
        return bool(group.draft.child("on_arrival")) or any(
            each.what == calls.MEASURE for each in deeds
        )

    unlimited = [each for each in offerors if _forgets_distance(each)]
    anyone = _market(unlimited)
    moving = _market(each for each in unlimited if moves(each.station.group))
    for requestor in filter(_forgets_distance, requestors):
        group = requestor.station.group
        offeror = _partner(requestor, anyone if moves(group) else moving)
        if offeror and (requestor.settings.auto_request or not minds_distance(group)):
            mover = group if moves(group) else offeror.station.group
            yield Diagnostic(
                Code.NO_PROXIMITY_LIMIT,
                f"`{mover.names[0]}` moves, but this exchange of `{requestor.container.item}`"
                " has no proximity limit, so it takes place at any distance",
                requestor.draft.place,
                "add `proximity_limit LENGTH` to either side, or `proximity_limit 0 m`"
                " if distance does not matter",
                ((offeror.draft.place, "this offeror has no limit either"),),
            )


def _forgets_distance(trader: Trader) -> bool:
    return (
        "proximity_limit" not in trader.draft.settings
        and not trader.station.own.ignore_all_proximity_checks
    )
