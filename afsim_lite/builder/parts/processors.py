"""The script processor, the delay processor and the message source."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.links import EXTERNAL_LINKS
from afsim_lite.builder.part_types import PartType
from afsim_lite.builder.parts.queues import SERVERS, WAITING
from afsim_lite.builder.random_values import RANDOM_PERIOD, TIME_DISTRIBUTION, count
from afsim_lite.builder.scripting import UPDATE_INTERVAL
from afsim_lite.builder.site import Site
from afsim_lite.kernel.streams import constant
from afsim_lite.models.delay_processor import DelayProcessor, DelaySettings
from afsim_lite.models.message import INITIAL_TYPES, PLAIN, SIZE_UNSET
from afsim_lite.models.processor import Handlers, Processor, ProcessorSettings
from afsim_lite.models.queue import UNLIMITED, QueueSettings
from afsim_lite.models.source import MessageSource, SourceSettings
from afsim_lite.scripts.unit import Role
from afsim_lite.syntax import values
from afsim_lite.syntax.tree import Block, Use
from afsim_lite.syntax.vocabulary import Command
from afsim_lite.text.codes import Code

ON_MESSAGE_COMMANDS = [
    Command(
        "type",
        values.name("TYPE"),
        "The next script handles messages of this type.",
        repeatable=True,
    ),
    Command("subtype", values.name("SUBTYPE"), "Narrows the `type` before it.", repeatable=True),
    Command(
        "default",
        values.fixed(None),
        "The next script handles what no other entry does.",
        repeatable=True,
    ),
]


def processor_type(
    name: str,
    description: str,
    model: Callable[[Any, Any, Any], Any],
    settle: Callable[[Draft, Site], object],
    *,
    script_class: str = "WsfProcessor",
    commands: Iterable[Command] = (),
    blocks: Iterable[str] = (),
) -> None:
    """Declares a type that also takes all that the script processor does."""
    PartType(
        "processor",
        name,
        description,
        script_class=script_class,
        model=model,
        settle=settle,
        commands=[*commands, UPDATE_INTERVAL, *EXTERNAL_LINKS],
        blocks=[*blocks, "function", "variables", "execute", "hook", "on_message"],
    )


def settle_processor(draft: Draft, site: Site) -> ProcessorSettings:
    entries = draft.child("on_message")
    return ProcessorSettings(None if entries is None else _handlers(entries.definition, site))


def _handlers(block: Block, site: Site) -> Handlers:
    handlers = Handlers()
    selectors: list[Use] = []
    for item in block.items:
        if isinstance(item, Use):
            selectors.append(item)
        elif isinstance(item, Block):
            _add_handler(handlers, selectors, item, site)
            selectors = []
    if selectors and not block.has_strays():
        problem = f"`{selectors[0].word.text}` has no `script` after it"
        site.problems.report(
            Code.MISSING_COMMAND, problem, selectors[0].span, "add `script ... end_script`"
        )
    return handlers


def _add_handler(handlers: Handlers, selectors: list[Use], block: Block, site: Site) -> None:
    script = site.script(block, Role("on_message", has_message=True))
    names = [use.command.name for use in selectors]
    for position, use in enumerate(selectors):
        if names[position] == "type":
            has_subtype = names[position + 1 : position + 2] == ["subtype"]
            subtype = selectors[position + 1].value.text if has_subtype else None
            if not handlers.add(use.value.text, subtype, script):
                problem = (
                    f"an earlier entry already handles `{use.value.text}`, so this one never does"
                )
                site.problems.report(
                    Code.NEVER_USED, problem, use.span, "put the narrower entry first"
                )
        elif names[position] == "subtype" and names[position - 1 : position] != ["type"]:
            site.problems.report(Code.MISSING_COMMAND, "`subtype` must follow a `type`", use.word)
    if not names or "default" in names:
        if handlers.default is None:
            handlers.default = script
        else:
            problem = "`on_message` already has a default script, so this one is never the default"
            site.problems.report(Code.NEVER_USED, problem, block.opener, "give it a `type`")


def _settle_delay(draft: Draft, site: Site) -> DelaySettings:
    queue = site.fill(QueueSettings, draft)
    return site.fill(DelaySettings, draft, processor=settle_processor(draft, site), queue=queue)


def _settle_source(draft: Draft, site: Site) -> SourceSettings:
    site.require(draft, "interval")
    return site.fill(SourceSettings, draft, processor=settle_processor(draft, site))


processor_type(
    "WSF_SCRIPT_PROCESSOR",
    "Runs scripts, and forwards each message at once.",
    Processor,
    settle_processor,
)
processor_type(
    "WSF_DELAY_PROCESSOR",
    "A service station: every message goes through the queue and leaves by all its links.",
    DelayProcessor,
    _settle_delay,
    script_class="WsfDelayProcessor",
    commands=[
        Command(
            "time_distribution",
            TIME_DISTRIBUTION,
            "How long a server keeps a message.",
            constant(0.0),
        ),
        SERVERS,
        *WAITING,
    ],
)
processor_type(
    "LITE_MESSAGE_SOURCE",
    "Makes messages and sends them over its links.",
    MessageSource,
    _settle_source,
    commands=[
        Command("interval", RANDOM_PERIOD, "The time before each message. Required."),
        Command("message_type", values.name("TYPE"), "The messages' type.", INITIAL_TYPES[PLAIN]),
        Command("message_subtype", values.name("SUBTYPE"), "The messages' subtype.", ""),
        Command(
            "message_size",
            values.DATA_SIZE,
            "The messages' size; else that in `message_table`.",
            SIZE_UNSET,
        ),
        Command("message_priority", count(-values.LARGEST_INTEGER), "The messages' priority.", 0),
        Command("maximum_count", count(0), "How many messages to make in all.", UNLIMITED),
    ],
)
