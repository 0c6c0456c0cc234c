"""Which values fit where, and the code that converts them."""

from __future__ import annotations

import ast

from afsim_lite.scripts.classes import derives_from, descendants
from afsim_lite.scripts.types import (
    BOOL,
    DOUBLE,
    INT,
    NULL,
    PRIMITIVES,
    STRING,
    UNKNOWN,
    VOID,
    Type,
    initial_maker,
)
from afsim_lite.scripts.unit import Located, Unit
from afsim_lite.scripts.values import Value
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code


def conversion_cost(source: Type, target: Type) -> int | None:
    """None if there is no implicit conversion. Among overloads, the cheapest wins."""
    if source == target or UNKNOWN in (source, target):
        return 0
    if source.is_number and target.is_number:
        return 1 if target == DOUBLE else 10
    if target.is_object and (source == NULL or derives_from(source.name, target.name)):
        return 1
    return None


def converted(unit: Unit, value: Value, target: Type, node: Located, what: str) -> Value:
    """A value that already has the type is left as it is, even if its range needs a test."""
    if conversion_cost(value.type, target) is None:
        if sign := _dangling_sign(unit, node):
            return unit.error(Code.SCRIPT_SYNTAX, "expected a value after `=`", sign)
        help = ""
        if derives_from(target.name, value.type.name) and target.is_object:
            help = f"cast it: `({target}){unit.written(node)}`"
        elif target in PRIMITIVES and value.type in PRIMITIVES:
            help = f"convert it with a cast: `({target})...`"
        problem = f"{what} must be `{target}`, but `{unit.written(node)}` is `{value.type}`"
        return unit.error(Code.SCRIPT_TYPE, problem, node, help)
    if value.type == INT and target == DOUBLE:
        return as_double(unit, value)
    if value.type == DOUBLE and target == INT:
        pattern = "trunc(T) if (T := X) < 9e18 and T > -9e18 else to_int(T)"
        return Value(INT, unit.expression(pattern, X=value.code))
    return value


def convert(unit: Unit, value: Value, target: Type, node: Located, what: str) -> ast.expr:
    return unit.checked(converted(unit, value, target, node, what)).code


def as_double(unit: Unit, value: Value) -> Value:
    if value.type != INT:
        return value
    code = unit.checked(value).code
    if isinstance(code, ast.Constant) and isinstance(code.value, int):
        return Value(DOUBLE, unit.constant(float(code.value)))
    return Value(DOUBLE, unit.expression("X + 0.0", X=code))


def value_as(unit: Unit, node: tree.Expression, target: Type, what: str) -> ast.expr:
    return convert(unit, unit.value(node, target), target, node, what)


def truth(unit: Unit, value: Value, node: Located) -> ast.expr:
    """A condition: a bool, a number that is not zero, or a valid object."""
    if value.type.is_number:
        return unit.expression("X != 0", X=unit.checked(value).code)
    if value.type.is_object:
        return unit.expression("is_valid(X)", X=value.code)
    if value.type not in (BOOL, UNKNOWN):
        problem = f"a condition must be `bool`, but `{unit.written(node)}` is `{value.type}`"
        help = "to compare, write `==`" if isinstance(node, tree.Assignment) else ""
        unit.error(Code.SCRIPT_TYPE, problem, node, help)
    return value.code


def condition(unit: Unit, node: tree.Expression) -> ast.expr:
    return truth(unit, unit.value(node), node)


def text(unit: Unit, value: Value, node: Located) -> ast.expr:
    """The value as it prints."""
    if value.type in (STRING, UNKNOWN):
        return value.code
    if not _is_printable(value.type):
        help = "print one of its members, such as `.Name()`" if value.type.is_object else ""
        problem = f"`{unit.written(node)}` is `{value.type}`, which cannot be printed"
        return unit.error(Code.SCRIPT_TYPE, problem, node, help).code
    if value.type.is_collection:
        return unit.expression("listing(X, L)", X=value.code, L=unit.limits_name())
    pattern = {INT: "f'{X}'", DOUBLE: "f'{X:.12g}'"}.get(value.type, "text_of(X)")
    return unit.expression(pattern, X=unit.checked(value).code)


def initial_value(unit: Unit, type: Type) -> ast.expr:
    return unit.expression(repr(initial_maker(type)()))


def cast(unit: Unit, node: tree.Cast, _: Type) -> Value:
    target = unit.type_named(node.type)
    value = unit.raw_value(node.operand, target)
    source = value.type
    if conversion_cost(source, target) is not None:
        return converted(unit, value, target, node, "")._replace(type=target)
    if target == STRING:
        return Value(STRING, text(unit, value, node.operand))
    if target == BOOL and (source.is_number or source.is_object):
        return Value(BOOL, truth(unit, value, node.operand))
    if target.is_number and source == BOOL:
        return Value(
            target, unit.expression("int(X)" if target == INT else "float(X)", X=value.code)
        )
    if target.is_number and source == STRING:
        return Value(
            target,
            unit.expression("parse_number(X, K)", X=value.code, K=unit.constant(target.name)),
        )
    if target.is_object and derives_from(target.name, source.name):
        fitting = unit.constant(descendants(target.name))
        return Value(
            target,
            unit.expression(
                "T if (T := X) and T.script_class in K else None", X=value.code, K=fitting
            ),
        )
    return unit.error(Code.SCRIPT_TYPE, f"`{source}` cannot be cast to `{target}`", node)


def _dangling_sign(unit: Unit, node: Located) -> tree.Name | None:
    """An `=` that ends its line, if the node starts the next and is indented no further."""
    *earlier, indentation = unit.passage.text[max(0, node.start - 200) : node.start].split("\n")
    line = earlier[-1] if earlier else ""
    if indentation.strip() or not line.rstrip().endswith("=") or not line.startswith(indentation):
        return None
    end = node.start - len(indentation) - 1 - len(line) + len(line.rstrip())
    return tree.Name(end - 1, end, "=")


def _is_printable(type: Type) -> bool:
    return type != VOID and not type.is_object and all(map(_is_printable, type.arguments))
