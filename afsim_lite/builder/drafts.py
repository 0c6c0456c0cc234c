"""A block as it stands once its bases and edits have been applied."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count
from typing import TYPE_CHECKING, Any

from afsim_lite.builder.sharing import LayeredDict, Trail
from afsim_lite.syntax.tree import Block, Use
from afsim_lite.syntax.vocabulary import Commands
from afsim_lite.text.sources import Span
from afsim_lite.text.words import Word

if TYPE_CHECKING:
    from afsim_lite.builder.part_types import PartType

_DECLARATION_ORDER = count()


class Draft:
    """Drafts share their children, so one that is to change is `derive`d first.

    `children` are keyed by keyword and name; those that only add up are keyed by their block.
    A draft that `is_incomplete` lost something to a mistake, so nothing is said to be missing.
    """

    __slots__ = (
        "_blocks",
        "_declarers",
        "children",
        "commands",
        "definition",
        "has_strays",
        "is_incomplete",
        "is_left_out",
        "lists",
        "part_type",
        "settings",
    )

    def __init__(
        self, definition: Block, commands: Commands, part_type: PartType | None = None
    ) -> None:
        self.definition = definition
        self.commands = commands
        self.part_type = part_type
        self._blocks: Trail[Block] | None = None
        self._declarers: LayeredDict[str, tuple[int, Block]] | None = None
        self.settings: dict[str, Use] = {}
        self.lists: dict[str, Trail[Use]] = {}
        self.children: LayeredDict[object, Draft] = LayeredDict()
        self.has_strays = False
        self.is_incomplete = False
        self.is_left_out = False

    def derive(self, definition: Block | None = None) -> Draft:
        twin = Draft(definition or self.definition, self.commands, self.part_type)
        twin._blocks = self._blocks
        twin._declarers = None if self._declarers is None else self._declarers.copy()
        twin.settings = self.settings.copy()
        twin.lists = self.lists.copy()
        twin.children = self.children.copy()
        twin.has_strays = self.has_strays
        twin.is_incomplete = self.is_incomplete
        twin.is_left_out = self.is_left_out
        return twin

    def add_block(self, block: Block) -> None:
        self._blocks = Trail(self._blocks, block)

    def add_use(self, use: Use) -> None:
        key = use.command.key
        self.lists[key] = Trail(self.lists.get(key), use)

    def add_variables(self, block: Block, names: Iterable[str]) -> None:
        if self._declarers is None:
            self._declarers = LayeredDict()
        declarer = next(_DECLARATION_ORDER), block
        for name in names:
            if self._declarers.find(name) is None:
                self._declarers[name] = declarer

    def declarers_of(self, names: Iterable[str]) -> list[Block]:
        """The `script_variables` blocks that first declare any of the names, in order."""
        found = () if self._declarers is None else filter(None, map(self._declarers.find, names))
        return [block for _, block in sorted(set(found))]

    def latest_blocks(self) -> Iterable[Block]:
        """`blocks` backwards, at no cost for those that are not asked for."""
        return () if self._blocks is None else self._blocks.backwards()

    @property
    def blocks(self) -> list[Block]:
        """Those that were applied to it and to its bases, in order."""
        return [] if self._blocks is None else self._blocks.items()

    @property
    def name(self) -> str:
        name = self.definition.name
        return self.definition.keyword if name is None else name.text

    @property
    def type_name(self) -> str:
        return "" if self.definition.type is None else self.definition.type.text

    @property
    def place(self) -> Span:
        """Where a complaint about the block as a whole points."""
        return self.definition.name or self.definition.type or self.definition.opener

    @property
    def origin(self) -> str:
        return self.definition.opener.origin

    def has_mistakes(self) -> bool:
        return self.is_incomplete or self.has_strays

    def value(self, key: str) -> Any:
        use = self.settings.get(key)
        if use is None:
            return self.commands[key].default
        return use.value.text if isinstance(use.value, Word) else use.value

    def uses(self, key: str) -> list[Use]:
        return self.lists[key].items() if key in self.lists else []

    def names(self, key: str) -> tuple[str, ...]:
        return tuple(use.value.text for use in self.uses(key))

    def child(self, keyword: str, name: str = "") -> Draft | None:
        return self.children.find((keyword, name))

    def child_names(self, keyword: str) -> Iterator[str]:
        for child in self.children.values():
            if child.definition.keyword == keyword:
                yield child.name

    def each(self, *rules: str) -> Iterator[Draft]:
        """The children that the grammar's named rules made, in order."""
        return (child for child in self.children.values() if child.definition.rule in rules)
