"""Queues that get more work than their servers can do. Every rate here is a lower bound."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from afsim_lite.builder.lints.survey import Survey
from afsim_lite.builder.lints.traffic import Traffic, Visit, is_lossless
from afsim_lite.builder.wiring import Station
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic

FULL = 1.0 - 1e-9  # so that round-off does not hide a load of exactly 1


class Demand(NamedTuple):
    """What one platform's queue gets each second: messages, and seconds of work."""

    messages: float = 0.0
    work: float = 0.0
    maker: Station | None = None


def warnings(survey: Survey) -> Iterator[Diagnostic]:
    traffic = survey.traffic
    order = _upstream_first(traffic)
    loads = _overloads(_demands(traffic, order, {}))
    if loads:
        # A full queue lets out less than it gets, which spares those after it.
        demands = _demands(traffic, order, loads)
        for station, load in _overloads(demands).items():
            yield _warning(station, load, demands[station])


def _upstream_first(traffic: Traffic) -> list[Visit]:
    finished = []
    seen = set()
    path = [(start, iter(start.steps)) for start, rate in traffic.starts.items() if rate]
    while path:
        step = next(path[-1][1], None)
        if step is None:
            finished.append(path.pop()[0])
        elif step.copies and step.to not in seen:
            seen.add(step.to)
            path.append((step.to, iter(step.to.steps)))
    return finished[::-1]


def _demands(
    traffic: Traffic, order: list[Visit], loads: dict[Station, float]
) -> dict[Station, Demand]:
    rates = defaultdict(float, traffic.starts)
    demands: dict[Station, Demand] = {}
    for visit in order:
        rate, station = rates[visit], visit.station
        if visit.work and station is not None:
            each = rate / len(station.group.names)
            messages, work, maker = demands.get(station, Demand())
            demands[station] = Demand(
                messages + each, work + each * visit.work, maker or visit.maker
            )
            if station in loads:  # a hair more, so that an equal queue after it is not blamed too
                rate *= (1.0 - 1e-6) / loads[station]
                if station.own.queue.queuing_method == "priority":  # some kinds never get a turn
                    rate = 0.0
        for step in visit.steps:
            if step.copies:
                rates[step.to] += rate * step.copies
    return demands


def _overloads(demands: dict[Station, Demand]) -> dict[Station, float]:
    loads = {
        station: demand.work / servers
        for station, demand in demands.items()
        if isinstance(servers := station.own.queue.number_of_servers, int) and is_lossless(station)
    }
    return {station: load for station, load in loads.items() if FULL <= load < math.inf}


def _warning(station: Station, load: float, demand: Demand) -> Diagnostic:
    is_comm = station.settings.kind == "comm"
    use = station.draft.settings.get("transfer_rate" if is_comm else "number_of_servers")
    servers = station.own.queue.number_of_servers
    if is_comm:
        needed = f"a `transfer_rate` above {load * station.own.transfer_rate:.6g} bits/sec"
    else:
        needed = f"at least {math.floor(demand.work / FULL) + 1} servers"
    outcome = "its queue grows without end" if load * FULL > 1.0 else "it has no time to spare"
    return Diagnostic(
        Code.OVERLOADED_QUEUE,
        f"the load on `{station.label}` is {load:.3g}, so {outcome}: a message comes every"
        f" {1 / demand.messages:.4g} s and takes {demand.work / demand.messages:.4g} s"
        + ("" if is_comm else f" on {'one of ' * (servers > 1)}{servers} server")
        + "s" * (servers > 1),
        station.draft.place if use is None else use.span,
        f"give it {needed}, send it less, or set a `queue_limit`",
        ((demand.maker.draft.place, "messages are made here"),) if demand.maker else (),
    )
