"""Containers that nothing fills, or nothing drains."""

import math
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from afsim_lite.builder.lints import calls
from afsim_lite.builder.lints.survey import Survey, unanimous
from afsim_lite.builder.wiring import Station, Trader
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic


def warnings(survey: Survey) -> Iterator[Diagnostic]:
    stocks: dict[tuple[Station, str], list[Trader]] = {}
    for trader in survey.traders:
        stocks.setdefault((trader.station, trader.container.name), []).append(trader)
    _add_hooked_traders(stocks, survey)
    offered = [each for each in stocks.values() if any(t.settings.is_offeror for t in each)]
    # By item: the most that can ever be handed out.
    supply: dict[tuple[str, bool], float] = defaultdict(float)
    for first, *rest in offered:
        level = math.inf if _is_filled([first, *rest], survey) else first.container.initial_quantity
        supply[first.item] += level * len(first.station.group.names)
    for traders in unanimous(
        (each[0].stock.definition, each if _stays_empty(each, survey) else None) for each in offered
    ):
        yield _never_filled(traders[0])
    for traders in unanimous(
        (each[0].stock.definition, each if _stays_full(each, supply, survey) else None)
        for each in stocks.values()
    ):
        yield _never_drained(traders)


def _add_hooked_traders(stocks: dict[tuple[Station, str], list[Trader]], survey: Survey) -> None:
    """A plain hook fills or drains the container that is its platform's mass, too."""
    for mass in ("fuel", "payload"):
        exclusive, plain = attrgetter(f"exclusive_hook_to_{mass}"), attrgetter(f"hook_to_{mass}")
        claimed = {each.station.group: each for each in survey.traders if exclusive(each.settings)}
        for trader in survey.traders:
            if plain(trader.settings) and (owner := claimed.get(trader.station.group)):
                stocks[owner.station, owner.container.name].append(trader)


def _is_scripted(trader: Trader, survey: Survey) -> bool:
    return survey.calls.may_be_left_out(calls.RESTOCK, trader.station, trader.container.name)


def _is_filled(traders: list[Trader], survey: Survey) -> bool:
    return not all(each.settings.is_offeror for each in traders) or _is_scripted(traders[0], survey)


def _stays_empty(traders: list[Trader], survey: Survey) -> bool:
    return traders[0].container.initial_quantity == 0.0 and not _is_filled(traders, survey)


def _stays_full(
    traders: list[Trader], supply: dict[tuple[str, bool], float], survey: Survey
) -> bool:
    """A single delivery is no mistake, so the requestor must be one that keeps asking."""
    first = traders[0]
    station, container = first.station, first.container
    room = container.capacity - container.initial_quantity
    if (
        container.capacity == math.inf
        or 0.0 < supply.get(first.item, 0.0) < room
        or any(each.settings.is_offeror for each in traders)
        or _is_scripted(first, survey)
        or (any(each.settings.exclusive_hook_to_fuel for each in traders) and _burns(first, survey))
    ):
        return False
    return any(
        each.settings.auto_request
        or survey.calls.may(calls.REQUEST_ALL, station, each.settings.name, repeatedly=True)
        for each in traders
    )


def _burns(trader: Trader, survey: Survey) -> bool:
    fuel = trader.station.group.draft.child("fuel")
    if fuel is None:
        return False
    return (
        fuel.is_left_out
        or fuel.value("consumption_rate") > 0
        or calls.BURN in survey.calls.anywhere
    )


def _never_filled(offeror: Trader) -> Diagnostic:
    level = "initial_quantity N"
    if any("mass" in use.command.name for use in offeror.tender.settings.values()):
        level = "initial_mass_quantity MASS"
    help = f"add `{level}` to the container, or fill it by a requestor or `SetCurrentQuantity`"
    if any("hook_to" in key for key in offeror.draft.settings):
        help += "; a hook does not fill it from the platform's own mass"
    return Diagnostic(
        Code.NEVER_FILLED,
        f"the container `{offeror.container.name}` of `{offeror.station.label}` starts empty"
        " and nothing fills it, so its offeror has nothing to give",
        offeror.stock.place,
        help,
        ((offeror.draft.place, "the offeror"),),
    )


def _never_drained(traders: list[Trader]) -> Diagnostic:
    first = traders[0]
    help = "lower it from a script with `SetCurrentQuantity`, or give it an offeror"
    if any(each.settings.exclusive_hook_to_fuel for each in traders):
        help = "give the platform a fuel part with a `consumption_rate`, which burns from it"
    elif any(each.settings.hook_to_fuel for each in traders):
        help = "with `hook_to_fuel` it keeps its own count; write `exclusive_hook_to_fuel`"
        help += ", and a fuel part burns from it"
    elif first.container.is_service:
        help = "make its quantity `unlimited` and ask with `RequestTender`, or " + help
    is_full = first.container.initial_quantity == first.container.capacity
    return Diagnostic(
        Code.NEVER_DRAINED,
        f"the container `{first.container.name}` of `{first.station.label}`"
        f" {'starts full' if is_full else 'fills once'} and is never drained,"
        " so later requests do nothing",
        first.stock.place,
        help,
        ((first.draft.place, "this requestor keeps asking"),),
    )
