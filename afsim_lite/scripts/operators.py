"""Unary and binary operators, with C's results and this language's checks."""

from __future__ import annotations

import ast

from afsim_lite.scripts.conversions import as_double, condition, conversion_cost, text
from afsim_lite.scripts.runtime import LEAST_INT
from afsim_lite.scripts.types import BOOL, DOUBLE, INT, STRING, UNKNOWN, Type
from afsim_lite.scripts.unit import Located, Unit
from afsim_lite.scripts.values import ANY_INT, Bounds, Value
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code

# A longer chain is evaluated in steps, since Python's compiler recurses on nested operations.
LONGEST_NESTED_CHAIN = 8


def chain(unit: Unit, node: tree.Chain, _: Type) -> Value:
    symbol = node.rest[0][0].text
    if symbol in ("&&", "||"):
        operands = [node.first, *(operand for _, operand in node.rest)]
        tests = [condition(unit, operand) for operand in operands]
        return Value(BOOL, unit.node(ast.BoolOp, ast.And() if symbol == "&&" else ast.Or(), tests))
    left = unit.raw_value(node.first)
    steps: list[ast.expr] = []
    so_far = unit.temporary() if len(node.rest) > LONGEST_NESTED_CHAIN else ""
    for position, (operator, operand) in enumerate(node.rest):
        right = unit.raw_value(operand)
        unit.move_to(operator.start)
        if operator.text == "+" and STRING in (left.type, right.type):
            head = tree.Name(node.start, operator.start, "")
            pieces = [text(unit, left, head), text(unit, right, operand)]
            left = _join(unit, pieces, node.rest[position + 1 :])
            break
        left = binary(unit, operator, left, right, operand)
        if so_far:
            left = left if left.unchecked else unit.checked(left)
            steps.append(unit.expression("(N := X)", N=so_far, X=left.code))
            left = left._replace(code=unit.expression("N", N=so_far))
    return left._replace(code=in_sequence(unit, steps, left.code))


def in_sequence(unit: Unit, steps: list[ast.expr], result: ast.expr) -> ast.expr:
    return unit.expression("(STEPS, X)[-1]", STEPS=steps, X=result) if steps else result


def binary(
    unit: Unit, operator: tree.Name, left: Value, right: Value, right_node: Located
) -> Value:
    symbol = operator.text
    if UNKNOWN in (left.type, right.type):
        return unit.unknown()
    if symbol == "+" and left.type == STRING:
        return _join(unit, [left.code, text(unit, right, right_node)], ())
    are_numbers = left.type.is_number and right.type.is_number
    if are_numbers and left.type != right.type:
        left, right = as_double(unit, left), as_double(unit, right)
    if symbol[0] in "=!<>":
        if are_numbers or _can_compare(symbol, left.type, right.type):
            return _compare(unit, symbol, unit.checked(left), unit.checked(right))
    elif left.type == right.type == INT:
        return _integer(unit, symbol, unit.checked(left), unit.checked(right))
    elif are_numbers:
        # Other operations hand an infinity on to the outermost, but dividing by it would hide it.
        divisor = unit.checked(right) if symbol in "/%" else right
        pattern = "remainder(A, B)" if symbol == "%" else f"A {symbol} B"
        return Value(DOUBLE, unit.expression(pattern, A=left.code, B=divisor.code), unchecked=True)
    problem = f"`{symbol}` cannot be used on `{left.type}` and `{right.type}`"
    help = (
        "compare two at a time: `a < b && b < c`" if left.type == BOOL and symbol[0] in "<>" else ""
    )
    return unit.error(Code.SCRIPT_TYPE, problem, operator, help)


def prefix(unit: Unit, node: tree.Prefix, _: Type) -> Value:
    if node.operator == "!":
        return Value(BOOL, unit.expression("not X", X=condition(unit, node.operand)))
    if node.operator == "-" and unit.written(node.operand) == str(-LEAST_INT):
        return Value(INT, unit.constant(LEAST_INT), bounds=(LEAST_INT, LEAST_INT))
    value = unit.raw_value(node.operand)
    if not value.type.is_number and value.type != UNKNOWN:
        return unit.error(
            Code.SCRIPT_TYPE, f"`{node.operator}` cannot be used on `{value.type}`", node
        )
    if node.operator == "+":
        return value
    if value.type != INT:
        return value._replace(code=unit.expression("-X", X=value.code))
    value = unit.checked(value)
    low, high = value.bounds
    is_constant = isinstance(value.code, ast.Constant)
    code = unit.constant(-low) if is_constant else unit.expression("-X", X=value.code)
    return Value(INT, code, bounds=(-high, -low))


def _join(
    unit: Unit, pieces: list[ast.expr], rest: tuple[tuple[tree.Name, tree.Expression], ...]
) -> Value:
    for operator, operand in rest:
        if operator.text != "+":
            return unit.error(
                Code.SCRIPT_TYPE, f"`{operator.text}` cannot be used on a `string`", operator
            )
        pieces.append(text(unit, unit.raw_value(operand), operand))
    limits = unit.limits_name()
    if len(pieces) > 2:
        return Value(STRING, unit.expression("joined(L, P)", L=limits, P=pieces))
    most = unit.constant(unit.limits.collection_size)
    pattern = "T if len(T := X) <= N else too_large(L)"
    whole = unit.expression("A + B", A=pieces[0], B=pieces[1])
    return Value(STRING, unit.expression(pattern, X=whole, N=most, L=limits))


def _can_compare(symbol: str, left: Type, right: Type) -> bool:
    if symbol not in ("==", "!="):
        return left == right == STRING
    fits = conversion_cost(left, right) is not None or conversion_cost(right, left) is not None
    return fits and left.name != "void"


def _compare(unit: Unit, symbol: str, left: Value, right: Value) -> Value:
    if left.type.is_object or left.type.is_collection:
        symbol = "is" if symbol == "==" else "is not"
    return Value(BOOL, unit.expression(f"A {symbol} B", A=left.code, B=right.code))


def _integer(unit: Unit, symbol: str, left: Value, right: Value) -> Value:
    pattern = f"A {symbol} B"
    if symbol in "/%":
        # Python rounds down, which is right only if neither operand is negative.
        fast, careful = ("//", "quotient") if symbol == "/" else ("%", "remainder")
        if min(left.bounds[0], right.bounds[0]) >= 0:
            pattern = f"A {fast} B"
        elif unit.is_steady(right.code):
            test = "(T := A) >= 0" + " and B >= 0" * (right.bounds[0] < 0)
            pattern = f"T {fast} B if {test} else {careful}(T, B)"
        else:
            pattern = f"T {fast} U if (T := A) | (U := B) >= 0 else {careful}(T, U)"
    code = unit.expression(pattern, A=left.code, B=right.code)
    return Value(INT, code, bounds=_bounds(symbol, left.bounds, right.bounds))


def _bounds(symbol: str, left: Bounds, right: Bounds) -> Bounds:
    (low, high), (least, most) = left, right
    if symbol == "+":
        return low + least, high + most
    if symbol == "-":
        return low - most, high - least
    if symbol == "*":
        corners = low * least, low * most, high * least, high * most
        return min(corners), max(corners)
    if symbol == "%":
        size = max(abs(least), abs(most), 1) - 1
        return -size if low < 0 else 0, size if high > 0 else 0
    if least < 0:
        return ANY_INT
    return -(max(-low, 0) // max(least, 1)), max(high, 0) // max(least, 1)
