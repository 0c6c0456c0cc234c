"""A platform and its mover can each give a route, but only one of the two counts."""

from __future__ import annotations

from collections.abc import Mapping

from afsim_lite.builder.drafts import Draft
from afsim_lite.models.motion.route import Route
from afsim_lite.syntax.tree import Use


def route_in(holder: Draft) -> Draft | Use | None:
    return holder.child("route") or holder.settings.get("use_route")


def with_one_route(platform: Draft, followed: Route, named: Mapping[str, Route]) -> Draft:
    own, mover = route_in(platform), platform.child("mover")
    if own is None or mover is None or route_in(mover) is None:
        return platform
    if isinstance(own, Use):
        is_own = named[own.value.text] is followed
    else:
        points = [use for use in own.uses("position") if use.command.name == "position"]
        written = [(*use.value, use.word.origin) for use in points]
        is_own = written == [(each.latitude, each.longitude, each.origin) for each in followed]
    platform = platform.derive()
    platform.children["mover", ""] = mover = mover.derive()
    loser = mover if is_own else platform
    loser.children.pop(("route", ""), None)
    loser.settings.pop("use_route", None)
    return platform
