"""The scripts of the top level, a platform or a part."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import chain, product, takewhile

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.part_types import part_key
from afsim_lite.builder.random_values import RANDOM_PERIOD
from afsim_lite.builder.site import Site
from afsim_lite.models.host import ExecuteAt, ExecuteEvery, Scripts
from afsim_lite.scripts import scopes
from afsim_lite.scripts.compiler import Declarations, ScriptCompiler
from afsim_lite.scripts.omissions import PartKey
from afsim_lite.scripts.scopes import Scope
from afsim_lite.scripts.types import UNKNOWN
from afsim_lite.scripts.unit import Role
from afsim_lite.syntax import units, values
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.tree import Block, ScriptText
from afsim_lite.syntax.vocabulary import Command, Kind

_BETWEEN_QUOTES = re.compile(r'(?<=")[^"\n]*(?=")')
_PART_RULES = ("part", "part_edit")


def _read_moment(arguments: Arguments) -> tuple[float, bool]:
    time = values.read_quantity(arguments, units.TIME)
    base = arguments.take_if("absolute", "relative")
    return time, base is not None and base.text == "relative"


EXECUTE_COMMANDS = [
    Command(
        "at_time",
        Kind("TIME [absolute|relative]", _read_moment, ("absolute", "relative")),
        "Runs once; `relative` counts from the platform's creation.",
    ),
    Command("at_interval_of", RANDOM_PERIOD, "Runs after each interval, drawn afresh."),
]
UPDATE_INTERVAL = Command(
    "update_interval", values.PERIOD, "The time between runs of `on_update`.", 0.0
)


def scope_of(
    draft: Draft,
    outer: Scope | None,
    compiler: ScriptCompiler,
    is_open: bool = False,
    platforms: Iterable[Draft] = (),
) -> Scope:
    """`platforms` are given for the top level."""
    keyword = draft.definition.keyword
    level = {"": scopes.TOP, "processor": scopes.PROCESSOR}.get(keyword, scopes.PART)
    level = scopes.PLATFORM if keyword.startswith("platform") else level
    host_class = UNKNOWN.name if draft.part_type is None else draft.part_type.script_class
    declarations = Declarations(_blocks(draft, "variables"), _blocks(draft, "function"))
    left_out = _left_out_parts({draft, *platforms})
    is_open = is_open or draft.is_incomplete
    return compiler.scope(level, host_class, outer, declarations, is_open, left_out)


def _left_out_parts(hosts: Iterable[Draft]) -> frozenset[PartKey]:
    """Those that are simulated on none of the hosts."""
    left_out: set[PartKey] = set()
    kept: set[PartKey] = set()
    for part in {part for host in hosts for part in host.each("part")}:
        (left_out if part.is_left_out else kept).add((part.definition.keyword, part.name))
    return frozenset(left_out - kept)


def scripts_of(draft: Draft, site: Site) -> Scripts:
    executes = (_execute(each, site) for each in draft.each("execute"))
    has_updates = draft.commands.get("update_interval") is UPDATE_INTERVAL
    return Scripts(
        make_context=site.compiler.context_class(site.scope, _blocks(draft, "function")),
        variables=tuple(
            site.script(block, Role(block.keyword)) for block in _blocks(draft, "variables")
        ),
        hooks={
            block.keyword: site.script(block, Role(block.keyword))
            for block in _blocks(draft, "hook", "platform_hook", "fuel_hook")
        },
        executes=tuple(each for each in executes if each is not None),
        update_interval=draft.value("update_interval") if has_updates else 0.0,
    )


def check_unused_scripts(
    platforms: Iterable[Draft], types: Iterable[Draft], top: Scope, compiler: ScriptCompiler
) -> None:
    """Checks the scripts that no platform ended up with, as far as they make sense on their own.

    Bases come before their heirs in `types`, so each script is checked where it is written.
    """
    seen: set[Block] = set()
    for draft in chain(types, dict.fromkeys(platforms)):
        blocks = list(takewhile(lambda block: block not in seen, draft.latest_blocks()))
        seen.update(blocks)
        for block in reversed(blocks):
            _check_unused(block, draft, top, compiler)


def _check_unused(block: Block, host: Draft, outer: Scope, compiler: ScriptCompiler) -> None:
    unchecked = {
        each: each.script
        for each in block.descendants()
        if each.script is not None and each not in compiler.checked
    }
    if host.is_left_out or not unchecked:
        return
    scope = scope_of(_as_seen_by([*unchecked.values()], block, host), outer, compiler, is_open=True)
    for inner in block.blocks():
        if inner.rule in _PART_RULES:
            key = part_key(inner.keyword, inner.name)
            part = None if key is None else host.child(*key)
            if part is not None and inner in part.latest_blocks():  # not a successor of its name
                _check_unused(inner, part, scope, compiler)
            continue
        for each in filter(unchecked.__contains__, [inner, *inner.descendants()]):
            if each.rule == "function":
                compiler.function(each, scope)
            else:
                compiler.script(each, scope, Role(each.keyword, UNKNOWN, has_message=True))


def _as_seen_by(scripts: list[ScriptText], block: Block, host: Draft) -> Draft:
    """The host with just what the block's scripts name, since it may inherit thousands more."""
    names = dict.fromkeys(word for each in scripts for word in each.words())
    text = "\n".join(each.passage.text for each in scripts)
    own_variables = (each for each in block.blocks() if each.rule == "variables")
    keys: list[object] = [*host.declarers_of(names), *own_variables]
    keys += [("function", name) for name in names]
    keys += [("mover", ""), ("fuel", "")]
    keys += product(("processor", "comm", "sensor"), _BETWEEN_QUOTES.findall(text))
    narrowed = Draft(host.definition, host.commands, host.part_type)
    narrowed.children.update((key, child) for key in keys if (child := host.children.find(key)))
    return narrowed


def _blocks(draft: Draft, *rules: str) -> list[Block]:
    return [child.definition for child in draft.each(*rules)]


def _execute(draft: Draft, site: Site) -> ExecuteAt | ExecuteEvery | None:
    script = site.script(draft.definition, Role("execute"))
    if "at_time" in draft.settings:
        time, is_relative = draft.value("at_time")
        return ExecuteAt(time, is_relative, script, draft.origin)
    if "at_interval_of" in draft.settings:
        return ExecuteEvery(site.resolved(draft.value("at_interval_of")), script, draft.origin)
    return None
