"""Finds the name that a user most likely meant."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice

TYPO_EDITS = 2
# Comparing each unknown name with every name of a huge scenario would take quadratic time.
MOST_CANDIDATES = 2_000
LONGEST_NAME = 80
# For the same reason only this many names get a suggestion; nobody reads more errors.
MOST_SUGGESTIONS = 200


class Hints:
    """Works out a hint once for each key, and for no more keys than anyone would read."""

    def __init__(self) -> None:
        self._found: dict[object, str] = {}

    def get(self, key: object, find: Callable[..., str | None], *arguments: object) -> str:
        if key not in self._found and len(self._found) < MOST_SUGGESTIONS:
            self._found[key] = find(*arguments) or ""
        return self._found.get(key, "")


@lru_cache(maxsize=4096)  # recovery meets the same words again as it tries other readings
def edits_between(first: str, second: str, most: int) -> int:
    """Insertions, deletions, changes and swaps of neighbours; `most` + 1 if there are more."""
    if abs(len(first) - len(second)) > most:
        return most + 1
    if len(set(first) ^ set(second)) > 2 * most:  # an edit loses one letter and gains one at most
        return most + 1
    while first and first[0] == second[:1]:
        first, second = first[1:], second[1:]
    earlier: list[int] = []
    previous = list(range(len(second) + 1))
    for row, letter in enumerate(first, 1):
        current = [row]
        for column, other in enumerate(second, 1):
            cost = min(
                previous[column] + 1, current[-1] + 1, previous[column - 1] + (letter != other)
            )
            if row > 1 and column > 1 and letter == second[column - 2] and first[row - 2] == other:
                cost = min(cost, earlier[column - 2] + 1)
            current.append(cost)
        if min(current) > most:
            return most + 1
        earlier, previous = previous, current
    return min(previous[-1], most + 1)


def typo_of(word: str, candidates: Iterable[str], most: int = TYPO_EDITS) -> str | None:
    """The candidate that is the fewest edits away, ignoring case, if it is within `most`."""
    if len(word) > LONGEST_NAME:
        return None
    best = None
    lowered = word.lower()
    for candidate in islice(candidates, MOST_CANDIDATES):
        edits = edits_between(lowered, candidate.lower(), most)
        if edits <= most:
            best, most = candidate, edits - 1
            if most < 0:
                break
    return best


def nearest(word: str, candidates: Iterable[str]) -> str | None:
    """A candidate that is a few edits away, or else one that holds the word or lies within it."""
    names = list(islice(candidates, MOST_CANDIDATES))
    lowered = word.lower()
    overlapping = (
        name
        for name in names
        if min(len(name), len(word)) > 2 and (lowered in name.lower() or name.lower() in lowered)
    )
    most = min(max(TYPO_EDITS, len(word) // 3), len(word) - 1)  # something of the word must stay
    return typo_of(word, names, most) or next(overlapping, None)


def suggestion(word: str, candidates: Iterable[str], what: str = "choices") -> str:
    """Help for an unknown word: the nearest name, or else the first few there are."""
    names = list(islice(candidates, MOST_CANDIDATES))
    match = nearest(word, names)
    if match is not None:
        return f"did you mean `{match}`?"
    if not names:
        return f"there are no {what}"
    return f"the {what} are {listed(names[:12])}" + (" and more" if len(names) > 12 else "")


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
