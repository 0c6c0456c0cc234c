"""Calls of scripts, of the members of classes, and of `write`."""

from __future__ import annotations

import ast
from typing import Any

from afsim_lite.scripts import scopes
from afsim_lite.scripts.classes import CLASSES, Member, Parameter, ScriptClass, descendants
from afsim_lite.scripts.context import FUNCTION
from afsim_lite.scripts.conversions import conversion_cost, convert, initial_value, text, value_as
from afsim_lite.scripts.places import find_variable
from afsim_lite.scripts.runtime import global_name
from afsim_lite.scripts.types import BOOL, COLLECTIONS, UNKNOWN, VOID, Type
from afsim_lite.scripts.unit import Unit, Value
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code
from afsim_lite.text.spelling import nearest, suggestion

PRINTERS = {
    "write": "Prints its arguments.",
    "writeln": "Prints its arguments and ends the line.",
    "writeln_d": "The same, but only in a part that has `debug`.",
}
_FOREIGN_CALLS = dict.fromkeys(("print", "printf", "println", "puts"), "writeln")
_FOREIGN_MEMBERS = {"substr": "Substring", "append": "PushBack", "push_back": "PushBack"}
_FOREIGN_MEMBERS |= {"length": "Size", "size": "Length", "find": "Find", "keys": "KeySet"}


def call(unit: Unit, node: tree.Call, _: Type) -> Value:
    receiver = node.receiver
    if receiver is None:
        return _call_function(unit, node)
    if isinstance(receiver, tree.TypeName):
        type = unit.type_named(receiver)
        return _call_member(unit, node, type, None)
    if (
        isinstance(receiver, tree.Name)
        and receiver.text in CLASSES
        and not find_variable(unit, receiver.text)
    ):
        return _call_member(unit, node, Type(receiver.text), None)
    value = unit.value(receiver)
    if node.name.text == "IsValid" and node.arguments == () and value.type != VOID:
        return Value(BOOL, unit.expression("is_valid(X)", X=value.code))
    return _call_member(unit, node, value.type, value)


def construct(unit: Unit, node: tree.Construct, _: Type) -> Value:
    type = unit.type_named(node.type)
    if type == UNKNOWN:
        return unit.unknown()
    if len(node.arguments) == 1 and not type.is_object and not type.is_collection:
        return unit.value(tree.Cast(node.start, node.end, node.type, node.arguments[0]))
    if node.arguments:
        return unit.error(Code.SCRIPT_TYPE, f"`{type}()` takes no arguments", node)
    if not type.is_object:
        return Value(type, initial_value(unit, type))
    make = CLASSES[type.name].construct
    if make is None:
        return unit.error(Code.SCRIPT_TYPE, f"a script cannot make a `{type}`", node)
    return Value(type, unit.expression("F()", F=global_name(make)), never_null=True)


def _call_function(unit: Unit, node: tree.Call) -> Value:
    name, arguments = node.name.text, node.arguments or ()
    found = unit.scope.find_function(name)
    if found is None:
        return _print(unit, name, arguments) if name in PRINTERS else _unknown_function(unit, node)
    distance, signature = found
    if len(arguments) != len(signature.parameters):
        return _wrong_count(unit, node, [len(signature.parameters)], [signature.described(name)])
    codes = [
        value_as(unit, argument, type, f"argument {number} of `{name}`")
        for number, (argument, type) in enumerate(
            zip(arguments, signature.parameters, strict=True), 1
        )
    ]
    unit.calls_scripts = True
    unit.move_to(node.name.start)
    code = unit.expression("C.F(A, depth)", C=unit.context(distance), F=FUNCTION + name, A=codes)
    return Value(signature.returns, code)


def _print(unit: Unit, name: str, arguments: tuple[tree.Expression, ...]) -> Value:
    pieces = [text(unit, unit.value(argument), argument) for argument in arguments]
    if name != "write":
        pieces.append(unit.constant("\n"))
    pattern = "self.host.world.write(joined(L, P))"
    if name == "writeln_d":
        pattern = f"self.host.debug and {pattern}"
    return Value(VOID, unit.expression(pattern, L=unit.limits_name(), P=pieces))


def _unknown_function(unit: Unit, node: tree.Call) -> Value:
    name = node.name.text
    _check_arguments(unit, node)
    if unit.is_lost(name):
        return unit.unknown()
    unit.lost_names.add(name)
    in_math = next((each for each in CLASSES["MATH"].members if each.lower() == name.lower()), None)
    match = f"MATH.{in_math}" if in_math else _FOREIGN_CALLS.get(name)
    match = match or nearest(name, [*unit.scope.function_names(), *PRINTERS])
    help = (
        f"did you mean `{match}`?"
        if match
        else f"define it with `script void {name}() ... end_script`"
    )
    return unit.error(Code.SCRIPT_NAME, f"unknown script `{name}`", node.name, help)


