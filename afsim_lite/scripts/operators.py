"""Unary and binary operators, with C's results and this language's checks."""

from __future__ import annotations

import ast

from afsim_lite.scripts.conversions import condition, conversion_cost, text
from afsim_lite.scripts.runtime import LEAST_INT, MOST_INT
from afsim_lite.scripts.types import BOOL, DOUBLE, INT, STRING, UNKNOWN, Type
from afsim_lite.scripts.unit import Located, Unit, Value
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code

# A longer chain is evaluated in steps, since Python's compiler recurses on nested operations.
LONGEST_NESTED_CHAIN = 8
# CPython compares integers below this much faster, so they are tested for first.
SMALL = 2**30 - 1
_NOT_TOO_HIGH = f"T if (T := X) < {SMALL} or T <= {MOST_INT} else overflow()"
_NOT_TOO_LOW = f"T if (T := X) > {-SMALL} or T >= {LEAST_INT} else overflow()"
_IN_RANGE = (
    f"T if (T := X) < {SMALL} and T > {-SMALL} or {LEAST_INT} <= T <= {MOST_INT} else overflow()"
)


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
        if operator.text == "+" and STRING in (left.type, right.type):
            head = tree.Name(node.start, operator.start, "")
            pieces = [text(unit, left, head), text(unit, right, operand)]
            left = _join(unit, pieces, node.rest[position + 1 :])
            break
        left = binary(unit, operator, left, right, operand)
        if so_far:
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
    if symbol[0] in "=!<>":
        if are_numbers or _can_compare(symbol, left.type, right.type):
            return _compare(unit, symbol, unit.checked(left), unit.checked(right))
    elif left.type == right.type == INT:
        return Value(INT, _integer(unit, symbol, left.code, right.code))
    elif are_numbers:
        # Dividing by infinity would hide it.
        divisor = unit.checked(right) if symbol in "/%" else right
        pattern = "remainder(A, B) + 0.0" if symbol == "%" else f"A {symbol} B"
        return Value(DOUBLE, unit.expression(pattern, A=left.code, B=divisor.code), unchecked=True)
    problem = f"`{symbol}` cannot be used on `{left.type}` and `{right.type}`"
    return unit.error(Code.SCRIPT_TYPE, problem, operator)


def prefix(unit: Unit, node: tree.Prefix, _: Type) -> Value:
    if node.operator == "!":
        return Value(BOOL, unit.expression("not X", X=condition(unit, node.operand)))
    if node.operator == "-" and unit.written(node.operand) == str(-LEAST_INT):
        return Value(INT, unit.constant(LEAST_INT))
    value = unit.raw_value(node.operand)
    if not value.type.is_number and value.type != UNKNOWN:
        return unit.error(
            Code.SCRIPT_TYPE, f"`{node.operator}` cannot be used on `{value.type}`", node
        )
    if node.operator == "+":
        return value
    known = _known_integer(value.code)
    if known is not None and known != LEAST_INT:
        return Value(INT, unit.constant(-known))
    negated = unit.expression("-X", X=value.code)
    return value._replace(
        code=unit.expression(_NOT_TOO_HIGH, X=negated) if value.type == INT else negated
    )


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
    pattern = "T if len(T := A + B) <= N else too_large(L)"
    return Value(STRING, unit.expression(pattern, A=pieces[0], B=pieces[1], N=most, L=limits))


def _can_compare(symbol: str, left: Type, right: Type) -> bool:
    if symbol not in ("==", "!="):
        return left == right == STRING
    fits = conversion_cost(left, right) is not None or conversion_cost(right, left) is not None
    return fits and left.name != "void"


def _compare(unit: Unit, symbol: str, left: Value, right: Value) -> Value:
    if left.type.is_object or left.type.is_collection:
        symbol = "is" if symbol == "==" else "is not"
    return Value(BOOL, unit.expression(f"A {symbol} B", A=left.code, B=right.code))


def _integer(unit: Unit, symbol: str, left: ast.expr, right: ast.expr) -> ast.expr:
    known = _known_integer(right)
    if symbol in "/%":
        fast, careful = ("//", "quotient") if symbol == "/" else ("%", "remainder")
        if known is not None and known > 0:
            pattern = f"T {fast} B if (T := A) >= 0 else {careful}(T, B)"
        else:
            pattern = f"T {fast} U if (T := A) | (U := B) >= 0 else {careful}(T, U)"
        return unit.expression(pattern, A=left, B=right)
    check = _IN_RANGE
    if known is not None and symbol != "*":
        check = _NOT_TOO_HIGH if (known >= 0) == (symbol == "+") else _NOT_TOO_LOW
    return unit.expression(check, X=unit.expression(f"A {symbol} B", A=left, B=right))


def _known_integer(code: ast.expr) -> int | None:
    return code.value if isinstance(code, ast.Constant) and type(code.value) is int else None
