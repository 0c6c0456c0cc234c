"""`GoToPlatform`: meeting another platform, and keeping with it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final, final

from afsim_lite.models.geodesy import Point
from afsim_lite.models.motion.course import Course, Shadow
from afsim_lite.models.motion.crossing import interception
from afsim_lite.models.motion.plans import Plan

if TYPE_CHECKING:
    from afsim_lite.models.motion.mover import Mover
    from afsim_lite.models.platform import Platform

# Metres within which a pursuer is with its target.
TOGETHER: Final = 0.01
# A pursuer that cannot catch up takes aim again no sooner than this, in seconds.
SHORTEST_CHASE: Final = 10.0


@final
class Pursuit(Plan):
    """Meets another platform, then shares its course for as long as that is slow enough."""

    def __init__(self, mover: Mover, target: Platform) -> None:
        super().__init__(mover)
        self.target = target
        # Whether the target pursues this platform in turn, directly or through others.
        self.is_in_ring = False
        self._has_met = False
        self._is_meeting = False

    def is_about_to_meet(self) -> bool:
        mover, target = self.mover, self.target
        if not (self._is_meeting and mover.is_free() and target.is_valid):
            return False
        return mover.platform.location().ground_range_to(target.location()) <= TOGETHER

    def take_over(self) -> None:
        self.target.followers[self.mover] = None
        if self.mover.platform.followers:
            for pursuit in self._ring():
                pursuit.is_in_ring = True

    def abandon(self) -> None:
        self.target.followers.pop(self.mover, None)
        if self.is_in_ring:
            for pursuit in self._ring():
                pursuit.is_in_ring = False

    def choose(self) -> tuple[Course, float]:
        mover, target = self.mover, self.target
        self._is_meeting = False
        self.pacemaker = None
        if not target.is_valid:
            return mover.standing(), math.inf
        distance = mover.platform.location().ground_range_to(target.location())
        if distance > TOGETHER:
            self._has_met = False
        elif not self._has_met:
            self._is_meeting = True
            return mover.standing(), 0.0
        elif self.is_in_ring and self._pacemaker_ahead() is None:
            return mover.standing(), math.inf
        elif target.course.speed <= mover.speed:
            self.pacemaker = self._pacemaker_ahead()
            if self._stays_below():
                return Shadow(target.course, mover.platform.location().altitude), math.inf
            return target.course, math.inf
        if mover.speed == 0.0:
            return mover.standing(), math.inf
        return self._close_in(distance) if self.is_in_ring else self._intercept(distance)

    def arrive(self) -> None:
        mover, there = self.mover, self.target.location()
        is_there = mover.platform.location().ground_range_to(there) <= TOGETHER
        has_come = is_there and not self._has_met
        self._has_met = is_there
        mover.steer(self._reachable(there) if has_come else None)
        if has_come:
            mover.platform.run_hook("on_arrival")

    def _intercept(self, distance: float) -> tuple[Course, float]:
        mover, ahead = self.mover, self.target.course
        here, now = mover.platform.location(), mover.scheduler.now
        seconds = None if self._has_met else interception(here, mover.speed, ahead, now)
        elapsed = ahead.elapsed(now)
        if seconds is None:
            # It cannot be caught on this course, so head for where that ends, or where it will be.
            seconds = ahead.duration - elapsed
            if not 0.0 < seconds < math.inf:
                seconds = max(distance / mover.speed, SHORTEST_CHASE)
        course = mover.towards(self._reachable(ahead.point_after(elapsed + seconds)))
        if self._has_met and course.duration < seconds / 2.0:
            # A reckoned target may get nowhere for all its speed, and then aiming would never end.
            return mover.standing(), seconds
        return course, max(min(seconds, course.duration), 1e-9)

    def _close_in(self, distance: float) -> tuple[Course, float]:
        """In a ring no course is worth predicting, since each one answers another."""
        self.pacemaker = self.mover.platform
        other = self.target.mover
        closing = self.mover.speed + (other.speed if other and other.is_free() else 0.0)
        course = self.mover.towards(self._reachable(self.target.location()))
        return course, max(distance / closing, 1e-9)

    def _pacemaker_ahead(self) -> Platform | None:
        """A ring that has come together has none, or it would keep itself going for ever."""
        other = self.target.mover
        pacemaker = other.plan.pacemaker if self.is_in_ring and other is not None else None
        return None if pacemaker is self.mover.platform else pacemaker

    def _stays_below(self) -> bool:
        other = self.target.mover
        return other is not None and other.own.flies and not self.mover.own.flies

    def _reachable(self, point: Point) -> Point:
        if not self._stays_below():
            return point
        return Point(point.latitude, point.longitude, self.mover.platform.location().altitude)

    def _ring(self) -> list[Pursuit]:
        """The pursuits that lead from this one back to it; none if they do not."""
        found: dict[Pursuit, None] = {}
        plan: Plan | None = self
        while isinstance(plan, Pursuit) and plan not in found:
            found[plan] = None
            plan = None if plan.target.mover is None else plan.target.mover.plan
        return list(found) if plan is self else []
