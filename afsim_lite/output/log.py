"""Events as lines of text: `TIME EVENT platform Key: value ...`."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Final, final

from afsim_lite.kernel.clock import to_ticks
from afsim_lite.kernel.events import Event, EventKind, Value
from afsim_lite.text.safety import on_one_line

ONE_SECOND: Final = to_ticks(1.0)
# Names repeat, so each is made safe once; scripts can make new ones without end, hence the cap.
MOST_REMEMBERED: Final = 50_000


def seconds_text(ticks: int) -> str:
    """Exact, with no trailing zeros."""
    whole, fraction = ticks // ONE_SECOND, ticks % ONE_SECOND
    if fraction == 0:
        return str(whole)
    return f"{whole}.{str(ONE_SECOND + fraction)[1:].rstrip('0')}"


@final
class Remembered:
    """A function of names, with its recent results kept."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self._function = function
        self._results: dict[str, str] = {}

    def of(self, name: str) -> str:
        result = self._results.get(name)
        if result is None:
            if len(self._results) == MOST_REMEMBERED:
                self._results.clear()
            result = self._results[name] = self._function(name)
        return result


def _as_word(name: str) -> str:
    return on_one_line(json.dumps(name, ensure_ascii=False) if " " in name else name)


@final
class LogFormat:
    """`style` may colour an event's name; `time_text` writes a time in ticks."""

    def __init__(
        self, style: Callable[[str], str] = str, time_text: Callable[[int], str] = seconds_text
    ) -> None:
        self._titles = Remembered(style)
        self._time_text = time_text
        self._words = Remembered(_as_word)
        self._labels: dict[EventKind, list[str]] = {}

    def line(self, event: Event) -> str:
        kind = event.kind
        labels = self._labels.get(kind)
        if labels is None:
            labels = self._labels[kind] = [
                f" {each.title().replace('_', '')}: " for each in kind.logged_fields
            ]
        pieces = [self._time_text(event.time), " ", self._titles.of(kind.name)]
        if event.platform:
            pieces += [" ", self._words.of(event.platform)]
        if event.part:
            pieces += [" Part: ", self._words.of(event.part)]
        for position, label in enumerate(labels):
            value = event.values[position]
            if value is not None and value != "":
                pieces += [label, self._text(value)]
        pieces.append("\n")
        return "".join(pieces)

    def _text(self, value: Value) -> str:
        if isinstance(value, str):
            return self._words.of(value)
        if isinstance(value, bool):
            return "true" if value else "false"
        return format(value, ".12g") if isinstance(value, float) else str(value)
