"""Checks and translates statements."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from itertools import count

from afsim_lite.scripts.context import VARIABLE
from afsim_lite.scripts.conversions import condition, convert, initial_value, value_as
from afsim_lite.scripts.places import BUILT_INS, assign_as_statement, store, unknown_variable
from afsim_lite.scripts.types import INT, UNKNOWN, VOID, Type
from afsim_lite.scripts.unit import Unit, Value, Variable
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code
from afsim_lite.text.spelling import suggestion

MOST_NESTED_LOOPS = 20  # CPython's compiler refuses more
# A longer `else if` chain is cut into runs, since Python's compiler recurses on each `elif`.
LONGEST_NESTED_IF = 12

_static_numbers = count()


class Statements:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.has_loops = False
        # For each enclosing loop, what must run before its next turn.
        self._loops: list[list[ast.stmt]] = []

    def sequence(self, statements: Iterable[tree.Statement]) -> list[ast.stmt]:
        return [line for statement in statements for line in self.statement(statement)]

    def statement(self, node: tree.Statement) -> list[ast.stmt]:
        unit = self.unit
        unit.descend(node.start)
        unit.move_to(node.start)
        unit.temporaries = 0
        lines = self._translate(node)
        unit.ascend()
        return lines

    def variables(self, statements: Iterable[tree.Statement]) -> list[ast.stmt]:
        """The body of `script_variables`, whose declarations belong to the host."""
        unit = self.unit
        lines = []
        for node in statements:
            if not isinstance(node, tree.Declaration) or node.modifier == "extern":
                lines += self.statement(node)
                continue
            unit.move_to(node.start)
            type = self._variable_type(node)
            for name, value in node.variables:
                self._check_name(name)
                lines += store(
                    unit,
                    Variable(type, VARIABLE + name.text, 0),
                    self._first_value(type, name, value),
                )
        return lines

    def declare(self, name: tree.Name, type: Type, variable: Variable | None = None) -> Variable:
        unit = self.unit
        self._check_name(name)
        if name.text in unit.locals[-1]:
            unit.error(
                Code.DUPLICATE_NAME, f"`{name.text}` is already declared in this block", name
            )
        unit.locals[-1][name.text] = variable or Variable(type, unit.fresh_name(), None)
        return unit.locals[-1][name.text]

    def _translate(self, node: tree.Statement) -> list[ast.stmt]:
        unit = self.unit
        match node:
            case tree.Evaluate():
                return [line for each in node.expressions for line in self._evaluate(each)]
            case tree.Declaration():
                return self._declaration(node)
            case tree.Braces():
                return self._scoped(node.body)
            case tree.If():
                return self._if(node)
            case tree.Loop() | tree.Foreach():
                return self._any_loop(node)
            case tree.Return():
                return self._return(node)
            case tree.Jump():
                return self._jump(node)
            case tree.ExternFunction():
                name = node.name.text
                if unit.scope.find_function(name) is None and not unit.is_lost(name):
                    unit.lost_names.add(name)
                    help = suggestion(name, unit.scope.function_names(), "scripts")
                    unit.error(Code.SCRIPT_NAME, f"unknown script `{name}`", node.name, help)
            case tree.Skipped():
                unit.lost_names.update(node.names)
        return []

    def _scoped(self, statements: Iterable[tree.Statement | None]) -> list[ast.stmt]:
        self.unit.locals.append({})
        lines = self.sequence(each for each in statements if each is not None)
        self.unit.locals.pop()
        return lines or self.unit.statements("pass")

    def _evaluate(self, node: tree.Expression) -> list[ast.stmt]:
        if isinstance(node, tree.Assignment):
            return assign_as_statement(self.unit, node)
        return [self.unit.node(ast.Expr, self.unit.value(node).code)]

    def _declaration(self, node: tree.Declaration) -> list[ast.stmt]:
        unit = self.unit
        type = self._variable_type(node)
        lines = []
        for name, value in node.variables:
            if node.modifier == "extern":
                self._extern(name, type, value)
                continue
            first = self._first_value(type, name, value)
            if node.modifier != "static":
                lines += store(unit, self.declare(name, type), first)
                continue
            variable = self.declare(name, type, Variable(type, f"s{next(_static_numbers)}", 0))
            pattern = "if not hasattr(self, NAME):\n  self.N = ZERO\n  self.N = X"
            parts = {"NAME": unit.constant(variable.name), "ZERO": initial_value(unit, type)}
            lines += unit.statements(pattern, N=variable.name, X=first, **parts)
        return lines

    def _extern(self, name: tree.Name, type: Type, value: tree.Expression | None) -> None:
        unit = self.unit
        found = unit.scope.find_variable(name.text)
        if value is not None:
            unit.error(Code.SCRIPT_TYPE, "an `extern` declaration cannot give a value", value)
        if found is None:
            unknown_variable(unit, name)
            return
        if found[1] != type and UNKNOWN not in (found[1], type):
            unit.error(Code.SCRIPT_TYPE, f"`{name.text}` is `{found[1]}`, not `{type}`", name)
        self.declare(name, type, Variable(found[1], VARIABLE + name.text, found[0]))

    def _variable_type(self, node: tree.Declaration) -> Type:
        type = self.unit.type_named(node.type)
        if type == VOID:
            return self.unit.error(Code.SCRIPT_TYPE, "a variable cannot be `void`", node.type).type
        return type

    def _first_value(self, type: Type, name: tree.Name, value: tree.Expression | None) -> ast.expr:
        if value is None:
            return initial_value(self.unit, type)
        return value_as(self.unit, value, type, f"a value for `{name.text}`")

    def _check_name(self, name: tree.Name) -> None:
        if name.text in BUILT_INS:
            self.unit.error(
                Code.DUPLICATE_NAME, f"`{name.text}` is built in", name, "choose another name"
            )

    def _if(self, node: tree.If) -> list[ast.stmt]:
        unit = self.unit
        branches = []
        for test, body in node.branches:
            unit.move_to(test.start)
            branches.append((condition(unit, test), self._scoped([body])))
        otherwise = [] if node.otherwise is None else self._scoped([node.otherwise])
        if len(branches) <= LONGEST_NESTED_IF:
            return self._nested_ifs(branches, otherwise)
        pending = unit.fresh_name()
        lines = unit.statements("N = True", N=pending)
        for start in range(0, len(branches), LONGEST_NESTED_IF):
            is_last = start + LONGEST_NESTED_IF >= len(branches)
            rest = otherwise if is_last else unit.statements("N = True", N=pending)
            run = self._nested_ifs(branches[start : start + LONGEST_NESTED_IF], rest)
            lines += unit.statements("if N:\n  N = False\n  RUN", N=pending, RUN=run)
        return lines

    def _nested_ifs(
        self, branches: list[tuple[ast.expr, list[ast.stmt]]], otherwise: list[ast.stmt]
    ) -> list[ast.stmt]:
        for test, body in reversed(branches):
            otherwise = [ast.If(test, body, otherwise, lineno=test.lineno, col_offset=0)]
        return otherwise

    def _any_loop(self, node: tree.Loop | tree.Foreach) -> list[ast.stmt]:
        unit = self.unit
        self.has_loops = True
        if len(self._loops) == MOST_NESTED_LOOPS:
            problem = f"loops are nested more than {MOST_NESTED_LOOPS} deep"
            unit.error(
                Code.LIMIT_EXCEEDED,
                problem,
                _word_at(node),
                "move the inner loops to a script of their own",
            )
        parts = {"HELP": unit.constant(unit.limits.advice("loop_turns"))}
        endless = unit.statements("fail('this loop does not end', HELP)", **parts)
        unit.locals.append({})
        lines = (
            self._loop(node, endless)
            if isinstance(node, tree.Loop)
            else self._foreach(node, endless)
        )
        unit.locals.pop()
        return lines

    def _loop(self, node: tree.Loop, endless: list[ast.stmt]) -> list[ast.stmt]:
        unit = self.unit
        setup = [] if node.setup is None else self.statement(node.setup)
        test = []
        if node.condition is not None:
            unit.move_to(node.condition.start)
            test = unit.statements("if not X: break", X=condition(unit, node.condition))
        step = [] if node.step is None else self.statement(node.step)
        head, tail = ([], test) if node.tests_last else (test, step)
        body = self._body(node.body, tail)
        unit.move_to(node.start)
        # All the loops of a call draw on one iterator, which is the cheapest way to count turns.
        pattern = "SETUP\nfor _ in turns:\n  BODY\nelse:\n  ENDLESS"
        return unit.statements(pattern, SETUP=setup, BODY=head + body + tail, ENDLESS=endless)

    def _foreach(self, node: tree.Foreach, endless: list[ast.stmt]) -> list[ast.stmt]:
        unit = self.unit
        collection = unit.value(node.collection)
        name, arguments = collection.type
        has_keys = len(node.variables) == 2
        if name == "Array":
            pattern, types = "list(enumerate(X))" if has_keys else "list(X)", (INT, *arguments)
        elif name == "Map":
            pattern, types = "entries_in_order(X)" if has_keys else "values_in_order(X)", arguments
        elif name == "Set" and not has_keys:
            pattern, types = "in_order(X)", arguments
        else:
            pattern, types = "X", (UNKNOWN, UNKNOWN)
            if collection.type != UNKNOWN:
                problem = f"this `foreach` cannot go through a `{collection.type}`"
                unit.error(Code.SCRIPT_TYPE, problem, node.collection)
        item = unit.fresh_name()
        lines = []
        for position, (variable, type) in enumerate(
            zip(node.variables, types[-1 - has_keys :], strict=True)
        ):
            wanted = unit.type_named(variable.type)
            element = Value(type, unit.expression(f"N[{position}]" if has_keys else "N", N=item))
            code = convert(unit, element, wanted, variable.name, "each element")
            lines += store(unit, self.declare(variable.name, wanted), code)
        items = unit.expression(pattern, X=collection.code)
        body = lines + self._body(node.body, [])
        unit.move_to(node.start)
        pattern = "for N in X:\n  if next(turns, True):\n    ENDLESS\n  BODY"
        return unit.statements(pattern, N=item, X=items, ENDLESS=endless, BODY=body)

    def _body(
        self, body: tree.Statement | None, before_next_turn: list[ast.stmt]
    ) -> list[ast.stmt]:
        self._loops.append(before_next_turn)
        lines = self._scoped([body])
        self._loops.pop()
        return lines

    def _jump(self, node: tree.Jump) -> list[ast.stmt]:
        if not self._loops:
            self.unit.error(
                Code.SCRIPT_FLOW,
                f"`{node.keyword}` is not inside a loop",
                _word_at(node, node.keyword),
            )
            return []
        return (self._loops[-1] if node.keyword == "continue" else []) + self.unit.statements(
            node.keyword
        )

    def _return(self, node: tree.Return) -> list[ast.stmt]:
        unit = self.unit
        title, returns, _ = unit.role
        if node.value is None:
            if returns not in (VOID, UNKNOWN):
                unit.error(
                    Code.SCRIPT_FLOW, f"`{title}` must return `{returns}`", _word_at(node, "return")
                )
            return unit.statements("return")
        return unit.statements(
            "return X", X=value_as(unit, node.value, returns, f"the result of `{title}`")
        )


def _word_at(node: tree.Statement, word: str = "do") -> tree.Name:
    return tree.Name(node.start, node.start + len(word), word)
