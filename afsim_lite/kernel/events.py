"""The stream of events that logs, traces and observer scripts listen to."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import final

from afsim_lite.kernel.scheduler import Scheduler

Value = str | int | float | bool | None


@final
class EventKind:
    """One kind of event, declared once for the log, the trace, observers and the manual.

    `fields` name its values in a trace; a text log leaves out those after a `|`. `parameters` are
    the script types that an observer gets, or None if the event cannot be observed.
    """

    def __init__(self, name: str, fields: str, parameters: str | None, description: str) -> None:
        self.name = name
        self.fields = tuple(fields.replace("|", " ").split())
        self.logged_fields = tuple(fields.partition("|")[0].split())
        self.is_observable = parameters is not None
        self.parameters = tuple((parameters or "").split())
        self.description = description


@final
class Event:
    """Something that happened. `time` is in ticks, and `cause` is an earlier `seq` or 0."""

    def __init__(
        self,
        kind: EventKind,
        seq: int,
        time: int,
        cause: int,
        platform: str,
        part: str,
        origin: str,
        values: tuple[Value, ...],
        arguments: tuple[object, ...],
    ) -> None:
        self.kind = kind
        self.seq = seq
        self.time = time
        self.cause = cause
        self.platform = platform
        self.part = part
        self.origin = origin
        self.values = values
        self.arguments = arguments

    def fields(self) -> dict[str, Value]:
        return dict(zip(self.kind.fields, self.values, strict=True))


Listener = Callable[[Event], None]


@final
class EventStream:
    """Numbers events and hands them out. Models test `active` before they prepare one."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.active = False
        self.count = 0
        self._scheduler = scheduler
        self._listeners: dict[EventKind, list[Listener]] = {}

    def subscribe(self, kinds: Iterable[EventKind], listener: Listener) -> None:
        """Listeners are called in the order in which they subscribed."""
        for kind in kinds:
            self._listeners.setdefault(kind, []).append(listener)
            self.active = True

    def is_heard(self, kind: EventKind) -> bool:
        return kind in self._listeners

    def emit(
        self,
        kind: EventKind,
        platform: str,
        part: str,
        origin: str,
        values: tuple[Value, ...],
        arguments: tuple[object, ...],
    ) -> None:
        """Reports an event, which becomes the cause of what happens next."""
        listeners = self._listeners.get(kind)
        if listeners is None:
            return
        scheduler = self._scheduler
        self.count += 1
        seq = self.count
        event = Event(
            kind, seq, scheduler.now, scheduler.cause, platform, part, origin, values, arguments
        )
        scheduler.cause = seq
        for listener in listeners:
            listener(event)
            scheduler.cause = seq
