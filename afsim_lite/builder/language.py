"""Gathers the commands of every block under the grammar's terminal for them."""

from functools import cache

from afsim_lite.builder import parts
from afsim_lite.builder.dis_interface import DIS_COMMANDS, DIS_EXCHANGE_COMMANDS
from afsim_lite.builder.file_outputs import OUTPUT_COMMANDS
from afsim_lite.builder.observers import OBSERVER_COMMANDS
from afsim_lite.builder.part_types import EVERY_PART, PART_TYPES
from afsim_lite.builder.parts import exchange_commands
from afsim_lite.builder.platform_commands import PLATFORM_COMMANDS
from afsim_lite.builder.scripting import EXECUTE_COMMANDS
from afsim_lite.builder.top_level import MESSAGE_TABLE_COMMANDS, TOP_COMMANDS
from afsim_lite.scripts.classes import CLASSES
from afsim_lite.scripts.type_names import TYPE_NAMES
from afsim_lite.syntax.outline import scenario_grammar
from afsim_lite.syntax.vocabulary import Commands, Vocabulary, by_name

_BLOCKS = {
    "TOP": TOP_COMMANDS,
    "OBSERVER": OBSERVER_COMMANDS,
    "MESSAGE_TABLE": MESSAGE_TABLE_COMMANDS,
    "EXECUTE": EXECUTE_COMMANDS,
    "PLATFORM": PLATFORM_COMMANDS,
    "ON_MESSAGE": parts.processors.ON_MESSAGE_COMMANDS,
    "PROCESS": parts.message_processor.PROCESS_COMMANDS,
    "SELECT": parts.message_processor.SELECT_COMMANDS,
    "ROUTING": parts.message_processor.ROUTING_COMMANDS,
    "ROUTE": parts.movers.ROUTE_COMMANDS,
    "MODE": parts.sensors.MODE_COMMANDS,
    "OUTPUT": OUTPUT_COMMANDS,
    "DIS": DIS_COMMANDS,
    "DIS_EXCHANGE": DIS_EXCHANGE_COMMANDS,
    "CONTAINER": exchange_commands.CONTAINER_COMMANDS,
    "TRANSACTOR": exchange_commands.TRANSACTOR_COMMANDS,
    "TENDER": exchange_commands.TENDER_COMMANDS,
} | {
    kind.upper(): [
        *EVERY_PART,
        *(command for each in types.values() for command in each.commands.values()),
    ]
    for kind, types in PART_TYPES.items()
}

VOCABULARY = Vocabulary(
    {f"{block}_COMMAND": by_name(commands) for block, commands in _BLOCKS.items()},
    frozenset([*TYPE_NAMES, *(each.name for each in CLASSES.values() if not each.is_global)]),
)


@cache
def commands_in(keyword: str) -> Commands:
    """The commands of the block that a keyword opens; the empty string is the top level."""
    terminal = (
        "EXECUTE_COMMAND" if keyword == "execute" else scenario_grammar().bodies[keyword].commands
    )
    return VOCABULARY.commands.get(terminal, {})
