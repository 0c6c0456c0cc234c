"""The state of checking and translating one script."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple, Protocol

from afsim_lite.limits import Limits
from afsim_lite.scripts.misnaming import unknown_name
from afsim_lite.scripts.omissions import Dependence, Omissions
from afsim_lite.scripts.runtime import global_name
from afsim_lite.scripts.scopes import Scope
from afsim_lite.scripts.templates import Emitter
from afsim_lite.scripts.type_names import TypeResolver
from afsim_lite.scripts.types import UNKNOWN, VOID, Type
from afsim_lite.scripts.values import Value, Variable
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.script_parser import too_deep
from afsim_lite.syntax.tree import Block
from afsim_lite.text.codes import Code
from afsim_lite.text.sources import Span
from afsim_lite.text.spelling import MOST_CANDIDATES, suggestion

# What a user would count as a level of nesting. Each kind is counted by itself.
BLOCKS, BRACKETS, OPERATORS = range(3)
_NESTING: dict[type, int] = dict.fromkeys(
    (tree.Group, tree.Call, tree.Construct, tree.Index, tree.Initializer), BRACKETS
)
_NESTING |= dict.fromkeys((tree.Prefix, tree.Cast, tree.Choice, tree.Assignment), OPERATORS)
# Further in, tests are calls, whose shallower trees stay within what Python 3.12 can compile.
_DEEPEST_INLINE_TEST = 20
_MOST_ERRORS_WITH_SUGGESTIONS = 100


class Located(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Role(NamedTuple):
    """What a script is for: its name in errors, its result, and whether it can have a MESSAGE."""

    title: str
    returns: Type = VOID
    has_message: bool = False


class Shared(NamedTuple):
    """What all the scripts of a scenario have in common."""

    limits: Limits
    omissions: Omissions
    types: TypeResolver


class Unit(Emitter):
    """`translators` turn each class of expression node into a `Value`."""

    def __init__(
        self,
        block: Block,
        scope: Scope,
        role: Role,
        shared: Shared,
        translators: Mapping[type, Callable[[Unit, Any, Type], Value]],
    ) -> None:
        super().__init__()
        assert block.script is not None
        self.passage = block.script.passage
        self.scope = scope
        self.role = role
        self.limits, self.omissions, self._types = shared
        self.problems = self.omissions.problems
        self.dependence = Dependence(self.omissions, (block, scope, role))
        self.locals: list[dict[str, Variable]] = [{}]
        self.lost_names: set[str] = set()
        # After a statement that could not be read, nothing is known about the flow of control.
        self.is_damaged = bool(block.script.problems)
        self.is_function = block.rule == "function"
        self._translators = translators
        self._depths = [0, 0, 0]
        self._names = 0

    def value(self, node: tree.Expression, wanted: Type = UNKNOWN) -> Value:
        """`wanted` only guides an initializer such as `{1, 2}`; nothing is converted."""
        return self.checked(self.raw_value(node, wanted))

    def raw_value(self, node: tree.Expression, wanted: Type = UNKNOWN) -> Value:
        """Leaves the test of the result's range to the caller."""
        kind = _NESTING.get(type(node))
        if kind is not None:
            self.descend(kind, node.start)
        value = self.outermost_value(node, wanted)
        if kind is not None:
            self.ascend(kind)
        return value

    def outermost_value(self, node: tree.Expression, wanted: Type = UNKNOWN) -> Value:
        """For a call that is a whole statement, whose parentheses are no level of nesting."""
        value = self._translators[type(node)](self, node, wanted)
        if value.type == UNKNOWN:
            self.dependence.is_tainted = True
        return value

    def checked(self, value: Value) -> Value:
        if not value.needs_test:
            return value
        test, failure = value.test("(T := X)", "T")
        pattern = f"T if {test} else {failure}"
        if self._depths[BRACKETS] > _DEEPEST_INLINE_TEST:
            pattern = "finite(X)" if value.unchecked else "fitting(X)"
        return value.after_test(self.expression(pattern, X=value.code))

    def descend(self, kind: int, offset: int) -> None:
        self._depths[kind] += 1
        if self._depths[kind] > self.limits.nesting:
            raise too_deep(self.passage.span(offset, offset + 1), self.limits)

    def ascend(self, kind: int) -> None:
        self._depths[kind] -= 1

    def move_to(self, offset: int) -> None:
        self.line = self.passage.span(offset, offset).line

    def span(self, node: Located) -> Span:
        return self.passage.span(node.start, node.end)

    def error(self, code: Code, problem: str, node: Located, help: str = "") -> Value:
        self.problems.report(code, problem, self.span(node), help)
        return self.unknown()

    def unknown_name(self, what: str, name: tree.Name, declared: Iterable[str], help: str) -> Value:
        """Only a script's first use of the name is reported."""
        self.lost_names.add(name.text)
        self.problems.add(unknown_name(what, self.span(name), name.text, declared, help))
        return self.unknown()

    def candidates(self, *groups: Iterable[str]) -> list[str]:
        """Names to suggest. Searching them for each of thousands of errors would take minutes."""
        return [] if self._is_flooded() else list(islice(chain(*groups), MOST_CANDIDATES))

    def suggestion(self, word: str, names: Iterable[str], what: str) -> str:
        return "" if self._is_flooded() else suggestion(word, names, what)

    def _is_flooded(self) -> bool:
        return self.problems.error_count > _MOST_ERRORS_WITH_SUGGESTIONS

    def not_simulated(self, what: str, node: Located) -> Value:
        self.omissions.report(what, self.span(node))
        return self.unknown()

    def unknown(self) -> Value:
        self.dependence.is_tainted = True
        return Value(UNKNOWN, self.constant(None))

    def knows_type(self, name: str) -> bool:
        return name in self._types.known

    def type_named(self, name: tree.TypeName) -> Type:
        return self._types.resolve(name, self.passage)

    def written(self, node: Located) -> str:
        """Short enough for a message."""
        end = min(node.end, node.start + 100)
        return " ".join(self.passage.text[node.start : end].split()) + "..." * (end < node.end)

    def context(self, distance: int) -> ast.expr:
        return self.expression("self" + ".outer" * distance)

    def limits_name(self) -> str:
        return global_name(self.limits)

    def size_test(self, collection: ast.expr) -> list[ast.stmt]:
        most = self.constant(self.limits.collection_size)
        pattern = "if len(C) > N: too_large(L)"
        return self.statements(pattern, C=collection, N=most, L=self.limits_name())

    def fresh_name(self) -> str:
        """A Python local that lasts beyond the statement, unlike a temporary."""
        self._names += 1
        return f"l{self._names}"

    def find_local(self, name: str) -> Variable | None:
        return next((level[name] for level in reversed(self.locals) if name in level), None)

    def is_lost(self, name: str) -> bool:
        lost = self.lost_names
        return name in lost or tree.ANY_NAME in lost or self.scope.may_hide(name)
