"""The air, ground and surface movers."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING, Final, NamedTuple, final

from afsim_lite.interrupts import heed_interrupt
from afsim_lite.kernel.clock import to_ticks
from afsim_lite.kernel.scheduler import NO_CAUSE, Call
from afsim_lite.models.geodesy import Point, geodesic, kept_geodesic
from afsim_lite.models.motion.course import Course, Leg, course_along
from afsim_lite.models.motion.plans import Itinerary, Plan
from afsim_lite.models.motion.route import Route
from afsim_lite.models.part import Part, PartSettings

if TYPE_CHECKING:
    from afsim_lite.models.platform import Platform

# Metres over the ground below which a way has no direction.
SHORTEST_LEG: Final = 1e-6


class MoverSettings(NamedTuple):
    flies: bool
    at_end_of_path: str
    minimum_speed: float
    maximum_speed: float


@final
class Mover(Part):
    """Carries out a plan, one course at a time. `speed` is what it travels at when it does."""

    def __init__(self, platform: Platform, settings: PartSettings, own: MoverSettings) -> None:
        super().__init__(platform, settings)
        self.own = own
        self.speed = own.minimum_speed
        self.is_paused = False
        self.plan = Plan(self)
        self._timer = Call(self._arrive, self.origin)
        # An arrival is caused by the order to go, however often the course changed on the way.
        self._ordered_by = NO_CAUSE
        self._itinerary = Itinerary(self, platform.settings.route)
        # Where the next course starts.
        self.here: Point = platform.course.start
        platform.mover = self

    def bind(self) -> None:
        super().bind()
        if self.platform.settings.route:
            self.scheduler.start(Call(partial(self._depart, self._itinerary)), 0)
            self._itinerary.begin()

    def is_free(self) -> bool:
        return self.on and not self.is_paused

    def set_speed(self, speed: float | None) -> None:
        if speed is not None:
            self.speed = min(max(speed, self.own.minimum_speed), self.own.maximum_speed)

    def follow_route(self, route: Route) -> None:
        self._itinerary = Itinerary(self, route)
        self._itinerary.resume()

    def return_to_route(self) -> None:
        if self.plan is not self._itinerary and self._itinerary.has_more():
            self._itinerary.resume()

    def pause(self, is_paused: bool) -> None:
        if is_paused != self.is_paused:
            self.is_paused = is_paused
            self.steer(None)

    def take_up(self, plan: Plan, here: Point | None = None) -> None:
        if plan is not self.plan:
            self.plan.abandon()
            self.plan = plan
            self._ordered_by = self.scheduler.cause
            plan.take_over()
        self.steer(here)

    def steer(self, here: Point | None) -> None:
        """Takes the plan's next course. `here` is the exact place of an arrival, if this is one."""
        self.take_course(here)
        lead_followers(self.platform)
        pacemaker = self.plan.pacemaker
        if pacemaker is not None and pacemaker is not self.platform:
            lead_followers(pacemaker)  # the change has gone round a ring, and altered its course

    def standing(self) -> Course:
        return Course(self.here, self.scheduler.now, self.platform.heading())

    def straight_on(self) -> Course:
        return course_along(self.here, self.scheduler.now, self.platform.heading(), self.speed)

    def towards(self, goal: Point, is_between_waypoints: bool = False) -> Course:
        """With no way to go the course lasts no time; with no speed, for ever."""
        here = self.here
        if not here.is_over_same_spot(goal):
            heading, length = (kept_geodesic if is_between_waypoints else geodesic)(here, goal)
            if length >= SHORTEST_LEG:
                if self.speed == 0.0:
                    return self.standing()
                return Leg(here, self.scheduler.now, heading, self.speed, goal, length)
        arrived = self.standing()
        arrived.duration = 0.0
        return arrived

    def switch(self, on: bool) -> None:
        super().switch(on)
        self.steer(None)

    def halt(self) -> None:
        super().halt()
        self.plan.abandon()
        self.scheduler.cancel(self._timer)

    def take_course(self, here: Point | None) -> None:
        platform = self.platform
        self.here = platform.location() if here is None else here
        course, seconds = self.plan.choose() if self.is_free() else (self.standing(), math.inf)
        if seconds < math.inf:
            self.scheduler.start(self._timer, to_ticks(seconds))
            self._timer.cause = self._ordered_by
        else:
            self.scheduler.cancel(self._timer)
        platform.set_course(course)

    def _depart(self, itinerary: Itinerary) -> None:
        if self.platform.is_valid:
            itinerary.greet(0)

    def _arrive(self) -> None:
        self.plan.arrive()


def lead_followers(leader: Platform) -> None:
    """Has everyone who pursues a platform, directly or in a convoy, take aim again; each once."""
    if not leader.followers:
        return
    platforms = [leader]
    seen = {leader}
    for platform in platforms:
        heed_interrupt()
        for mover in platform.followers:
            # One that is about to meet its leader leads its own followers then.
            if mover.platform not in seen and not mover.plan.is_about_to_meet():
                seen.add(mover.platform)
                platforms.append(mover.platform)
                mover.take_course(None)
