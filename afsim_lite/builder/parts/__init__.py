"""The built-in types of part: their commands, and how those become a model's settings."""

from afsim_lite.builder.parts import (  # noqa: F401 (each declares its types)
    comms,
    exchange,
    fuel,
    message_processor,
    movers,
    processors,
    sensors,
)
