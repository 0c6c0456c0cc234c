"""`event_output`, `csv_event_output` and `log_file`: the files that a scenario asks for."""

from __future__ import annotations

import re
from typing import NamedTuple

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.observers import read_event
from afsim_lite.builder.unsimulated import Triage, no_effect
from afsim_lite.kernel.events import EventKind
from afsim_lite.models.events import EVENTS
from afsim_lite.syntax import values
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.vocabulary import Command, Kind
from afsim_lite.text.codes import Code

_TIME_FORMAT = re.compile(r"(s|h:m:s)(?:\.([0-9]))?")


class TimeFormat(NamedTuple):
    """With no `decimals`, a time in seconds is exact."""

    is_clock: bool
    decimals: int | None


class FileOutput(NamedTuple):
    """`command` is the one that asked for the file."""

    command: str
    path: str
    origin: str
    events: tuple[EventKind, ...] = ()
    time_format: TimeFormat = TimeFormat(False, None)


def _read_time_format(arguments: Arguments) -> TimeFormat:
    word = arguments.upcoming("a time format")
    match = _TIME_FORMAT.fullmatch(word.text)
    if match is None:
        raise arguments.unexpected(word, "`s`, `h:m:s` or `h:m:s.N`, with N from 0 to 9")
    arguments.take()
    is_clock = match[1] != "s"
    return TimeFormat(is_clock, int(match[2] or 0) if is_clock or match[2] else None)


_EVENTS = Kind(
    "EVENT|all",
    lambda arguments: arguments.take_if("all") or read_event(arguments),
    ("all", *EVENTS),
)
OUTPUT_COMMANDS = [
    Command("file", values.PATH, "The file, inside the output folder; `%d` is the run number."),
    Command("enable", _EVENTS, "Writes these events.", repeatable=True),
    Command("disable", _EVENTS, "Undoes `enable`.", key="enable", repeatable=True),
    Command(
        "time_format",
        Kind("s|h:m:s[.N]", _read_time_format, ("s", "h:m:s")),
        "How times are written; in exact seconds by default.",
    ),
    *no_effect("flush_output", values.FLAG),
]


def file_outputs_of(top: Draft, triage: Triage) -> tuple[FileOutput, ...]:
    found = [_event_output(each, triage) for each in top.each("event_output")]
    log = top.settings.get("log_file")
    if log is not None and log.value.lower() != "stdout":
        found.append(FileOutput("log_file", log.value, log.word.origin))
    return tuple(filter(None, found))


def _event_output(draft: Draft, triage: Triage) -> FileOutput | None:
    enabled: set[str] = set()
    for use in draft.uses("enable"):
        name = use.value.text
        if name != "all" and name not in EVENTS:
            triage.no_effect(name, use.value)
        names = set(EVENTS) if name == "all" else {name}
        enabled = enabled | names if use.command.name == "enable" else enabled - names
    file = draft.settings.get("file")
    if not draft.has_mistakes() and (file is None) == bool(draft.uses("enable")):
        lack, help = (
            ("names no file", "add `file PATH`")
            if file is None
            else ("enables no event", "add `enable all`")
        )
        triage.problems.report(
            Code.NEVER_USED, f"`{draft.name}` {lack}, so it writes none", draft.place, help
        )
    if file is None:
        return None
    events = tuple(kind for name, kind in EVENTS.items() if name in enabled)
    time_format = draft.value("time_format") or TimeFormat(False, None)
    return FileOutput(draft.name, file.value, file.word.origin, events, time_format)
