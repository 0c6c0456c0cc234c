"""How a built-in type of part is declared."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from afsim_lite.builder.links import INTERNAL_LINKS
from afsim_lite.builder.unsimulated import no_effect
from afsim_lite.syntax import values
from afsim_lite.syntax.vocabulary import Command, by_name

if TYPE_CHECKING:
    from afsim_lite.builder.drafts import Draft
    from afsim_lite.builder.site import Site
    from afsim_lite.text.words import Word

CATEGORY = Command(
    "category", values.NAME, "Adds a label that scripts and sensors can test.", repeatable=True
)
EVERY_PART = [
    Command("on", values.fixed(True), "Starts turned on. All parts but sensors do."),
    Command("off", values.fixed(False), "Starts turned off.", key="on"),
    Command(
        "debug", values.FLAG, "Prints `writeln_d` output and, for exchanges, each step.", False
    ),
    CATEGORY,
    *INTERNAL_LINKS,
    *no_effect("icon", values.NAME),
]

# By kind, then by name. Declaring a type enters it here.
PART_TYPES: dict[str, dict[str, PartType]] = {
    kind: {} for kind in ("processor", "comm", "sensor", "mover", "fuel")
}
# By kind and name: the built-in type that a foreign one runs as under `--skip-unsupported`.
STAND_INS: dict[tuple[str, str], str] = {}


class PartType:
    """`settle` gives the model's own settings. `blocks` are the grammar rules it may hold."""

    def __init__(
        self,
        kind: str,
        name: str,
        description: str,
        *,
        script_class: str,
        model: Callable[[Any, Any, Any], Any],
        settle: Callable[[Draft, Site], object],
        commands: Iterable[Command] = (),
        blocks: Iterable[str] = (),
        starts_on: bool = True,
    ) -> None:
        self.kind = kind
        self.name = name
        self.description = description
        self.script_class = script_class
        self.model = model
        self.settle = settle
        self.commands = by_name(commands, EVERY_PART)
        self.blocks = frozenset(blocks)
        self.starts_on = starts_on
        PART_TYPES[kind][name] = self

    def takes(self, rule: str) -> bool:
        return rule in self.blocks


def part_key(kind: str, name: Word | None) -> tuple[str, str] | None:
    """Its key among a platform's children."""
    if kind in ("mover", "fuel"):
        return kind, ""
    return None if name is None or kind not in PART_TYPES else (kind, name.text)
