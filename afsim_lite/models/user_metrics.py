"""The results that scripts keep through `METRICS`."""

from __future__ import annotations

from typing import final

from afsim_lite.kernel.errors import RunError
from afsim_lite.kernel.gauge import Gauge
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.samples import Intake
from afsim_lite.kernel.scheduler import Scheduler


@final
class UserMetrics:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._counts: dict[str, int] = {}
        self._samples: dict[str, Intake] = {}
        self._levels: dict[str, Gauge] = {}

    def count(self, name: str) -> None:
        count = self._counts.get(name, 0)
        if count == 0 and name not in self._counts:
            limits = self._scheduler.limits
            if len(self._counts) >= limits.metric_names:
                problem = f"`METRICS` has been given too many names; the latest is `{name}`"
                raise RunError(problem, help=limits.advice("metric_names"))
        self._counts[name] = count + 1

    def record(self, name: str, value: float) -> None:
        samples = self._samples.get(name)
        if samples is None:
            if name in self._levels:
                raise _mixed(name)
            samples = self._samples[name] = Intake()
        samples.add(value)
        self.count(name)

    def level(self, name: str, value: float) -> None:
        gauge = self._levels.get(name)
        if gauge is not None:
            gauge.step(self._scheduler.now, value)
        elif name in self._samples:
            raise _mixed(name)
        else:
            self._levels[name] = Gauge(self._scheduler.now, value)
        self.count(name)

    def restart_metrics(self) -> None:
        self._counts = dict.fromkeys(self._counts, 0)
        self._samples = {name: Intake() for name in self._samples}
        for gauge in self._levels.values():
            gauge.restart(self._scheduler.now)

    def write_metrics(self, metrics: Metrics) -> None:
        for name, count in sorted(self._counts.items()):
            owner = ("user", name)
            metrics.put(owner, "count", count)
            if name in self._samples:
                samples = self._samples[name].samples()
                metrics.put_samples(owner, "", samples, "mean min max p50 p95 p99")
            elif name in self._levels:
                gauge = self._levels[name]
                metrics.put(owner, "mean", gauge.mean(self._scheduler.now))
                metrics.put(owner, "min", gauge.least)
                metrics.put(owner, "max", gauge.most)


def _mixed(name: str) -> RunError:
    return RunError(
        f"the metric `{name}` is kept by both Record and Level", help="give each its own name"
    )
