"""WSF_EXCHANGE_PROCESSOR."""

from __future__ import annotations

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.parts.exchange_commands import (
    OFFEROR_COMMANDS,
    PROCESSOR_COMMANDS,
    REQUESTOR_COMMANDS,
)
from afsim_lite.builder.parts.processors import processor_type, settle_processor
from afsim_lite.builder.random_values import Reference
from afsim_lite.builder.site import Site
from afsim_lite.models.exchange.container import ContainerSettings
from afsim_lite.models.exchange.market import CAPABILITIES
from afsim_lite.models.exchange.pace import Pace
from afsim_lite.models.exchange.processor import ExchangeProcessor, ExchangeSettings
from afsim_lite.models.exchange.transactor import TransactorSettings
from afsim_lite.models.host import Script
from afsim_lite.scripts.types import UNKNOWN, Type
from afsim_lite.syntax.tree import Use
from afsim_lite.syntax.vocabulary import Command
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Problems

MASSES = ("fuel", "payload")
CALLBACKS = ("on_exchange_completed", "on_request_failed")


def _settle(draft: Draft, site: Site) -> ExchangeSettings:
    found = (_container(each, site) for each in draft.each("container"))
    containers = {each.name: each for each in found if each is not None}
    _check_interval_for(draft.settings.get("auto_request"), draft, site)
    pairings = dict.fromkeys(use.value for use in draft.uses("pairing"))
    return site.fill(
        ExchangeSettings,
        draft,
        processor=settle_processor(draft, site),
        containers=tuple(containers.values()),
        transactors=tuple(
            _transactor(each, draft, containers, site) for each in draft.each("transactor")
        ),
        pairings=tuple(each for each in pairings if each.capability in CAPABILITIES),
        callbacks=_callbacks(draft, site),
    )


def _container(draft: Draft, site: Site) -> ContainerSettings | None:
    """An edit's tender changes only what it gives, unless it names another item."""
    tender: Draft | None = None
    capacity: Use | None = None
    initial: Use | None = None
    pace: Pace | Reference = 0.0
    for block in draft.blocks:
        for extra in list(block.blocks())[1:]:
            problem = f"`container {draft.name}` holds exactly one commodity or service"
            site.problems.report(
                Code.CONFLICTING_COMMANDS, problem, extra.opener, "give this one its own container"
            )
        for item in block.items:
            if isinstance(item, Use):
                initial = item
            elif item in draft.children:
                earlier, tender = tender, draft.children[item]
                if earlier is not None and _item(earlier) != _item(tender):
                    capacity, pace = None, 0.0
                plain, maximum = (
                    tender.settings.get("quantity"),
                    tender.settings.get("maximum_quantity"),
                )
                capacity = maximum or plain or capacity
                initial = plain if plain and maximum and initial not in block.items else initial
                pace = tender.value("rate") if "rate" in tender.settings else pace
    if tender is None:
        site.report_missing(draft, "a `commodity` or a `service`")
    elif capacity is None:
        site.report_missing(tender, "a quantity, which is the capacity", "add `maximum_quantity N`")
    if tender is None or capacity is None:
        return None
    if initial is not None and initial.value > capacity.value:
        problem = f"`{initial.word.text}` is more than the capacity of {capacity.value:.12g}"
        related = ((capacity.span, "the capacity"),)
        site.problems.report(Code.CONFLICTING_COMMANDS, problem, initial.span, "", related)
    return ContainerSettings(
        draft.name,
        *_item(tender),
        capacity.value,
        initial.value if initial else 0.0,
        site.resolved(pace),
    )


def _item(tender: Draft) -> tuple[str, bool]:
    return tender.name, tender.definition.keyword == "service"


