"""The commands that stand outside any block, and `message_table`."""

from __future__ import annotations

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.unsimulated import SIGNATURES, no_effect, not_simulated
from afsim_lite.syntax import values
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.vocabulary import Command, Kind
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Problems


def _read_date(arguments: Arguments) -> None:
    arguments.name("a month")
    values.read_integer(arguments, 1)
    values.read_integer(arguments, 0)


def _read_sized_type(arguments: Arguments) -> tuple[str, float]:
    type = arguments.name("a message type")
    arguments.choice(("size",))
    return type.text, values.DATA_SIZE.read(arguments)


TOP_COMMANDS = [
    Command("end_time", values.TIME, "When the run ends. Events at that time still happen.", 60.0),
    Command("random_seed", values.integer(0), "What all random streams derive from.", 1),
    Command("initial_run_number", values.integer(0), "The number of the first run.", 1),
    Command(
        "final_run_number", values.integer(0), "The number of the last run; by default the first."
    ),
    Command("number_of_runs", values.integer(1), "The same, as a count.", key="final_run_number"),
    Command("realtime", values.fixed(True), "Paces `run` by the wall clock.", False),
    Command("non-realtime", values.fixed(False), "Runs as fast as it can.", key="realtime"),
    Command(
        "clock_rate",
        values.real(values.POSITIVE),
        "Simulated seconds to a second of the wall clock, in a paced run.",
        1.0,
    ),
    Command("simulation_name", values.NAME, "A title for the summary and the trace.", ""),
    Command(
        "log_file",
        values.PATH._replace(usage="PATH|stdout"),
        "Also writes what scripts print to this file.",
    ),
    *no_effect("start_date", Kind("MONTH DAY YEAR", _read_date)),
    *no_effect("start_time", values.TIME),
    *no_effect("event_pipe antenna_pattern"),
    *SIGNATURES,
    *not_simulated("weapon weapon_effects network zone zone_set router terrain"),
]
MESSAGE_TABLE_COMMANDS = [
    Command(
        "default_size", values.DATA_SIZE, "The size of a message whose type is not listed.", 0.0
    ),
    Command(
        "type",
        Kind("TYPE size DATA-SIZE", _read_sized_type, ("size",)),
        "The size of a type's messages.",
        repeatable=True,
    ),
]


def run_numbers(top: Draft, problems: Problems) -> range:
    first = top.value("initial_run_number")
    last = top.settings.get("final_run_number")
    if last is None or last.command.name == "number_of_runs":
        return range(first, first + (1 if last is None else last.value))
    if last.value < first:
        problem = f"`final_run_number` is below the `initial_run_number` of {first}"
        problems.report(Code.CONFLICTING_COMMANDS, problem, last.span)
    return range(first, last.value + 1)


def clock_rate(top: Draft, has_link: bool, problems: Problems) -> float | None:
    """None for a run that is not paced."""
    choice, rate = top.settings.get("realtime"), top.settings.get("clock_rate")
    if has_link and choice is not None and not choice.value:
        problem = "`non-realtime` has no effect: a DIS link paces the run by the wall clock"
        problems.report(Code.NEVER_USED, problem, choice.word, "to go faster, set `clock_rate`")
    elif not has_link and choice is None and rate is not None:
        problem = "`clock_rate` has no effect, since the run is not paced"
        problems.report(Code.NEVER_USED, problem, rate.word, "add `realtime`")
    return top.value("clock_rate") if has_link or top.value("realtime") else None


def message_sizes(top: Draft) -> tuple[dict[str, float], float]:
    """The sizes by type, and the default."""
    table = top.child("message_table")
    if table is None:
        return {}, 0.0
    return dict(use.value for use in table.uses("type")), table.value("default_size")
