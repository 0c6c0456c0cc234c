"""What each block is for, and how the grammar lets it be written."""

from collections.abc import Iterator
from functools import cache

from afsim_lite.builder.part_types import PartType
from afsim_lite.syntax.outline import VERBS, Outline, scenario_grammar

BLOCKS = {
    "platform_type": "A pattern for platforms, derived from `WSF_PLATFORM` or from another one.",
    "platform": "A thing in the world, with a position and parts.",
    "processor": "A part that runs scripts, handles messages or exchanges goods.",
    "comm": "A part that carries messages between platforms.",
    "sensor": "A part that reports on nearby platforms.",
    "mover": "The part that moves a platform.",
    "fuel": "The part that holds and burns a platform's fuel.",
    "route": "Waypoints for a mover to follow.",
    "mode": "A named set of a sensor's settings.",
    "observer": "Has scripts called on events.",
    "message_table": "Gives sizes to messages by their type.",
    "event_output": "Writes chosen events to a text log.",
    "csv_event_output": "Writes chosen events to a CSV file.",
    "dis_interface": "Joins the run to other simulations over DIS.",
    "dis_exchange": "Settings for exchanges with partners over DIS.",
    "on_message": "Scripts that handle the messages a processor receives, by type.",
    "process": "What to do with the messages that its `select` blocks match.",
    "select": "Conditions that a message must all meet. Several `select` blocks are alternatives.",
    "default_process": "What to do with a message that no `process` selects.",
    "default_routing": "Where messages go when their `process` has no links of its own.",
    "container": "A store of one commodity or service.",
    "commodity": "The goods that a container holds, with its capacity and rate.",
    "service": "The service that a container provides or takes, with its capacity and rate.",
    "transactor": "Offers from a container, or asks for it to be filled.",
    "script": "A function; or, inside a message block, the statements to run on the message.",
    "script_variables": "Variables that each instance keeps for the whole run.",
    "execute": "Statements that run at a set time, or at intervals.",
    "on_initialize": "Statements that run once, when the platform or processor starts.",
    "on_initialize2": "Statements that run once, after every `on_initialize`.",
    "on_update": "Statements that run at each `update_interval`.",
    "on_arrival": "Statements that run when the platform reaches where a script sent it.",
    "on_bingo": "Statements that run when the fuel falls to `bingo_quantity`.",
    "on_reserve": "Statements that run when the fuel falls to `reserve_quantity`.",
    "on_empty": "Statements that run when the fuel is used up.",
}
VERB_DESCRIPTIONS = {
    "add": "Gives a platform a part that its type lacks.",
    "edit": "Changes something that was inherited or defined earlier.",
}
_SLOT_USAGE = {"FUNCTION": "TYPE Name(TYPE parameter, ...) STATEMENTS"}


def block_usage(title: str, header: Outline) -> str:
    """`header` is the point in the grammar just after the words of `title`."""
    words = [title]
    while not header.closer:
        words.append(_SLOT_USAGE.get(header.slot, header.slot or "WHEN"))
        header = header.after(header.slot or header.commands)
    holds_more = header.commands or header.openers
    return " ".join([*words, *(["..."] if holds_more else []), header.closer])


def headers_in(body: Outline) -> Iterator[tuple[str, Outline]]:
    """Each way to open a block in another one, such as `add comm`."""
    for keyword in sorted(body.openers):
        header = body.after_word(keyword)
        if keyword in VERBS:
            yield from (
                (f"{keyword} {noun}", header.after_word(noun)) for noun in sorted(header.openers)
            )
        else:
            yield keyword, header


def may_hold(part_type: PartType, keyword: str) -> bool:
    """Whether a type of part takes a block that the grammar allows in its kind."""
    return any(keyword in _keywords_by_rule().get(rule, ()) for rule in part_type.blocks)


@cache
def _keywords_by_rule() -> dict[str, set[str]]:
    grammar = scenario_grammar()
    found: dict[str, set[str]] = {}
    for rule in grammar.parser.rules:
        words = (grammar.words[each.name] for each in rule.expansion if each.name in grammar.words)
        found.setdefault(str(rule.origin.name), set()).update(words)
    return found
