"""Platforms: where parts live."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final, NamedTuple, final

from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.scheduler import Timer
from afsim_lite.models.comm import Comm
from afsim_lite.models.events import COURSE_CHANGED, PLATFORM_ADDED, PLATFORM_DELETED
from afsim_lite.models.fuel import Fuel
from afsim_lite.models.geodesy import Point
from afsim_lite.models.host import Host, Scripts
from afsim_lite.models.motion.course import Course
from afsim_lite.models.motion.mover import Mover, lead_followers
from afsim_lite.models.motion.route import Route
from afsim_lite.models.neighbours import Neighbours
from afsim_lite.models.part import Part, PartSettings
from afsim_lite.models.processor import Processor
from afsim_lite.models.sensor import Sensor
from afsim_lite.models.stock import Stock

if TYPE_CHECKING:
    from afsim_lite.models.world import World

# Metres between where a course left a platform and where the next one starts it.
JUMP: Final = 0.02
# So that a slightly steeper climb does not count as a new top speed.
PACE_HEADROOM: Final = 1.02


class PlatformSettings(NamedTuple):
    name: str
    type: str
    side: str
    categories: tuple[str, ...]
    position: tuple[float, float]
    altitude: float
    heading: float
    empty_mass: float
    fuel_mass: float
    payload_mass: float
    creation_time: float
    commanders: tuple[tuple[str, str], ...]
    route: Route
    parts: tuple[PartSettings, ...]
    scripts: Scripts
    origin: str


@final
class Platform(Host):
    def __init__(self, world: World, settings: PlatformSettings, index: int) -> None:
        super().__init__(world, world.top, (settings.name,), settings.scripts, settings.origin)
        self.settings = settings
        self.name = settings.name
        self.index = index
        self.is_valid = True
        self.is_leaving = False
        self.fuel = Stock(world.scheduler, settings.fuel_mass, math.inf)
        self.payload = Stock(world.scheduler, settings.payload_mass, math.inf)
        # Whether a container has taken the mass over, so that nothing else may set it.
        self.is_fuel_claimed = False
        self.is_payload_claimed = False
        self.fuel_part: Fuel | None = None
        self.mover: Mover | None = None
        self.course = Course(_start_of(settings), world.scheduler.now, settings.heading)
        # Who depends on the course: pursuers, searches by distance, timers that a change starts.
        self.followers: dict[Mover, None] = {}
        self.neighbourhoods: list[Neighbours] = []
        self.course_timers: list[Timer] = []
        self.top_pace = 0.0
        self._location = self.course.start
        self._located_at = world.scheduler.now
        self._is_announced = False
        self._final_metrics: Metrics | None = None
        self.parts: list[Part] = [each.model(self, each, each.own) for each in settings.parts]
        self.processors = {each.name: each for each in self.parts if isinstance(each, Processor)}
        self.comms = {each.name: each for each in self.parts if isinstance(each, Comm)}
        self.sensors = {each.name: each for each in self.parts if isinstance(each, Sensor)}

    def install_fuel(self, part: Fuel) -> None:
        self.fuel_part = part
        if not self.is_fuel_claimed:
            self.fuel = Stock(self.scheduler, part.own.initial_quantity, part.own.maximum_quantity)

    def bind(self) -> None:
        super().bind()
        for part in self.parts:
            part.bind()

    def initialize(self) -> None:
        if self.events.active:
            here = self.location()
            place = (here.latitude, here.longitude, here.altitude)
            self.report(PLATFORM_ADDED, (self.settings.type, self.settings.side, *place), (self,))
        self._is_announced = True
        if self.course.pace > 0.0:
            self._report_course()
        if self.is_valid:
            super().initialize()
        for part in self.parts:
            if self.is_valid:
                part.initialize()

    def finish_initializing(self) -> None:
        for host in [self, *self.parts]:
            if self.is_valid:
                host.run_hook("on_initialize2")
        for part in self.parts:
            part.finish_initializing()

    def location(self) -> Point:
        now = self.scheduler.now
        if now != self._located_at and self.course.pace > 0.0:
            self._location = self.course.point_after(self.course.elapsed(now))
            self._located_at = now
        return self._location

    def heading(self) -> float:
        return self.course.heading_after(self.course.elapsed(self.scheduler.now))

    def speed(self) -> float:
        return self.course.speed

    def set_course(self, course: Course) -> None:
        before, was_at = self.course, self.location()
        if course is before:
            return
        self.course = course
        self._located_at = self.scheduler.now
        self._location = course.point_after(course.elapsed(self._located_at))
        gap = was_at.chord_to(self._location)
        has_jumped = gap > JUMP
        # Searches trust one that has never moved to be exactly where it was.
        if has_jumped or course.pace > self.top_pace or (gap > 0.0 and self.top_pace == 0.0):
            self.top_pace = max(self.top_pace, course.pace * PACE_HEADROOM)
            for neighbourhood in self.neighbourhoods:
                neighbourhood.lose_track_of(self)
        for timer in self.course_timers:
            self.scheduler.start(timer, 0)
        if self._is_announced and (has_jumped or course.pace > 0.0 or before.pace > 0.0):
            self._report_course()

    def range_to(self, other: Platform) -> float:
        return self.location().slant_range_to(other.location())

    def total_mass(self) -> float:
        return self.settings.empty_mass + self.fuel.level() + self.payload.level()

    def set_fuel_mass(self, kilograms: float) -> None:
        if not self.is_fuel_claimed:
            self.fuel.set_level(kilograms)

    def set_payload_mass(self, kilograms: float) -> None:
        if not self.is_payload_claimed:
            self.payload.set_level(kilograms)

    def delete(self) -> None:
        """Exchanges are cancelled, and observers told, while the platform is still valid."""
        if self.is_leaving:
            return
        self.is_leaving = True
        origin = self.world.script_origin()
        for part in self.parts:
            part.prepare_to_leave()
        if self.events.active:
            self.report(PLATFORM_DELETED, (), (self,), origin)
        final = Metrics()
        self.write_metrics(final)
        self._final_metrics = final
        self.is_valid = self.on = False
        self.stop_timers()
        for part in self.parts:
            part.halt()
        self.world.remove(self)
        for neighbourhood in self.neighbourhoods:
            neighbourhood.remove(self)
        lead_followers(self)

    def restart_metrics(self) -> None:
        if self._final_metrics is not None:  # nothing of it lies in the period that is measured
            self._final_metrics = Metrics()
            return
        for part in self.parts:
            part.restart_metrics()

    def write_metrics(self, metrics: Metrics) -> None:
        if self._final_metrics is not None:
            metrics.include(self._final_metrics)
        else:
            for part in self.parts:
                part.write_metrics(metrics)

    def _report_course(self) -> None:
        if self.events.is_heard(COURSE_CHANGED) and self.is_valid:
            here = self.location()
            place = (here.latitude, here.longitude, here.altitude)
            self.report_aside(COURSE_CHANGED, (*place, self.heading(), self.speed()))


def _start_of(settings: PlatformSettings) -> Point:
    if not settings.route:
        return Point(settings.position[0], settings.position[1], settings.altitude)
    first = settings.route[0]
    return Point(
        first.latitude,
        first.longitude,
        settings.altitude if first.altitude is None else first.altitude,
    )
