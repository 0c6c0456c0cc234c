"""Calls of scripts, of the members of classes, and of `write`."""

from __future__ import annotations

import ast
from typing import Any

from afsim_lite.scripts import scopes
from afsim_lite.scripts.classes import CLASSES, Member, Parameter, ScriptClass, descendants
from afsim_lite.scripts.context import FUNCTION
from afsim_lite.scripts.conversions import conversion_cost, converted, initial_value, text, value_as
from afsim_lite.scripts.omissions import is_foreign_member, part_needed
from afsim_lite.scripts.operators import in_sequence
from afsim_lite.scripts.places import find_variable, note_change
from afsim_lite.scripts.runtime import global_name
from afsim_lite.scripts.shortcuts import shortened
from afsim_lite.scripts.types import BOOL, COLLECTIONS, UNKNOWN, VOID, Type
from afsim_lite.scripts.unit import Unit
from afsim_lite.scripts.values import Value
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.script_slips import FOREIGN_STATEMENTS, FOREIGN_WORDS
from afsim_lite.text.codes import Code
from afsim_lite.text.defines import UNDEFINED
from afsim_lite.text.spelling import nearest, suggestion

PRINTERS = {
    "write": "Prints its arguments.",
    "writeln": "Prints its arguments and ends the line.",
    "writeln_d": "The same, but only in a part that has `debug`.",
}
# What other languages call things, in lower case.
_FOREIGN_CALLS = dict.fromkeys(("print", "printf", "println", "puts"), "writeln")
_FOREIGN_CALLS |= dict.fromkeys(("len", "size", "sizeof"), "x.Size()` or `x.Length()")
_FOREIGN_CALLS |= dict.fromkeys(("str", "to_string"), "(string)x")
_FOREIGN_CALLS |= dict.fromkeys(("rand", "random"), "RANDOM.Uniform(0, 1)")
_FOREIGN_CALLS |= {"strlen": "x.Length()", "atoi": "(int)x", "log": "MATH.Ln", "fabs": "MATH.Abs"}
_FOREIGN_CALLS |= {"float": "(double)x", "atof": "(double)x", "exit": "WsfSimulation.Terminate()"}
_FOREIGN_MEMBERS = dict.fromkeys(("append", "push_back", "push", "add"), "PushBack Insert")
_FOREIGN_MEMBERS |= dict.fromkeys(("length", "size", "len", "count"), "Size Length")
_FOREIGN_MEMBERS |= dict.fromkeys(("contains", "has", "containskey"), "Exists Contains")
_FOREIGN_MEMBERS |= dict.fromkeys(("remove", "erase"), "Erase EraseAt")
_FOREIGN_MEMBERS |= {"substr": "Substring", "keys": "KeySet", "pop": "PopBack", "trim": "Strip"}
_FOREIGN_MEMBERS |= {"log": "Ln", "put": "Set", "indexof": "Find"}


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
        return unit.outermost_value(tree.Cast(node.start, node.end, node.type, node.arguments[0]))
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
    unit.dependence.uses((unit.scope.outer_by(distance), FUNCTION + name))
    if len(arguments) != len(signature.parameters):
        return _wrong_count(unit, node, [len(signature.parameters)], [signature.described(name)])
    codes = [
        value_as(unit, argument, type, f"argument {number} of `{name}`")
        for number, (argument, type) in enumerate(
            zip(arguments, signature.parameters, strict=True), 1
        )
    ]
    unit.move_to(node.name.start)
    pattern = "C.F(A, depth + 1)" if unit.is_function else "C.F(A)"
    code = unit.expression(pattern, C=unit.context(distance), F=FUNCTION + name, A=codes)
    return Value(signature.returns, code)


def _print(unit: Unit, name: str, arguments: tuple[tree.Expression, ...]) -> Value:
    pieces = [text(unit, unit.value(argument, VOID), argument) for argument in arguments]
    line = "joined(L, P)" if name == "write" else "joined(L, P) + '\\n'"
    pattern = f"self.host.world.write({line})"
    if name == "writeln_d":
        pattern = f"self.host.debug and {pattern}"
    return Value(VOID, unit.expression(pattern, L=unit.limits_name(), P=pieces))


