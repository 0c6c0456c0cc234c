"""Resolves types, and works out what each platform and part ends up as."""

from __future__ import annotations

from collections.abc import Iterator

from afsim_lite.builder.drafting import Drafting
from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.language import commands_in
from afsim_lite.builder.part_types import PART_TYPES, STAND_INS, part_key
from afsim_lite.syntax.tree import Block, Use
from afsim_lite.text.codes import Code
from afsim_lite.text.spelling import typo_of
from afsim_lite.text.words import Word

PLATFORM_ROOT = "WSF_PLATFORM"


def kind_of(block: Block) -> str:
    return block.keyword.removesuffix("_type")


class Inheritance:
    def __init__(self, drafting: Drafting) -> None:
        self.definitions: dict[tuple[str, str], Block] = {}
        self.types: dict[Block, Draft] = {}
        self._drafting = drafting
        self._problems = drafting.problems
        self._type_blocks: list[Block] = []
        drafting.rules |= {"part": self._add_part, "part_edit": self._edit_part}
        drafting.actions["delete"] = self._delete_part

    def declare(self, block: Block) -> None:
        self._type_blocks.append(block)
        kind = kind_of(block)
        if block.name is not None and block.name.text in _built_in_names(kind):
            self._put_name_first(block)
        name = block.name
        if name is None or block.type is None:
            self._drafting.nameless.add(f"{kind} type")
        if name is None:
            return
        if name.text in _built_in_names(kind):
            problem = f"`{name.text}` is a built-in type, and cannot be defined"
            self._problems.report(
                Code.DUPLICATE_NAME, problem, name, "the new name comes first, then its base"
            )
        elif (first := self.definitions.setdefault((kind, name.text), block)) is not block:
            assert first.name is not None
            self._drafting.report_duplicate(f"the {kind} type `{name.text}`", name, first.name)

    def resolve_types(self) -> None:
        # Parts first, so that which route counts as given last does not depend on the files' order.
        for block in sorted(self._type_blocks, key=lambda block: block.rule == "platform_type"):
            self._resolve(block)

    def instance(self, block: Block) -> Draft:
        self._put_name_first(block)
        base = self._base_of(block)
        return self._derive(block, None if base is None else self._resolve(base))

    def _base_of(self, block: Block) -> Block | None:
        return (
            None if block.type is None else self.definitions.get((kind_of(block), block.type.text))
        )

    def _resolve(self, block: Block) -> Draft:
        # A loop, not recursion, since a generated file may chain thousands of types.
        chain: dict[Block, None] = {}
        current: Block | None = block
        while current is not None and current not in self.types and current not in chain:
            chain[current] = None
            current = self._base_of(current)
        base = None if current is None else self.types.get(current)
        if current is not None and base is None:
            base = self._report_cycle(list(chain)[list(chain).index(current) :])
        for each in reversed(chain):
            base = self.types[each] = self._derive(each, base)
        return self.types[block]

    def _report_cycle(self, cycle: list[Block]) -> Draft:
        names = " -> ".join(each.name.text for each in [*cycle, cycle[0]] if each.name)
        help = "make one of them derive from a built-in type"
        self._problems.report(
            Code.INHERITANCE_CYCLE, f"a cycle of bases: {names}", cycle[0].type, help
        )
        return _unknown(cycle[0])

    def _derive(self, block: Block, base: Draft | None) -> Draft:
        draft = self._root(block) if base is None else base.derive(block)
        self._drafting.apply(draft, block)
        return draft

    def _root(self, block: Block) -> Draft:
        """What a block starts from when its type is not one of the file's own."""
        kind, type = kind_of(block), block.type
        if type is None:
            return _unknown(block)
        if kind == "platform" and type.text == PLATFORM_ROOT:
            return Draft(block, commands_in(kind))
        triage = self._drafting.triage
        name = type.text
        if triage.skip_unsupported and (kind, name) in STAND_INS:
            name = STAND_INS[kind, name]
            triage.not_simulated(f"the physics of `{type.text}` (it runs as a {name})", type)
        part_type = PART_TYPES.get(kind, {}).get(name)
        if part_type is not None:
            return Draft(block, part_type.commands, part_type)
        draft = _unknown(block)
        if self._is_foreign(kind, name):
            triage.not_simulated(f"the {kind} type `{name}`", type)
            draft.is_left_out = True
        elif type.starts_line and type.keyword in draft.commands:
            problem = f"`{block.keyword}` is missing its type before `{type.text}`"
            self._problems.report(Code.MISSING_ARGUMENT, problem, block.name or block.opener)
        else:
            self._report_unknown_type(kind, type)
        return draft

    def _is_foreign(self, kind: str, name: str) -> bool:
        if kind == "platform" or not name.startswith("WSF_") or self._kinds_with_type(name):
            return False
        known = [*_built_in_names(kind), *_stand_ins(kind)]
        return name in known or typo_of(name, known) is None

    def _report_unknown_type(self, kind: str, type: Word) -> None:
        others = self._kinds_with_type(type.text)
        help = f"`{type.text}` is a {others[0]} type" if others else ""
        self._drafting.report_undefined(f"{kind} type", type, self._type_names(kind), help)

    def _put_name_first(self, block: Block) -> None:
        """Mends a header whose name and type have changed places."""
        name, type, kind = block.name, block.type, kind_of(block)
        if name is None or type is None or self._is_type(kind, type.text):
            return
        is_type = name.text in _built_in_names(kind) or (
            self.definitions.get((kind, name.text), block) is not block
            and block.rule in ("part", "platform")
        )
        if is_type and not type.text.startswith("WSF_"):
            problem = f"`{name.text}` and `{type.text}` are in the wrong order"
            help = f"the name comes first: `{block.keyword} {type.text} {name.text}`"
            self._problems.report(Code.SWAPPED_WORDS, problem, name.through(type), help)
            block.name, block.type = type, name

    def _is_type(self, kind: str, name: str) -> bool:
        return (kind, name) in self.definitions or name in _built_in_names(kind)

    def _kinds_with_type(self, name: str) -> list[str]:
        kinds = ["platform", *PART_TYPES]
        return [kind for kind in kinds if self._is_type(kind, name)]

    def _type_names(self, kind: str) -> Iterator[str]:
        yield from _built_in_names(kind)
        yield from (name for each, name in self.definitions if each == kind)
        yield from _stand_ins(kind)

    def _add_part(self, platform: Draft, block: Block) -> None:
        part = self.instance(block)
        key = part_key(block.keyword, block.name)
        platform.is_incomplete |= key is None or block.type is None
        if key is None:
            return
        earlier = platform.child(*key)
        title = " ".join(filter(None, key))
        is_instance = block.parent.rule != "platform_type"
        if block.type is None:  # `edit` may be what it lacks
            part = earlier or part
        elif earlier and (is_instance or earlier.definition.parent is block.parent):
            help = f"to change it, write `edit {title}`; to replace it, `delete {title}` first"
            self._drafting.report_duplicate(f"`{title}`", part.place, earlier.place, help)
        elif is_instance and not block.verb and block.opener.text == block.keyword:
            problem = f"`{title}` is new to this platform, but has no `add`"
            self._problems.report(
                Code.MISSING_ADD, problem, block.opener, f"write `add {title} ...`"
            )
        platform.children[key] = part

    def _edit_part(self, platform: Draft, block: Block) -> None:
        key = part_key(block.keyword, block.name)
        earlier = (
            None if key is None else self._find_part(platform, key, block.name or block.opener)
        )
        edited = _unknown(block) if earlier is None else earlier.derive()
        self._drafting.apply(edited, block)
        if earlier is not None:
            platform.children[key] = edited

    def _delete_part(self, platform: Draft, use: Use) -> None:
        kind, name = use.value
        key = part_key(kind, name)
        if key is None:
            self._drafting.triage.not_simulated(f"`{kind}`", use.word)
        elif self._find_part(platform, key, name or use.last):
            del platform.children[key]

    def _find_part(self, platform: Draft, key: tuple[str, str], at: Word) -> Draft | None:
        part = platform.child(*key)
        if part is None and not platform.is_incomplete:
            kind, name = key
            if name:
                self._drafting.report_undefined(kind, at, platform.child_names(kind))
            else:
                self._problems.report(
                    Code.UNDEFINED_NAME,
                    f"this platform has no {kind}",
                    at,
                    f"write `add {kind} TYPE`",
                )
        return part


def _built_in_names(kind: str) -> list[str]:
    return [PLATFORM_ROOT] if kind == "platform" else list(PART_TYPES[kind])


def _stand_ins(kind: str) -> list[str]:
    return [name for each, name in STAND_INS if each == kind]


def _unknown(block: Block) -> Draft:
    draft = Draft(block, commands_in(block.keyword))
    draft.is_incomplete = True
    return draft
