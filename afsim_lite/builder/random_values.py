"""Readers for random times, and for references to script variables."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from afsim_lite.kernel import streams
from afsim_lite.kernel.streams import Distribution, constant, is_zero
from afsim_lite.syntax import units, values
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.vocabulary import Kind
from afsim_lite.text.sources import Span
from afsim_lite.text.spelling import suggestion
from afsim_lite.text.words import Word


class Reference(NamedTuple):
    """`/variable NAME [/default VALUE]`. The variable may not be below `least`."""

    name: Word
    default: Any
    least: float


class Shape(NamedTuple):
    """For each parameter, the labels that may precede it; the last is `time_distribution`'s."""

    code: str
    labels: tuple[tuple[str, ...], ...]


_MEAN, _SIGMA = ("mean", "mean_time"), ("sigma", "sigma_time")
_MINIMUM, _MAXIMUM = ("min", "minimum", "minimum_time"), ("max", "maximum", "maximum_time")
SHAPES = {
    "constant": Shape(streams.CONSTANT, (("value", "time"),)),
    "uniform": Shape(streams.UNIFORM, (_MINIMUM, _MAXIMUM)),
    "gaussian": Shape(streams.NORMAL, (_MEAN, _SIGMA)),
    "normal": Shape(streams.NORMAL, (_MEAN, _SIGMA)),
    "log_normal": Shape(streams.LOG_NORMAL, (_MEAN, _SIGMA)),
    "exponential": Shape(streams.EXPONENTIAL, (_MEAN,)),
    "triangular": Shape(streams.TRIANGULAR, (_MINIMUM, ("mode", "mode_time"), _MAXIMUM)),
}


def read_random_time(arguments: Arguments, needs_unit: bool = True) -> Distribution:
    first = arguments.upcoming("a time")
    if first.text in SHAPES:
        return _read_shape(arguments, needs_unit)
    if first.text[:1].isalpha() and first.text.lower() not in ("nan", "inf"):
        help = suggestion(first.text, SHAPES, "distributions")
        raise arguments.unexpected(first, "a time or a distribution", help)
    return constant(values.read_quantity(arguments, units.TIME, needs_unit=needs_unit))


def or_reference(kind: Kind, least: float) -> Kind:
    def read(arguments: Arguments) -> Any:
        if not arguments.take_if("/variable"):
            return kind.read(arguments)
        name = arguments.name("the name of a script variable")
        return Reference(
            name, kind.read(arguments) if arguments.take_if("/default") else None, least
        )

    return kind._replace(read=read, words=(*kind.words, "/variable", "/default"))


def count(least: int) -> Kind:
    return or_reference(values.integer(least), least)


def _read_shape(arguments: Arguments, needs_unit: bool = True) -> Distribution:
    """Labelled parameters may come in any order."""
    first = arguments.words.peek()
    shape = SHAPES[arguments.choice(SHAPES)]
    found: dict[tuple[str, ...], float] = {}
    while missing := [labels for labels in shape.labels if labels not in found]:
        word = arguments.upcoming(f"`{missing[0][-1]}` of `{first.text}`")
        labels = next((labels for labels in missing if arguments.take_if(*labels)), None)
        if labels is None and word.text[:1].isalpha() and word.text.lower() not in ("nan", "inf"):
            help = suggestion(word.text, [label for each in missing for label in each], "labels")
            raise arguments.unexpected(word, f"`{missing[0][-1]}` of `{first.text}`", help)
        found[labels or missing[0]] = values.read_quantity(
            arguments, units.TIME, needs_unit=needs_unit
        )
    distribution = Distribution(shape.code, tuple(found[labels] for labels in shape.labels))
    _check_parameters(arguments, distribution, first.through(arguments.words.last))
    return distribution


def _read_time_distribution(arguments: Arguments) -> Any:
    """A reference may stand for the whole, or for the time in `constant time T`."""
    words = arguments.words
    if words.peek().keyword == "/variable":
        return RANDOM_TIME.read(arguments)
    label = words.following(words.peek())
    is_constant = (words.peek().keyword, label.keyword) == ("constant", "time")
    if not is_constant or words.following(label).keyword != "/variable":
        return _read_shape(arguments)
    arguments.take()
    arguments.take()
    return RANDOM_TIME.read(arguments)


def _check_parameters(arguments: Arguments, distribution: Distribution, span: Span) -> None:
    shape, parameters = distribution
    if shape in (streams.UNIFORM, streams.TRIANGULAR) and parameters[0] > parameters[-1]:
        raise arguments.invalid(span, "has a minimum above its maximum")
    if shape == streams.TRIANGULAR and sorted(parameters) != list(parameters):
        raise arguments.invalid(span, "has a mode outside its minimum and maximum")
    if shape == streams.LOG_NORMAL and parameters[0] < values.SHORTEST_TIME:
        raise arguments.invalid(span, "needs a `log_normal` mean that is more than zero")


def _not_zero(read: Callable[[Arguments], Distribution]) -> Callable[[Arguments], Distribution]:
    def read_period(arguments: Arguments) -> Distribution:
        first = arguments.words.peek()
        period = read(arguments)
        if is_zero(period):
            span = first.through(arguments.words.last)
            raise arguments.invalid(span, "must be more than zero: time would never pass")
        return period

    return read_period


RANDOM_TIME = or_reference(Kind("RANDOM-TIME", read_random_time, tuple(SHAPES)), 0.0)
RANDOM_PERIOD = or_reference(Kind("RANDOM-TIME", _not_zero(read_random_time), tuple(SHAPES)), 1e-9)
TIME_DISTRIBUTION = Kind(
    "constant time T | uniform minimum_time T maximum_time T"
    " | gaussian mean_time T sigma_time T | log_normal mean_time T sigma_time T"
    " | exponential mean_time T | triangular minimum_time T mode_time T maximum_time T",
    _read_time_distribution,
    (*RANDOM_TIME.words, *(labels[-1] for shape in SHAPES.values() for labels in shape.labels)),
)