def _unknown_function(unit: Unit, node: tree.Call) -> Value:
    name = node.name.text
    _check_arguments(unit, node)
    if unit.is_lost(name):
        return unit.unknown()
    if foreign := FOREIGN_WORDS.get(name) or FOREIGN_STATEMENTS.get(name):
        return unit.error(Code.SCRIPT_SYNTAX, f"scripts have no `{name}`", node.name, foreign)
    if find_variable(unit, name):
        return unit.error(Code.SCRIPT_NAME, f"`{name}` is a variable, not a script", node.name)
    declared = unit.candidates(*(each.functions for each in unit.scope.outward()))
    in_math = next((each for each in CLASSES["MATH"].members if each.lower() == name.lower()), None)
    match = f"MATH.{in_math}" if in_math else _FOREIGN_CALLS.get(name.lower())
    match = match or nearest(name, [*declared, *PRINTERS, "return"])
    unit.is_damaged |= match == "return"
    help = (
        f"did you mean `{match}`?"
        if match
        else f"define it with `script void {name}() ... end_script`"
    )
    return unit.unknown_name("script", node.name, declared, help)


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
    member, arguments = _bind_arguments(unit, node, fitting, bindings)
    codes = [each.code for each in arguments]
    is_changed = member.returns == VOID or name in ("PopBack", "Erase")
    if is_changed and owner is not None and (type.is_collection or owner.construct):
        note_change(unit, node.receiver)
    if type.name == "WsfPlatform" and _needs_left_out_part(unit, node):
        return unit.unknown()
    _check_scheduled_name(unit, node)
    unit.move_to(node.name.start)
    if receiver is None or member.is_static:
        target = unit.expression("self.host")
        if receiver is not None:
            target = in_sequence(unit, [receiver.code], target)
    else:
        target = _usable(unit, receiver, f"`{name}` was called on")
    if isinstance(member.action, str):
        code = unit.expression(f"X.{member.action}", X=target, A=codes)
    else:
        codes += [unit.expression("L", L=unit.limits_name())] if member.grows else []
        codes += [unit.expression("self.host")] if member.needs_host else []
        code = unit.expression("F(X, A)", F=global_name(member.action), X=target, A=codes)
    result = Value(member.returns.substituted(bindings), code)
    return shortened(unit, result, type, member, target, arguments)


def _bind_arguments(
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
        return value._replace(code=_usable(unit, value._replace(type=type), f"{what} is"))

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


def _needs_left_out_part(unit: Unit, node: tree.Call) -> bool:
    """Reports a platform's method that is left out with the part that it works on."""
    part = part_needed(node) if unit.omissions.are_left_out else None
    is_own = isinstance(node.receiver, tree.Name) and node.receiver.text == "PLATFORM"
    level = scopes.PLATFORM if is_own else scopes.TOP
    if part is None or not any(
        each.level == level and part in each.left_out for each in unit.scope.outward()
    ):
        return False
    kind, name = part
    what = f"the {kind}" if kind == name else f"the {kind} `{name}`"
    problem = f"left out this use of `{node.name.text}`, since {what} is not simulated"
    unit.problems.report(Code.LEFT_OUT, problem, unit.span(node.name))
    return True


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
    if scope is None or not isinstance(literal, tree.Literal) or "\\" in literal.text:
        return
    name = literal.text.strip('"')
    if UNDEFINED in name:
        return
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
    for each in () if owner is None else owner.lineage():
        if is_foreign_member(each.name, name):
            return unit.not_simulated(f"{each.name}.{name}", node.name)
    members = [] if owner is None else [*owner.member_names(), "IsValid"]
    ours = _FOREIGN_MEMBERS.get(name.lower(), "").split()
    heirs = sorted(each for each in descendants(type.name) if name in CLASSES[each].members)
    if heirs and node.receiver is not None:
        cast = f"(({heirs[0]}){unit.written(node.receiver)})"
        help = f"`{heirs[0]}` has it; cast first: `{cast}.{name}(...)`"
    elif match := next((each for each in ours if each in members), None):
        help = f"did you mean `{match}`?"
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
