"""Events as the lines of a trace."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from typing import Final, final

from afsim_lite.kernel.events import Event, EventKind, Value
from afsim_lite.output.log import Remembered, seconds_text

PIECES_PER_WRITE: Final = 20_000


def _quoted(name: str) -> str:
    return json.dumps(name) if name else "null"


@final
class TraceLines:
    """Gathers lines and hands them to `write` in bulk. `place` rewrites an event's origin."""

    def __init__(self, write: Callable[[str], object], place: Callable[[str], str]) -> None:
        self._write = write
        self._names = Remembered(_quoted)
        self._strings = Remembered(json.dumps)
        self._origins = Remembered(lambda origin: _quoted(place(origin)))
        self._keys: dict[EventKind, list[str]] = {}
        self._pieces: list[str] = []
        self._time = 0
        self._time_text = "0"

    def add(self, event: Event) -> None:
        kind = event.kind
        keys = self._keys.get(kind)
        if keys is None:
            keys = self._keys[kind] = [f',"{field}":' for field in kind.fields]
        if event.time != self._time:
            self._time = event.time
            self._time_text = seconds_text(event.time)
        cause = str(event.cause) if event.cause else "null"
        pieces = self._pieces
        pieces.append(
            f'{{"seq":{event.seq},"time":{self._time_text},"event":"{kind.name}"'
            f',"platform":{self._names.of(event.platform)},"part":{self._names.of(event.part)}'
            f',"cause":{cause},"source":{self._origins.of(event.origin)}'
        )
        for position, value in enumerate(event.values):
            pieces.append(keys[position])
            pieces.append(self._text(value))
        pieces.append("}\n")
        if len(pieces) > PIECES_PER_WRITE:
            self.flush()

    def flush(self) -> None:
        text = "".join(self._pieces)
        self._pieces = []
        self._write(text)

    def _text(self, value: Value) -> str:
        if isinstance(value, str):
            return self._strings.of(value)
        if isinstance(value, bool):
            return "true" if value else "false"
        if value is None or (isinstance(value, float) and not math.isfinite(value)):
            return "null"
        return str(value)
