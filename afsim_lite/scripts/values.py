"""Translated expressions, and the tests that keep numbers in range."""

from __future__ import annotations

import ast
from collections.abc import Hashable
from typing import NamedTuple

from afsim_lite.scripts.runtime import LEAST_INT, MOST_INT
from afsim_lite.scripts.types import Type

Bounds = tuple[int, int]
ANY_INT = (LEAST_INT, MOST_INT)
# CPython compares integers below this much faster, so they are tested for first.
_SMALL = 2**30 - 1


class Value(NamedTuple):
    """A type-checked expression.

    A double that is `unchecked` may not be finite. An int lies within its `bounds`, and so needs
    a test for overflow only on a side where they pass 64 bits. `lines` do the same as `code`,
    but faster, where no result is wanted.
    """

    type: Type
    code: ast.expr
    never_null: bool = False
    unchecked: bool = False
    bounds: Bounds = ANY_INT
    lines: list[ast.stmt] | None = None

    @property
    def needs_test(self) -> bool:
        return self.unchecked or self.bounds[0] < LEAST_INT or self.bounds[1] > MOST_INT

    def test(self, first: str, again: str) -> tuple[str, str]:
        """The patterns of the test and of its failure. Only `first` evaluates the value."""
        if self.unchecked:
            return f"{first} < 1e999 and {again} > -1e999", "not_finite()"
        low, high = self.bounds
        if low >= LEAST_INT:
            return f"{first} < {_SMALL} or {again} <= {MOST_INT}", "overflow()"
        if high <= MOST_INT:
            return f"{first} > {-_SMALL} or {again} >= {LEAST_INT}", "overflow()"
        is_small = f"{first} < {_SMALL} and {again} > {-_SMALL}"
        return f"{is_small} or {LEAST_INT} <= {again} <= {MOST_INT}", "overflow()"

    def after_test(self, code: ast.expr) -> Value:
        low, high = (max(LEAST_INT, min(each, MOST_INT)) for each in self.bounds)
        return Value(self.type, code, bounds=(low, high))


class Variable(NamedTuple):
    """`owner` is how many scopes out its context is, or None for a Python local.

    `key` is the same each time the script is translated.
    """

    type: Type
    name: str
    owner: int | None
    key: Hashable
    bounds: Bounds = ANY_INT
