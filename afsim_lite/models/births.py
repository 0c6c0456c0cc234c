"""Numbers things as they are made, since scripts go through objects in that order."""

from typing import Final, final


@final
class Births:
    def __init__(self) -> None:
        self._count = 0

    def next(self) -> int:
        self._count += 1
        return self._count


# Only the order of the numbers matters, so all runs can share them.
BIRTHS: Final = Births()
