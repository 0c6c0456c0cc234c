"""The members of `WsfPlatform` that reach into its exchange processors, which saves a cast."""

from afsim_lite.models.exchange.processor import ExchangeProcessor
from afsim_lite.models.platform import Platform
from afsim_lite.scripts.library.platforms import platform


def _exchanges(each: Platform) -> list[ExchangeProcessor]:
    return [part for part in each.parts if isinstance(part, ExchangeProcessor)]


def _first(candidates: list[object]) -> object:
    return next(filter(None, candidates), None)


platform.method(
    "Transactor FindTransactor(string name)",
    "From the first of its exchange processors that has one of that name; or null.",
    lambda each, name: _first([part.transactors.get(name) for part in _exchanges(each)]),
)
platform.method(
    "Container FindContainer(string name)",
    "From the first of its exchange processors that has one of that name; or null.",
    lambda each, name: _first([part.containers.get(name) for part in _exchanges(each)]),
)
platform.method(
    "WsfPlatform ClosestPossibleProvider(string item)",
    "From the first of its exchange processors that finds one; or null.",
    lambda each, item: _first([part.closest_provider(item) for part in _exchanges(each)]),
)
