"""The object that holds one host's script variables, and whose methods are its scripts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from afsim_lite.models.host import Host, Script

# Prefixes keep users' names apart from Python's and from the attributes below.
VARIABLE = "v_"
FUNCTION = "f_"


class Context:
    initial_values: ClassVar[dict[str, Callable[[], Any]]] = {}
    # The scripts that `ExecuteAtTime` can call: those with no parameters.
    schedulable: ClassVar[dict[str, Script]] = {}
    # The kind and name of each part that is not simulated, if the host is a platform.
    left_out: ClassVar[frozenset[tuple[str, str]]] = frozenset()
    # At the top level: the part that a script last looked for in vain, if it is one of those.
    missed_part = ""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.clock = host.scheduler
        self.outer: Any = None if host.outer is None else host.outer.context
        for name, make in self.initial_values.items():
            setattr(self, name, make())
