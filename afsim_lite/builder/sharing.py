"""Collections that heirs share with their bases, so that each costs only what it adds."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping, ValuesView
from typing import Generic, TypeVar, cast

Key = TypeVar("Key")
Value = TypeVar("Value")

# Up to this size, copying is quicker than sharing.
MOST_COPIED = 32


class Trail(Generic[Value]):
    """An unchanging list: an `earlier` one, if any, and one more item."""

    __slots__ = ("_earlier", "_last")

    def __init__(self, earlier: Trail[Value] | None, last: Value) -> None:
        self._earlier = earlier
        self._last = last

    def backwards(self) -> Iterator[Value]:
        trail: Trail[Value] | None = self
        while trail is not None:
            yield trail._last
            trail = trail._earlier

    def items(self) -> list[Value]:
        return list(self.backwards())[::-1]


class LayeredDict(MutableMapping[Key, Value]):
    """Only the last layer changes, so copies share the others. Iterating joins them all.

    None stands for a key that was deleted but is still in a shared layer.
    """

    __slots__ = ("_layers",)

    def __init__(self, *layers: dict[Key, Value | None]) -> None:
        self._layers = [*layers] or [{}]

    def copy(self) -> LayeredDict[Key, Value]:
        layers = self._layers
        if len(layers[-1]) > MOST_COPIED:
            # Each shared layer is under half the size of the one before, so there are few.
            while len(layers) > 1 and len(layers[-2]) <= 2 * len(layers[-1]):
                layers[-2:] = [layers[-2] | layers[-1]]
            layers.append({})
        return LayeredDict(*layers[:-1], layers[-1].copy())

    def find(self, key: Key) -> Value | None:
        """Like `get`, without the cost of an exception."""
        for layer in reversed(self._layers):
            if key in layer:
                return layer[key]
        return None

    def values(self) -> ValuesView[Value]:
        return self._joined().values()

    def __getitem__(self, key: Key) -> Value:
        if (value := self.find(key)) is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Key, value: Value) -> None:
        if len(self._layers) > 1 and self._was_deleted(key):
            self._joined()  # so that the key goes to the end, as in a plain dict
        self._layers[-1][key] = value

    def __delitem__(self, key: Key) -> None:
        if self.find(key) is None:
            raise KeyError(key)
        if len(self._layers) > 1:
            self._layers[-1][key] = None
        else:
            del self._layers[0][key]

    def __iter__(self) -> Iterator[Key]:
        return iter(self._joined())

    def __len__(self) -> int:
        return len(self._joined())

    def _was_deleted(self, key: Key) -> bool:
        return self.find(key) is None and any(key in layer for layer in self._layers)

    def _joined(self) -> dict[Key, Value]:
        if len(self._layers) > 1:
            joined = {key: value for each in self._layers for key, value in each.items()}
            self._layers = [{key: value for key, value in joined.items() if value is not None}]
        return cast("dict[Key, Value]", self._layers[0])
