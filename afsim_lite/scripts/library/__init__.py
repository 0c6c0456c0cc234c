"""The classes that scripts see. Importing a module here declares its classes."""

from afsim_lite.scripts.library import (  # noqa: F401
    collections,
    exchange,
    messages,
    numbers,
    parts,
    platforms,
    strings,
)
