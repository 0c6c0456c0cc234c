"""How commands are declared. Reading, checking, suggestions and the manual all start here."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from afsim_lite.syntax.arguments import Arguments


class Kind(NamedTuple):
    """What follows a command's name. `usage` shows its form, and `words` are its fixed words."""

    usage: str
    read: Callable[[Arguments], Any]
    words: tuple[str, ...] = ()


class Support(Enum):
    SIMULATED = "simulated"
    NO_EFFECT = "cannot change a result"
    NOT_SIMULATED = "not simulated"


class Command:
    """Commands with one `key` set the same thing, and the first of them holds its default.

    A `repeatable` command adds to a list, which one that `clears` that key empties.
    """

    __slots__ = ("clears", "default", "description", "key", "kind", "name", "repeatable", "support")

    def __init__(
        self,
        name: str,
        kind: Kind,
        description: str,
        default: Any = None,
        *,
        key: str = "",
        repeatable: bool = False,
        clears: str = "",
        support: Support = Support.SIMULATED,
    ) -> None:
        self.name = name
        self.kind = kind
        self.description = description
        self.default = default
        self.key = key or name
        self.repeatable = repeatable
        self.clears = clears
        self.support = support


Commands = Mapping[str, Command]


def by_name(*groups: Iterable[Command]) -> dict[str, Command]:
    return {command.name: command for group in groups for command in group}


class Vocabulary(NamedTuple):
    """`commands` are by the grammar's terminal for them; `classes` are reserved in scripts."""

    commands: Mapping[str, Commands]
    classes: Collection[str]