def _transactor(
    draft: Draft, processor: Draft, containers: dict[str, ContainerSettings], site: Site
) -> TransactorSettings:
    is_offeror = _direction(draft, site)
    if site.require(draft, "container_name"):
        name = draft.settings["container_name"].value
        if processor.child("container", name.text) is None and not processor.is_incomplete:
            site.drafting.report_undefined("container", name, processor.child_names("container"))
        elif name.text in containers and containers[name.text].is_service:
            for use in _hooks(draft, "hook_to") + _hooks(draft, "exclusive_hook_to"):
                problem = f"`{use.word.text}` needs a mass, but `{name.text}` holds a service"
                site.problems.report(Code.CONFLICTING_COMMANDS, problem, use.word)
    automatic = draft.settings.get("auto_request") or processor.settings.get("auto_request")
    auto_request = not is_offeror and automatic is not None and automatic.value
    if not is_offeror and not processor.value("auto_request"):
        _check_interval_for(automatic, processor, site)
    if "request_below" in draft.settings and not is_offeror and automatic is None:
        problem = "`request_below` has no effect without `auto_request true`"
        site.problems.report(Code.NEVER_USED, problem, draft.settings["request_below"].word)
    is_exclusive = bool(_hooks(draft, "exclusive_hook_to"))
    for use in _hooks(draft, "hook_to") if is_exclusive else ():
        if not draft.value(f"exclusive_{use.word.text}"):
            problem = f"`{use.word.text}` has no effect beside an exclusive hook"
            help = "remove it: the container's mass would be counted twice"
            site.problems.report(Code.NEVER_USED, problem, use.word, help)
    return site.fill(
        TransactorSettings,
        draft,
        name=draft.name,
        is_offeror=is_offeror,
        pace=site.resolved(draft.value("rate")),
        auto_request=auto_request,
        hook_to_fuel=draft.value("hook_to_fuel") and not is_exclusive,
        hook_to_payload=draft.value("hook_to_payload") and not is_exclusive,
        origin=draft.origin,
    )


def _check_interval_for(automatic: Use | None, processor: Draft, site: Site) -> None:
    has_interval = processor.value("update_interval") or processor.has_mistakes()
    if automatic is not None and automatic.value and not has_interval:
        problem = "`auto_request` needs an `update_interval` in its processor"
        site.problems.report(
            Code.MISSING_COMMAND, problem, automatic.word, "add `update_interval TIME`"
        )


def _direction(draft: Draft, site: Site) -> bool:
    uses = draft.uses("is_offeror")
    if not uses:
        site.report_missing(draft, "`is_offeror` or `is_requestor`")
        return False
    first = uses[0]
    for use in uses:
        if use.value != first.value:
            problem = f"`{use.word.text}` cannot change the direction of `transactor {draft.name}`"
            related = ((first.word, "the direction was set here"),)
            site.problems.report(
                Code.CONFLICTING_COMMANDS, problem, use.word, "add a second transactor", related
            )
    for command in REQUESTOR_COMMANDS if first.value else OFFEROR_COMMANDS:
        if command.name in draft.settings and draft.value(command.name):
            problem = f"`{command.name}` has no effect on a transactor that `{first.word.text}`"
            site.problems.report(Code.NEVER_USED, problem, draft.settings[command.name].word)
    return bool(first.value)


def _hooks(transactor: Draft, form: str) -> list[Use]:
    return [
        transactor.settings[f"{form}_{mass}"]
        for mass in MASSES
        if transactor.value(f"{form}_{mass}")
    ]


def check_mass_claims(platform: Draft, problems: Problems) -> None:
    """One container at most may be each mass of a platform, and no container may be both."""
    claims = (
        ((processor.name, transactor.value("container_name")), use)
        for processor in platform.each("part")
        for transactor in processor.each("transactor")
        for use in _hooks(transactor, "exclusive_hook_to")
    )
    first_claims: dict[Command, tuple[tuple[str, str], Use]] = {}
    for container, use in claims:
        for other, earlier in first_claims.values():
            if (other == container) != (earlier.command is use.command):
                clash = (
                    "a container cannot be two masses"
                    if other == container
                    else "two containers claim the same mass"
                )
                problem, related = f"`{use.word.text}`: {clash}", (earlier.word, "the other claim")
                problems.report(Code.CONFLICTING_COMMANDS, problem, use.word, "", (related,))
        first_claims.setdefault(use.command, (container, use))


def _callbacks(draft: Draft, site: Site) -> dict[str, Script]:
    callbacks = {}
    for name in CALLBACKS:
        function = draft.child("function", name)
        if function is None:
            continue
        if site.scope.functions[name].parameters not in ((Type("Query"),), (UNKNOWN,)):
            help = f"write `script void {name}(Query q)`"
            site.problems.report(
                Code.SCRIPT_TYPE, f"`{name}` takes one `Query`", function.place, help
            )
        callbacks[name] = site.compiler.function(function.definition, site.scope)
    return callbacks


processor_type(
    "WSF_EXCHANGE_PROCESSOR",
    "Moves a commodity or a service between platforms, at a negotiated quantity and rate.",
    ExchangeProcessor,
    _settle,
    script_class="WsfExchangeProcessor",
    commands=PROCESSOR_COMMANDS,
    blocks=["container", "transactor"],
)
