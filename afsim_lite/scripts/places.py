"""Variables and elements: reading them, and assigning to them."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import NamedTuple

from afsim_lite.scripts import scopes
from afsim_lite.scripts.classes import CLASSES
from afsim_lite.scripts.context import VARIABLE
from afsim_lite.scripts.conversions import convert, initial_value, text, value_as
from afsim_lite.scripts.operators import binary, in_sequence
from afsim_lite.scripts.types import DOUBLE, INT, STRING, UNKNOWN, Type
from afsim_lite.scripts.unit import Unit, Value, Variable
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code
from afsim_lite.text.spelling import nearest

BUILT_INS = {
    "TIME_NOW": "The simulation time in seconds.",
    "PLATFORM": "The platform that the script belongs to.",
    "PROCESSOR": "The processor that the script belongs to, with its real class.",
    "MESSAGE": "The message that is being handled.",
}
_HOMES = {
    "PLATFORM": "in a platform and its parts",
    "PROCESSOR": "in a processor",
    "MESSAGE": "while a processor handles a message, in `on_message`, `process` and `select`",
}
_FOREIGN_NAMES = {
    "True": "true",
    "False": "false",
    "None": "null",
    "NULL": "null",
    "nullptr": "null",
}


class Place(NamedTuple):
    """Something to assign to. `setup` evaluates its parts once; `store` gives the value stored."""

    type: Type
    setup: list[ast.expr]
    load: ast.expr
    store: Callable[[ast.expr], ast.expr]


def find_variable(unit: Unit, name: str) -> Variable | None:
    local = unit.find_local(name)
    if local is not None:
        return local
    found = unit.scope.find_variable(name)
    return None if found is None else Variable(found[1], VARIABLE + name, found[0])


def load(unit: Unit, variable: Variable) -> ast.expr:
    if variable.owner is None:
        return unit.expression("N", N=variable.name)
    return unit.expression("C.N", C=unit.context(variable.owner), N=variable.name)


def store(unit: Unit, variable: Variable, code: ast.expr) -> list[ast.stmt]:
    if variable.owner is None:
        return unit.statements("N = X", N=variable.name, X=code)
    return unit.statements("C.N = X", C=unit.context(variable.owner), N=variable.name, X=code)


def read_name(unit: Unit, node: tree.Name, _: Type) -> Value:
    variable = find_variable(unit, node.text)
    if variable is not None:
        return Value(variable.type, load(unit, variable))
    if node.text in BUILT_INS:
        return _built_in(unit, node)
    return unknown_variable(unit, node)


def unknown_variable(unit: Unit, node: tree.Name) -> Value:
    name = node.text
    if unit.is_lost(name):
        return unit.unknown()
    unit.lost_names.add(name)
    if name in CLASSES:
        return unit.error(
            Code.SCRIPT_NAME, f"`{name}` is not a value", node, "call one of its members"
        )
    if unit.scope.find_function(name):
        return unit.error(
            Code.SCRIPT_NAME, f"`{name}` is a script, not a variable", node, f"call it: `{name}()`"
        )
    globals = [each.name for each in CLASSES.values() if each.is_global]
    names = [*(each for level in unit.locals for each in level), *unit.scope.variable_names()]
    match = _FOREIGN_NAMES.get(name) or nearest(name, [*names, *BUILT_INS, *globals])
    help = f"did you mean `{match}`?" if match else "declare it here or in `script_variables`"
    return unit.error(Code.SCRIPT_NAME, f"unknown variable `{name}`", node, help)


def read_element(unit: Unit, node: tree.Index, _: Type) -> Value:
    collection, key, element = _indexed(unit, node)
    if collection.type.name == "Map":
        pattern = "T[U] if (T := C) is T and (U := K) in T else missing_key(U)"
    else:
        pattern = "T[U] if (T := C) is T and (U := K) >= 0 and U < len(T) else out_of_range(T, U)"
    return Value(element, unit.expression(pattern, C=collection.code, K=key))


def assign(unit: Unit, node: tree.Assignment, _: Type) -> Value:
    place = _place(unit, node.target)
    if not node.gives_old:
        stored = place.store(_new_value(unit, node, place.type, place.load))
        return Value(place.type, in_sequence(unit, place.setup, stored))
    old = unit.temporary()
    stored = place.store(
        _new_value(unit, node, place.type, unit.expression("(N := X)", N=old, X=place.load))
    )
    return Value(place.type, in_sequence(unit, [*place.setup, stored], unit.expression("N", N=old)))


def assign_as_statement(unit: Unit, node: tree.Assignment) -> list[ast.stmt]:
    """Plain Python assignment where the target is a variable, which is much faster."""
    target = node.target
    variable = find_variable(unit, target.text) if isinstance(target, tree.Name) else None
    if variable is None:
        return [unit.node(ast.Expr, assign(unit, node._replace(gives_old=False), UNKNOWN).code)]
    if (
        variable.type == STRING
        and variable.owner is None
        and node.operator.text == "+="
        and node.value
    ):
        # In this form CPython extends the string in place, so building a long one stays linear.
        return unit.statements(
            "N += X\nif len(N) > MOST: too_large(L)",
            N=variable.name,
            X=text(unit, unit.value(node.value), node.value),
            MOST=unit.constant(unit.limits.collection_size),
            L=unit.limits_name(),
        )
    return store(unit, variable, _new_value(unit, node, variable.type, load(unit, variable)))


def _built_in(unit: Unit, node: tree.Name) -> Value:
    name, level = node.text, unit.scope.level
    if name == "TIME_NOW":
        return Value(DOUBLE, unit.expression("self.clock.now / 1e9"))
    if name == "PLATFORM" and level != scopes.TOP:
        pattern = "self.host" if level == scopes.PLATFORM else "self.host.platform"
        return Value(Type("WsfPlatform"), unit.expression(pattern))
    if name == "PROCESSOR" and level == scopes.PROCESSOR:
        return Value(Type(unit.scope.host_class), unit.expression("self.host"), never_null=True)
    if name == "MESSAGE" and level == scopes.PROCESSOR and unit.role.has_message:
        return Value(Type("WsfMessage"), unit.expression("self.host.message"))
    return unit.error(
        Code.SCRIPT_NAME, f"there is no `{name}` here", node, f"it exists only {_HOMES[name]}"
    )


def _indexed(unit: Unit, node: tree.Index) -> tuple[Value, ast.expr, Type]:
    """The collection, the key's code and the element's type."""
    collection = unit.value(node.collection)
    name, arguments = collection.type
    key, element = UNKNOWN, UNKNOWN
    if name == "Map":
        key, element = arguments
    elif name in ("Array", "string"):
        key, element = INT, arguments[0] if arguments else STRING
    elif collection.type != UNKNOWN:
        unit.error(Code.SCRIPT_TYPE, f"`{collection.type}` cannot be indexed", node.collection)
    return collection, value_as(unit, node.key, key, "the index"), element


def _place(unit: Unit, node: tree.Expression) -> Place:
    while isinstance(node, tree.Group):
        node = node.inner
    if isinstance(node, tree.Index):
        return _element_place(unit, node)
    variable = find_variable(unit, node.text) if isinstance(node, tree.Name) else None
    if variable is None:
        if unit.value(node).type != UNKNOWN:
            unit.error(Code.SCRIPT_TYPE, f"cannot assign to `{unit.written(node)}`", node)
        return Place(UNKNOWN, [], unit.constant(None), lambda code: code)

    def put(code: ast.expr) -> ast.expr:
        if variable.owner is None:
            return unit.expression("(N := X)", N=variable.name, X=code)
        name = unit.constant(variable.name)
        return unit.expression("store(C, N, X)", C=unit.context(variable.owner), N=name, X=code)

    return Place(variable.type, [], load(unit, variable), put)


def _element_place(unit: Unit, node: tree.Index) -> Place:
    collection, key, element = _indexed(unit, node)
    if collection.type == STRING:
        unit.error(Code.SCRIPT_TYPE, "a string cannot be changed in place", node)
    names = {"C": unit.temporary(), "K": unit.temporary()}
    setup = [
        unit.expression("(C := X)", X=collection.code, **names),
        unit.expression("(K := X)", X=key, **names),
    ]
    if collection.type.name == "Map":
        # So that `counts[key] += 1` works for a new key.
        current = unit.expression("C.get(K, X)", X=initial_value(unit, element), **names)
        pattern = "set_entry(C, K, X, L)"
    else:
        current = unit.expression("C[K] if 0 <= K < len(C) else out_of_range(C, K)", **names)
        pattern = "set_item(C, K, X)"
    return Place(
        element,
        setup,
        current,
        lambda code: unit.expression(pattern, X=code, L=unit.limits_name(), **names),
    )


def _new_value(unit: Unit, node: tree.Assignment, type: Type, current: ast.expr) -> ast.expr:
    what = f"a value for `{unit.written(node.target)}`"
    if node.value is None:
        if not type.is_number and type != UNKNOWN:
            return unit.error(
                Code.SCRIPT_TYPE, f"`{node.operator.text}` cannot be used on `{type}`", node
            ).code
        change = Value(INT, unit.constant(1))
    elif node.operator.text == "=":
        return value_as(unit, node.value, type, what)
    else:
        change = unit.raw_value(node.value)
    operator = node.operator._replace(text=node.operator.text[0])
    result = binary(unit, operator, Value(type, current), change, node.value or node)
    return convert(unit, unit.checked(result), type, node, what)
