"""How script classes are declared. The checker, the editor and the manual all read these."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from afsim_lite.scripts.types import Type, parse_type

Receiver = TypeVar("Receiver")
Action = Callable[..., Any] | str

CLASSES: dict[str, ScriptClass[Any]] = {}


class Parameter(NamedTuple):
    type: Type
    name: str
    may_be_null: bool


class Member:
    """A method. Its `action` is a function, or what follows the receiver's dot in Python,
    where `A` stands for the arguments.

    A static member's function gets the host of the calling script in place of a receiver, and
    one that `needs_host` gets it last. One that `grows` a string or collection gets the limits
    last. In a `signature`, `?` after a parameter's class lets it be null.
    """

    def __init__(
        self,
        signature: str,
        description: str,
        action: Action,
        *,
        is_static: bool = False,
        grows: bool = False,
        needs_host: bool = False,
    ) -> None:
        self.signature = signature.replace("?", "")
        self.description = description
        self.action = action
        self.is_static = is_static
        self.grows = grows
        self.needs_host = needs_host
        head, _, self._parameters = signature.removesuffix(")").partition("(")
        self._returns, self.name = head.split()

    @cached_property
    def returns(self) -> Type:
        return parse_type(self._returns)

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        pairs = (each.split() for each in self._parameters.split(", ") if each)
        return tuple(
            Parameter(parse_type(t.rstrip("?")), name, t.endswith("?")) for t, name in pairs
        )


class ScriptClass(Generic[Receiver]):
    """With `is_global` the name is an object, as `MATH` is, and not a type."""

    def __init__(
        self,
        name: str,
        description: str,
        base: ScriptClass[Any] | None = None,
        *,
        construct: Callable[[], Receiver] | None = None,
        is_global: bool = False,
    ) -> None:
        self.name = name
        self.description = description
        self.base = base
        self.construct = construct
        self.is_global = is_global
        self.members: dict[str, list[Member]] = {}
        CLASSES[name] = self

    def method(
        self,
        signature: str,
        description: str,
        action: Action,
        *,
        grows: bool = False,
        needs_host: bool = False,
    ) -> None:
        self._add(Member(signature, description, action, grows=grows, needs_host=needs_host))

    def static(self, signature: str, description: str, action: Callable[..., Any]) -> None:
        self._add(Member(signature, description, action, is_static=True))

    def setting(
        self,
        type: str,
        name: str,
        what: str,
        read: Callable[[Receiver], Any] | str,
        write: Callable[[Receiver, Any], Any],
    ) -> None:
        """Declares `Name()` and `SetName(value)`."""
        self.method(f"{type} {name}()", f"{what[0].upper()}{what[1:]}.", read)
        self.method(f"void Set{name}({type} value)", f"Sets {what}.", write)

    def lineage(self) -> Iterator[ScriptClass[Any]]:
        yield self
        if self.base is not None:
            yield from self.base.lineage()

    def find(self, name: str) -> list[Member]:
        """The overloads of a member, which may be inherited."""
        return next((each.members[name] for each in self.lineage() if name in each.members), [])

    def member_names(self) -> list[str]:
        return [name for each in self.lineage() for name in each.members]

    def _add(self, member: Member) -> None:
        self.members.setdefault(member.name, []).append(member)


def derives_from(name: str, base: str) -> bool:
    return name in CLASSES and any(each.name == base for each in CLASSES[name].lineage())


def descendants(base: str) -> frozenset[str]:
    """A class and all that derive from it."""
    return frozenset(name for name in CLASSES if derives_from(name, base))
