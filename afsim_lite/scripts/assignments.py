"""`=`, `+=` and its like, `++` and `--`."""

from __future__ import annotations

import ast

from afsim_lite.scripts import places
from afsim_lite.scripts.conversions import converted, text
from afsim_lite.scripts.operators import binary, in_sequence
from afsim_lite.scripts.places import Element, Place
from afsim_lite.scripts.types import INT, STRING, UNKNOWN, Type
from afsim_lite.scripts.unit import Unit
from afsim_lite.scripts.values import Value, Variable
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code

_VARIABLES = (ast.Name, ast.Attribute)


def assign(unit: Unit, node: tree.Assignment, _: Type) -> Value:
    place, operand = _operands(unit, node)
    if not node.gives_old:
        new = unit.checked(_new_value(unit, node, place.current, operand))
        return Value(place.current.type, in_sequence(unit, place.setup, place.store(new.code)))
    old = unit.temporary()
    kept = place.current._replace(code=unit.expression("(N := X)", N=old, X=place.current.code))
    stored = place.store(unit.checked(_new_value(unit, node, kept, operand)).code)
    code = in_sequence(unit, [*place.setup, stored], unit.expression("N", N=old))
    return Value(place.current.type, code)


def assign_as_statement(unit: Unit, node: tree.Assignment) -> list[ast.stmt]:
    place, operand = _operands(unit, node)
    type, current = place.current.type, place.current.code
    if type == STRING and node.operator.text == "+=" and isinstance(current, _VARIABLES):
        return _append(unit, place, text(unit, operand, node.value or node))
    return place.assign(_new_value(unit, node, place.current, operand))


def _append(unit: Unit, place: Place, addition: ast.expr) -> list[ast.stmt]:
    """CPython extends a string in place, and so in linear time, if only one local refers to it."""
    current = place.current.code
    if isinstance(current, ast.Name):
        return unit.statements("N += X", N=current.id, X=addition) + unit.size_test(current)
    held, added = unit.temporary(), unit.temporary()
    return [
        *unit.statements("N = P; M = X", N=held, P=current, M=added, X=addition),
        *place.assign(Value(STRING, unit.constant(""))),
        *unit.statements("N += M", N=held, M=added),
        *unit.size_test(unit.expression("N", N=held)),
        *place.assign(Value(STRING, unit.expression("N", N=held))),
        *unit.statements("N = None", N=held),
    ]


def _operands(unit: Unit, node: tree.Assignment) -> tuple[Place, Value]:
    target = _target(unit, tree.ungrouped(node.target))
    places.note_change(unit, node.target)
    if node.value is None:
        operand = Value(INT, unit.constant(1), bounds=(1, 1))
    else:
        operand = unit.raw_value(node.value, target.type)
    if isinstance(target, Element):
        return target.place(unit), operand
    return places.variable_place(unit, target), operand


def _target(unit: Unit, node: tree.Expression) -> Variable | Element:
    if isinstance(node, tree.Index):
        element = places.find_element(unit, node)
        if element.collection.type == STRING:
            unit.error(Code.SCRIPT_TYPE, "a string cannot be changed in place", node)
        elif UNKNOWN not in (element.type, element.key.type):
            return element
    elif isinstance(node, tree.Name) and (variable := places.find_variable(unit, node.text)):
        return variable
    elif unit.value(node).type != UNKNOWN:
        help = "to compare, write `==`" if isinstance(node, tree.Call) else ""
        unit.error(Code.SCRIPT_TYPE, f"cannot assign to `{unit.written(node)}`", node, help)
    return Variable(unit.unknown().type, unit.temporary(), None, None)


def _new_value(unit: Unit, node: tree.Assignment, current: Value, operand: Value) -> Value:
    type, symbol = current.type, node.operator.text
    what = f"a value for `{unit.written(node.target)}`"
    if node.value is None and not type.is_number and type != UNKNOWN:
        return unit.error(Code.SCRIPT_TYPE, f"`{symbol}` cannot be used on `{type}`", node)
    if symbol == "=":
        return converted(unit, operand, type, node.value or node, what)
    operator = node.operator._replace(text=symbol[0])
    result = binary(unit, operator, current, operand, node.value or node)
    return converted(unit, result, type, node, what)
