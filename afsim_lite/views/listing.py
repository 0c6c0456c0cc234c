"""Writes a draft in the input language, each line with the place that it came from."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.wiring import Wiring
from afsim_lite.syntax.tree import Block, Use
from afsim_lite.views.containers import deciding_uses, settled_containers
from afsim_lite.views.defaults import defaults_of
from afsim_lite.views.wording import Wording, spelled


class Line(NamedTuple):
    """A line whose `text` starts with `#` stands for something that the files do not set."""

    depth: int
    text: str
    note: str = ""


class Listing:
    def __init__(self, wiring: Wiring, wording: Wording) -> None:
        self._wording = wording
        self._containers = settled_containers(wiring)
        self._written: dict[Draft, list[Line]] = {}

    def body(self, draft: Draft, depth: int) -> Iterator[Line]:
        live, applied = _live_uses(draft), set(draft.blocks)
        defined = {child.definition for child in draft.children.values()}
        children = iter(draft.children.values())

        def entries(block: Block, depth: int) -> Iterator[tuple[bool, list[Line]]]:
            """Each with whether it is a child. Those come in the order in which they act."""
            for item in block.items:
                if isinstance(item, Use):
                    yield False, [self._use(item, depth)] if item in live else []
                elif item in defined:
                    yield True, self._child(next(children), depth)
                elif isinstance(item, Block) and item in applied:  # it sets its parent's settings
                    lines = [line for _, each in entries(item, depth + 1) for line in each]
                    opener = Line(depth, item.keyword, self._note(item))
                    yield False, lines and [opener, *lines, Line(depth, f"end_{item.keyword}")]

        outermost = (each for each in draft.blocks if each.parent not in applied)
        found = [entry for block in outermost for entry in entries(block, depth)]
        found.append((False, [Line(depth, f"# {each}", "default") for each in defaults_of(draft)]))
        if draft.definition.rule == "platform" or draft.part_type:
            found.sort(key=lambda entry: entry[0])  # elsewhere the order may carry meaning
        for _, lines in found:
            yield from lines
        for child in children:
            yield from self._child(child, depth)

    def _child(self, draft: Draft, depth: int) -> list[Line]:
        if draft not in self._written:
            self._written[draft] = list(self._block(draft, depth))
        return self._written[draft]

    def _block(self, draft: Draft, depth: int) -> Iterator[Line]:
        block = draft.definition
        words, note = _header(block), self._note(block)
        if draft.is_left_out:
            yield Line(depth, " ".join(["#", *words, draft.type_name]), f"{note}, not simulated")
            return
        if draft.part_type is not None:
            words = ["add", *words, draft.part_type.name]
            note += type_note(draft, draft.part_type.name)
        if block.script is not None:
            first, *rest = block.script.passage.text.rstrip().split("\n")
            words += [*map(self._command, block.uses()), first.strip()]
            lines = textwrap.dedent("\n".join(rest).expandtabs()).split("\n") if rest else []
            body = iter([Line(depth + 1, each) for each in lines])
        elif draft in self._containers:
            body = self._container(draft, depth + 1)
        else:
            body = self.body(draft, depth + 1)
        yield Line(depth, " ".join(words).rstrip(), note)
        yield from body
        yield Line(depth, f"end_{block.keyword}")

    def _container(self, draft: Draft, depth: int) -> Iterator[Line]:
        tender = [*draft.each("tender")][-1].definition
        uses, level = deciding_uses(draft, self._containers[draft])
        yield Line(depth, " ".join(_header(tender)), self._note(tender))
        yield from (self._use(use, depth + 1) for use in uses)
        yield Line(depth, f"end_{tender.keyword}")
        if level is None:
            yield Line(depth, "# initial_quantity 0", "default")
        else:
            text = "initial_" + self._command(level).removeprefix("initial_")
            yield Line(depth, text, self._note(level))

    def _use(self, use: Use, depth: int) -> Line:
        return Line(depth, self._command(use), self._note(use))

    def _command(self, use: Use) -> str:
        return " ".join([use.command.name, *self._wording.arguments(use)])

    def _note(self, item: Use | Block) -> str:
        origin = (item.word if isinstance(item, Use) else item.opener).origin
        block, is_edit = item.parent, False
        while not block.rule.endswith("_type"):
            if block.parent is block:
                return f"{origin}, by an edit" if is_edit else origin
            block, is_edit = block.parent, is_edit or block.verb == "edit"
        return f"{origin}, from {block.name.text if block.name else ''}"


def type_note(draft: Draft, built_in: str) -> str:
    """Names the types between a platform or part and the built-in one, the nearest first."""
    types = [each.name.text for each in draft.blocks if each.rule.endswith("_type") and each.name]
    types = types or [name for name in [draft.type_name] if name != built_in]
    return f", of type {', based on '.join(reversed(types))}" if types else ""


def _header(block: Block) -> list[str]:
    return [block.keyword] if block.name is None else [block.keyword, spelled(block.name)]


def _live_uses(draft: Draft) -> set[Use]:
    lists = {key: draft.uses(key) for key in draft.lists}
    # A chain has one commander: the last that is named.
    lists["command_chain"] = [*{use.value[0]: use for use in draft.uses("command_chain")}.values()]
    return {*draft.settings.values(), *(use for uses in lists.values() for use in uses)}
