"""What scripts may do to a platform, a part, a container or a transactor."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.wiring import Group, Station
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.tree import ScriptText
from afsim_lite.text.sources import Span

SEND, TRANSMIT, SUPPRESS, CHANGE, RESIZE = "send", "transmit", "suppress", "change", "resize"
TURN_ON, TURN_OFF, DELETE, RETIME = "turn on", "turn off", "delete", "retime"
RESERVE, REQUEST_ALL, RESTOCK, BURN = "reserve", "request all", "restock", "burn"
MOVE, SET_SPEED, MEASURE = "move", "set speed", "measure"

_METHODS = {
    SEND: "SendMessage",
    TRANSMIT: "SendMessageToCommander SendMessageToPeers SendMessageToSubordinates",
    SUPPRESS: "SuppressMessage",
    CHANGE: "SetType SetSubType SetSensorName SetSensorType SetSensorMode SetSystemName",
    RESIZE: "SetSizeInBits SetSizeInBytes",
    TURN_ON: "TurnOn",
    TURN_OFF: "TurnOff",
    DELETE: "DeletePlatform",
    RETIME: "SetUpdateInterval",
    RESERVE: "ReserveAll ReserveTender",
    REQUEST_ALL: "RequestAll",
    RESTOCK: "SetCurrentQuantity",
    BURN: "SetConsumptionRate",
    MOVE: "GoToLocation GoToPlatform FollowRoute",
    SET_SPEED: "GoToSpeed FollowRoute",
    MEASURE: "SlantRangeTo GroundRangeTo",
}
_DEEDS = {method: deed for deed, methods in _METHODS.items() for method in methods.split()}
_ANY_METHOD = re.compile("|".join(_DEEDS))
_IDENTIFIER = re.compile(r"\w+")
LOOKUPS = {"Processor": "processor", "Comm": "comm", "Sensor": "sensor"}
LOOKUPS |= {"FindContainer": "container", "FindTransactor": "transactor"}
_RECURRING = ("on_update", "on_bingo", "on_reserve", "on_empty")
# How far a call can reach from the script that makes it.
PART, PLATFORM, ANYWHERE, NEW_OBJECT = range(4)
_ROOTS = {"PROCESSOR": PART, "MESSAGE": PART, "PLATFORM": PLATFORM}


class Deed(NamedTuple):
    """One call. `name` is that of the part, container or transactor, if the script spells it."""

    what: str
    reach: int
    name: str | None
    script: Draft
    span: Span


# By what is done, its reach, the name it is done to, and whether the script can run again.
Index = set[tuple[str, int, str | None, bool]]

# A reach, and the name in the last look-up on the way, if there was a look-up.
Target = tuple[int, list[str | None]]


class Calls:
    def __init__(self, in_use: list[Draft]) -> None:
        scripts = {each: text for each in in_use if (text := each.definition.script) is not None}
        self._deeds = {
            script: _deeds_of(script, text)
            for script, text in scripts.items()
            if _ANY_METHOD.search(text.passage.text)
        }
        everything = [deed for deeds in self._deeds.values() for deed in deeds]
        self.anywhere = {deed.what for deed in everything}
        self._recurring = _recurring(scripts) if REQUEST_ALL in self.anywhere else set()
        self._everywhere = self._index(everything)
        self._indexes: dict[Draft, Index] = {}
        self._has_foreign_parts = any(each.is_left_out for each in in_use)

    def may(self, what: str, part: Station, name: str = "", repeatedly: bool = False) -> bool:
        """Whether it may be done to the part, or to its container or transactor `name`."""
        if what not in self.anywhere:
            return False
        indexes = (
            (PART, self._index_of(part.draft)),
            (PLATFORM, self._index_of(part.group.draft)),
            (ANYWHERE, self._everywhere),
        )
        return any(
            (what, reach, target, again) in index
            for reach, index in indexes
            for target in (name or part.settings.name, None)
            for again in (True, repeatedly)
        )

    def may_be_left_out(self, what: str, part: Station, name: str = "") -> bool:
        """Like `may`, but a part that is not simulated could also have done it."""
        parts = part.group.draft.each("part") if self._has_foreign_parts else ()
        return self.may(what, part, name) or any(
            each.is_left_out and each.definition.keyword == "processor" for each in parts
        )

    def may_befall(self, what: str, group: Group) -> bool:
        """Whether it may be done to the platform itself."""
        if what not in self.anywhere:
            return False
        indexes = ((PLATFORM, self._index_of(group.draft)), (ANYWHERE, self._everywhere))
        return any(
            (what, reach, None, again) in index
            for reach, index in indexes
            for again in (True, False)
        )

    def written_in(self, draft: Draft) -> Iterator[Deed]:
        yield from self._deeds.get(draft, ())
        for child in draft.children.values():
            yield from self.written_in(child)

    def _index_of(self, draft: Draft) -> Index:
        if draft not in self._indexes:
            self._indexes[draft] = self._index(self.written_in(draft))
        return self._indexes[draft]

    def _index(self, deeds: Iterable[Deed]) -> Index:
        return {(*deed[:3], deed.script in self._recurring) for deed in deeds}


def sends_per_run(script: ScriptText) -> int:
    """How many messages a script is sure to give its own processor each time it runs."""
    if any(isinstance(node, tree.Return) for node in tree.walk(script.body)):
        return 0
    return sum(
        isinstance(call, tree.Call)
        and call.name.text == "SendMessage"
        and _target(call.receiver, {}) == (PART, None)
        for statement in script.body
        if isinstance(statement, tree.Evaluate)
        for call in statement.expressions
    )


def _deeds_of(script: Draft, text: ScriptText) -> list[Deed]:
    nodes = list(tree.walk(text.body))
    aliases = _aliases(nodes) if script.definition.rule != "variables" else {}
    for parameter in text.signature.parameters if text.signature else ():
        aliases.pop(parameter.name.text, None)
    # In the order written, so that each alias is followed once, and then known to later ones.
    known: dict[str, Target] = {}
    for name, value in sorted(aliases.items(), key=lambda alias: alias[1].start):
        known[name] = _followed(value, known)
    deeds = []
    for node in nodes:
        if isinstance(node, tree.Call) and node.receiver and node.name.text in _DEEDS:
            what = _DEEDS[node.name.text]
            what = TRANSMIT if what == SEND and len(node.arguments or ()) > 1 else what
            span = text.passage.span(node.name.start, node.name.end)
            deeds.append(Deed(what, *_target(node.receiver, known), script, span))
    return deeds


def _aliases(nodes: list[object]) -> dict[str, tree.Expression]:
    """The local variables that get one value and keep it."""
    values: dict[str, tree.Expression | None] = {}
    for node in nodes:
        if isinstance(node, tree.Declaration):
            for name, value in node.variables:
                values[name.text] = None if name.text in values else value
        elif isinstance(node, tree.Assignment) and isinstance(node.target, tree.Name):
            values[node.target.text] = None
        elif isinstance(node, tree.Parameter):
            values[node.name.text] = None
    return {name: value for name, value in values.items() if value is not None}


def _target(node: object, aliases: dict[str, Target]) -> tuple[int, str | None]:
    reach, names = _followed(node, aliases)
    return reach, names[0] if names else None


def _followed(node: object, aliases: dict[str, Target]) -> Target:
    """Follows a chain of look-ups back to where it starts."""
    names: list[str | None] = []
    while True:
        if isinstance(node, tree.Group):
            node = node.inner
        elif isinstance(node, tree.Cast):
            node = node.operand
        elif isinstance(node, tree.Name) and node.text in aliases:
            reach, earlier = aliases[node.text]
            return reach, names[:1] or earlier
        elif isinstance(node, tree.Call) and node.receiver and node.name.text in LOOKUPS:
            names.append(tree.first_string(node))
            node = node.receiver
        elif isinstance(node, tree.Call) and node.name.text in ("Container", "Fuel"):
            names.append(None)
            node = node.receiver
        else:
            break
    reach = _ROOTS.get(node.text, ANYWHERE) if isinstance(node, tree.Name) else ANYWHERE
    return NEW_OBJECT if isinstance(node, tree.Construct) else reach, names[:1]


def _recurring(scripts: dict[Draft, ScriptText]) -> set[Draft]:
    """The scripts of timers and fuel levels, and the functions that those name."""
    functions: dict[str, list[Draft]] = {}
    found = []
    for script, text in scripts.items():
        if text.signature is not None:
            functions.setdefault(text.signature.name.text, []).append(script)
        elif script.definition.keyword in _RECURRING or "at_interval_of" in script.settings:
            found.append(script)
    for script in found:
        for name in _IDENTIFIER.findall(scripts[script].passage.text):
            found += functions.pop(name, ())
    return set(found)
