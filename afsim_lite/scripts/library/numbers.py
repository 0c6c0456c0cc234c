"""`MATH`, `RANDOM` and `METRICS`."""

import math
from collections.abc import Callable
from typing import NoReturn

from afsim_lite.models.host import Host
from afsim_lite.scripts.classes import ScriptClass
from afsim_lite.scripts.runtime import (
    MOST_INT,
    fail,
    finite,
    moderate,
    not_negative,
    overflow,
    remainder,
)

maths = ScriptClass[None]("MATH", "Arithmetic. Angles are in degrees.", is_global=True)


def _real(signature: str, description: str, function: Callable[..., float]) -> None:
    name = signature.partition("(")[0]

    def apply(_: Host, *arguments: float) -> float:
        try:
            return finite(float(function(*arguments)))
        except (ValueError, OverflowError):
            shown = ", ".join(f"{argument:.12g}" for argument in arguments)
            fail(f"MATH.{name}({shown}) is not a finite number")

    maths.static(f"double {signature}", description, apply)


def _round(value: float) -> float:
    whole = math.trunc(value)
    return whole + math.copysign(1, value) if abs(value - whole) >= 0.5 else whole


maths.static(
    "int Abs(int x)", "The size of a number.", lambda _, x: abs(x) if x >= -MOST_INT else overflow()
)
_real("Abs(double x)", "The size of a number.", abs)
for _type in ("int", "double"):
    maths.static(f"{_type} Min({_type} a, {_type} b)", "The lesser.", lambda _, a, b: min(a, b))
    maths.static(f"{_type} Max({_type} a, {_type} b)", "The greater.", lambda _, a, b: max(a, b))
_real("Floor(double x)", "Rounds down.", math.floor)
_real("Ceil(double x)", "Rounds up.", math.ceil)
_real("Round(double x)", "Rounds to the nearest whole number, and halves away from zero.", _round)
_real("Sqrt(double x)", "The square root.", math.sqrt)
_real("Pow(double x, double y)", "`x` to the power `y`.", math.pow)
_real("Exp(double x)", "e to the power `x`.", math.exp)
_real("Ln(double x)", "The natural logarithm.", math.log)
_real("Log10(double x)", "The logarithm to base 10.", math.log10)
_real("Mod(double x, double y)", "The remainder, with the sign of `x`.", remainder)
_real("Sin(double degrees)", "The sine.", lambda x: math.sin(math.radians(x)))
_real("Cos(double degrees)", "The cosine.", lambda x: math.cos(math.radians(x)))
_real("Tan(double degrees)", "The tangent.", lambda x: math.tan(math.radians(x)))
_real("ASin(double x)", "The angle with this sine.", lambda x: math.degrees(math.asin(x)))
_real("ACos(double x)", "The angle with this cosine.", lambda x: math.degrees(math.acos(x)))
_real(
    "ATan2(double y, double x)",
    "The angle of a point.",
    lambda y, x: math.degrees(math.atan2(y, x)),
)
_real("PI()", "3.14159...", lambda: math.pi)


def _wrong_order(low: float, high: float) -> NoReturn:
    fail(f"the minimum, {low:.12g}, is above the maximum, {high:.12g}")


def _uniform(host: Host, low: float, high: float) -> float:
    return finite(host.random().uniform(low, high)) if low <= high else _wrong_order(low, high)


def _integer(host: Host, low: int, high: int) -> int:
    return host.random().integer(low, high) if low <= high else _wrong_order(low, high)


def _log_normal(host: Host, mean: float, sigma: float) -> float:
    if mean <= 0:
        fail(f"the mean of `LogNormal` must be more than zero, but is {mean:.12g}")
    return finite(host.random().log_normal(mean, not_negative(sigma, "sigma")))


def _bernoulli(host: Host, chance: float) -> bool:
    if not 0 <= chance <= 1:
        fail(f"a probability lies between 0 and 1, but this is {chance:.12g}")
    return host.random().unit() < chance


random = ScriptClass[None](
    "RANDOM", "Draws from the stream of the script's own platform or part.", is_global=True
)
random.static("double Uniform(double low, double high)", "Evenly between two bounds.", _uniform)
random.static(
    "double Gaussian(double mean, double sigma)",
    "From the normal distribution.",
    lambda host, mean, sigma: finite(host.random().normal(mean, not_negative(sigma, "sigma"))),
)
random.static(
    "double LogNormal(double mean, double sigma)",
    "With that mean and sigma of the result.",
    _log_normal,
)
random.static(
    "double Exponential(double mean)",
    "From the exponential distribution.",
    lambda host, mean: finite(host.random().exponential(not_negative(mean, "the mean"))),
)
random.static("int Integer(int low, int high)", "A whole number; both bounds can occur.", _integer)
random.static("bool Bernoulli(double p)", "True with probability `p`.", _bernoulli)

metrics = ScriptClass[None](
    "METRICS", "Your own results, under `user.NAME` in the summary.", is_global=True
)
metrics.static(
    "void Record(string name, double value)",
    "Adds a sample.",
    lambda host, name, value: host.world.user_metrics.record(name, moderate(value, "a sample")),
)
metrics.static(
    "void Level(string name, double value)",
    "Sets a quantity that holds until it is next set.",
    lambda host, name, value: host.world.user_metrics.level(name, moderate(value, "a level")),
)
metrics.static(
    "void Count(string name)", "Counts one.", lambda host, name: host.world.user_metrics.count(name)
)
