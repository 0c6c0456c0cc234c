"""A checked scenario. No run changes its model, so any number of them can share it."""

from __future__ import annotations

from typing import NamedTuple

from afsim_lite.builder.dis_interface import DisSettings, dis_settings_of
from afsim_lite.builder.drafting import Drafting
from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.file_outputs import FileOutput, file_outputs_of
from afsim_lite.builder.inheritance import Inheritance
from afsim_lite.builder.language import commands_in
from afsim_lite.builder.observers import observers_of
from afsim_lite.builder.platforms import Freezer, draft_platforms
from afsim_lite.builder.routes import Routes
from afsim_lite.builder.scripting import check_unused_scripts, scope_of, scripts_of
from afsim_lite.builder.top_level import clock_rate, message_sizes, run_numbers
from afsim_lite.builder.unsimulated import Triage
from afsim_lite.limits import Limits
from afsim_lite.models.world import WorldSettings
from afsim_lite.scripts.compiler import ScriptCompiler
from afsim_lite.scripts.file_history import FileHistory
from afsim_lite.scripts.observers import Observer
from afsim_lite.syntax.tree import Block
from afsim_lite.text.sources import File


class Scenario(NamedTuple):
    """`defines` came from the command line; `left_out` says what `--skip-unsupported` dropped.

    `file_history` alone changes: it is how one run knows of the files that earlier ones read.
    """

    name: str
    end_time: float
    seed: int
    run_numbers: range
    world: WorldSettings
    observers: tuple[Observer, ...]
    file_outputs: tuple[FileOutput, ...]
    file_history: FileHistory
    uses_file_io: bool
    asks_run_number: bool
    dis: DisSettings | None = None
    clock_rate: float | None = None
    files: tuple[File, ...] = ()
    defines: tuple[tuple[str, str], ...] = ()
    left_out: tuple[str, ...] = ()


class Drafts(NamedTuple):
    """What a file comes to before it is frozen, with the place of every setting."""

    top: Draft
    types: dict[tuple[str, str], Draft]
    platforms: dict[str, Draft]


def build(tree: Block, triage: Triage, limits: Limits) -> tuple[Scenario, Drafts]:
    """The scenario is fit to run only if no error was reported on the way."""
    drafting = Drafting(triage)
    inheritance = Inheritance(drafting)
    routes = Routes(drafting)
    platform_blocks: list[Block] = []
    drafting.rules |= dict.fromkeys(
        ("platform_type", "part_type"), lambda _, block: inheritance.declare(block)
    )
    drafting.rules |= dict.fromkeys(
        ("platform", "platform_edit"), lambda _, block: platform_blocks.append(block)
    )
    top = Draft(tree, commands_in(""))
    drafting.apply(top, tree)
    inheritance.resolve_types()
    platforms = draft_platforms(platform_blocks, inheritance, drafting, limits)

    compiler = ScriptCompiler(triage, limits)
    scope = scope_of(top, None, compiler, platforms=platforms.values())
    freezer = Freezer(platforms, scope, compiler, drafting, routes)
    site = freezer.site(top, scope)
    settings = tuple(freezer.platform(name, draft) for name, draft in platforms.items())
    world = WorldSettings(
        settings, routes.named(), scripts_of(top, site), *message_sizes(top), limits
    )
    routes.check_named_scripts(top, platforms)
    types = {key: inheritance.types[block] for key, block in inheritance.definitions.items()}
    dis = dis_settings_of(top, types, platforms, triage.problems)
    scenario = Scenario(
        name=top.value("simulation_name"),
        end_time=top.value("end_time"),
        seed=top.value("random_seed"),
        run_numbers=run_numbers(top, triage.problems),
        world=world,
        observers=observers_of(top, site, triage),
        file_outputs=file_outputs_of(top, triage),
        file_history=FileHistory(),
        uses_file_io=compiler.mentions("FileIO"),
        asks_run_number=compiler.mentions("RunNumber"),
        dis=dis,
        clock_rate=clock_rate(top, dis is not None, triage.problems),
    )
    if not top.is_incomplete:
        routes.check_followed(compiler.checked)
    check_unused_scripts(platforms.values(), inheritance.types.values(), scope, compiler)
    triage.finish()
    return scenario, Drafts(top, types, platforms)
