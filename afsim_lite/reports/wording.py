"""Names, counts and times as a report words them."""

from __future__ import annotations

import zlib

from afsim_lite.output.tables import number_text
from afsim_lite.text.safety import on_one_line

LONGEST_NAME = 80
_UNITS = (("days", 86400.0, 5), ("h", 3600.0, 3), ("min", 60.0, 10), ("s", 1.0, 0))


def clipped(name: str, length: int = LONGEST_NAME) -> str:
    """Cuts the middle out of a long name. A checksum keeps names apart that differ only there."""
    text = on_one_line(name)
    if len(text) <= length:
        return text
    checksum = zlib.crc32(text.encode(errors="backslashreplace")) & 0xFFFF
    end = (length - 6) // 2
    return f"{text[:end]}…{checksum:04x}…{text[-end:]}"


def dotted(*names: str | None) -> str:
    return ".".join(clipped(name) for name in names if name)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def unit_for(seconds: float) -> tuple[str, float]:
    """The name and size of the unit for a duration, which `trace-time.js` chooses alike."""
    return next((name, size) for name, size, least in _UNITS if seconds >= size * least)


def duration_text(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    name, size = unit_for(max(seconds, 0.0))
    return f"{number_text(seconds / size)} {name}"


def time_text(seconds: float) -> str:
    """An instant, in seconds, as the `trace` commands take it."""
    return f"{seconds:,.3f}".rstrip("0").rstrip(".") + " s"