def _call_member(unit: Unit, node: tree.Call, type: Type, receiver: Value | None) -> Value:
    name = node.name.text
    owner = CLASSES.get(type.name)
    overloads = [] if owner is None else owner.find(name)
    if not overloads:
        _check_arguments(unit, node)
        return unit.unknown() if type == UNKNOWN else _unknown_member(unit, node, type, owner)
    if node.arguments is None:
        return unit.error(
            Code.SCRIPT_TYPE, f"`{name}` is a method", node.name, f"call it: `{name}()`"
        )
    if receiver is None and not overloads[0].is_static:
        problem = f"`{name}` needs an instance, but `{type}` is a class"
        return unit.error(
            Code.SCRIPT_TYPE,
            problem,
            node.name,
            "call it on a variable, or on PLATFORM or PROCESSOR",
        )
    fitting = [each for each in overloads if len(each.parameters) == len(node.arguments)]
    if not fitting:
        counts = sorted({len(each.parameters) for each in overloads})
        return _wrong_count(unit, node, counts, [each.signature for each in overloads])
    bindings = dict(zip(COLLECTIONS.get(type.name, ()), type.arguments, strict=True))
    member, codes = _bind_arguments(unit, node, fitting, bindings)
    _check_scheduled_name(unit, node)
    unit.move_to(node.name.start)
    if receiver is None or member.is_static:
        target = unit.expression("self.host")
    else:
        target = _usable(unit, receiver, f"`{name}` was called on")
    if isinstance(member.action, str):
        code = unit.expression(f"X.{member.action}", X=target)
    else:
        codes += [unit.expression("L", L=unit.limits_name())] if member.grows else []
        codes += [unit.expression("self.host")] if member.needs_host else []
        code = unit.expression("F(X, A)", F=global_name(member.action), X=target, A=codes)
    return Value(member.returns.substituted(bindings), code)


def _bind_arguments(
    unit: Unit, node: tree.Call, overloads: list[Member], bindings: dict[str, Type]
) -> tuple[Member, list[ast.expr]]:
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

    def passed(value: Value, argument: tree.Expression, parameter: Parameter) -> ast.expr:
        what = f"`{parameter.name}` of `{node.name.text}`"
        type = parameter.type.substituted(bindings)
        code = convert(unit, value, type, argument, what)
        if parameter.may_be_null or parameter.type.name in bindings:
            return code
        return _usable(unit, Value(type, code, value.never_null), f"{what} is")

    member = min(overloads, key=cost)
    return member, list(map(passed, values, arguments, member.parameters))


def _usable(unit: Unit, value: Value, use: str) -> ast.expr:
    """The value, behind a test that stops the run if it is null or a deleted platform."""
    if not value.type.is_object or value.never_null:
        return value.code
    pattern = "X or invalid(None, USE)"
    if value.type.name == "WsfPlatform":
        pattern = "T if (T := X) and T.is_valid else invalid(T, USE)"
    return unit.expression(pattern, X=value.code, USE=unit.constant(use))


def _check_scheduled_name(unit: Unit, node: tree.Call) -> None:
    """Checks the script that `ExecuteAtTime` names, where that is known before the run."""
    if (
        node.name.text != "ExecuteAtTime"
        or not node.arguments
        or not isinstance(node.receiver, tree.Name)
    ):
        return
    level = {"PLATFORM": scopes.PLATFORM, "PROCESSOR": scopes.PROCESSOR}.get(node.receiver.text)
    scope = next((each for each in unit.scope.outward() if each.level == level), None)
    literal = node.arguments[-1]
    if scope is None or not isinstance(literal, tree.Literal):
        return
    name = literal.text.strip('"')
    found = scope.find_function(name)
    if found is None and not scope.may_hide(name):
        help = suggestion(name, scope.function_names(), f"scripts of the {scope.level}")
        unit.error(Code.SCRIPT_NAME, f"unknown script `{name}`", literal, help)
    elif found is not None and found[1].parameters:
        unit.error(
            Code.SCRIPT_TYPE, f"`{name}` cannot be scheduled, since it has parameters", literal
        )


def _unknown_member(
    unit: Unit, node: tree.Call, type: Type, owner: ScriptClass[Any] | None
) -> Value:
    name = node.name.text
    members = [] if owner is None else [*owner.member_names(), "IsValid"]
    heirs = sorted(each for each in descendants(type.name) if name in CLASSES[each].members)
    if heirs and node.receiver is not None:
        cast = f"(({heirs[0]}){unit.written(node.receiver)})"
        help = f"`{heirs[0]}` has it; cast first: `{cast}.{name}(...)`"
    elif _FOREIGN_MEMBERS.get(name.lower()) in members:
        help = f"did you mean `{_FOREIGN_MEMBERS[name.lower()]}`?"
    else:
        help = suggestion(name, members, "members")
    return unit.error(Code.SCRIPT_NAME, f"`{type}` has no member `{name}`", node.name, help)


def _wrong_count(unit: Unit, node: tree.Call, counts: list[int], forms: list[str]) -> Value:
    _check_arguments(unit, node)
    wanted = f"{' or '.join(map(str, counts))} argument{'s' * (counts != [1])}"
    problem = f"`{node.name.text}` takes {wanted}, not {len(node.arguments or ())}"
    return unit.error(
        Code.SCRIPT_TYPE, problem, node.name, " or ".join(f"`{form}`" for form in forms)
    )


def _check_arguments(unit: Unit, node: tree.Call) -> None:
    """Finds the mistakes within the arguments of a call that is itself wrong."""
    for argument in node.arguments or ():
        unit.value(argument)
