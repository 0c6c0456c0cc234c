"""Checks and translates loops. Each turn draws on `turns`, which stops the run once it is empty."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from afsim_lite.scripts.conversions import condition, converted
from afsim_lite.scripts.counters import Counter, counter_of, names_in_arithmetic
from afsim_lite.scripts.omissions import JUMP
from afsim_lite.scripts.places import store
from afsim_lite.scripts.runtime import LEAST_INT, MOST_INT
from afsim_lite.scripts.types import INT, UNKNOWN, Type
from afsim_lite.scripts.values import ANY_INT, Value
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code

if TYPE_CHECKING:
    from afsim_lite.scripts.statements import Statements

MOST_NESTED_LOOPS = 20  # CPython's compiler refuses more


class Loops:
    def __init__(self, statements: Statements) -> None:
        self.count = 0
        self._statements = statements
        self._unit = statements.unit
        # For each enclosing loop, what must run before its next turn.
        self._tails: list[list[ast.stmt]] = []

    def loop(self, node: tree.Loop | tree.Foreach) -> list[ast.stmt]:
        unit = self._unit
        self.count += 1
        if len(self._tails) == MOST_NESTED_LOOPS:
            problem = f"loops are nested more than {MOST_NESTED_LOOPS} deep"
            help = "move the inner loops to a script of their own"
            unit.error(
                Code.LIMIT_EXCEEDED, problem, tree.Name(node.start, node.start + 2, ""), help
            )
            unit.is_damaged = True
            return []
        unit.locals.append({})
        lines = self._loop(node) if isinstance(node, tree.Loop) else self._foreach(node)
        unit.locals.pop()
        return lines

    def jump(self, node: tree.Jump) -> list[ast.stmt]:
        unit, keyword = self._unit, node.keyword
        unit.dependence.causes(JUMP)
        if self._tails:
            return (self._tails[-1] if keyword == "continue" else []) + unit.statements(keyword)
        if not unit.is_damaged:
            word = tree.Name(node.start, node.start + len(keyword), keyword)
            unit.error(Code.SCRIPT_FLOW, f"`{keyword}` is not inside a loop", word)
        return []

    def _loop(self, node: tree.Loop) -> list[ast.stmt]:
        unit = self._unit
        counter = counter_of(node)
        start = None if counter is None else unit.value(counter.start)
        setup = [] if node.setup is None else self._statements.statement(node.setup)
        test = unit.constant(True)
        if node.condition is not None:
            unit.move_to(node.condition.start)
            test = condition(unit, node.condition)
        exit = unit.statements("if not X: break", X=test)
        if counter is not None and start is not None:
            limit, stride = unit.value(counter.limit), unit.value(counter.stride)
            if stride.type == INT and stride.bounds[0] > 0:
                self._narrow(counter, start, limit)
                if limit.type == INT and self._is_fixed(counter):
                    return setup + self._range(node, counter, limit, stride, test)
        tail = ([] if node.step is None else self._statements.statement(node.step)) + exit
        body = self._body(node, tail)
        lines = unit.statements("for _ in turns: BODY", BODY=body + tail)
        return setup + (lines if node.tests_last else unit.statements("if X: L", X=test, L=lines))

    def _narrow(self, counter: Counter, start: Value, limit: Value) -> None:
        """Within the loop the counter lies between its start and its limit."""
        first, last = (each.bounds if each.type == INT else ANY_INT for each in (start, limit))
        gap = limit.type == INT and "=" not in counter.comparison
        if counter.rises:
            bounds = first[0], max(first[0], last[1] - gap)
        else:
            bounds = min(first[1], last[0] + gap), first[1]
        level = self._unit.locals[-1]
        level[counter.name] = level[counter.name]._replace(bounds=bounds)

    def _is_fixed(self, counter: Counter) -> bool:
        """Whether the limit is the same at each turn.

        The stride is: only a constant or an outer loop's counter is known to be positive.
        """
        names = names_in_arithmetic(counter.limit)
        if names is None or names & counter.changed:
            return False
        variables = map(self._unit.find_local, names)
        return all(each is not None and each.owner is None for each in variables)

    def _range(
        self, node: tree.Loop, counter: Counter, limit: Value, stride: Value, test: ast.expr
    ) -> list[ast.stmt]:
        unit = self._unit
        variable = unit.locals[-1][counter.name]
        body = self._body(node, [])
        stop = {"<=": "X + 1", ">=": "X - 1"}.get(counter.comparison, "X")
        sign = "+" if counter.rises else "-"
        pattern = f"for N in compress(range(N, {stop}, {sign}S), turns): BODY"
        (low, high), longest = variable.bounds, stride.bounds[1]
        if high + longest > MOST_INT if counter.rises else low - longest < LEAST_INT:
            # `range` never takes the last step, which may be the one to overflow.
            pattern += f"\nelse:\n  if C: fitting(N {sign} S)"
        parts = {"X": limit.code, "S": stride.code, "C": test, "BODY": body}
        return unit.statements(pattern, N=variable.name, **parts)

    def _foreach(self, node: tree.Foreach) -> list[ast.stmt]:
        unit = self._unit
        collection = unit.value(node.collection)
        has_keys = len(node.variables) == 2
        pattern, types = _iteration(collection.type, has_keys)
        if not pattern and collection.type != UNKNOWN:
            problem = f"this `foreach` cannot go through a `{collection.type}`"
            unit.error(Code.SCRIPT_TYPE, problem, node.collection)
        names = [unit.fresh_name() for _ in types]
        lines = []
        for variable, type, name in zip(node.variables, types, names, strict=True):
            wanted = unit.type_named(variable.type)
            given = Value(type, unit.expression("N", N=name))
            value = converted(unit, given, wanted, variable.name, "each element")
            declared = self._statements.declare(variable.name, wanted, name)
            lines += [] if value is given else store(unit, declared, value)
        body = lines + self._body(node, [])
        pattern = f"for {'K, V' if has_keys else 'V'} in compress({pattern or 'X'}, turns): BODY"
        return unit.statements(pattern, K=names[0], V=names[-1], X=collection.code, BODY=body)

    def _body(self, node: tree.Loop | tree.Foreach, tail: list[ast.stmt]) -> list[ast.stmt]:
        self._tails.append(tail)
        lines = self._statements.block(node.body)
        self._tails.pop()
        self._unit.move_to(node.start)
        return lines


def _iteration(collection: Type, has_keys: bool) -> tuple[str, tuple[Type, ...]]:
    """The pattern of a copy to go through, if there is one; and the types of the variables."""
    name, arguments = collection
    if name == "Array":
        return ("enumerate(list(X))", (INT, *arguments)) if has_keys else ("list(X)", arguments)
    if name == "Map":
        return (
            ("entries_in_order(X)", arguments)
            if has_keys
            else ("values_in_order(X)", arguments[1:])
        )
    if name == "Set" and not has_keys:
        return "in_order(X)", arguments
    return "", (UNKNOWN,) * (1 + has_keys)
