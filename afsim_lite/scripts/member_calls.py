"""Calls of the members of classes."""

from __future__ import annotations

from typing import Any

from afsim_lite.scripts import scopes
from afsim_lite.scripts.call_arguments import bind_arguments, check_arguments, usable, wrong_count
from afsim_lite.scripts.classes import CLASSES, ScriptClass, descendants
from afsim_lite.scripts.omissions import is_unsimulated_member, part_needed, part_title
from afsim_lite.scripts.operators import in_sequence
from afsim_lite.scripts.places import note_change
from afsim_lite.scripts.runtime import global_name
from afsim_lite.scripts.shortcuts import shortened
from afsim_lite.scripts.types import UNKNOWN, VOID, Type
from afsim_lite.scripts.unit import Unit
from afsim_lite.scripts.values import Value
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code
from afsim_lite.text.defines import UNDEFINED
from afsim_lite.text.spelling import suggestion

# What other languages call them, in lower case.
_FOREIGN_MEMBERS = dict.fromkeys(("append", "push_back", "push", "add"), "PushBack Insert")
_FOREIGN_MEMBERS |= dict.fromkeys(("length", "size", "len", "count"), "Size Length")
_FOREIGN_MEMBERS |= dict.fromkeys(("contains", "has", "containskey"), "Exists Contains")
_FOREIGN_MEMBERS |= dict.fromkeys(("remove", "erase"), "Erase EraseAt")
_FOREIGN_MEMBERS |= {"substr": "Substring", "keys": "KeySet", "pop": "PopBack", "trim": "Strip"}
_FOREIGN_MEMBERS |= {"log": "Ln", "put": "Set", "indexof": "Find"}


def call_member(unit: Unit, node: tree.Call, type: Type, receiver: Value | None) -> Value:
    name = node.name.text
    owner = CLASSES.get(type.name)
    overloads = [] if owner is None else owner.find(name)
    if not overloads:
        check_arguments(unit, node)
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
        return wrong_count(unit, node, counts, [each.signature for each in overloads])
    if name == "Sort" and type.arguments[0].is_collection:
        problem = f"`{type}` cannot be sorted, since collections have no order"
        return unit.error(Code.SCRIPT_TYPE, problem, node.name)
    member, arguments = bind_arguments(unit, node, fitting, type.bindings)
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
        target = usable(unit, receiver, f"`{name}` was called on")
    if isinstance(member.action, str):
        code = unit.expression(f"X.{member.action}", X=target, A=codes)
    else:
        codes += [unit.expression("L", L=unit.limits_name())] if member.grows else []
        codes += [unit.expression("self.host")] if member.needs_host else []
        code = unit.expression("F(X, A)", F=global_name(member.action), X=target, A=codes)
    result = Value(member.returns.substituted(type.bindings), code)
    return shortened(unit, result, type, member, target, arguments)


def _needs_left_out_part(unit: Unit, node: tree.Call) -> bool:
    """Reports a platform's method that is left out with the part that it works on."""
    part = part_needed(node) if unit.omissions.are_left_out else None
    is_own = isinstance(node.receiver, tree.Name) and node.receiver.text == "PLATFORM"
    level = scopes.PLATFORM if is_own else scopes.TOP
    if part is None or not any(
        each.level == level and part in each.left_out for each in unit.scope.outward()
    ):
        return False
    problem = f"left out this use of `{node.name.text}`, since {part_title(part)} is not simulated"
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
        help = unit.suggestion(name, scope.function_names(), f"scripts of the {scope.level}")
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
        if is_unsimulated_member(each.name, name):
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
