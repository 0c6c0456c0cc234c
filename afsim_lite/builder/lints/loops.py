"""Loops of links that a message is sure to circle with no time passing."""

from collections.abc import Iterator
from itertools import pairwise

from afsim_lite.builder.lints.survey import Survey
from afsim_lite.builder.lints.traffic import Step, Transmitter, Visit
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic

MOST_NAMED = 8


def warnings(survey: Survey) -> Iterator[Diagnostic]:
    done: set[Visit] = set()
    for visit in survey.traffic.visits:
        if visit.steps and visit not in done:
            yield from map(_warning, _loops_from(visit, done))


def _loops_from(root: Visit, done: set[Visit]) -> Iterator[list[Step]]:
    """Depth first. A loop's visits are done with once it is found, so each is in one at most."""
    path = [(Step(root, 1, None), iter(root.steps))]
    depths = {root: 0}
    while path:
        visit = path[-1][0].to
        step = next(path[-1][1], None) if visit.is_instant else None
        if step is None:
            keep = len(path) - 1
        elif not step.copies or step.to in done:
            continue
        elif step.to in depths:
            keep = depths[step.to]
            yield [*(each for each, _ in path[keep + 1 :]), step]
        else:
            depths[step.to] = len(path)
            path.append((step, iter(step.to.steps)))
            continue
        done.update(each.to for each, _ in path[keep:])
        del path[keep:]


def _path(loop: list[Visit]) -> list[str]:
    """One station stands for all in its group, so a message sent to its own goes to a twin."""
    stops = [(each.station, isinstance(each.place, Transmitter)) for each in [loop[-1], *loop[:-1]]]
    stations = [(station, sends) for station, sends in stops if station is not None]
    names: list[str] = []
    is_twin = False
    for _lap in range(2):
        for (station, sends), (following, _) in pairwise([*stations, stations[0]]):
            members = station.group.names
            names.append(f"{members[is_twin and len(members) > 1]}.{station.settings.name}")
            if sends:
                is_twin = following.group is station.group and not is_twin
        if not is_twin:
            break
    return [*names, names[0]]


def _warning(loop: list[Step]) -> Diagnostic:
    spans = [step.link.span for step in loop if step.link is not None]
    # The link written last, so that the loop is reported in one place however it is entered.
    last = max(spans, key=lambda span: (span.source.file.name, span.start))
    names = _path([step.to for step in loop])
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 : -1] = ["..."]
    others = {(span.origin, span.start): span for span in spans[:3] if span.start != last.start}
    return Diagnostic(
        Code.INSTANT_LOOP,
        f"this link closes a loop with no delay, which a message would circle for ever:"
        f" {' -> '.join(names)}",
        last,
        "remove a link, put a delay in the loop, or end it with a `select` or `SuppressMessage()`",
        tuple((span, "part of the loop") for span in others.values()),
    )
