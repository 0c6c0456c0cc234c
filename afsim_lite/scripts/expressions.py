"""Literals, initializers and `?:`; and the table that translates every kind of expression."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Callable
from typing import Any

from afsim_lite.scripts import assignments, calls, operators, places
from afsim_lite.scripts.classes import CLASSES
from afsim_lite.scripts.conversions import cast, condition, conversion_cost, convert, value_as
from afsim_lite.scripts.runtime import MOST_INT
from afsim_lite.scripts.types import BOOL, DOUBLE, INT, NULL, STRING, UNKNOWN, VOID, Type
from afsim_lite.scripts.unit import Unit
from afsim_lite.scripts.values import Value
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code

_KEYWORDS = {"true": (BOOL, True), "false": (BOOL, False), "null": (NULL, None)}
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[0-7]{1,3}|.)")
_ESCAPES = dict(zip("ntrabfv\\\"'?", "\n\t\r\a\b\f\v\\\"'?", strict=True))


def _literal(unit: Unit, node: tree.Literal, _: Type) -> Value:
    written = node.text
    if written in _KEYWORDS:
        type, value = _KEYWORDS[written]
        return Value(type, unit.constant(value))
    if written[0] == '"':
        return Value(STRING, unit.constant(_unescaped(unit, node)))
    if not written.isdigit():
        if math.isfinite(float(written)):
            return Value(DOUBLE, unit.constant(float(written)))
        return unit.error(Code.SCRIPT_TYPE, f"`{written}` is too large for a `double`", node)
    if len(written) < 100 and int(written) <= MOST_INT:
        return Value(INT, unit.constant(int(written)), bounds=(int(written),) * 2)
    return unit.error(Code.SCRIPT_TYPE, f"`{written}` does not fit in an `int`", node, "add `.0`")


def _unescaped(unit: Unit, node: tree.Literal) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        if code[0] in "01234567":
            return chr(int(code, 8))
        if len(code) > 1:
            return chr(int(code[1:], 16))
        if code not in _ESCAPES:
            place = tree.Name(node.start + 1 + escape.start(), node.start + 1 + escape.end(), "")
            unit.error(
                Code.SCRIPT_SYNTAX,
                f"unknown escape `\\{code}`",
                place,
                "write `\\\\` for a backslash",
            )
        return _ESCAPES.get(code, code)

    return _ESCAPE.sub(character, node.text[1:-1])


def _choice(unit: Unit, node: tree.Choice, wanted: Type) -> Value:
    test = condition(unit, node.condition)
    first, second = unit.value(node.if_true, wanted), unit.value(node.if_false, wanted)
    type = _common_type(first.type, second.type)
    if type is None:
        problem = f"the two results of `?:` are `{first.type}` and `{second.type}`"
        return unit.error(Code.SCRIPT_TYPE, problem, node)
    codes = (
        convert(unit, first, type, node.if_true, ""),
        convert(unit, second, type, node.if_false, ""),
    )
    return Value(type, unit.expression("A if C else B", A=codes[0], C=test, B=codes[1]))


def _common_type(first: Type, second: Type) -> Type | None:
    if UNKNOWN in (first, second):
        return UNKNOWN
    if first != second and first.is_number and second.is_number:
        return DOUBLE
    bases = CLASSES[first.name].lineage() if first.is_object and first != NULL else ()
    for type in (first, second, *(Type(base.name) for base in bases)):
        if conversion_cost(first, type) is not None and conversion_cost(second, type) is not None:
            return type
    return None


def _initializer(unit: Unit, node: tree.Initializer, wanted: Type) -> Value:
    fits = wanted.is_collection and (not node.values or (wanted.name == "Map") == bool(node.keys))
    if not fits:
        for element in (*(node.keys or ()), *node.values):
            unit.value(element)
        if wanted == UNKNOWN:
            return unit.unknown()
        if wanted == VOID:
            help = "put it in a variable first: `Array<int> a = {1, 2};`"
            return unit.error(Code.SCRIPT_TYPE, "this initializer has no type here", node, help)
        return unit.error(Code.SCRIPT_TYPE, f"this initializer does not make a `{wanted}`", node)
    values = [value_as(unit, each, wanted.arguments[-1], "an element") for each in node.values]
    if wanted.name == "Array":
        return Value(wanted, unit.expression("[X]", X=values))
    if wanted.name == "Set":
        return Value(wanted, unit.node(ast.Dict, values, [unit.constant(None)] * len(values)))
    keys = [value_as(unit, each, wanted.arguments[0], "a key") for each in node.keys or ()]
    return Value(wanted, unit.node(ast.Dict, keys, values))


TRANSLATORS: dict[type, Callable[[Unit, Any, Type], Value]] = {
    tree.Literal: _literal,
    tree.Name: places.read_name,
    tree.Index: places.read_element,
    tree.Assignment: assignments.assign,
    tree.Group: lambda unit, node, wanted: unit.raw_value(node.inner, wanted),
    tree.Chain: operators.chain,
    tree.Prefix: operators.prefix,
    tree.Cast: cast,
    tree.Choice: _choice,
    tree.Call: calls.call,
    tree.Construct: calls.construct,
    tree.Initializer: _initializer,
}
