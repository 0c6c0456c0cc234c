"""The types of the script language."""

from __future__ import annotations

from collections.abc import Callable
from types import NoneType
from typing import Any, NamedTuple


class Type(NamedTuple):
    name: str
    arguments: tuple[Type, ...] = ()

    def __str__(self) -> str:
        inside = ", ".join(map(str, self.arguments))
        return f"{self.name}<{inside}>" if inside else self.name

    @property
    def is_number(self) -> bool:
        return self.name in ("int", "double")

    @property
    def is_collection(self) -> bool:
        return self.name in COLLECTIONS

    @property
    def is_object(self) -> bool:
        """Whether a value of this type may be null."""
        return self.name == "null" or (self.name[0].isupper() and not self.is_collection)

    @property
    def bindings(self) -> dict[str, Type]:
        """What the type parameters of a collection stand for."""
        return dict(zip(COLLECTIONS.get(self.name, ()), self.arguments, strict=False))

    def substituted(self, bindings: dict[str, Type]) -> Type:
        if self.name in bindings:
            return bindings[self.name]
        return Type(self.name, tuple(each.substituted(bindings) for each in self.arguments))


INT = Type("int")
DOUBLE = Type("double")
BOOL = Type("bool")
STRING = Type("string")
VOID = Type("void")
NULL = Type("null")
# The type of something whose mistake has been reported. It fits everywhere, so no more follow.
UNKNOWN = Type("?")

PRIMITIVES = (INT, DOUBLE, BOOL, STRING)
# With the names of their type parameters.
COLLECTIONS = {"Array": ("T",), "Set": ("T",), "Map": ("K", "V")}
# What holds each type in Python. Called, it gives the value that a variable starts with.
_HOLDERS: dict[str, type] = {"int": int, "double": float, "bool": bool, "string": str}
_HOLDERS |= {"Array": list, "Map": dict, "Set": dict}


def initial_maker(of: Type) -> Callable[[], Any]:
    return _HOLDERS.get(of.name, NoneType)


def parse_type(text: str) -> Type:
    """Reads a type as the library's declarations spell it: one level deep, with no spaces."""
    name, _, inside = text.removesuffix(">").partition("<")
    return Type(name, tuple(Type(each) for each in inside.split(",") if each))
