"""The arguments of a call: choosing an overload by them, and passing them."""

from __future__ import annotations

import ast

from afsim_lite.scripts.classes import Member, Parameter, derives_from
from afsim_lite.scripts.conversions import conversion_cost, converted
from afsim_lite.scripts.types import Type
from afsim_lite.scripts.unit import Unit
from afsim_lite.scripts.values import Value
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code


def bind_arguments(
    unit: Unit, node: tree.Call, overloads: list[Member], bindings: dict[str, Type]
) -> tuple[Member, list[Value]]:
    arguments = node.arguments or ()
    values = [
        unit.value(argument, parameter.type.substituted(bindings))
        for argument, parameter in zip(arguments, overloads[0].parameters, strict=True)
    ]

    def cost(member: Member) -> int:
        pairs = zip(values, member.parameters, strict=True)
        costs = [
            conversion_cost(value.type, each.type.substituted(bindings)) for value, each in pairs
        ]
        return sum(1000 if each is None else each for each in costs)

    def passed(value: Value, argument: tree.Expression, parameter: Parameter) -> Value:
        what = f"`{parameter.name}` of `{node.name.text}`"
        type = parameter.type.substituted(bindings)
        value = converted(unit, value, type, argument, what)
        if parameter.may_be_null or parameter.type.name in bindings:
            return value
        return value._replace(code=usable(unit, value._replace(type=type), f"{what} is"))

    member = min(overloads, key=cost)
    return member, list(map(passed, values, arguments, member.parameters))


def usable(unit: Unit, value: Value, use: str) -> ast.expr:
    """The value, behind a test that stops the run if it is null or a deleted platform."""
    if not value.type.is_object or value.never_null:
        return value.code
    pattern = "X or invalid(None, USE)"
    if value.type.name == "WsfPlatform":
        pattern = "T if (T := X) and T.is_valid else invalid(T, USE)"
    elif derives_from(value.type.name, "WsfPlatformPart"):
        pattern = "X or null_part(self.host, USE)"
    return unit.expression(pattern, X=value.code, USE=unit.constant(use))


def wrong_count(unit: Unit, node: tree.Call, counts: list[int], forms: list[str]) -> Value:
    check_arguments(unit, node)
    wanted = f"{' or '.join(map(str, counts))} argument{'s' * (counts != [1])}"
    problem = f"`{node.name.text}` takes {wanted}, not {len(node.arguments or ())}"
    return unit.error(
        Code.SCRIPT_TYPE, problem, node.name, " or ".join(f"`{form}`" for form in forms)
    )


def check_arguments(unit: Unit, node: tree.Call) -> None:
    """Finds the mistakes within the arguments of a call that is itself wrong."""
    for argument in node.arguments or ():
        unit.value(argument)
