"""The results of a run."""

from __future__ import annotations

import math
from typing import final

from afsim_lite.interrupts import heed_interrupt
from afsim_lite.kernel.samples import Samples


@final
class Metrics:
    """A run's results by dotted name. A value that is unknown or unlimited is None."""

    def __init__(self) -> None:
        self.values: dict[str, int | float | None] = {}
        # The samples behind each quantile metric, so that runs can be pooled.
        self.samples: dict[str, Samples] = {}
        # Each name's owner, such as ("tanker", "supply", "hose"); names may hold dots themselves.
        self.owners: dict[str, tuple[str, ...]] = {}

    def put(self, owner: tuple[str, ...], metric: str, value: int | float | None) -> str:
        heed_interrupt()
        name = ".".join((*owner, metric))
        self.values[name] = value if value is None or math.isfinite(value) else None
        self.owners[name] = owner
        return name

    def put_samples(
        self, owner: tuple[str, ...], prefix: str, samples: Samples, names: str
    ) -> None:
        for statistic in names.split():
            name = self.put(owner, prefix + statistic, samples.statistic(statistic))
            if statistic.startswith("p"):
                self.samples[name] = samples

    def include(self, other: Metrics) -> None:
        self.values.update(other.values)
        self.samples.update(other.samples)
        self.owners.update(other.owners)
