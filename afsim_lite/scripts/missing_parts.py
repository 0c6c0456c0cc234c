"""Tells a script that fails for want of a part whether `--skip-unsupported` left that part out.

The checker drops the uses that the text shows. These are the rest, such as by a computed name.
"""

from __future__ import annotations

from typing import NoReturn, TypeVar

from afsim_lite.models.host import Host
from afsim_lite.models.part import Part
from afsim_lite.models.platform import Platform
from afsim_lite.scripts.omissions import PartKey, part_title
from afsim_lite.scripts.runtime import exposed, fail, invalid

Found = TypeVar("Found", bound=Part)


def left_out_part(platform: Platform, part: PartKey) -> str:
    """Says so if the part was left out; or else is empty."""
    # The platforms of other simulations have no context of ours.
    if part not in getattr(platform.context, "left_out", ()):
        return ""
    return f"{part_title(part)} of `{platform.name}` is not simulated, and was left out"


def looked_up(platform: Platform, part: PartKey, found: Found | None) -> Found | None:
    if found is None:
        platform.world.top.context.missed_part = left_out_part(platform, part)
    return found


@exposed
def null_part(host: Host, use: str) -> NoReturn:
    if missed := host.world.top.context.missed_part:
        fail(f"{use} null; {missed}", "test it with IsValid() first")
    invalid(None, use)
