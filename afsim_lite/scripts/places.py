"""Variables and elements: finding them, reading them and storing in them."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import NamedTuple

from afsim_lite.scripts import scopes
from afsim_lite.scripts.classes import CLASSES
from afsim_lite.scripts.context import VARIABLE
from afsim_lite.scripts.conversions import converted, initial_value
from afsim_lite.scripts.omissions import UNSIMULATED_GLOBALS, Effect
from afsim_lite.scripts.subscripts import element, subscript
from afsim_lite.scripts.templates import Held
from afsim_lite.scripts.types import DOUBLE, INT, STRING, UNKNOWN, Type
from afsim_lite.scripts.unit import Unit
from afsim_lite.scripts.values import Value, Variable
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.script_slips import KEYWORDS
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
_FOREIGN_NAMES = dict.fromkeys(("None", "NULL", "nullptr", "nil"), "null")
_FOREIGN_NAMES |= {"self": "PLATFORM", "this": "PLATFORM", "PI": "MATH.PI()", "M_PI": "MATH.PI()"}


class Place(NamedTuple):
    """Something to assign to, once `setup` has evaluated its parts.

    `store` is an expression that gives the value stored; `assign` is faster, and includes `setup`.
    """

    setup: list[ast.expr]
    current: Value
    store: Callable[[ast.expr], ast.expr]
    assign: Callable[[Value], list[ast.stmt]]


class Element(NamedTuple):
    collection: Value
    key: Value
    type: Type

    def read(self, unit: Unit) -> ast.expr:
        if self.collection.type.name == "Map":
            return unit.expression("C[K]", C=self.collection.code, K=self.key.code)
        if UNKNOWN in (self.type, self.key.type):
            return unit.unknown().code
        return element(unit, self.collection.code, self.key)

    def place(self, unit: Unit) -> Place:
        """Call this after translating the value to be stored, which may assign to the parts."""
        parts = [unit.hold(self.collection.code, as_name=True), unit.hold(self.key.code)]
        setup = [each.first for each in parts if each.first is not each.again]
        items, key = (Held(each.again, each.again) for each in parts)
        names = {"C": items.again, "K": key.again, "L": unit.limits_name()}
        if self.collection.type.name == "Map":
            # So that `counts[key] += 1` works for a new key.
            current = unit.expression("C.get(K, X)", X=initial_value(unit, self.type), **names)
            target = unit.node(ast.Subscript, items.again, key.again, ast.Store())
            pattern, test = "set_entry(C, K, X, L)", unit.size_test(items.again)
        else:
            current, target = (
                subscript(unit, items, key, self.key.bounds[0] < 0, usage)
                for usage in (ast.Load(), ast.Store())
            )
            pattern, test = "set_item(C, K, X)", []

        def assign(value: Value) -> list[ast.stmt]:
            stored = unit.statements("P = X", P=target, X=unit.checked(value).code)
            return [*(unit.node(ast.Expr, each) for each in setup), *stored, *test]

        return Place(
            setup,
            Value(self.type, current),
            lambda code: unit.expression(pattern, X=code, **names),
            assign,
        )


def find_variable(unit: Unit, name: str) -> Variable | None:
    variable = unit.find_local(name) or host_variable(unit, name)
    if variable is not None:
        unit.dependence.uses(variable.key)
    return variable


def host_variable(unit: Unit, name: str) -> Variable | None:
    found = unit.scope.find_variable(name)
    if found is None:
        return None
    distance, type = found
    return Variable(type, VARIABLE + name, distance, (unit.scope.outer_by(distance), name))


def note_change(unit: Unit, node: tree.Expression | tree.TypeName | None) -> None:
    """Records that the present statement changes a variable, or something within it."""
    while isinstance(node, tree.Group | tree.Index):
        node = node.inner if isinstance(node, tree.Group) else node.collection
    if not unit.omissions.are_left_out or not isinstance(node, tree.Name):
        return
    variable = find_variable(unit, node.text)
    if variable is None:
        return
    if not variable.name.startswith(VARIABLE):
        unit.dependence.causes(Effect(variable.key))
    elif not unit.scope.is_open:  # or else the script is never run
        unit.dependence.causes(Effect(variable.key, unit.span(node)))


def load(unit: Unit, variable: Variable) -> Value:
    if variable.owner is None:
        return Value(variable.type, unit.expression("N", N=variable.name), bounds=variable.bounds)
    code = unit.expression("C.N", C=unit.context(variable.owner), N=variable.name)
    return Value(variable.type, code)


def store(unit: Unit, variable: Variable, value: Value) -> list[ast.stmt]:
    if variable.owner is not None:
        context = unit.context(variable.owner)
        return unit.statements("C.N = X", C=context, N=variable.name, X=unit.checked(value).code)
    pattern = "N = X"
    if value.needs_test:
        pattern += "\nif not ({}): {}".format(*value.test("N", "N"))
    return unit.statements(pattern, N=variable.name, X=value.code)


def variable_place(unit: Unit, variable: Variable) -> Place:
    def put(code: ast.expr) -> ast.expr:
        if variable.owner is None:
            unit.unsteady.add(variable.name)
            return unit.expression("(N := X)", N=variable.name, X=code)
        name = unit.constant(variable.name)
        return unit.expression("store(C, N, X)", C=unit.context(variable.owner), N=name, X=code)

    return Place([], load(unit, variable), put, lambda value: store(unit, variable, value))


def read_name(unit: Unit, node: tree.Name, _: Type) -> Value:
    variable = find_variable(unit, node.text)
    if variable is not None:
        return load(unit, variable)
    if node.text in BUILT_INS:
        return _built_in(unit, node)
    return unknown_variable(unit, node)


def unknown_variable(unit: Unit, node: tree.Name) -> Value:
    name = node.text
    if unit.is_lost(name):
        return unit.unknown()
    declared = unit.candidates(
        *unit.locals[::-1], *(each.variables for each in unit.scope.outward())
    )
    if name in UNSIMULATED_GLOBALS:
        return unit.not_simulated(name, node)
    if name in CLASSES:
        problem = f"`{name}` is not a value"
        return unit.error(Code.SCRIPT_NAME, problem, node, "call one of its members")
    if unit.scope.find_function(name):
        problem = f"`{name}` is a script, not a variable"
        return unit.error(Code.SCRIPT_NAME, problem, node, f"call it: `{name}()`")
    words = [each.name for each in CLASSES.values() if each.is_global]
    words += [*BUILT_INS, "true", "false", "null", *(each for each in KEYWORDS if len(each) > 4)]
    match = _FOREIGN_NAMES.get(name) or nearest(name, [*declared, *words])
    unit.is_damaged |= match in KEYWORDS
    help = f"did you mean `{match}`?" if match else "declare it here or in `script_variables`"
    return unit.unknown_name("variable", node, declared, help)


def read_element(unit: Unit, node: tree.Index, _: Type) -> Value:
    found = find_element(unit, node)
    return Value(found.type, found.read(unit))


def find_element(unit: Unit, node: tree.Index) -> Element:
    collection = unit.value(node.collection)
    name, arguments = collection.type
    key, element = UNKNOWN, UNKNOWN
    if name == "Map":
        key, element = arguments
    elif name in ("Array", "string"):
        key, element = INT, arguments[0] if arguments else STRING
    elif collection.type != UNKNOWN:
        unit.error(Code.SCRIPT_TYPE, f"`{collection.type}` cannot be indexed", node.collection)
    index = converted(unit, unit.value(node.key), key, node.key, "the index")
    return Element(collection, index, element)


def _built_in(unit: Unit, node: tree.Name) -> Value:
    name, level = node.text, unit.scope.level
    if name == "TIME_NOW":
        return Value(DOUBLE, unit.expression("self.clock.seconds()"))
    if name == "PLATFORM" and level != scopes.TOP:
        pattern = "self.host" if level == scopes.PLATFORM else "self.host.platform"
        return Value(Type("WsfPlatform"), unit.expression(pattern))
    if name == "PROCESSOR" and level == scopes.PROCESSOR:
        return Value(Type(unit.scope.host_class), unit.expression("self.host"), never_null=True)
    if name == "MESSAGE" and level == scopes.PROCESSOR and unit.role.has_message:
        return Value(Type("WsfMessage"), unit.expression("self.host.message"))
    if name in unit.lost_names:
        return unit.unknown()
    unit.lost_names.add(name)
    return unit.error(
        Code.SCRIPT_NAME, f"there is no `{name}` here", node, f"it exists only {_HOMES[name]}"
    )
