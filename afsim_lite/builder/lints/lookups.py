"""Scripts that call on a part, a container or a transactor that nothing is named for."""

import re
from collections.abc import Iterator

from afsim_lite.builder.lints.calls import LOOKUPS
from afsim_lite.builder.lints.survey import Survey
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.tree import ScriptText
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.spelling import suggestion

_ANY_LOOKUP = re.compile("|".join(LOOKUPS))


def warnings(survey: Survey) -> Iterator[Diagnostic]:
    names: dict[str, dict[str, None]] = {kind: {} for kind in LOOKUPS.values()}
    for draft in survey.in_use:
        names.get(draft.definition.keyword, {})[draft.name] = None
    if survey.has_foreign_processor():
        del names["container"], names["transactor"]  # it may hold any
    missing = (
        (kind, name, script.passage.span(call.name.start, call.end))
        for draft in survey.in_use
        if (script := draft.definition.script) and _ANY_LOOKUP.search(script.passage.text)
        for (kind, name), call in _relied_on(script).items()
        if kind in names and name not in names[kind]
    )
    for kind, name, span in missing:
        problem = f"no {kind} is named `{name}`, so this is null and the call on it stops the run"
        help = survey.hints.get((kind, name), suggestion, name, names[kind], f"{kind}s")
        yield Diagnostic(Code.NO_SUCH_PART, problem, span, help or "test it with `IsValid()` first")


def _relied_on(script: ScriptText) -> dict[tuple[str, str], tree.Call]:
    """The first look-up of each thing that is called on, and never stored or tested."""
    calls = [node for node in tree.walk(script.body) if isinstance(node, tree.Call)]
    called_on = {id(_bare(each.receiver)) for each in calls if each.name.text != "IsValid"}
    lookups: dict[tuple[str, str], list[tree.Call]] = {}
    for call in sorted(calls, key=lambda each: each.name.start):
        name = tree.first_string(call)
        if call.receiver and call.name.text in LOOKUPS and name is not None:
            lookups.setdefault((LOOKUPS[call.name.text], name), []).append(call)
    return {key: uses[0] for key, uses in lookups.items() if called_on.issuperset(map(id, uses))}


def _bare(node: object) -> object:
    while isinstance(node, tree.Group | tree.Cast):
        node = node.inner if isinstance(node, tree.Group) else node.operand
    return node
