"""What a mover can be doing. A plan chooses each course, and acts when that course ends."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, final

from afsim_lite.kernel.clock import to_seconds, to_ticks
from afsim_lite.models.events import WAYPOINT_REACHED
from afsim_lite.models.geodesy import Point
from afsim_lite.models.motion.course import Course
from afsim_lite.models.motion.route import Route

if TYPE_CHECKING:
    from afsim_lite.models.motion.mover import Mover
    from afsim_lite.models.platform import Platform


class Plan:
    """Staying where it is."""

    def __init__(self, mover: Mover) -> None:
        self.mover = mover
        # In a ring of pursuers: the platform whose course this one is on, if it is on the move.
        self.pacemaker: Platform | None = None

    def choose(self) -> tuple[Course, float]:
        """The course to take from here, and the seconds until `arrive`."""
        return self.mover.standing(), math.inf

    def arrive(self) -> None:
        raise NotImplementedError

    def is_about_to_meet(self) -> bool:
        """Whether it stands with another platform, and has yet to notice."""
        return False

    def take_over(self) -> None:
        """This becomes the mover's plan."""

    def abandon(self) -> None:
        """Another plan takes over."""


@final
class Onward(Plan):
    """Straight on from the end of a route."""

    def choose(self) -> tuple[Course, float]:
        return self.mover.straight_on(), math.inf


@final
class Errand(Plan):
    def __init__(self, mover: Mover, goal: Point) -> None:
        super().__init__(mover)
        self._goal = goal

    def choose(self) -> tuple[Course, float]:
        course = self.mover.towards(self._goal)
        return course, course.duration

    def arrive(self) -> None:
        self.mover.take_up(Plan(self.mover), self._goal)
        self.mover.platform.run_hook("on_arrival")


@final
class Itinerary(Plan):
    """A route, with the waypoint that is next. It keeps its place while another plan is active."""

    def __init__(self, mover: Mover, route: Route) -> None:
        super().__init__(mover)
        self._route = route
        self._next: int | None = 0 if route else None
        self._waits_until = 0
        self._reached: Point | None = None
        self._reached_at = -1
        self._reached_at_once = 0

    def begin(self) -> None:
        """Sets out from the first waypoint, whose event and script come with `greet`."""
        self._pass(0)

    def greet(self, index: int) -> None:
        waypoint = self._route[index]
        platform = self.mover.platform
        if platform.events.active:
            here = platform.location()
            values = (index + 1, waypoint.label, here.latitude, here.longitude, here.altitude)
            platform.report(WAYPOINT_REACHED, values, (platform,), waypoint.origin)
        if waypoint.script and platform.is_valid:
            owner, script = platform.find_script(waypoint.script, waypoint.origin)
            owner.call(script)

    def choose(self) -> tuple[Course, float]:
        wait = self._waits_until - self.mover.scheduler.now
        if wait > 0 or self._next is None:
            return self.mover.standing(), to_seconds(max(wait, 0))
        is_at_waypoint = self.mover.here is self._reached
        course = self.mover.towards(self._point(self._next), is_at_waypoint)
        return course, course.duration

    def arrive(self) -> None:
        index = self._next
        if self._waits_until > 0 or index is None:
            self._waits_until = 0
            self._go_on(None)
        else:
            self._pass(index)
            self.greet(index)

    def abandon(self) -> None:
        self._waits_until = 0

    def has_more(self) -> bool:
        return self._next is not None

    def resume(self) -> None:
        if self._next is not None and self.mover.speed == 0.0:
            self.mover.set_speed(self._route[self._next].speed)
        self._go_on(None)

    def _pass(self, index: int) -> None:
        mover, waypoint = self.mover, self._route[index]
        now = mover.scheduler.now
        self._reached_at_once = self._reached_at_once + 1 if now == self._reached_at else 1
        self._reached_at = now
        self._next = waypoint.next
        mover.set_speed(waypoint.speed)
        here = self._reached = self._point(index)
        # A loop whose waypoints all coincide would never let time pass.
        if waypoint.stops or self._reached_at_once > len(self._route):
            mover.take_up(Plan(mover), here)
        elif to_ticks(waypoint.pause_time) > 0:
            self._waits_until = now + to_ticks(waypoint.pause_time)
            mover.take_up(self, here)
        else:
            self._go_on(here)

    def _go_on(self, here: Point | None) -> None:
        mover = self.mover
        ending = mover.own.at_end_of_path if self._route else "stop"
        if self._next is not None:
            mover.take_up(self, here)
        elif ending == "remove":
            mover.take_up(Removal(mover), here)
        else:
            mover.take_up(Onward(mover) if ending == "extrapolate" else Plan(mover), here)

    def _point(self, index: int) -> Point:
        waypoint = self._route[index]
        altitude = waypoint.altitude
        if altitude is None:
            altitude = self.mover.platform.location().altitude
        return Point(waypoint.latitude, waypoint.longitude, altitude)


@final
class Removal(Plan):
    """Takes an event of its own, so that the last waypoint's script can still steer away."""

    def choose(self) -> tuple[Course, float]:
        return self.mover.standing(), 0.0

    def arrive(self) -> None:
        self.mover.platform.delete()
