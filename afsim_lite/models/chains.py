"""Command chains."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from afsim_lite.models.links import DEFAULT_CHAIN

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform


@final
class Chains:
    def __init__(self, platforms: dict[str, Platform]) -> None:
        self._platforms = platforms
        # Counts arrivals and departures, so that a list of members can be kept until the next one.
        self.changes = 0
        # By chain and platform name. It outlives a platform, whose messages may still be under way.
        self._commanders: dict[tuple[str, str], str] = {}
        self._subordinates: dict[tuple[str, str], dict[str, Platform]] = {}

    def add(self, platform: Platform) -> None:
        self.changes += 1
        for chain, commander in platform.settings.commanders:
            if commander != platform.name:
                self._commanders[chain, platform.name] = commander
                self._subordinates.setdefault((chain, commander), {})[platform.name] = platform

    def remove(self, platform: Platform) -> None:
        self.changes += 1
        for chain, commander in platform.settings.commanders:
            if commander != platform.name:
                del self._subordinates[chain, commander][platform.name]

    def members(self, platform: Platform, audience: str, chain: str) -> list[Platform]:
        """A platform's `commander`, `peers` or `subordinates` that exist now, in index order."""
        if audience == "subordinates":
            return list(self._subordinates.get((chain, platform.name), {}).values())
        commander = self._commanders.get((chain, platform.name))
        if commander is None:
            return []
        if audience == "commander":
            return [self._platforms[commander]] if commander in self._platforms else []
        return [
            peer for peer in self._subordinates[chain, commander].values() if peer is not platform
        ]

    def relation(self, name: str, other: str) -> str:
        """What `other` is to `name` in the default chain, or the empty string."""
        if other == name:
            return "self"
        mine = self._commanders.get((DEFAULT_CHAIN, name))
        if mine == other:
            return "commander"
        theirs = self._commanders.get((DEFAULT_CHAIN, other))
        if theirs == name:
            return "subordinate"
        return "peer" if mine is not None and mine == theirs else ""
