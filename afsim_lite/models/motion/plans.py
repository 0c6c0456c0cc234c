"""What a mover can be doing. A plan chooses each course, and acts when that course ends."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final, final

from afsim_lite.kernel.clock import to_seconds, to_ticks
from afsim_lite.models.events import WAYPOINT_REACHED
from afsim_lite.models.geodesy import Point
from afsim_lite.models.motion.course import Course
from afsim_lite.models.motion.crossing import interception
from afsim_lite.models.motion.route import Route

if TYPE_CHECKING:
    from afsim_lite.models.motion.mover import Mover
    from afsim_lite.models.platform import Platform

# Metres within which a pursuer is with its target.
TOGETHER: Final = 0.01
# A pursuer that cannot catch up takes aim again no sooner than this, in seconds.
SHORTEST_CHASE: Final = 10.0


class Plan:
    """Staying where it is."""

    def __init__(self, mover: Mover) -> None:
        self.mover = mover

    def choose(self) -> tuple[Course, float]:
        """The course to take from here, and the seconds until `arrive`."""
        return self.mover.standing(), math.inf

    def arrive(self) -> None:
        raise NotImplementedError

    def take_over(self) -> None:
        """This becomes the mover's plan."""

    def abandon(self) -> None:
        """Another plan takes over."""

    def leader(self) -> Platform | None:
        """The platform that the mover is keeping with."""
        return None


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
        course = self.mover.towards(self._point(self._next))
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
        here = self._point(index)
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


@final
class Pursuit(Plan):
    """Meets another platform, then shares its course for as long as that is slow enough."""

    def __init__(self, mover: Mover, target: Platform) -> None:
        super().__init__(mover)
        self._target = target
        self._has_met = False

    def take_over(self) -> None:
        self._target.followers[self.mover] = None

    def abandon(self) -> None:
        self._target.followers.pop(self.mover, None)

    def leader(self) -> Platform | None:
        return self._target if self._has_met else None

    def choose(self) -> tuple[Course, float]:
        mover, target = self.mover, self._target
        if not target.is_valid:
            return mover.standing(), math.inf
        here, now = mover.platform.location(), mover.scheduler.now
        distance = here.ground_range_to(target.location())
        if distance <= TOGETHER:
            if not self._has_met:
                return mover.standing(), 0.0
            if target.course.speed <= mover.speed:
                return mover.standing() if self._leads_its_leader() else target.course, math.inf
        else:
            self._has_met = False
        if mover.speed == 0.0:
            return mover.standing(), math.inf
        seconds = None if self._has_met else interception(here, mover.speed, target.course, now)
        elapsed = target.course.elapsed(now)
        if seconds is None:
            # It cannot be caught on this course, so head for where that ends, or where it will be.
            seconds = target.course.duration - elapsed
            if not 0.0 < seconds < math.inf:
                seconds = max(distance / mover.speed, SHORTEST_CHASE)
        course = mover.towards(target.course.point_after(elapsed + seconds))
        return course, max(min(seconds, course.duration), 1e-9)

    def arrive(self) -> None:
        mover, there = self.mover, self._target.location()
        has_come = (
            not self._has_met and mover.platform.location().ground_range_to(there) <= TOGETHER
        )
        self._has_met = has_come
        mover.steer(there if has_come else None)
        if has_come:
            mover.platform.run_hook("on_arrival")

    def _leads_its_leader(self) -> bool:
        """Whether the two follow each other, or are in a ring that does; then nobody leads."""
        seen = {self.mover.platform}
        ahead: Platform | None = self._target
        while ahead is not None and ahead not in seen:
            seen.add(ahead)
            ahead = None if ahead.mover is None else ahead.mover.plan.leader()
        return ahead is self.mover.platform
