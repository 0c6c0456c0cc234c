"""Turns platform blocks into the settings of the platforms that a run creates."""

from __future__ import annotations

import itertools

from afsim_lite.builder.drafting import Drafting
from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.inheritance import Inheritance
from afsim_lite.builder.links import LinkResolver, comm_names
from afsim_lite.builder.parts.exchange import check_mass_claims
from afsim_lite.builder.routes import Routes
from afsim_lite.builder.scripting import scope_of, scripts_of
from afsim_lite.builder.site import Site
from afsim_lite.limits import Limits
from afsim_lite.models.host import Scripts
from afsim_lite.models.links import DEFAULT_CHAIN
from afsim_lite.models.part import PartSettings
from afsim_lite.models.platform import PlatformSettings
from afsim_lite.scripts.compiler import ScriptCompiler
from afsim_lite.scripts.scopes import Scope
from afsim_lite.syntax.tree import Block
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Refusal


def draft_platforms(
    blocks: list[Block], inheritance: Inheritance, drafting: Drafting, limits: Limits
) -> dict[str, Draft]:
    """Every platform by name, in file order, with edits applied and `count` expanded."""
    declared: dict[str, Draft] = {}
    for block in blocks:
        if block.rule == "platform":
            draft = inheritance.instance(block)
            if block.name is None or block.type is None:
                drafting.nameless.add("platform")
            if block.name is not None and (block.type or draft.name not in declared):
                _enter(declared, draft.name, draft, drafting)
    edits = [block for block in blocks if block.rule == "platform_edit" and block.name]
    member_edits = _apply_edits(edits, declared, drafting)
    platforms: dict[str, Draft] = {}
    for name, draft in declared.items():
        count = draft.value("count")
        if len(platforms) + (1 if count is None else count) > limits.platforms:
            raise Refusal(
                Code.LIMIT_EXCEEDED,
                "there are too many platforms",
                draft.place,
                limits.advice("platforms"),
            )
        for member in [name] if count is None else (f"{name}-{n}" for n in range(1, count + 1)):
            _enter(platforms, member, draft, drafting)
    for block in member_edits:
        for use in block.uses():
            if use.command.name == "count":
                drafting.problems.report(
                    Code.MISPLACED_COMMAND,
                    "`count` cannot be set for one member of a fleet",
                    use.word,
                )
    for block in _apply_edits(member_edits, platforms, drafting):
        assert block.name is not None
        drafting.report_undefined("platform", block.name, platforms)
    return platforms


def _enter(platforms: dict[str, Draft], name: str, draft: Draft, drafting: Drafting) -> None:
    first = platforms.setdefault(name, draft)
    if first is not draft:
        help = f"to change it, write `edit platform {name}`"
        drafting.report_duplicate(f"the platform `{name}`", draft.place, first.place, help)


def _apply_edits(
    edits: list[Block], platforms: dict[str, Draft], drafting: Drafting
) -> list[Block]:
    """Returns the edits that name none of the platforms."""
    rest = []
    for block in edits:
        name = block.name.text if block.name else ""
        if name in platforms:
            platforms[name] = platforms[name].derive()
            drafting.apply(platforms[name], block)
        else:
            rest.append(block)
    return rest


class Freezer:
    """Platforms with the same parts and scripts share their settings, and are checked once."""

    def __init__(
        self,
        platforms: dict[str, Draft],
        top: Scope,
        compiler: ScriptCompiler,
        drafting: Drafting,
        routes: Routes,
    ) -> None:
        self._platforms = platforms
        self._top = top
        self._routes = routes
        self._compiler = compiler
        self._drafting = drafting
        named = (
            use.value[0] for draft in platforms.values() for use in draft.uses("command_chain")
        )
        self._chains = dict.fromkeys([DEFAULT_CHAIN, *named])
        self._comms = comm_names(platforms.values())
        self._contents: dict[object, tuple[Site, tuple[PartSettings, ...], Scripts]] = {}

    def site(self, platform: Draft, scope: Scope) -> Site:
        links = LinkResolver(platform, self._platforms, self._chains, self._comms, self._drafting)
        return Site(self._drafting, self._compiler, scope, platform, links)

    def platform(self, name: str, draft: Draft) -> PlatformSettings:
        # Besides its children, a platform's parts and scripts depend only on these two settings.
        key = (
            *(child for child in draft.children.values() if child.definition.rule != "route"),
            draft.value("update_interval"),
            draft.value("fuel_mass"),
            draft.is_incomplete,
        )
        if key not in self._contents:
            site = self.site(draft, scope_of(draft, self._top, self._compiler))
            self._check_part_names(draft)
            check_mass_claims(draft, site.problems)
            parts = (self._part(each, site) for each in draft.each("part"))
            self._contents[key] = site, tuple(filter(None, parts)), scripts_of(draft, site)
        site, settings, scripts = self._contents[key]
        return site.fill(
            PlatformSettings,
            draft,
            name=name,
            type=draft.type_name,
            categories=draft.names("category"),
            commanders=self._commanders(name, draft),
            route=self._routes.route_of(draft, site.scope),
            parts=settings,
            scripts=scripts,
            origin=draft.origin,
        )

    def _part(self, draft: Draft, platform: Site) -> PartSettings | None:
        part_type = draft.part_type
        if part_type is None:
            return None
        site = platform._replace(scope=scope_of(draft, platform.scope, self._compiler))
        return PartSettings(
            kind=part_type.kind,
            name=draft.name,
            type=draft.type_name,
            script_class=part_type.script_class,
            on=draft.value("on") if "on" in draft.settings else part_type.starts_on,
            debug=draft.value("debug"),
            categories=draft.names("category"),
            links=site.links.links_of(draft),
            scripts=scripts_of(draft, site),
            origin=draft.origin,
            model=part_type.model,
            own=part_type.settle(draft, site),
        )

    def _check_part_names(self, platform: Draft) -> None:
        for part in platform.each("part"):
            processor = platform.child("processor", part.name)
            if processor is not None and part.definition.keyword == "comm":
                help = "rename one: a processor and a comm of one name would share their metrics"
                self._drafting.report_duplicate(
                    f"a part `{part.name}`", part.place, processor.place, help
                )

    def _commanders(self, name: str, draft: Draft) -> tuple[tuple[str, str], ...]:
        commanders = dict(use.value for use in draft.uses("command_chain"))
        for word in commanders.values():
            if word.text != "SELF" and word.text not in self._platforms:
                self._drafting.report_undefined(
                    "platform", word, itertools.chain(["SELF"], self._platforms)
                )
        return tuple(
            (chain, name if word.text == "SELF" else word.text)
            for chain, word in commanders.items()
        )
