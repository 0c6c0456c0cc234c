"""Makes scopes, functions and context classes, each once however many hosts share them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import afsim_lite.scripts.library  # noqa: F401 (declares the classes)
from afsim_lite.limits import Limits
from afsim_lite.models.host import Script
from afsim_lite.scripts.context import FUNCTION, VARIABLE, Context
from afsim_lite.scripts.scopes import Scope, Signature
from afsim_lite.scripts.translation import translate
from afsim_lite.scripts.types import UNKNOWN, Type
from afsim_lite.scripts.unit import Role, resolve_type
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.tree import Block, ScriptText
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Problems

_INITIAL_VALUES: dict[str, Callable[[], Any]] = {"int": int, "double": float, "bool": bool}
_INITIAL_VALUES |= {"string": str, "Array": list, "Map": dict, "Set": dict}


class Declarations(NamedTuple):
    """A host's `script_variables` blocks and functions."""

    variables: Sequence[Block]
    functions: Sequence[Block]


class ScriptCompiler:
    def __init__(self, problems: Problems, limits: Limits) -> None:
        self.checked: set[Block] = set()
        self._problems = problems
        self._limits = limits
        self._scopes_by_text: dict[object, Scope] = {}
        self._scopes_by_meaning: dict[object, Scope] = {}
        self._scripts: dict[tuple[Block, Scope], Script] = {}
        self._contexts: dict[object, type[Context]] = {}

    def scope(
        self,
        level: str,
        host_class: str,
        outer: Scope | None,
        declarations: Declarations,
        is_open: bool,
    ) -> Scope:
        host = (level, host_class, outer, is_open)
        text = (host, *declarations.variables, *declarations.functions)
        if text not in self._scopes_by_text:
            lost: set[str] = set()
            variables = self._variables(declarations.variables, lost)
            functions = self._functions(declarations.functions, lost)
            meaning = (host, *variables.items(), *functions.items(), frozenset(lost))
            scope = Scope(level, host_class, outer, variables, functions, frozenset(lost), is_open)
            self._scopes_by_text[text] = self._scopes_by_meaning.setdefault(meaning, scope)
        return self._scopes_by_text[text]

    def script(self, block: Block, scope: Scope, role: Role) -> Script:
        if (block, scope) not in self._scripts:
            self.checked.add(block)
            self._scripts[block, scope] = translate(
                block, scope, role, self._problems, self._limits
            )
        return self._scripts[block, scope]

    def function(self, block: Block, scope: Scope) -> Script:
        script = _text(block)
        if script.signature is None:
            return self.script(block, scope, Role("script", UNKNOWN, has_message=True))
        returns = resolve_type(script.signature.returns, script.passage, self._problems)
        return self.script(
            block, scope, Role(script.signature.name.text, returns, has_message=True)
        )

    def context_class(self, scope: Scope, functions: Sequence[Block]) -> type[Context]:
        key = (scope, *functions)
        if key not in self._contexts:
            scripts = {function_name(block): self.function(block, scope) for block in functions}
            members: dict[str, Any] = {FUNCTION + name: each for name, each in scripts.items()}
            members["initial_values"] = {
                VARIABLE + name: _INITIAL_VALUES.get(each.name, type(None))
                for name, each in scope.variables.items()
            }
            members["schedulable"] = {
                name: scripts[name] for name, each in scope.functions.items() if not each.parameters
            }
            self._contexts[key] = type("Context", (Context,), members)
        return self._contexts[key]

    def _variables(self, blocks: Sequence[Block], lost: set[str]) -> dict[str, Type]:
        variables: dict[str, Type] = {}
        for script in map(_text, blocks):
            here: set[str] = set()
            for statement in script.body:
                if isinstance(statement, tree.Skipped):
                    lost.update(statement.names)
                elif isinstance(statement, tree.Declaration) and statement.modifier != "extern":
                    type = resolve_type(statement.type, script.passage, self._problems)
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
            returns, *parameters = (
                resolve_type(name, script.passage, self._problems) for name in names
            )
            functions[script.signature.name.text] = Signature(returns, tuple(parameters))
        return functions


def function_name(block: Block) -> str:
    """Empty for a function whose signature could not be read."""
    signature = _text(block).signature
    return "" if signature is None else signature.name.text


def _text(block: Block) -> ScriptText:
    assert block.script is not None
    return block.script
