"""Calls of scripts, of `write` and of constructors; and which kind a call is."""

from __future__ import annotations

from afsim_lite.scripts.call_arguments import check_arguments, wrong_count
from afsim_lite.scripts.classes import CLASSES
from afsim_lite.scripts.context import FUNCTION
from afsim_lite.scripts.conversions import initial_value, text, value_as
from afsim_lite.scripts.member_calls import call_member
from afsim_lite.scripts.places import find_variable
from afsim_lite.scripts.runtime import global_name
from afsim_lite.scripts.types import BOOL, UNKNOWN, VOID, Type
from afsim_lite.scripts.unit import Unit
from afsim_lite.scripts.values import Value
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.script_slips import FOREIGN_STATEMENTS, FOREIGN_WORDS
from afsim_lite.text.codes import Code
from afsim_lite.text.spelling import nearest

PRINTERS = {
    "write": "Prints its arguments.",
    "writeln": "Prints its arguments and ends the line.",
    "writeln_d": "The same, but only in a part that has `debug`.",
}
# What other languages call them, in lower case.
_FOREIGN_CALLS = dict.fromkeys(("print", "printf", "println", "puts"), "writeln")
_FOREIGN_CALLS |= dict.fromkeys(("len", "size", "sizeof"), "x.Size()` or `x.Length()")
_FOREIGN_CALLS |= dict.fromkeys(("str", "to_string"), "(string)x")
_FOREIGN_CALLS |= dict.fromkeys(("rand", "random"), "RANDOM.Uniform(0, 1)")
_FOREIGN_CALLS |= {"strlen": "x.Length()", "atoi": "(int)x", "log": "MATH.Ln", "fabs": "MATH.Abs"}
_FOREIGN_CALLS |= {"float": "(double)x", "atof": "(double)x", "exit": "WsfSimulation.Terminate()"}


def call(unit: Unit, node: tree.Call, _: Type) -> Value:
    receiver = node.receiver
    if receiver is None:
        return _call_function(unit, node)
    if isinstance(receiver, tree.TypeName):
        type = unit.type_named(receiver)
        return call_member(unit, node, type, None)
    if isinstance(receiver, tree.Name) and receiver.text in CLASSES:
        return call_member(unit, node, Type(receiver.text), None)
    value = unit.value(receiver)
    if node.name.text == "IsValid" and node.arguments == () and value.type != VOID:
        return Value(BOOL, unit.expression("is_valid(X)", X=value.code))
    return call_member(unit, node, value.type, value)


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
        return wrong_count(unit, node, [len(signature.parameters)], [signature.described(name)])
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
    check_arguments(unit, node)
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
