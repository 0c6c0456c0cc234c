"""Routes: their commands, and which one a platform ends up with."""

from __future__ import annotations

from collections.abc import Iterable

from afsim_lite.builder.drafting import Drafting
from afsim_lite.builder.drafts import Draft
from afsim_lite.models.motion.route import Route, Waypoint, is_vertical
from afsim_lite.scripts.compiler import function_name
from afsim_lite.scripts.scopes import Scope
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.tree import Block, Use
from afsim_lite.text.codes import Code
from afsim_lite.text.defines import UNDEFINED
from afsim_lite.text.words import Frame, Word

Stop = dict[str, Use]


class Routes:
    """`route` and `use_route`, in a platform or its mover, are one setting: the last given wins."""

    def __init__(self, drafting: Drafting) -> None:
        self._drafting = drafting
        self._problems = drafting.problems
        self._named: dict[str, Draft] = {}
        self._order: dict[Draft | Use, int] = {}
        self._frozen: dict[Draft, Route] = {}
        self._scripts: dict[Draft, dict[str, list[Use]]] = {}
        self._reported: set[tuple[Draft, str]] = set()
        self._checked: set[tuple[Draft, Scope]] = set()
        drafting.rules |= {"route": self._set_route, "named_route": self._define}
        drafting.actions["use_route"] = self._use_route

    def named(self) -> dict[str, Route]:
        return {name: self._frozen[draft] for name, draft in self._named.items()}

    def route_of(self, platform: Draft, scope: Scope) -> Route:
        mover = platform.child("mover")
        holders = [platform] if mover is None else [platform, mover]
        given = [each.child("route") or each.settings.get("use_route") for each in holders]
        last = max(filter(None, given), key=self._order.__getitem__, default=None)
        route = self._find(last) if isinstance(last, Use) else last
        if last is None or route is None:
            return ()
        if mover is None and not platform.has_mistakes():
            self._problems.report(
                Code.NEVER_USED,
                f"`{platform.name}` has a route but no mover, so it stays at the first waypoint",
                last.word if isinstance(last, Use) else last.place,
                "add one, such as `add mover WSF_GROUND_MOVER end_mover`",
            )
        if (route, scope) not in self._checked:
            self._checked.add((route, scope))
            for name in self._scripts[route]:
                self._check_script(route, name, scope)
        return self._frozen[route]

    def check_named_scripts(self, top: Draft, platforms: dict[str, Draft]) -> None:
        """Any platform may be sent along a named route, so some host must have its scripts."""
        named = (self._scripts[route].values() for route in self._named.values())
        uses = [use for scripts in named for alike in scripts for use in alike]
        hosts = dict.fromkeys([top, *platforms.values()] if uses else [])
        if any(host.is_incomplete for host in hosts):
            return
        known = {
            function_name(each.definition): None for host in hosts for each in host.each("function")
        }
        for use in uses:
            if use.value.text not in known:
                self._drafting.report_undefined("script", use.value, known)

    def check_followed(self, scripts: Iterable[Block]) -> None:
        """Checks each route that a `FollowRoute` spells out."""
        for script in (block.script for block in scripts):
            if script is None or "FollowRoute" not in script.passage.text:
                continue
            for call in tree.walk(script.body):
                if not isinstance(call, tree.Call) or call.name.text != "FollowRoute":
                    continue
                name = tree.first_string(call) if call.receiver else None
                if name is None or name in self._named or UNDEFINED in name or not call.arguments:
                    continue
                literal = call.arguments[0]
                word = Word(Frame(script.passage, None, 0), literal.start, literal.end, False)
                self._drafting.report_undefined("route", word, self._named)

    def _set_route(self, holder: Draft, block: Block) -> None:
        route = holder.children["route", ""] = self._draft(block)
        holder.settings.pop("use_route", None)
        self._order[route] = len(self._order)

    def _use_route(self, holder: Draft, use: Use) -> None:
        holder.settings["use_route"] = use
        holder.children.pop(("route", ""), None)
        self._order[use] = len(self._order)

    def _define(self, top: Draft, block: Block) -> None:
        route = self._draft(block)
        first = self._named.setdefault(route.name, route)
        if first is not route:
            self._drafting.report_duplicate(f"the route `{route.name}`", route.place, first.place)
        top.children["route", route.name] = first

    def _find(self, use: Use) -> Draft | None:
        if use.value.text not in self._named:
            self._drafting.report_undefined("route", use.value, self._named)
        return self._named.get(use.value.text)

    def _check_script(self, route: Draft, name: str, scope: Scope) -> None:
        found = scope.find_function(name)
        is_sound = scope.may_hide(name) if found is None else not found[1].parameters
        if is_sound or (route, name) in self._reported:
            return
        self._reported.add((route, name))
        for use in self._scripts[route][name]:
            if found is None:
                self._drafting.report_undefined("script", use.value, scope.function_names())
            else:
                problem = f"a waypoint cannot execute `{name}`, since it has parameters"
                self._problems.report(Code.SCRIPT_TYPE, problem, use.value)

    def _draft(self, block: Block) -> Draft:
        route = self._drafting.draft_of(block)
        stops = self._stops(route)
        scripts = self._scripts[route] = {}
        for use in (stop["execute"] for stop in stops if "execute" in stop):
            scripts.setdefault(use.value.text, []).append(use)
        self._frozen[route] = self._waypoints(stops, route)
        self._check_climbs(self._frozen[route], stops)
        return route

    def _check_climbs(self, route: Route, stops: list[Stop]) -> None:
        for start in route:
            if start.next is None or start.pause_time or route[start.next].pause_time:
                continue
            if is_vertical(start, route[start.next]):
                self._problems.report(
                    Code.VERTICAL_LEG,
                    "the leg to this waypoint is vertical, so it takes next to no time",
                    stops[start.next]["position"].span,
                    "`speed` is over the ground; add a `pause_time` to allow for the climb",
                )

    def _stops(self, route: Draft) -> list[Stop]:
        """The commands of each waypoint."""
        stops: list[Stop] = []
        for use in route.uses("position"):
            name = use.command.name
            is_placed = bool(stops) and "position" in stops[-1]
            if name in ("label", "position") and (is_placed or not stops):
                stops.append({})
            elif not is_placed and name != "position":
                self._misplaced(route, use, "must follow a `position`")
                continue
            elif name in stops[-1]:
                self._misplaced(route, use, "stands twice in one waypoint")
            stops[-1][name] = use
        if stops and "position" not in stops[-1]:
            self._misplaced(route, stops.pop()["label"], "must come before a `position`")
        return stops

    def _misplaced(self, route: Draft, use: Use, problem: str) -> None:
        if not route.has_mistakes():
            help = "a waypoint is `[label NAME] position LAT LON`, followed by its other commands"
            self._problems.report(
                Code.MISPLACED_COMMAND, f"`{use.word.text}` {problem}", use.word, help
            )
        route.is_incomplete = True

    def _waypoints(self, stops: list[Stop], route: Draft) -> Route:
        labels: dict[str, int] = {}
        for index, stop in enumerate(stops):
            if "label" in stop:
                name = stop["label"].value
                if (first := labels.setdefault(name.text, index)) != index:
                    self._drafting.report_duplicate(
                        f"the label `{name.text}`", name, stops[first]["label"].value
                    )
        waypoints = []
        altitude = None
        for index, stop in enumerate(stops):
            values = {name: use.value for name, use in stop.items()}
            altitude = values.get("altitude", altitude)
            following = index + 1 if index + 1 < len(stops) else None
            if "goto" in values:
                following = labels.get(values["goto"].text)
                if following is None and not route.has_mistakes():
                    self._drafting.report_undefined("label", values["goto"], labels)
            latitude, longitude = values["position"]
            waypoints.append(
                Waypoint(
                    latitude,
                    longitude,
                    altitude,
                    speed=values.get("speed"),
                    pause_time=values.get("pause_time", 0.0),
                    next=following,
                    stops="stop" in values,
                    label=values["label"].text if "label" in values else "",
                    script=values["execute"].text if "execute" in values else "",
                    origin=stop["position"].word.origin,
                )
            )
        return tuple(waypoints)
