"""What scripts use that is not simulated, and all that must be left out with it.

A statement that uses such a thing is dropped. That taints whatever it would have set, and so the
statements that use that in turn, in this script or any other: none runs on a made-up value.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple, Protocol

from afsim_lite.scripts.reporting import ScriptProblems
from afsim_lite.syntax import script_tree as tree
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Problems
from afsim_lite.text.sources import Span

UNSIMULATED_GLOBALS = ("TRACK", "WEAPON")
_UNSIMULATED_MEMBERS = {
    "WsfPlatform": """Weapon WeaponCount WeaponEntry WeaponsActiveFor WeaponsPendingFor
        DamageFactor SetDamageFactor Detonate MasterTrackList MasterRawTrackList TrackManager
        CurrentTargetTrack CurrentTarget SetCurrentTarget MakeTrack Mover Route Zone WithinZone
        WithinZoneOf HeightAboveTerrain MaskedByTerrain RadarCrossSection SetRadarSigState
        SetOpticalSigState SetInfraredSigState Icon SetIcon Pitch Roll Yaw SetOrientation
        LocationECI VelocityECI LocationWCS VelocityWCS""",
    "WsfPlatformPart": "DamageFactor SetDamageFactor CueToTarget CueToAzEl ClearCues",
    "WsfSensor": "Xmtr Rcvr StartTracking StopTracking ActiveTrackCount WithinFieldOfView",
    "WsfComm": "Xmtr Rcvr",
    "WsfTrackMessage": "Track SetTrack",
    "WsfImageMessage": "Image SetImage",
    "WsfControlMessage": "Track SetTrack",
    "WsfGeoPoint": "HeightAboveTerrain MaskedByTerrain",
}

_PART_BY_NAME = {"Processor": "processor", "Comm": "comm", "Sensor": "sensor"}
_STEERING = "GoToLocation GoToPlatform GoToSpeed FollowRoute ReturnToRoute Stop Pause Resume"
_PART_NEEDED = {"Fuel": "fuel", **dict.fromkeys(_STEERING.split(), "mover")}

# A kind and a name. A mover or a fuel part is named after its kind.
PartKey = tuple[str, str]


def part_needed(call: tree.Call) -> PartKey | None:
    """The part without which this method of a platform cannot work, if the text tells."""
    method, name = call.name.text, tree.first_string(call)
    if method in _PART_NEEDED:
        return _PART_NEEDED[method], _PART_NEEDED[method]
    return (_PART_BY_NAME[method], name) if method in _PART_BY_NAME and name else None


def part_title(part: PartKey) -> str:
    kind, name = part
    return f"the {kind}" if kind == name else f"the {kind} `{name}`"


def is_unsimulated_member(class_name: str, name: str) -> bool:
    return name in _UNSIMULATED_MEMBERS.get(class_name, "").split()


class Triage(Protocol):
    problems: Problems
    skip_unsupported: bool

    def not_simulated(self, what: str, span: Span) -> None: ...


class Effect(NamedTuple):
    """`key` is what a statement sets. One that other scripts can see has a `span` to report."""

    key: Hashable
    span: Span | None = None


RETURN, JUMP = Effect("return"), Effect("jump")


class Omissions:
    """Shared by all scripts. `stale` ones read something before it was found to be tainted."""

    def __init__(self, triage: Triage) -> None:
        self.problems = ScriptProblems(triage.problems)
        self.are_left_out = triage.skip_unsupported
        self.stale: dict[Hashable, None] = {}
        self._triage = triage
        self._reported: set[str] = set()
        self._tainted: set[Hashable] = set()
        self._readers: dict[Hashable, dict[Hashable, None]] = defaultdict(dict)

    def report(self, name: str, span: Span) -> None:
        if name not in self._reported:
            self._reported.add(name)
            self._triage.not_simulated(f"`{name}`", span)

    def read(self, key: Hashable, script: Hashable) -> bool:
        """Whether the thing is tainted, as far as is known."""
        if key not in self._tainted:
            self._readers[key][script] = None
        return key in self._tainted

    def taint(self, effect: Effect) -> None:
        if effect.key in self._tainted:
            return
        self._tainted.add(effect.key)
        self.stale |= self._readers.pop(effect.key, {})
        if effect.span is not None:
            problem = f"left out each use of `{effect.span.written}`, "
            problem += "since it depends on something that is not simulated"
            self.problems.report(Code.LEFT_OUT, problem, effect.span)


class Dependence:
    """Follows one script: whether the present statement `is_tainted`, and what it would set."""

    def __init__(self, omissions: Omissions, script: Hashable) -> None:
        self.is_tainted = False
        # Once a `return` is dropped, nobody knows whether the rest would have run.
        self.has_lost_return = False
        self._omissions = omissions
        self._script = script
        self._effects: list[Effect] = []

    def uses(self, key: Hashable) -> None:
        if self._omissions.are_left_out and self._omissions.read(key, self._script):
            self.is_tainted = True

    def causes(self, effect: Effect) -> None:
        self._effects.append(effect)

    def enter_statement(self) -> tuple[bool, int]:
        mark = self.is_tainted, len(self._effects)
        self.is_tainted = self.has_lost_return
        return mark

    def leave_statement(self, mark: tuple[bool, int], is_loop: bool = False) -> bool:
        """Whether the statement stays."""
        is_dropped = self.is_tainted and self._omissions.are_left_out
        self.is_tainted, first = mark
        if is_loop:
            self._effects[first:] = [each for each in self._effects[first:] if each is not JUMP]
        for effect in self._effects[first:] if is_dropped else ():
            if effect in (RETURN, JUMP):
                self.is_tainted = True
                self.has_lost_return |= effect is RETURN
            else:
                self._omissions.taint(effect)
        return not is_dropped
