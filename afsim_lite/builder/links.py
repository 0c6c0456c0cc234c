"""The link commands, and the checks on where they lead."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from afsim_lite.builder.drafts import Draft
from afsim_lite.models.links import DEFAULT_CHAIN, ExternalLink, LinkSettings
from afsim_lite.syntax import values
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.vocabulary import Command, Kind
from afsim_lite.text.codes import Code
from afsim_lite.text.words import Word

if TYPE_CHECKING:
    from afsim_lite.builder.drafting import Drafting

ANY_COMM = "\n"
AUDIENCES = ("commander", "peers", "subordinates")


class WrittenLink(NamedTuple):
    """`name` is the platform's or the chain's, and None for the default chain."""

    audience: str
    name: Word | None
    via: Word
    to: Word | None


def _read_external_link(arguments: Arguments) -> WrittenLink:
    audience = arguments.choice((*AUDIENCES, "command_chain", "platform"))
    name = to = None
    if audience == "platform":
        name = arguments.name("a platform's name")
        if arguments.take_if("comm"):
            to = arguments.name("the receiving comm's name")
    elif audience == "command_chain":
        name = arguments.name("a chain's name")
        audience = arguments.choice(AUDIENCES)
    arguments.choice(("via",))
    via = arguments.name("the sending comm's name")
    if to is None and arguments.take_if("to"):
        to = arguments.last_name("the receiving comm's name")
    return WrittenLink(audience, name, via, to)


_EXTERNAL_LINK = Kind(
    "[command_chain CHAIN] commander|peers|subordinates via COMM [to COMM]"
    " | platform NAME [comm COMM] via COMM",
    _read_external_link,
    (*AUDIENCES, "command_chain", "platform", "comm", "via", "to"),
)
_PROCESSOR = values.name("PROCESSOR")

INTERNAL_LINKS = [
    Command(
        "internal_link",
        _PROCESSOR,
        "Sends to a processor of the same platform, at once.",
        repeatable=True,
    ),
    Command(
        "processor",
        _PROCESSOR,
        "The same as `internal_link`.",
        key="internal_link",
        repeatable=True,
    ),
    Command(
        "clear_internal_links",
        values.fixed(None),
        "Drops the internal links given so far.",
        clears="internal_link",
    ),
]
EXTERNAL_LINKS = [
    Command(
        "external_link", _EXTERNAL_LINK, "Sends to other platforms through a comm.", repeatable=True
    ),
    Command(
        "report_to",
        _EXTERNAL_LINK,
        "The same as `external_link`.",
        key="external_link",
        repeatable=True,
    ),
    Command(
        "clear_external_links",
        values.fixed(None),
        "Drops the external links given so far.",
        clears="external_link",
    ),
]
NO_LINKS = LinkSettings((), ())


class LinkResolver:
    """Checks the links of one platform's parts. A link to a part that is left out goes with it."""

    def __init__(
        self,
        platform: Draft,
        platforms: Mapping[str, Draft],
        chains: Mapping[str, None],
        comms: Mapping[str, None],
        drafting: Drafting,
    ) -> None:
        self._platform = platform
        self._platforms = platforms
        self._chains = chains
        self._comms = comms
        self._drafting = drafting
        self._problems = drafting.problems

    def links_of(self, draft: Draft | None) -> LinkSettings:
        if draft is None:
            return NO_LINKS
        internal = [use.value for use in draft.uses("internal_link")]
        external = [self._external(use.value) for use in draft.uses("external_link")]
        return LinkSettings(
            tuple(name.text for name in internal if self._find(self._platform, "processor", name)),
            tuple(link for link in external if link is not None),
        )

    def _external(self, link: WrittenLink) -> ExternalLink | None:
        audience, name, via, to = link
        sender = self._find(self._platform, "comm", via)
        if (
            sender is not None
            and sender.part_type is not None
            and sender.part_type.name == "WSF_COMM_RCVR"
        ):
            problem = f"the comm `{via.text}` only receives, so nothing can be sent via it"
            self._problems.report(
                Code.CONFLICTING_COMMANDS, problem, via, "use a WSF_COMM_TRANSCEIVER"
            )
        if name is not None:
            known = self._platforms if audience == "platform" else self._chains
            what = "platform" if audience == "platform" else "command chain"
            if name.text not in known:
                self._drafting.report_undefined(what, name, known)
            elif audience == "platform" and to is not None:
                self._find(self._platforms[name.text], "comm", to)
        if to is not None and audience != "platform":
            self._check_some_platform_has(to)
        if sender is None:
            return None
        return ExternalLink(
            audience, name.text if name else DEFAULT_CHAIN, via.text, to.text if to else ""
        )

    def _check_some_platform_has(self, comm: Word) -> None:
        if comm.text not in self._comms and ANY_COMM not in self._comms:
            self._drafting.report_undefined("comm", comm, self._comms)

    def _find(self, platform: Draft, kind: str, name: Word) -> Draft | None:
        part = platform.child(kind, name.text)
        if part is None and not platform.is_incomplete:
            help = self._drafting.advice(name, kind, platform.child_names(kind))
            for other in platform.each("part") if help else ():
                if other.type_name == name.text:
                    help = f"`{name.text}` is a type; the part of that type is `{other.name}`"
                elif other.name == name.text:
                    help = f"`{name.text}` is a {other.definition.keyword}; a {kind} is needed here"
            self._problems.report(
                Code.UNDEFINED_NAME, f"`{platform.name}` has no {kind} `{name.text}`", name, help
            )
        return None if part is None or part.is_left_out else part


def comm_names(platforms: Iterable[Draft]) -> dict[str, None]:
    """Those of every platform, with `ANY_COMM` if one may have lost a comm to a mistake."""
    return {
        name: None
        for each in dict.fromkeys(platforms)
        for name in ([ANY_COMM] if each.is_incomplete else each.child_names("comm"))
    }
