"""From file names to diagnostics and, if there is no error, a scenario."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from afsim_lite.builder.causes import Causes
from afsim_lite.builder.interpreter import room_to_load
from afsim_lite.builder.language import VOCABULARY
from afsim_lite.builder.lints import lint
from afsim_lite.builder.scenario import Drafts, Scenario, build
from afsim_lite.builder.unsimulated import Triage
from afsim_lite.limits import DEFAULT_LIMITS, Limits
from afsim_lite.syntax.reader import Reader
from afsim_lite.syntax.tree import Block
from afsim_lite.text.codes import Code
from afsim_lite.text.defines import Defines
from afsim_lite.text.diagnostics import Diagnostic, Mistake, Problems
from afsim_lite.text.files import Files
from afsim_lite.text.words import Words

NOTHING: Mapping[str, str] = MappingProxyType({})


class Options(NamedTuple):
    """`overlay` holds texts by real path, which are read in place of what is on disk."""

    defines: Mapping[str, str] = NOTHING
    skip_unsupported: bool = False
    encoding: str | None = None
    limits: Limits = DEFAULT_LIMITS
    overlay: Mapping[str, str] = NOTHING
    lint: bool = True


class Checked(NamedTuple):
    """`scenario` is None if it may not run; `tree` and `drafts` only if it could not be read."""

    diagnostics: list[Diagnostic]
    scenario: Scenario | None = None
    tree: Block | None = None
    drafts: Drafts | None = None


def check(names: Sequence[str], options: Options) -> Checked:
    """Reads the files as one, and finds every problem in them."""
    problems = Problems()
    files = Files(problems, options.limits, options.encoding, options.overlay)
    defines = Defines(options.defines, files.spend)
    try:
        with room_to_load(options.limits):
            sources = files.open_all(names)
            if problems.error_count:
                return Checked(problems.in_reading_order())
            words = Words(sources, defines, problems)
            tree = Reader(words, files, VOCABULARY, problems, options.limits).read()
            scenario, drafts = build(
                tree, Triage(problems, options.skip_unsupported), options.limits
            )
            if options.lint and not problems.error_count:
                lint(scenario, drafts, problems)
    except Mistake as mistake:
        problems.add(mistake.diagnostic)
        return Checked(problems.in_reading_order())
    defines.report_unused(problems)
    diagnostics = problems.in_reading_order(files.read)
    if problems.error_count:
        diagnostics = Causes(tree, defines, files.read.values()).reduce(diagnostics)
    if problems.error_count or any(each.code is Code.NOT_SIMULATED for each in diagnostics):
        return Checked(diagnostics, None, tree, drafts)
    scenario = scenario._replace(
        files=tuple(files.read.values()),
        defines=tuple(options.defines.items()),
        left_out=tuple(
            f"{each.span.origin}: {each.message}"
            for each in diagnostics
            if each.code is Code.LEFT_OUT and each.span
        ),
    )
    return Checked(diagnostics, scenario, tree, drafts)
