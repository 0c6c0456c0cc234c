"""Checks and translates statements."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from itertools import count

from afsim_lite.scripts.assignments import assign_as_statement
from afsim_lite.scripts.classes import CLASSES
from afsim_lite.scripts.conversions import condition, converted, initial_value, value_as
from afsim_lite.scripts.loops import Loops
from afsim_lite.scripts.omissions import RETURN
from afsim_lite.scripts.places import (
    BUILT_INS,
    find_variable,
    host_variable,
    note_change,
    store,
    unknown_variable,
)
from afsim_lite.scripts.types import UNKNOWN, VOID, Type
from afsim_lite.scripts.unit import BLOCKS, Unit
from afsim_lite.scripts.values import Value, Variable
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.script_slips import FOREIGN_STATEMENTS, keyword_like
from afsim_lite.text.codes import Code

# A longer `else if` chain is cut into runs, since Python's compiler recurses on each `elif`.
LONGEST_NESTED_IF = 12

STATIC = "s"
_static_numbers = count()


class Statements:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.loops = Loops(self)

    def sequence(self, statements: Iterable[tree.Statement]) -> list[ast.stmt]:
        lines = []
        for node in statements:
            lines += self.statement(node)
        return lines

    def statement(self, node: tree.Statement, declares_for_host: bool = False) -> list[ast.stmt]:
        unit = self.unit
        unit.move_to(node.start)
        unit.temporaries = 0
        mark = unit.dependence.enter_statement()
        if declares_for_host and isinstance(node, tree.Declaration) and node.modifier != "extern":
            lines = self._host_declaration(node)
        else:
            lines = self._translate(node)
        is_kept = unit.dependence.leave_statement(mark, isinstance(node, tree.Loop | tree.Foreach))
        return lines if is_kept else []

    def variables(self, statements: Iterable[tree.Statement]) -> list[ast.stmt]:
        """The body of `script_variables`, whose declarations belong to the host."""
        return [line for node in statements for line in self.statement(node, True)]

    def block(self, node: tree.Statement | None) -> list[ast.stmt]:
        """A level of nesting, with or without braces."""
        assert node is not None
        unit = self.unit
        unit.descend(BLOCKS, node.start)
        unit.locals.append({})
        lines = self.sequence(node.body if isinstance(node, tree.Braces) else [node])
        unit.locals.pop()
        unit.ascend(BLOCKS)
        return lines or unit.statements("pass")

    def declare(self, name: tree.Name, type: Type, stored_as: str = "") -> Variable:
        """A new Python local, unless it is `stored_as` a local or a static that exists."""
        unit = self.unit
        owner = 0 if stored_as.startswith(STATIC) else None
        key = (unit.passage, name.start)
        return self._bind(name, Variable(type, stored_as or unit.fresh_name(), owner, key))

    def _bind(self, name: tree.Name, variable: Variable) -> Variable:
        unit = self.unit
        self._check_name(name)
        if name.text in unit.locals[-1] and name.text not in unit.lost_names:
            problem = f"`{name.text}` is already declared in this block"
            unit.error(Code.DUPLICATE_NAME, problem, name, "to assign to it, leave out the type")
        unit.locals[-1][name.text] = variable
        note_change(unit, name)
        return variable

    def _translate(self, node: tree.Statement) -> list[ast.stmt]:
        unit = self.unit
        match node:
            case tree.Evaluate():
                return [line for each in node.expressions for line in self._evaluate(each)]
            case tree.Declaration():
                return self._declaration(node)
            case tree.Braces():
                return self.block(node)
            case tree.If():
                return self._if(node)
            case tree.Loop() | tree.Foreach():
                return self.loops.loop(node)
            case tree.Return():
                return self._return(node)
            case tree.Jump():
                return self.loops.jump(node)
            case tree.ExternFunction():
                name = node.name.text
                if unit.scope.find_function(name) is None and not unit.is_lost(name):
                    unit.lost_names.add(name)
                    help = unit.suggestion(name, unit.scope.function_names(), "scripts")
                    unit.error(Code.SCRIPT_NAME, f"unknown script `{name}`", node.name, help)
            case tree.Skipped():
                unit.lost_names.update(node.names)
                unit.is_damaged = True
        return []

    def _evaluate(self, node: tree.Expression) -> list[ast.stmt]:
        unit = self.unit
        if isinstance(node, tree.Assignment):
            return assign_as_statement(unit, node)
        value = unit.checked(unit.outermost_value(node))
        if _only_computes(node) and value.type != UNKNOWN and not unit.is_damaged:
            help = "to assign, write `=`" if "==" in unit.written(node) else ""
            problem = "the result of this statement is not used"
            unit.problems.report(Code.NEVER_USED, problem, unit.span(node), help)
        return value.lines or [unit.node(ast.Expr, value.code)]

    def _declaration(self, node: tree.Declaration) -> list[ast.stmt]:
        unit = self.unit
        if self._is_misread(node):
            return []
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
            variable = self.declare(name, type, f"{STATIC}{next(_static_numbers)}")
            pattern = "if not hasattr(self, NAME):\n  self.N = ZERO\n  self.N = X"
            parts = {"NAME": unit.constant(variable.name), "ZERO": initial_value(unit, type)}
            lines += unit.statements(pattern, N=variable.name, X=unit.checked(first).code, **parts)
        return lines

    def _host_declaration(self, node: tree.Declaration) -> list[ast.stmt]:
        unit = self.unit
        type = self._variable_type(node)
        lines = []
        for name, value in node.variables:
            self._check_name(name)
            variable = host_variable(unit, name.text)
            assert variable is not None
            if value is not None:
                note_change(unit, name)
            lines += store(unit, variable, self._first_value(type, name, value))
        return lines

    def _is_misread(self, node: tree.Declaration) -> bool:
        """Reports what only looks like a declaration, as `retrun x;` does."""
        word = node.type.text
        if self.unit.knows_type(word):
            return False
        match = keyword_like(word)
        if match in ("return", "else", "static", "extern"):
            problem, help = f"`{word}` is not a keyword", f"did you mean `{match}`?"
        elif word in FOREIGN_STATEMENTS:
            problem, help = f"scripts have no `{word}`", FOREIGN_STATEMENTS[word]
        elif find_variable(self.unit, word):
            problem, help = f"`{word}` is a variable, not a type", "is `=` missing after it?"
        else:
            return False
        self.unit.error(Code.SCRIPT_SYNTAX, problem, node.type, help)
        self._translate(tree.Skipped(node.start, tuple(name.text for name, _ in node.variables)))
        return True

    def _extern(self, name: tree.Name, type: Type, value: tree.Expression | None) -> None:
        unit = self.unit
        found = host_variable(unit, name.text)
        if value is not None:
            unit.error(Code.SCRIPT_TYPE, "an `extern` declaration cannot give a value", value)
        if found is None:
            unknown_variable(unit, name)
            return
        if found.type != type and UNKNOWN not in (found.type, type):
            unit.error(Code.SCRIPT_TYPE, f"`{name.text}` is `{found.type}`, not `{type}`", name)
            found = found._replace(type=UNKNOWN)
        self._bind(name, found)

    def _variable_type(self, node: tree.Declaration) -> Type:
        type = self.unit.type_named(node.type)
        if type == VOID:
            return self.unit.error(Code.SCRIPT_TYPE, "a variable cannot be `void`", node.type).type
        return type

    def _first_value(self, type: Type, name: tree.Name, value: tree.Expression | None) -> Value:
        unit = self.unit
        if value is None:
            return Value(type, initial_value(unit, type))
        return converted(
            unit, unit.raw_value(value, type), type, value, f"a value for `{name.text}`"
        )

    def _check_name(self, name: tree.Name) -> None:
        if name.text in BUILT_INS or name.text in CLASSES:
            self.unit.error(
                Code.DUPLICATE_NAME, f"`{name.text}` is built in", name, "choose another name"
            )

    def _if(self, node: tree.If) -> list[ast.stmt]:
        unit = self.unit
        branches = []
        for test, body in node.branches:
            unit.move_to(test.start)
            branches.append((condition(unit, test), self.block(body)))
        otherwise = [] if node.otherwise is None else self.block(node.otherwise)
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

    def _return(self, node: tree.Return) -> list[ast.stmt]:
        unit = self.unit
        title, returns, _ = unit.role
        unit.dependence.causes(RETURN)
        if node.value is None:
            if returns not in (VOID, UNKNOWN):
                word = tree.Name(node.start, node.start + len("return"), "return")
                unit.error(Code.SCRIPT_FLOW, f"`{title}` must return `{returns}`", word)
            return unit.statements("return")
        return unit.statements(
            "return X", X=value_as(unit, node.value, returns, f"the result of `{title}`")
        )


def _only_computes(node: tree.Expression) -> bool:
    if isinstance(node, tree.Chain):
        return node.rest[0][0].text not in ("&&", "||")
    return isinstance(node, tree.Name | tree.Literal | tree.Index | tree.Prefix)
