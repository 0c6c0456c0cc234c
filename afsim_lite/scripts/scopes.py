"""The names that a script can see beyond its own locals."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from afsim_lite.scripts.types import Type
from afsim_lite.syntax.script_tree import ANY_NAME

TOP, PLATFORM, PROCESSOR, PART = "top level", "platform", "processor", "part"


class Signature(NamedTuple):
    returns: Type
    parameters: tuple[Type, ...]

    def described(self, name: str) -> str:
        return f"{self.returns} {name}({', '.join(map(str, self.parameters))})"


class Scope:
    """The variables and scripts of the top level, a platform or a part.

    Hosts that declare the same names share one scope.
    An `is_open` scope belongs to a type that nothing uses, whose heirs may declare more; and
    `lost_names` may have been declared by text that had a mistake. `left_out` holds the kind and
    name of each part that is not simulated: on this platform or, at the top level, on any with it.
    """

    def __init__(
        self,
        level: str,
        host_class: str,
        outer: Scope | None,
        variables: dict[str, Type],
        functions: dict[str, Signature],
        lost_names: frozenset[str],
        is_open: bool,
        left_out: frozenset[tuple[str, str]],
    ) -> None:
        self.level = level
        self.host_class = host_class
        self.outer = outer
        self.variables = variables
        self.functions = functions
        self.lost_names = lost_names
        self.is_open = is_open
        self.left_out = left_out

    def outward(self) -> Iterator[Scope]:
        yield self
        if self.outer is not None:
            yield from self.outer.outward()

    def outer_by(self, distance: int) -> Scope:
        return self.outer.outer_by(distance - 1) if distance and self.outer else self

    def find_variable(self, name: str) -> tuple[int, Type] | None:
        """How many scopes out a variable is, and its type."""
        for distance, scope in enumerate(self.outward()):
            if name in scope.variables:
                return distance, scope.variables[name]
        return None

    def find_function(self, name: str) -> tuple[int, Signature] | None:
        for distance, scope in enumerate(self.outward()):
            if name in scope.functions:
                return distance, scope.functions[name]
        return None

    def may_hide(self, name: str) -> bool:
        """Whether an unknown name could be right after all."""
        return any(scope.is_open or {name, ANY_NAME} & scope.lost_names for scope in self.outward())

    def variable_names(self) -> Iterator[str]:
        return (name for scope in self.outward() for name in scope.variables)

    def function_names(self) -> Iterator[str]:
        return (name for scope in self.outward() for name in scope.functions)

    def view_of(self, words: Sequence[str]) -> Hashable:
        """All that a script made of these words can learn of the scope."""
        variables, functions = self.variables, self.functions
        return (
            (self.level, self.host_class, self.lost_names, self.is_open, self.left_out),
            tuple((word, variables[word]) for word in words if word in variables),
            tuple((word, functions[word]) for word in words if word in functions),
            self.outer and self.outer.view_of(words),
        )
