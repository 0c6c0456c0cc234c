"""A `process` that never gets a message, and one that lets messages fall."""

from collections.abc import Iterator
from itertools import combinations

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.lints.survey import Survey, unanimous
from afsim_lite.builder.wiring import Station, has_links
from afsim_lite.models.message_processor import MessageProcessorSettings, Selector
from afsim_lite.syntax.tree import Use
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic

Criteria = tuple[tuple[str, str | None], ...]


def warnings(survey: Survey) -> Iterator[Diagnostic]:
    stations = survey.wiring.stations
    routers = {s.draft: s for s in stations if isinstance(s.own, MessageProcessorSettings)}
    for router in routers.values():
        yield from _shadowed(router)
    fallbacks = {each: each.uses("internal_link") or each.uses("external_link") for each in routers}
    yield from unanimous(
        (process.definition, _dead_end(process, router, fallback))
        for router, fallback in fallbacks.items()
        for process in router.each("process")
    )
    yield from _unselected(survey)


def _shadowed(router: Station) -> Iterator[Diagnostic]:
    taken: dict[Criteria, Draft] = {}
    for draft, process in zip(router.draft.each("process"), router.own.processes, strict=True):
        takers = [_taker(each, taken) for select in process.selectors for each in _cases(select)]
        if all(takers):
            yield Diagnostic(
                Code.SHADOWED_PROCESS,
                "this `process` is shadowed: an earlier one takes every message that it selects",
                draft.definition.opener,
                "the first match wins, and inherited blocks come first;"
                " put the narrower `process` before the wider one",
                tuple(
                    (each.place, "selected here first") for each in dict.fromkeys(takers) if each
                ),
            )
        for select, selector in zip(draft.each("select"), process.selectors, strict=True):
            for case in _cases(selector) if selector.script is None else ():
                taken.setdefault(case, select)


def _cases(selector: Selector) -> list[Criteria]:
    """Its criteria, once for each of the senders that it allows."""
    given = [("type", selector.type), ("subtype", selector.subtype), *selector.details]
    return [
        tuple(each for each in [*given, ("sender", sender)] if each[1] is not None)
        for sender in selector.senders or [None]
    ]


def _taker(case: Criteria, taken: dict[Criteria, Draft]) -> Draft | None:
    subsets = (each for size in range(len(case) + 1) for each in combinations(case, size))
    return next((taken[each] for each in subsets if each in taken), None)


def _ends_here(handler: Draft, router: Draft) -> bool:
    """Whether a message is neither sent on, nor read by a script, nor dropped on purpose."""
    return not (
        has_links(handler)
        or has_links(router.child("default_routing"))
        or handler.value("ignore_message")
        or handler.child("script")
        or router.child("on_message")
    )


def _dead_end(process: Draft, router: Draft, fallback: list[Use]) -> Diagnostic | None:
    # A delay with no link after it is a plain way to end a journey, unless a link seems to apply.
    if not _ends_here(process, router) or ("delay_time" in process.settings and not fallback):
        return None
    return Diagnostic(
        Code.ROUTED_NOWHERE,
        "the messages that this `process` selects go nowhere: it has no link,"
        " and there is no `default_routing`",
        process.definition.opener,
        "add a link to it, a `default_routing`, or `ignore_message` if they are not wanted",
        tuple(
            (use.span, "this link is only for what no `process` selects") for use in fallback[:1]
        ),
    )


def _unselected(survey: Survey) -> Iterator[Diagnostic]:
    for visit in survey.traffic.visits:
        router = visit.place
        if (
            isinstance(router, Station)
            and isinstance(router.own, MessageProcessorSettings)
            and visit.maker is not None
            and visit.handler is router.draft
            and router.own.processes
            and "delay_time" not in router.draft.settings
            and _ends_here(router.draft, router.draft)
        ):
            yield Diagnostic(
                Code.ROUTED_NOWHERE,
                f"`{visit.kind.type}` messages go nowhere: no `process` of `{router.label}`"
                " selects them, and it has no default link",
                router.draft.place,
                "select them, add `default_routing`, or write"
                " `default_process ignore_message end_default_process` if they are not wanted",
                ((visit.maker.draft.place, "they are made here"),),
            )
