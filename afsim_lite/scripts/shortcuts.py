"""Members that are written out in place, since a call would cost more than the work."""

from __future__ import annotations

import ast
import math

from afsim_lite.scripts.classes import Member
from afsim_lite.scripts.places import Element
from afsim_lite.scripts.runtime import NAMESPACE, global_name
from afsim_lite.scripts.types import COLLECTIONS, Type
from afsim_lite.scripts.unit import Unit
from afsim_lite.scripts.values import Value

NAMESPACE |= {
    name: getattr(math, name)
    for name in ("fabs", "floor", "ceil", "sqrt", "pow", "exp", "log", "sin", "cos")
}

# X is the receiver, A and B are the arguments, and F is the member's function.
_HAS = "(T := X) is T and A in T"
_IS_FINITE = "(T := A) < 1e999 and T > -1e999"
_PATTERNS = {
    "Empty": "not X",
    "Exists": _HAS,
    "Contains": _HAS,
    "MATH.Min": "T if (T := A) <= (U := B) else U",
    "MATH.Max": "T if (T := A) >= (U := B) else U",
    "MATH.Floor": "floor(A) + 0.0",
    "MATH.Ceil": "ceil(A) + 0.0",
    "MATH.Sqrt": "sqrt(T) if (T := A) >= 0.0 else F(None, T)",
    "MATH.Ln": "log(T) if (T := A) > 0.0 else F(None, T)",
    "MATH.Exp": "exp(T) if (T := A) < 700.0 else F(None, T)",
    "MATH.Pow": "pow(T, U) if (T := A) is T and (U := B) is U and T > 0.0 else F(None, T, U)",
    "MATH.Sin": f"sin(T * {math.radians(1)}) if {_IS_FINITE} else F(None, T)",
    "MATH.Cos": f"cos(T * {math.radians(1)}) if {_IS_FINITE} else F(None, T)",
    "MATH.PI": repr(math.pi),
}
# These would hand on the infinity of an unlimited container.
_UNCHECKED = ("MATH.Abs", "MATH.Sqrt", "MATH.Ln", "MATH.Pow")
_OWNERS = ("MATH", "string", *COLLECTIONS)
_SIZES = (0, 2**60)


def shortened(
    unit: Unit, call: Value, owner: Type, member: Member, receiver: ast.expr, given: list[Value]
) -> Value:
    """`call` is the ordinary call of the member, which stands if there is no shorter way."""
    if isinstance(member.action, str) or owner.name not in _OWNERS:
        return call
    name = f"MATH.{member.name}" if owner.name == "MATH" else member.name
    pattern = _PATTERNS.get(name)
    if name == "MATH.Abs" and call.type.name == "double":
        pattern = "fabs(A)"
    if name == "Contains" and given[0].type.is_collection:
        return call
    if pattern is not None:
        parts = dict(zip("AB", (each.code for each in given), strict=False))
        code = unit.expression(pattern, X=receiver, F=global_name(member.action), **parts)
        return call._replace(code=code, unchecked=name in _UNCHECKED)
    if name in ("Size", "Length"):
        return Value(call.type, unit.expression("len(X)", X=receiver), bounds=_SIZES)
    if name == "Get":
        return call._replace(code=Element(Value(owner, receiver), given[0], call.type).read(unit))
    if name == "Set":
        place = Element(Value(owner, receiver), given[0], given[1].type).place(unit)
        return call._replace(lines=place.assign(given[1]))
    if name == "PushBack":
        items = unit.hold(receiver)
        lines = unit.statements("C.append(X)", C=items.first, X=given[0].code)
        return call._replace(lines=lines + unit.size_test(items.again))
    return call
