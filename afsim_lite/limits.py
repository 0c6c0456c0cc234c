"""The limits that keep a mistaken or hostile scenario from exhausting the machine."""

from typing import NamedTuple


class Limits(NamedTuple):
    input_size: int = 256_000_000
    include_depth: int = 100
    nesting: int = 200
    platforms: int = 1_000_000
    call_depth: int = 1_000
    loop_turns: int = 10**8
    collection_size: int = 10**8
    events_per_instant: int = 10**7
    metric_names: int = 100_000

    def advice(self, name: str) -> str:
        """Names a limit and the option that raises it."""
        return f"the limit is {getattr(self, name):,}; raise it with --limit {name}=N"


DEFAULT_LIMITS = Limits()
