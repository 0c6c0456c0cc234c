"""Scripts that are called on events."""

from __future__ import annotations

from typing import Any, NamedTuple

from afsim_lite.kernel.events import Event, EventKind
from afsim_lite.models.host import Script
from afsim_lite.models.message import Message
from afsim_lite.models.world import World
from afsim_lite.scripts.classes import derives_from, descendants
from afsim_lite.scripts.types import DOUBLE, UNKNOWN, Type


class Observer(NamedTuple):
    kind: EventKind
    script: Script
    parameters: tuple[Type, ...]


def default_script_name(kind: EventKind) -> str:
    return kind.name.title().replace("_", "")


def can_observe(kind: EventKind, parameters: tuple[Type, ...]) -> bool:
    """A script may declare the first few parameters, each as its class, a base or a subclass."""
    return len(parameters) <= len(kind.parameters) and all(
        declared in (UNKNOWN, Type(given))
        or (declared == DOUBLE and given == "int")
        or derives_from(given, declared.name)
        or derives_from(declared.name, given)
        for declared, given in zip(parameters, kind.parameters, strict=False)
    )


def attach(observer: Observer, world: World) -> None:
    kind, script, parameters = observer
    selected = [
        (position, descendants(declared.name))
        for position, declared in enumerate(parameters)
        if declared.is_object and not derives_from(kind.parameters[position], declared.name)
    ]

    def notify(event: Event) -> None:
        arguments: Any = event.arguments
        if all(arguments[position].script_class in classes for position, classes in selected):
            world.top.call(script, tuple(map(_passed, arguments, parameters)))

    world.events.subscribe([kind], notify)


def _passed(argument: Any, declared: Type) -> Any:
    if isinstance(argument, Message):
        return argument.copy()
    return float(argument) if declared == DOUBLE else argument
