"""Local platforms as entities on the wire, and remote entities as platforms here."""

from __future__ import annotations

from types import SimpleNamespace
from typing import TYPE_CHECKING

from afsim_lite.dis.alarm import Alarm
from afsim_lite.dis.codec import DEACTIVATED, NO_TYPE, EntityId, EntityState, Type, dotted
from afsim_lite.dis.dealings import Dealings
from afsim_lite.dis.motion import Reckoning, with_motion_of
from afsim_lite.dis.stamps import is_earlier
from afsim_lite.kernel.clock import to_seconds
from afsim_lite.models.exchange.market import CAPABILITIES
from afsim_lite.models.host import Scripts
from afsim_lite.models.motion.mover import lead_followers
from afsim_lite.models.platform import Platform, PlatformSettings

if TYPE_CHECKING:
    from afsim_lite.dis.link import Link

CAPABILITY_BITS = dict(zip(CAPABILITIES, (1, 2, 8, 4), strict=True))
SIDES = {1: "blue", 2: "red", 3: "neutral"}
FORCES = {side: force for force, side in SIDES.items()}
_NO_SCRIPTS = Scripts(lambda _: SimpleNamespace(schedulable={}), (), {}, (), 0.0)


class LocalEntity:
    def __init__(self, link: Link, platform: Platform) -> None:
        settings = link.settings
        self.platform = platform
        self.id: EntityId = (settings.site, settings.application, platform.index)
        self.marking = platform.name.encode("ascii", "replace")[:11]
        self.heartbeat = Alarm(platform.scheduler, self.publish)
        self.link = link
        self._type = settings.entity_types.get(platform.settings.type, NO_TYPE)
        platform.course_timers.append(self.heartbeat.timer)
        self.heartbeat.start()

    def publish(self) -> None:
        self._send(0)
        self.heartbeat.start(max(self.link.settings.heartbeat_timer, 1e-9))

    def withdraw(self) -> None:
        self.platform.course_timers.remove(self.heartbeat.timer)
        self.heartbeat.stop()
        self._send(DEACTIVATED)

    def _send(self, appearance: int) -> None:
        platform, market = self.platform, self.platform.world.market
        bits = (
            bit for each, bit in CAPABILITY_BITS.items() if market.has_capability(platform, each)
        )
        state = EntityState(
            self.id,
            FORCES.get(platform.settings.side.lower(), 0),
            self._type,
            self._type,
            appearance=appearance,
            marking=self.marking,
            capabilities=sum(bits),
        )
        self.link.send(with_motion_of(platform, state))


class RemoteEntity:
    def __init__(self, link: Link, state: EntityState, timestamp: int) -> None:
        self.id = state.id
        self.capabilities = 0
        # With the bits that mean nothing here.
        self._told_capabilities = 0
        self._link = link
        self.stamp = timestamp
        self._motion: object = None
        self._dealings: dict[tuple[int, int, bool], Dealings] = {}
        self._silence = Alarm(link.world.scheduler, self.leave)
        course = self._course(state)
        settings = _settings_of(link, state, course)
        link.report_pdu(settings.name, Type.ENTITY_STATE)
        # The event of its latest state that held any news.
        self._news = link.world.scheduler.cause
        self.platform = link.world.add_visitor(settings)
        self.platform.set_course(course)

    def update(self, state: EntityState, timestamp: int, is_first: bool = False) -> None:
        scheduler, is_late = self.platform.scheduler, is_earlier(timestamp, self.stamp)
        has_left = bool(state.appearance & DEACTIVATED)
        has_moved = self.platform.course.pace > 0.0 or self._motion != _motion_of(state)
        has_news = has_left or has_moved or state.capabilities != self._told_capabilities
        if has_news and not is_late and not is_first:
            self._link.report_pdu(self.platform.name, Type.ENTITY_STATE)
            self._news = scheduler.cause
        scheduler.cause = self._news
        self._silence.start(self._link.settings.entity_time_out)
        if is_late:
            return
        self.stamp, self._told_capabilities = timestamp, state.capabilities
        if has_left:
            return self.leave()
        if has_moved:
            self.platform.set_course(self._course(state))
            lead_followers(self.platform)
        if state.capabilities != self.capabilities:
            self._set_capabilities(state.capabilities)
            for dealings in self.all_dealings():
                for purchase in dealings.purchases.copy():
                    purchase.review()

    def has(self, capability: str) -> bool:
        return bool(self.capabilities & CAPABILITY_BITS[capability])

    def dealings(self, local: LocalEntity, service: int, is_buying: bool) -> Dealings:
        """`is_buying` is the local platform's role."""
        key = (local.platform.index, service, is_buying)
        if key not in self._dealings:
            self._dealings[key] = Dealings(local, self, service, is_buying)
        return self._dealings[key]

    def all_dealings(self) -> list[Dealings]:
        return list(self._dealings.values())

    def leave(self) -> None:
        """Its exchanges end while it is still valid, but no new one can start."""
        if not self._link.forget(self):
            return
        self._silence.stop()
        self._set_capabilities(0)
        for dealings in self.all_dealings():
            if dealings.sale is not None:
                dealings.sale.abandon("partner_left")
            for purchase in dealings.purchases.copy():
                purchase.give_up("no_provider")
        self.platform.delete()

    def _course(self, state: EntityState) -> Reckoning:
        self._motion = _motion_of(state)
        link = self._link
        return Reckoning(state, link.world.scheduler.now, link.settings.entity_time_out)

    def _set_capabilities(self, bits: int) -> None:
        world, cause = self._link.world, self._link.world.scheduler.cause
        for capability, bit in CAPABILITY_BITS.items():
            # An observer of one change may delete the platform, which clears them all.
            is_held = bool(bits & bit) and not self.platform.is_leaving
            if is_held != self.has(capability):
                self.capabilities ^= bit
                world.scheduler.cause = cause
                world.market.count_reservation(self.platform, capability, is_held)


def _motion_of(state: EntityState) -> object:
    return (
        state.location,
        state.orientation,
        state.velocity,
        state.acceleration,
        state.dead_reckoning,
    )


def _settings_of(link: Link, state: EntityState, course: Reckoning) -> PlatformSettings:
    return PlatformSettings(
        name=_name_of(link, state),
        type=link.names_by_type.get(state.type, [dotted(state.type)])[0],
        side=SIDES.get(state.force, ""),
        categories=(),
        position=(course.start.latitude, course.start.longitude),
        altitude=course.start.altitude,
        heading=course.heading,
        empty_mass=0.0,
        fuel_mass=0.0,
        payload_mass=0.0,
        creation_time=to_seconds(course.began),
        commanders=(),
        route=(),
        parts=(),
        scripts=_NO_SCRIPTS,
        origin=link.settings.origin,
    )


def _name_of(link: Link, state: EntityState) -> str:
    """The marking, if it is plain text that nothing else is called; or else the id."""

    def is_taken(name: str) -> bool:
        return name in link.local_names or name in link.world.platforms

    name = state.marking.decode("latin-1").strip(" ")
    if name and name.isascii() and name.isprintable() and not is_taken(name):
        return name
    name = dotted(state.id)
    while is_taken(name):
        name += "+"
    return name
