"""Which event led to which."""

from __future__ import annotations

from collections.abc import Iterator

from afsim_lite.traces.database import Connection


class Causes:
    """The cause of each event from `first` to `last`, in two arrays of numbers."""

    def __init__(self, connection: Connection, first: int, last: int) -> None:
        query = "SELECT seq, coalesce(cause, 0) AS cause FROM events WHERE seq BETWEEN ? AND ?"
        columns = connection.execute(query, [first, last]).fetchnumpy()
        self._numbers, self._causes = columns["seq"], columns["cause"]

    def ancestry(self, seq: int) -> Iterator[int]:
        """The event itself, its cause, that one's cause and so on, as far as they are known."""
        while True:
            position = int(self._numbers.searchsorted(seq))
            if position == len(self._numbers) or self._numbers[position] != seq:
                return
            yield seq
            cause = int(self._causes[position])
            if cause >= seq:
                return
            seq = cause
