"""The classes that scripts see. Importing a module here declares its classes."""

from afsim_lite.scripts.library import (  # noqa: F401
    collections,
    exchange,
    files,
    logistics,
    messages,
    motion,
    numbers,
    parts,
    platforms,
    strings,
)
