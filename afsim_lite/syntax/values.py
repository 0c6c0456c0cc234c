"""Readers for plain values: names, numbers, quantities and positions."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from afsim_lite.syntax import units
from afsim_lite.syntax.arguments import SEMICOLON_ADVICE, Arguments
from afsim_lite.syntax.units import Dimension, dimension_of
from afsim_lite.syntax.vocabulary import Kind
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Mistake
from afsim_lite.text.spelling import listed, typo_of
from afsim_lite.text.words import Word

BOOLEANS = dict.fromkeys(("true", "yes", "on", "enable"), True)
BOOLEANS |= dict.fromkeys(("false", "no", "off", "disable"), False)

ANY_SIGN, NOT_NEGATIVE, POSITIVE = range(3)
SHORTEST_TIME = 0.5e-9
LARGEST = 1e100
LARGEST_INTEGER = 2**63 - 1

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?")
_CLOCK = re.compile(r"([0-9]{1,12}):([0-5]?[0-9]):([0-5]?[0-9](?:\.[0-9]*)?)")
_DEGREES = re.compile(r"((?:[0-9]+:){0,2}(?:[0-9]+\.?[0-9]*|\.[0-9]+))([a-z])", re.IGNORECASE)


def clock_seconds(text: str) -> float | None:
    """The seconds in `hh:mm:ss[.f]`; None for text of any other form."""
    clock = _CLOCK.fullmatch(text)
    return None if clock is None else int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3])


def read_number(arguments: Arguments, what: str) -> tuple[Word, float, str]:
    """Looks at a number without taking it; gives its word, its value and any unit joined to it."""
    word = arguments.upcoming(what)
    match = _NUMBER.match(word.text)
    rest = word.text[match.end() :] if match else ""
    if match is None or (rest and not rest[0].isalpha()):
        raise arguments.unexpected(word, what, _number_advice(word.text))
    value = float(match[0])
    if abs(value) > LARGEST:
        raise arguments.invalid(word, f"cannot take `{word.text}`: it is too large")
    return word, value, rest


def read_real(arguments: Arguments, sign: int = ANY_SIGN) -> float:
    word, value, unit = read_number(arguments, "a number")
    if unit:
        raise arguments.unexpected(word, "a number with no unit")
    arguments.take()
    after = arguments.words.peek()
    if not after.starts_line and dimension_of(after.text) and not arguments.is_keyword(after):
        raise Mistake(
            Code.INVALID_UNIT,
            f"`{arguments.command.text}` takes no unit, but has `{after.text}`",
            after,
        )
    return _signed(arguments, word, value, sign)


def read_integer(arguments: Arguments, least: int = -LARGEST_INTEGER) -> int:
    word, _, unit = read_number(arguments, "a whole number")
    exact = Decimal(0 if unit else word.text)
    if unit or exact != exact.to_integral_value():
        raise arguments.unexpected(word, "a whole number")
    if not least <= exact <= LARGEST_INTEGER:
        bound = f"at least {least}" if exact < least else f"at most {LARGEST_INTEGER}"
        raise arguments.invalid(word, f"must be {bound}, not `{word.text}`")
    arguments.take()
    return int(exact)


def read_quantity(
    arguments: Arguments, dimension: Dimension, sign: int = NOT_NEGATIVE, needs_unit: bool = True
) -> float:
    """A number with its unit, in SI."""
    what = f"a{'n' * (dimension is units.ANGLE)} {dimension.name}"
    first = arguments.upcoming(what)
    if dimension is units.TIME and (value := clock_seconds(first.text)) is not None:
        arguments.take()
    else:
        _, value, joined = read_number(arguments, what)
        arguments.take()
        word = first if joined else arguments.words.peek()
        factor = dimension.factor(joined or word.text)
        if factor is not None:
            value = value * factor[0] / factor[1]
            if not joined:
                arguments.take()
        elif needs_unit or joined or dimension_of(word.text):
            raise _unit_mistake(arguments, dimension, first, word, joined or word.text)
    if sign == POSITIVE and dimension is units.TIME and 0 < value < SHORTEST_TIME:
        span = first.through(arguments.words.last)
        raise arguments.invalid(span, "rounds to zero: the clock counts whole nanoseconds")
    return _signed(arguments, first, value, sign)


def read_boolean(arguments: Arguments) -> bool:
    word = arguments.upcoming("`true` or `false`")
    if word.text.lower() not in BOOLEANS:
        raise arguments.unexpected(word, "`true` or `false`", f"write one of {', '.join(BOOLEANS)}")
    return BOOLEANS[arguments.take().text.lower()]


def read_flag(arguments: Arguments) -> bool:
    return read_boolean(arguments) if arguments.words.peek().text.lower() in BOOLEANS else True


def read_position(arguments: Arguments) -> tuple[float, float]:
    latitude = _read_degrees(arguments, "a latitude", "ns", 90, "`38.5n` or `38:30:00n`")
    return latitude, _read_degrees(arguments, "a longitude", "ew", 180, "`117.25w` or `117:15:00w`")


def read_path(arguments: Arguments) -> str:
    word = arguments.last_name("a path")
    return arguments.files.expand_path(word.text, word)


def skip_line(arguments: Arguments) -> None:
    """Passes over the arguments of a command whose form is not known."""
    while not arguments.is_keyword(word := arguments.words.peek()) and not word.is_end:
        if word.starts_line and not is_number_or_unit(word):
            return
        arguments.take()


def is_number_or_unit(word: Word) -> bool:
    return bool(_NUMBER.match(word.text) or dimension_of(word.text))


def fixed(value: Any) -> Kind:
    """For a command with no argument."""
    return Kind("", lambda _: value)


def choice(*choices: str) -> Kind:
    return Kind("|".join(choices), lambda arguments: arguments.choice(choices), choices)


def name(what: str = "NAME") -> Kind:
    return Kind(what, Arguments.last_name)


def integer(least: int = -LARGEST_INTEGER) -> Kind:
    return Kind("N", lambda arguments: read_integer(arguments, least))


def real(sign: int = NOT_NEGATIVE) -> Kind:
    return Kind("NUMBER", lambda arguments: read_real(arguments, sign))


def quantity(dimension: Dimension, sign: int = NOT_NEGATIVE) -> Kind:
    usage = dimension.name.upper().replace(" ", "-")
    return Kind(usage, lambda arguments: read_quantity(arguments, dimension, sign))


def or_word(kind: Kind, words: Mapping[str, Any]) -> Kind:
    """A value for which a word such as `infinite` may stand."""

    def read(arguments: Arguments) -> Any:
        word = arguments.take_if(*words)
        found = arguments.words.peek()
        if word is None and found.text[:1].isalpha() and (match := typo_of(found.text, words)):
            raise arguments.unexpected(
                found, f"a value or {listed(words)}", f"did you mean `{match}`?"
            )
        return kind.read(arguments) if word is None else words[word.text]

    return Kind("|".join([kind.usage, *words]), read, (*kind.words, *words))


def zero_is_unlimited(kind: Kind) -> Kind:
    return kind._replace(read=lambda arguments: kind.read(arguments) or math.inf)


NAME = name()
PATH = Kind("PATH", read_path)
BOOLEAN = Kind("true|false", read_boolean, ("true", "false"))
FLAG = Kind("[true|false]", read_flag, ("true", "false"))
POSITION = Kind("LATITUDE LONGITUDE", read_position)
REST_OF_LINE = Kind("...", skip_line)
TIME = quantity(units.TIME)
PERIOD = quantity(units.TIME, POSITIVE)
LENGTH = quantity(units.LENGTH)
MASS = quantity(units.MASS)
MASS_RATE = quantity(units.MASS_RATE)
DATA_SIZE = quantity(units.DATA_SIZE)
ANGLE = quantity(units.ANGLE, ANY_SIGN)


def _signed(arguments: Arguments, first: Word, value: float, sign: int) -> float:
    if (sign != ANY_SIGN and value < 0) or (sign == POSITIVE and value == 0):
        span = first.through(arguments.words.last)
        rule = "must be more than zero" if sign == POSITIVE else "cannot be negative"
        raise arguments.invalid(span, f"{rule}, but is `{' '.join(span.written.split())}`")
    return value + 0.0  # minus zero becomes zero


def _number_advice(text: str) -> str:
    if re.match(r"[-+]?[0-9.]+,[0-9]", text):
        return "a comma cannot stand in a number: write a decimal point, and no thousands separator"
    if text.lower().lstrip("+-") in ("nan", "inf", "infinity"):
        return "only finite numbers are allowed"
    if re.match("[0-9]+:", text):
        return "a time without a unit is written `hh:mm:ss`, with minutes and seconds below 60"
    if re.match("[\u2212\u2013\u2014][0-9.]", text):
        return "this dash is not a minus sign: write `-`"
    return ""


def _unit_mistake(
    arguments: Arguments, dimension: Dimension, number: Word, word: Word, unit: str
) -> Mistake:
    command = arguments.command.text
    help = f"units of {dimension.name}: {dimension.described()}"
    other = dimension_of(unit)
    if other is not None:
        problem = (
            f"`{command}` needs a unit of {dimension.name}, but `{unit}` is one of {other.name}"
        )
    elif word is not number and (
        word.starts_line or arguments.is_keyword(word) or not unit[:1].isalpha()
    ):
        problem = f"`{command}` is missing the unit after `{number.text}`"
        return Mistake(Code.INVALID_UNIT, problem, number, help)
    else:
        problem = f"`{command}` needs a unit of {dimension.name}, not `{unit}`"
        match = typo_of(unit, dimension.units, 1 if len(unit) < 5 else 2)
        help = f"did you mean `{match}`? {help}" if match else help
        help = SEMICOLON_ADVICE if ";" in unit else help
    return Mistake(Code.INVALID_UNIT, problem, word, help)


def _read_degrees(arguments: Arguments, what: str, letters: str, most: int, example: str) -> float:
    word = arguments.upcoming(what)
    match = _DEGREES.fullmatch(word.text)
    if match is None or match[2].lower() not in letters:
        advice = f"write it with its hemisphere, as {example}"
        raise arguments.unexpected(
            word, what, _number_advice(word.text) if "," in word.text else advice
        )
    fields = [float(field) for field in match[1].split(":")]
    degrees = sum(field / 60**place for place, field in enumerate(fields))
    if degrees > most or any(field >= 60 for field in fields[1:]):
        rule = f"{what} is at most {most} degrees, with minutes and seconds below 60"
        raise arguments.invalid(word, f"cannot take `{word.text}`", rule)
    arguments.take()
    return degrees if match[2].lower() == letters[0] else 0.0 - degrees
