"""Platforms as they end up, written as a scenario that needs no types."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import click

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.inheritance import PLATFORM_ROOT
from afsim_lite.text.safety import on_one_line
from afsim_lite.views.listing import Line, Listing, type_note

INDENT = "   "
WIDEST_COLUMN = 64

Fleets = dict[Draft, list[str]]


def fleets_of(platforms: Mapping[str, Draft], name: str | None = None) -> Fleets:
    """The names that share each draft: all, or the platform or `count` fleet called `name`."""
    if name is not None and name in platforms:
        return {platforms[name]: [name]}
    fleets: Fleets = {}
    for member, draft in platforms.items():
        if name is None or name == draft.name:
            fleets.setdefault(draft, []).append(member)
    return fleets


def members(names: list[str], fleet: str) -> str:
    """As in `truck-1 to truck-4, truck-6`."""
    runs: list[list[int]] = []
    for number in (int(name[len(fleet) + 1 :]) for name in names):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(f"{fleet}-{a}" + (f" to {fleet}-{b}" if b > a else "") for a, b in runs)


def platform_text(draft: Draft, names: list[str], listing: Listing) -> str:
    """With colour codes, which `click.echo` drops where they are not wanted."""
    lines = list(_lines(draft, names, listing))
    widths = [len(INDENT) * line.depth + len(line.text) for line in lines if line.note]
    column = max((width for width in widths if width <= WIDEST_COLUMN), default=0)
    return "".join(_styled(line, column) + "\n" for line in lines)


def _lines(draft: Draft, names: list[str], listing: Listing) -> Iterator[Line]:
    name = names[0] if len(names) == 1 else draft.name
    if len(names) > 1:
        yield Line(0, f"# {len(names):,} alike: {members(names, draft.name)}")
    elif "count" in draft.settings:
        draft = draft.derive()
        del draft.settings["count"]
    name = name if draft.definition.name and draft.definition.name.keyword else f'"{name}"'
    note = draft.origin + type_note(draft, PLATFORM_ROOT)
    yield Line(0, f"platform {name} {PLATFORM_ROOT}", note)
    yield from listing.body(draft, 1)
    yield Line(0, "end_platform")


def _styled(line: Line, column: int) -> str:
    text = (INDENT * line.depth + on_one_line(line.text)).rstrip()
    gap = " " * max(2, column + 2 - len(text))
    if line.text.startswith("#"):
        text = click.style(text, dim=True)
    elif line.depth == 0:
        text = click.style(text, bold=True)
    return text + gap + click.style(f"# {on_one_line(line.note)}", "cyan") if line.note else text
