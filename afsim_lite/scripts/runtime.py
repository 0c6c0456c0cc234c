"""What compiled scripts call. They can reach nothing but what `exposed` has put in `NAMESPACE`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, compress, repeat
from typing import Any, NoReturn, TypeVar

from afsim_lite.kernel.errors import RunError
from afsim_lite.limits import Limits
from afsim_lite.models.platform import Platform
from afsim_lite.models.world import World
from afsim_lite.scripts.ordering import entries_in_order, in_order, values_in_order
from afsim_lite.syntax.values import LARGEST

LEAST_INT = -(2**63)
MOST_INT = 2**63 - 1

NAMESPACE: dict[str, Any] = {"__builtins__": {}}
NAMESPACE |= {each.__name__: each for each in (len, float, int, list, hasattr, range, enumerate)}
NAMESPACE |= {each.__name__: each for each in (compress, math.trunc)}
NAMESPACE |= {each.__name__: each for each in (in_order, entries_in_order, values_in_order)}

Function = TypeVar("Function", bound=Callable[..., Any])


def exposed(function: Function) -> Function:
    NAMESPACE[function.__name__] = function
    return function


def global_name(thing: object) -> str:
    """The name under which compiled scripts find something that has none of its own."""
    name = f"g{id(thing)}"
    NAMESPACE[name] = thing
    return name


@exposed
def fail(problem: str, help: str = "") -> NoReturn:
    raise RunError(problem, help=help)


@exposed
def overflow() -> NoReturn:
    fail("integer overflow: the result does not fit in 64 bits", "use `double` for larger numbers")


@exposed
def fresh_turns(world: World) -> Iterator[Any]:
    """Every loop draws on one iterator, which is the cheapest way to count turns."""
    world.turns = chain(repeat(True, world.limits.loop_turns), _no_more_turns(world.limits))
    return world.turns


@cache
def _no_more_turns(limits: Limits) -> Iterator[Any]:
    problem = "this loop, or one around it, does not end"
    return iter(lambda: fail(problem, limits.advice("loop_turns")), None)


@exposed
def not_finite() -> NoReturn:
    fail("the result is not a finite number")


@exposed
def fitting(whole: int) -> int:
    return whole if LEAST_INT <= whole <= MOST_INT else overflow()


@exposed
def finite(value: float) -> float:
    return value if math.isfinite(value) else not_finite()


def not_negative(value: float, what: str) -> float:
    return value if value >= 0 else fail(f"{what} cannot be negative, but is {value:.12g}")


def moderate(value: float, what: str) -> float:
    """No larger than a file may give, or a model would overflow later, far from the cause."""
    return value if abs(value) <= LARGEST else fail(f"{what} of {value:.12g} is too large")


@exposed
def invalid(thing: Platform | None, use: str) -> NoReturn:
    state = "null" if thing is None else f"the deleted platform `{thing.name}`"
    fail(f"{use} {state}", "test it with IsValid() first")


@exposed
def is_valid(thing: Any) -> bool:
    if isinstance(thing, Platform):
        return thing.is_valid
    return thing is not None and (not hasattr(thing, "platform") or bool(thing.platform.is_valid))


@exposed
def to_int(value: float) -> int:
    return fitting(int(finite(value)))


@exposed
def parse_number(text: str, type: str) -> int | float:
    try:
        if "_" in text or not text.isascii():
            raise ValueError(text)
        value = finite(float(text))
    except ValueError:
        fail(f'cannot convert "{text}" to {type}')
    if type == "double":
        return value
    whole = int(text) if text.strip().lstrip("+-").isdigit() and len(text) < 100 else int(value)
    return fitting(whole)


@exposed
def quotient(dividend: int, divisor: int) -> int:
    """Truncates toward zero, as C does."""
    size = abs(dividend) // abs(divisor)
    return fitting(size if (dividend < 0) == (divisor < 0) else -size)


@exposed
def remainder(dividend: Any, divisor: Any) -> Any:
    """Takes the dividend's sign, as C does."""
    size = abs(dividend) % abs(divisor)
    return 0 - size if dividend < 0 else size


@exposed
def text_of(value: Any) -> str:
    """How a number, a bool or a string prints."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value)


@exposed
def listing(collection: Any, limits: Limits) -> str:
    """How a collection prints. A small one may hold another many times, so each is done once."""
    texts: dict[int, str] = {}

    def text(value: Any) -> str:
        if not isinstance(value, list | dict):
            return text_of(value)
        if id(value) not in texts:
            pieces, size = [], 0
            for each in value if isinstance(value, list) else in_order(value):
                # A set is a map whose values are all None.
                is_entry = isinstance(value, dict) and value[each] is not None
                pieces.append(f"{text(each)}: {text(value[each])}" if is_entry else text(each))
                size += len(pieces[-1]) + 2
                if size > limits.collection_size:
                    too_large(limits)
            texts[id(value)] = f"{{{', '.join(pieces)}}}"
        return texts[id(value)]

    return text(collection)


@exposed
def too_large(limits: Limits) -> NoReturn:
    fail("a string or collection has grown too large", limits.advice("collection_size"))


@exposed
def joined(limits: Limits, *pieces: str) -> str:
    return "".join(pieces) if sum(map(len, pieces)) <= limits.collection_size else too_large(limits)


@exposed
def store(context: object, name: str, value: Any) -> Any:
    setattr(context, name, value)
    return value


@exposed
def out_of_range(items: Any, index: int) -> NoReturn:
    fail(f"index {index} is out of range: the size is {len(items)}")


@exposed
def set_item(items: list[Any], index: int, value: Any) -> Any:
    if not 0 <= index < len(items):
        out_of_range(items, index)
    items[index] = value
    return value


@exposed
def missing_key(key: Any) -> NoReturn:
    name = text_of(key) if isinstance(key, str | int | float) else getattr(key, "name", "")
    fail(f"the map has no key `{name}`", "test it with Exists(key) first")


@exposed
def set_entry(entries: dict[Any, Any], key: Any, value: Any, limits: Limits) -> Any:
    if len(entries) >= limits.collection_size and key not in entries:
        too_large(limits)
    entries[key] = value
    return value
