"""`$define` variables and their substitution."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from itertools import chain
from typing import TYPE_CHECKING

from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Mistake, Problems
from afsim_lite.text.sources import Excerpt, Passage, Span
from afsim_lite.text.spelling import Hints, nearest, suggestion

if TYPE_CHECKING:
    from afsim_lite.text.words import Word

# A default may hold another variable, one level deep.
USE = r"\$<(?:\$<[^$\n]*?>\$|[^$\n]|\$(?!<))*?>\$"
USE_OR_OPENING = re.compile(rf"{USE}|\$<")
_NAME_IN_USE = re.compile(r"\$<([^:>$]+)")
# Stands in a script for a variable with no value, so that the rest can still be checked.
UNDEFINED = "_undefined_"
# A value this long could take minutes of parsing to reach the limit on the input's size.
LONG_VALUE = 1_000
MOST_FORECASTS = 20
_COMMENT = re.compile(r"(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z)")


class Defines:
    """`given` are the command line's values, which win. `spend` counts the text that is added."""

    def __init__(self, given: Mapping[str, str], spend: Callable[[int, Span], None]) -> None:
        self.given = given
        self.used: set[str] = set()
        self._defined: dict[str, str] = {}
        self._spend = spend
        self._forecast_uses: set[str] = set()
        self._hints = Hints()
        self.places: dict[str, Word] = {}
        # Each name as it was defined, with the value that it had until then.
        self.history: list[tuple[str, str | None]] = []

    def define(self, name: Word, value: str) -> None:
        self.history.append((name.text, self._defined.get(name.text)))
        self.places[name.text] = name
        self._defined[name.text] = value

    def is_empty(self, name: str) -> bool:
        return self.given.get(name, self._defined.get(name)) == ""

    def rewind(self, count: int) -> None:
        """Undoes all but the first `count` definitions."""
        while len(self.history) > count:
            name, value = self.history.pop()
            if value is None:
                del self._defined[name], self.places[name]
            else:
                self._defined[name] = value

    def note_uses(self, text: str) -> None:
        """For text that is passed over, whose variables need no value."""
        self.used.update(name.strip() for name in _NAME_IN_USE.findall(text))

    def expand(self, passage: Passage, start: int, end: int) -> Excerpt:
        replacements = [
            (*use.span(), self.value_of(use[0], passage.span(*use.span())))
            for use in USE_OR_OPENING.finditer(passage.text, start, end)
        ]
        return Excerpt(passage, start, end, replacements)

    def report_unused(self, problems: Problems) -> None:
        for name in self.given:
            if name not in self.used:
                help = suggestion(name, sorted(self.used), "variables in use")
                problems.report(
                    Code.UNUSED_DEFINE, f"-D {name}: nothing uses `$<{name}>$`", None, help
                )

    def value_of(self, use: str, at: Span) -> str:
        if use == "$<":
            raise Mistake(
                Code.UNCLOSED_TEXT, "`$<` has no `>$` on its line", at, "write `$<NAME>$`"
            )
        name, colon, default = use[2:-2].partition(":")
        name = name.strip()
        self.used.add(name)
        value = self.given.get(name, self._defined.get(name))
        if value is None and colon:
            value = USE_OR_OPENING.sub(lambda inner: self.value_of(inner[0], at), default)
        if value is None:
            match = self._hints.get(name, nearest, name, chain(self.given, self._defined))
            help = f"add `$define {name} VALUE` above, or pass `-D {name}=VALUE`"
            help = f"did you mean `{match}`?" if match else help
            raise Mistake(Code.UNDEFINED_VARIABLE, f"`{name}` is not defined", at, help, name)
        self._spend(len(value), at)
        if len(value) >= LONG_VALUE:
            self._forecast(name, use, len(value), at)
        return value

    def _forecast(self, name: str, use: str, size: int, at: Span) -> None:
        """Refuses now if the rest of the file would pass the limit with this variable alone."""
        if use in self._forecast_uses or len(self._forecast_uses) == MOST_FORECASTS:
            return
        self._forecast_uses.add(use)
        rest = _COMMENT.sub("", at.source.text[at.end :])
        still_to_come = size * rest.partition(f"$define {name}")[0].count(use)
        self._spend(still_to_come, at)
        self._spend(-still_to_come, at)  # each use is charged when it is reached
