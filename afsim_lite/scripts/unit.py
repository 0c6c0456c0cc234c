"""The state of checking and translating one script."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from afsim_lite.limits import Limits
from afsim_lite.scripts.classes import CLASSES
from afsim_lite.scripts.runtime import global_name
from afsim_lite.scripts.scopes import Scope
from afsim_lite.scripts.templates import Emitter
from afsim_lite.scripts.types import COLLECTIONS, DOUBLE, PRIMITIVES, UNKNOWN, VOID, Type
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Problems, Refusal
from afsim_lite.text.sources import Passage
from afsim_lite.text.spelling import nearest

_FOREIGN_TYPES = {"float": "double", "long": "int", "str": "string", "boolean": "bool"}
_FOREIGN_TYPES |= {"vector": "Array", "list": "Array", "dict": "Map", "char": "string"}
TYPE_NAMES = [*(each.name for each in PRIMITIVES), VOID.name]


class Located(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Value(NamedTuple):
    """A checked expression. One that is `unchecked` is a double that may not be finite."""

    type: Type
    code: ast.expr
    never_null: bool = False
    unchecked: bool = False


class Variable(NamedTuple):
    """`owner` is how many scopes out its context is, or None for a Python local."""

    type: Type
    name: str
    owner: int | None


class Role(NamedTuple):
    """What a script is for: its name in errors, its result, and whether it can have a MESSAGE."""

    title: str
    returns: Type = VOID
    has_message: bool = False


def resolve_type(name: tree.TypeName, passage: Passage, problems: Problems) -> Type:
    """The type that a name stands for, or UNKNOWN after reporting why there is none."""
    span = passage.span(name.start, name.end)
    known = [*TYPE_NAMES, *(each.name for each in CLASSES.values() if not each.is_global)]
    if name.text not in known:
        match = _FOREIGN_TYPES.get(name.text.lower()) or nearest(name.text, known)
        help = f"did you mean `{match}`?" if match else ""
        problems.report(Code.SCRIPT_NAME, f"unknown type `{name.text}`", span, help)
        return UNKNOWN
    arguments = tuple(resolve_type(each, passage, problems) for each in name.arguments)
    if UNKNOWN in arguments:
        return UNKNOWN
    wanted = Type(name.text, tuple(map(Type, COLLECTIONS.get(name.text, ()))))
    if len(arguments) != len(wanted.arguments):
        problem = f"this type is written `{wanted}`"
    elif VOID in arguments:
        problem = "a collection cannot hold `void`"
    elif name.text in ("Map", "Set") and arguments[0].is_collection:
        problem = f"the keys of a `{name.text}` cannot be collections"
    else:
        return Type(name.text, arguments)
    problems.report(Code.SCRIPT_TYPE, problem, span)
    return UNKNOWN


class Unit(Emitter):
    """`translators` turn each class of expression node into a `Value`."""

    def __init__(
        self,
        passage: Passage,
        scope: Scope,
        role: Role,
        problems: Problems,
        limits: Limits,
        translators: Mapping[type, Callable[[Unit, Any, Type], Value]],
    ) -> None:
        super().__init__()
        self.passage = passage
        self.scope = scope
        self.role = role
        self.problems = problems
        self.limits = limits
        self.locals: list[dict[str, Variable]] = [{}]
        self.lost_names: set[str] = set()
        self.calls_scripts = False
        self._translators = translators
        self._depth = 0
        self._names = 0

    def value(self, node: tree.Expression, wanted: Type = UNKNOWN) -> Value:
        """`wanted` only guides an initializer such as `{1, 2}`; nothing is converted."""
        return self.checked(self.raw_value(node, wanted))

    def raw_value(self, node: tree.Expression, wanted: Type = UNKNOWN) -> Value:
        """Leaves the test for a finite result to the outermost operation, which inherits a NaN."""
        self.descend(node.start)
        value = self._translators[type(node)](self, node, wanted)
        self.ascend()
        return value

    def checked(self, value: Value) -> Value:
        if not value.unchecked:
            return value
        return Value(
            DOUBLE, self.expression("T if (T := X) - T == 0.0 else not_finite()", X=value.code)
        )

    def descend(self, offset: int) -> None:
        self._depth += 1
        # A level that a user counts, such as `(a + `, is up to three nodes.
        if self._depth > 3 * self.limits.nesting + 10:
            span = self.passage.span(offset, offset + 1)
            advice = self.limits.advice("nesting")
            raise Refusal(Code.LIMIT_EXCEEDED, "this is nested too deep", span, advice)

    def ascend(self) -> None:
        self._depth -= 1

    def move_to(self, offset: int) -> None:
        self.line = self.passage.span(offset, offset).line

    def error(self, code: Code, problem: str, node: Located, help: str = "") -> Value:
        self.problems.report(code, problem, self.passage.span(node.start, node.end), help)
        return self.unknown()

    def unknown(self) -> Value:
        return Value(UNKNOWN, self.constant(None))

    def type_named(self, name: tree.TypeName) -> Type:
        return resolve_type(name, self.passage, self.problems)

    def written(self, node: Located) -> str:
        return " ".join(self.passage.text[node.start : node.end].split())

    def context(self, distance: int) -> ast.expr:
        return self.expression("self" + ".outer" * distance)

    def limits_name(self) -> str:
        return global_name(self.limits)

    def fresh_name(self) -> str:
        """A Python local that lasts beyond the statement, unlike a temporary."""
        self._names += 1
        return f"l{self._names}"

    def find_local(self, name: str) -> Variable | None:
        return next((level[name] for level in reversed(self.locals) if name in level), None)

    def is_lost(self, name: str) -> bool:
        return name in self.lost_names or self.scope.may_hide(name)
