"""The `observer` block."""

from __future__ import annotations

import re

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.site import Site
from afsim_lite.builder.unsimulated import Triage
from afsim_lite.kernel.events import EventKind
from afsim_lite.models.events import EVENTS
from afsim_lite.scripts.observers import Observer, can_observe, default_script_name
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.vocabulary import Command, Kind
from afsim_lite.text.codes import Code
from afsim_lite.text.sources import Span
from afsim_lite.text.spelling import suggestion, typo_of
from afsim_lite.text.words import Word

# Events of what is not modelled. They never happen, so listening for one changes nothing.
_FOREIGN_EVENT = re.compile("(WEAPON|SENSOR|JAMMING|LOCAL_TRACK)_[A-Z_]+")


def read_event(arguments: Arguments) -> Word:
    word = arguments.upcoming("an event")
    if word.text not in EVENTS and (
        not _FOREIGN_EVENT.fullmatch(word.text) or typo_of(word.text, EVENTS)
    ):
        raise arguments.unexpected(word, "an event", suggestion(word.text, EVENTS, "events"))
    return arguments.take()


def _read_subscription(arguments: Arguments) -> tuple[Word, Word | None]:
    event = read_event(arguments)
    following = arguments.words.peek()
    is_over = following.is_end or arguments.is_keyword(following)
    return event, None if is_over else arguments.take()


_SUBSCRIPTION = Kind("EVENT [SCRIPT]", _read_subscription, tuple(EVENTS))
OBSERVER_COMMANDS = [
    Command(
        "enable", _SUBSCRIPTION, "Calls a top-level script on each such event.", repeatable=True
    ),
    Command("disable", _SUBSCRIPTION, "Undoes `enable`.", key="enable", repeatable=True),
]


def observers_of(top: Draft, site: Site, triage: Triage) -> tuple[Observer, ...]:
    enabled: dict[EventKind, dict[str, Span]] = {}
    for use in (use for block in top.each("observer") for use in block.uses("enable")):
        event, script = use.value
        kind = EVENTS.get(event.text)
        if kind is None:
            triage.no_effect(event.text, event)
        elif not kind.is_observable:
            problem = f"{kind.name} goes to logs and traces only, and cannot be observed"
            site.problems.report(Code.INVALID_VALUE, problem, event)
        elif use.command.name == "enable":
            name = script.text if script else default_script_name(kind)
            enabled.setdefault(kind, {})[name] = script or event
        elif script is None:
            enabled.pop(kind, None)
        else:
            enabled.get(kind, {}).pop(script.text, None)
    found = (
        _observer(kind, name, at, top, site)
        for kind, scripts in enabled.items()
        for name, at in scripts.items()
    )
    return tuple(each for each in found if each is not None)


def _observer(kind: EventKind, name: str, at: Span, top: Draft, site: Site) -> Observer | None:
    function = top.child("function", name)
    form = f"script void {name}({', '.join(kind.parameters)})"
    if function is None:
        if not site.scope.may_hide(name):
            match = site.drafting.hints.get(at, typo_of, name, site.scope.functions)
            help = f"did you mean `{match}`?" if match else f"define `{form}` at the top level"
            site.problems.report(Code.UNDEFINED_NAME, f"there is no script `{name}`", at, help)
        return None
    parameters = site.scope.functions[name].parameters
    if not can_observe(kind, parameters):
        problem = f"the parameters of `{name}` do not fit {kind.name}"
        help = f"declare them as in `{form}`, or only the first few"
        site.problems.report(
            Code.SCRIPT_TYPE, problem, at, help, ((function.place, "defined here"),)
        )
    return Observer(kind, site.compiler.function(function.definition, site.scope), parameters)
