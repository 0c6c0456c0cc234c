"""Settings of the Python interpreter that loading and running depend on."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from afsim_lite.limits import Limits

FRAMES_PER_NESTING_LEVEL = 25

# About what the program itself takes, before it has loaded anything.
_blocks_in_use = 200_000


@contextmanager
def room_to_recurse(frames: int) -> Iterator[None]:
    """The language's own limits bound the depth, and they lie beyond Python's default."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(min(before + frames, 2**31 - 1))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


@contextmanager
def rare_collection() -> Iterator[None]:
    """A run makes little cyclic garbage, but in a large world many objects that last."""
    before = gc.get_threshold()
    gc.set_threshold(50_000, *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


@contextmanager
def no_collection() -> Iterator[None]:
    """While only lasting objects are made, the collector would scan them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def room_to_load(limits: Limits) -> Iterator[None]:
    with no_collection(), room_to_recurse(FRAMES_PER_NESTING_LEVEL * limits.nesting):
        yield


def free_leftovers() -> None:
    """Syntax trees and finished worlds are cyclic, and would pile up with the collector held back.

    Collecting only once memory has grown by half costs a series of small runs next to nothing.
    """
    global _blocks_in_use
    if sys.getallocatedblocks() >= 1.5 * _blocks_in_use:
        gc.collect()
        _blocks_in_use = sys.getallocatedblocks()
