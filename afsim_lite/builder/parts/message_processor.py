"""WSF_MESSAGE_PROCESSOR."""

from __future__ import annotations

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.links import EXTERNAL_LINKS, INTERNAL_LINKS
from afsim_lite.builder.parts.processors import processor_type, settle_processor
from afsim_lite.builder.parts.queues import SERVERS, WAITING
from afsim_lite.builder.random_values import RANDOM_TIME
from afsim_lite.builder.site import Site
from afsim_lite.kernel.streams import constant
from afsim_lite.models.host import Script
from afsim_lite.models.message_processor import (
    MessageProcessor,
    MessageProcessorSettings,
    ProcessSettings,
    Selector,
)
from afsim_lite.models.queue import QueueSettings
from afsim_lite.scripts.types import BOOL
from afsim_lite.scripts.unit import Role
from afsim_lite.syntax import values
from afsim_lite.syntax.tree import Block, Use
from afsim_lite.syntax.vocabulary import Command
from afsim_lite.text.codes import Code
from afsim_lite.text.words import Word

ROUTING_COMMANDS = [*INTERNAL_LINKS, *EXTERNAL_LINKS]
_ACTIONS = [
    Command(
        "ignore_message",
        values.fixed(True),
        "Drops the message: no delay, script or routing.",
        False,
    ),
    Command(
        "delay_time",
        RANDOM_TIME,
        "How long a server keeps it. Zero needs no server.",
        constant(0.0),
    ),
]
PROCESS_COMMANDS = [*_ACTIONS, *ROUTING_COMMANDS]
_DETAILS = [
    Command(
        "sensor_name", values.NAME, "A track, image or video message from a sensor of this name."
    ),
    Command("sensor_type", values.name("TYPE"), "The same, by the sensor's type."),
    Command("sensor_mode", values.name("MODE"), "The same, by the sensor's mode."),
    Command("system_name", values.NAME, "A status message about this system."),
]
SELECT_COMMANDS = [
    Command("type", values.name("TYPE"), "The message has this type."),
    Command("subtype", values.name("SUBTYPE"), "The message has this subtype."),
    *_DETAILS,
    Command(
        "sender",
        values.choice("commander", "peer", "subordinate", "self"),
        "The sender is this to the platform, in the default chain. Several are alternatives.",
        repeatable=True,
    ),
]


def _settle(draft: Draft, site: Site) -> MessageProcessorSettings:
    for process in draft.each("process"):
        if not any(process.each("select")):
            site.report_missing(process, "a `select`", "add one, or write `default_process`")
    return MessageProcessorSettings(
        processor=settle_processor(draft, site),
        queue=site.fill(QueueSettings, draft),
        processes=tuple(_process(each, site) for each in draft.each("process")),
        default_process=_process(draft, site),
        default_routing=site.links.links_of(draft.child("default_routing")),
    )


def _process(draft: Draft, site: Site) -> ProcessSettings:
    return site.fill(
        ProcessSettings,
        draft,
        selectors=tuple(_selector(each, site) for each in draft.each("select")),
        script=_script(draft, site, Role("process", has_message=True)),
        links=site.links.links_of(draft),
        origin=draft.origin,
    )


def _selector(draft: Draft, site: Site) -> Selector:
    _check_criteria_stand_once(draft.definition, site)
    details = [
        (each.name, draft.value(each.name)) for each in _DETAILS if each.name in draft.settings
    ]
    return Selector(
        draft.value("type"),
        draft.value("subtype"),
        tuple(details),
        tuple(use.value for use in draft.uses("sender")),
        _script(draft, site, Role("select", BOOL, has_message=True)),
    )


def _check_criteria_stand_once(select: Block, site: Site) -> None:
    seen: dict[str, Word] = {}
    for item in select.items:
        if isinstance(item, Block) or (isinstance(item, Use) and not item.command.repeatable):
            word = item.opener if isinstance(item, Block) else item.word
            first = seen.setdefault(word.text, word)
            if first is not word:
                site.problems.report(
                    Code.CONFLICTING_COMMANDS,
                    f"`{word.text}` stands twice in one `select`, all of whose criteria must hold",
                    word,
                    "for an alternative, write another `select`",
                    ((first, "first given here"),),
                )


def _script(draft: Draft, site: Site, role: Role) -> Script | None:
    script = draft.child("script")
    return None if script is None else site.script(script.definition, role)


processor_type(
    "WSF_MESSAGE_PROCESSOR",
    "Chooses a delay and a route for each message. Loose actions belong to `default_process`.",
    MessageProcessor,
    _settle,
    script_class="WsfMessageProcessor",
    commands=[SERVERS, *WAITING, *_ACTIONS],
    blocks=["process", "default_process", "default_routing"],
)
