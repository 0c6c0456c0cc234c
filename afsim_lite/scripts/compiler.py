"""Makes scopes, functions and context classes, each once however many hosts share them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import afsim_lite.scripts.library  # noqa: F401 (declares the classes)
from afsim_lite.limits import Limits
from afsim_lite.models.host import Script
from afsim_lite.scripts.context import FUNCTION, VARIABLE, Context
from afsim_lite.scripts.omissions import Omissions, PartKey, Triage
from afsim_lite.scripts.scopes import Scope, Signature
from afsim_lite.scripts.translation import translate
from afsim_lite.scripts.type_names import TypeResolver
from afsim_lite.scripts.types import UNKNOWN, Type, initial_maker
from afsim_lite.scripts.unit import Role, Shared
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.tree import Block, ScriptText
from afsim_lite.text.codes import Code
from afsim_lite.text.spelling import typo_of


class Declarations(NamedTuple):
    """A host's `script_variables` blocks and functions."""

    variables: Sequence[Block]
    functions: Sequence[Block]


class ScriptCompiler:
    def __init__(self, triage: Triage, limits: Limits) -> None:
        self.checked: set[Block] = set()
        omissions = Omissions(triage)
        self._problems = omissions.problems
        self._types = TypeResolver(omissions, limits)
        self._shared = Shared(limits, omissions, self._types)
        self._scopes_by_text: dict[object, Scope] = {}
        self._scopes_by_meaning: dict[object, Scope] = {}
        self._scripts: dict[tuple[Block, Scope], Script] = {}
        self._scripts_by_view: dict[object, Script] = {}
        self._contexts: dict[object, type[Context]] = {}

    def scope(
        self,
        level: str,
        host_class: str,
        outer: Scope | None,
        declarations: Declarations,
        is_open: bool,
        left_out: frozenset[PartKey],
    ) -> Scope:
        host = (level, host_class, outer, is_open, left_out)
        text = (host, *declarations.variables, *declarations.functions)
        if text not in self._scopes_by_text:
            for block in (*declarations.variables, *declarations.functions):
                self._problems.add_syntax_errors(_text(block))
            lost: set[str] = set()
            variables = self._variables(declarations.variables, lost)
            if not is_open:
                self._check_declared(declarations.variables, {*variables, *lost}, outer, lost)
            functions = self._functions(declarations.functions, lost)
            meaning = (host, *variables.items(), *functions.items(), frozenset(lost))
            scope = Scope(
                level, host_class, outer, variables, functions, frozenset(lost), is_open, left_out
            )
            self._scopes_by_text[text] = self._scopes_by_meaning.setdefault(meaning, scope)
        return self._scopes_by_text[text]

    def script(self, block: Block, scope: Scope, role: Role) -> Script:
        """Hosts share it unless they differ in a name that it uses."""
        if (block, scope) not in self._scripts:
            # What is left out spreads from script to script, through the rest of the scope too.
            is_alone = self._shared.omissions.are_left_out
            view = block, scope if is_alone else scope.view_of(_text(block).words())
            if view not in self._scripts_by_view:
                self.checked.add(block)
                self._scripts_by_view[view] = translate(block, scope, role, self._shared)
            self._scripts[block, scope] = self._scripts_by_view[view]
            self._refresh_stale_scripts()
        return self._scripts[block, scope]

    def function(self, block: Block, scope: Scope) -> Script:
        script = _text(block)
        if script.signature is None:
            return self.script(block, scope, Role("script", UNKNOWN, has_message=True))
        returns = self._types.resolve(script.signature.returns, script.passage)
        return self.script(
            block, scope, Role(script.signature.name.text, returns, has_message=True)
        )

    def context_class(self, scope: Scope, functions: Sequence[Block]) -> type[Context]:
        key = (scope, *functions)
        if key not in self._contexts:
            scripts = {function_name(block): self.function(block, scope) for block in functions}
            members: dict[str, Any] = {FUNCTION + name: each for name, each in scripts.items()}
            members["initial_values"] = {
                VARIABLE + name: initial_maker(each) for name, each in scope.variables.items()
            }
            members["schedulable"] = {
                name: scripts[name] for name, each in scope.functions.items() if not each.parameters
            }
            members["left_out"] = scope.left_out
            self._contexts[key] = type("Context", (Context,), members)
        return self._contexts[key]

    def mentions(self, name: str) -> bool:
        """Whether a script so far may use the name, once its variables are substituted."""
        return any(name in _text(each).words() for each in self.checked)

    def _refresh_stale_scripts(self) -> None:
        """They have been handed out, so each gets its new code in place."""
        stale: dict[Any, None] = self._shared.omissions.stale
        while stale and not self._problems.error_count:
            (block, scope, role), _ = stale.popitem()
            fresh = translate(block, scope, role, self._shared)
            self._scripts[block, scope].__code__ = fresh.__code__

    def _check_declared(
        self, blocks: Sequence[Block], known: set[str], outer: Scope | None, lost: set[str]
    ) -> None:
        """A variable without its type is one mistake, however many scripts use it."""
        for script in map(_text, blocks):
            for name in filter(None, map(_bare_name, script.body)):
                is_outer = outer and (outer.find_variable(name.text) or outer.may_hide(name.text))
                if name.text in known or is_outer or typo_of(name.text, known, 1):
                    continue
                lost.add(name.text)
                if script.problems:
                    continue  # its type may be in what could not be read
                span = script.passage.span(name.start, name.end)
                help = f"put its type first, as in `double {name.text}`"
                self._problems.report(Code.SCRIPT_NAME, f"`{name.text}` has no type", span, help)

    def _variables(self, blocks: Sequence[Block], lost: set[str]) -> dict[str, Type]:
        variables: dict[str, Type] = {}
        for script in map(_text, blocks):
            here: set[str] = set()
            for statement in script.body:
                if isinstance(statement, tree.Skipped):
                    lost.update(statement.names)
                elif isinstance(statement, tree.Declaration) and statement.modifier != "extern":
                    type = self._types.resolve(statement.type, script.passage)
                    for name, _ in statement.variables:
                        # A later block may give a variable a new value, but not a new type.
                        earlier = variables.setdefault(name.text, type)
                        if name.text in here or (
                            earlier != type and UNKNOWN not in (earlier, type)
                        ):
                            problem = f"`{name.text}` is already declared, as `{earlier}`"
                            self._problems.report(
                                Code.DUPLICATE_NAME,
                                problem,
                                script.passage.span(name.start, name.end),
                            )
                        here.add(name.text)
        return variables

    def _functions(self, blocks: Sequence[Block], lost: set[str]) -> dict[str, Signature]:
        functions = {}
        for script in map(_text, blocks):
            if script.signature is None:
                lost.update(
                    name
                    for each in script.body
                    if isinstance(each, tree.Skipped)
                    for name in each.names
                )
                continue
            names = [script.signature.returns, *(each.type for each in script.signature.parameters)]
            returns, *parameters = (self._types.resolve(name, script.passage) for name in names)
            functions[script.signature.name.text] = Signature(returns, tuple(parameters))
        return functions


def function_name(block: Block) -> str:
    """Empty for a function whose signature could not be read."""
    signature = _text(block).signature
    return "" if signature is None else signature.name.text


def _bare_name(statement: tree.Statement) -> tree.Name | None:
    """The name in `name;` or `name = value;`."""
    match statement:
        case tree.Evaluate(_, (tree.Name() as name,)):
            return name
        case tree.Evaluate(_, (tree.Assignment(_, _, tree.Name() as name, tree.Name(text="=")),)):
            return name
    return None


def _text(block: Block) -> ScriptText:
    assert block.script is not None
    return block.script
