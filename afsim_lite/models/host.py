"""What the top level, platforms and parts have in common: scripts, timers and random streams."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from mypy_extensions import mypyc_attr

from afsim_lite.interrupts import heed_interrupt
from afsim_lite.kernel.clock import to_seconds, to_ticks
from afsim_lite.kernel.errors import RunError
from afsim_lite.kernel.events import EventKind, Value
from afsim_lite.kernel.streams import Dice, Distribution, Sampler, Stream, constant
from afsim_lite.models.timers import Periodic, Repeated, ScriptCall, Updates
from afsim_lite.stacks import on_large_stack
from afsim_lite.text.spelling import suggestion

if TYPE_CHECKING:
    from afsim_lite.models.world import World

# A compiled script. Its first argument is the context that holds its host's variables.
Script = Callable[..., Any]

NO_ARGUMENTS: Final[tuple[object, ...]] = ()
# Each script that is set off through the models takes more than a kilobyte of the C stack, so
# a deep chain moves to a large one, and the deepest still fits there.
DEEP_SCRIPTS: Final = 50
DEEPEST_SCRIPTS: Final = 2_000


class Variable(NamedTuple):
    """A setting that is read from a script variable when its host initializes."""

    name: str
    read: Script
    least: float
    origin: str


class ExecuteAt(NamedTuple):
    time: float
    is_relative: bool
    script: Script
    origin: str


class ExecuteEvery(NamedTuple):
    interval: Distribution | Variable
    script: Script
    origin: str


class Scripts(NamedTuple):
    make_context: Callable[[Any], Any]
    variables: tuple[Script, ...]
    hooks: dict[str, Script]
    executes: tuple[ExecuteAt | ExecuteEvery, ...]
    update_interval: float


@mypyc_attr(allow_interpreted_subclasses=True)
class Host:
    def __init__(
        self, world: World, outer: Host | None, path: tuple[str, ...], scripts: Scripts, origin: str
    ) -> None:
        self.world = world
        self.scheduler = world.scheduler
        self.events = world.events
        self.outer = outer
        self.path = path
        self.scripts = scripts
        self.origin = origin
        self.on = True
        self.debug = False
        self.created = world.scheduler.now
        self.update_interval = scripts.update_interval
        self.context: Any = None
        self.schedulable: dict[str, Script] = {}
        self._random: Dice | None = None
        self._periodic: list[Periodic] = []
        self._updates: Periodic | None = None
        self._is_initialized = False

    def label(self) -> str:
        return ".".join(self.path)

    def bind(self) -> None:
        """Connects to the rest of the platform, once all of it has been made."""
        self.context = self.scripts.make_context(self)
        self.schedulable = self.context.schedulable

    def initialize(self) -> None:
        heed_interrupt()
        for script in self.scripts.variables:
            self.call(script)
        self.run_hook("on_initialize")
        self._is_initialized = True
        self.set_update_interval(self.update_interval)
        for number, execute in enumerate(self.scripts.executes):
            if isinstance(execute, ExecuteAt):
                time = to_ticks(execute.time) + (self.created if execute.is_relative else 0)
                if time >= self.scheduler.now:
                    ScriptCall(self, self, execute.script, execute.origin).start_at(time)
            else:
                interval = self.sampler(execute.interval, f"execute {number}")
                self.repeat(Repeated(self, interval, execute.script, execute.origin))

    def call(self, script: Script, arguments: tuple[object, ...] = NO_ARGUMENTS) -> Any:
        world = self.world
        if world.script_depth >= world.call_depth_limit or world.script_depth >= DEEPEST_SCRIPTS:
            raise _too_deep(world)
        if world.script_depth == 0:
            world.turns = None
        world.script_depth += 1
        cause = self.scheduler.cause
        if world.script_depth == DEEP_SCRIPTS:
            result = on_large_stack(script, self.context, *arguments)
        else:
            result = script(self.context, *arguments) if arguments else script(self.context)
        self.scheduler.cause = cause
        world.script_depth -= 1
        return result

    def run_hook(self, name: str) -> None:
        script = self.scripts.hooks.get(name)
        if script is not None:
            self.call(script)

    def update(self) -> None:
        self.run_hook("on_update")

    def set_update_interval(self, seconds: float) -> None:
        """Starts a new chain of updates; zero ends them."""
        self.update_interval = seconds
        if self._updates is not None:
            self.scheduler.cancel(self._updates)
            self._periodic.remove(self._updates)
            self._updates = None
        if self._is_initialized and seconds > 0.0:
            self._updates = Updates(self, self.sampler(constant(seconds), "update"), self.origin)
            self.repeat(self._updates)

    def execute_at(self, seconds: float, name: str) -> None:
        """Runs a script of this host or one around it, if this host is then on."""
        owner, script = self.find_script(name)
        if math.isinf(seconds):
            raise RunError("cannot schedule at a time that is not a finite number")
        now = self.scheduler.now
        time = to_ticks(seconds)
        if seconds < 0.0 or (time < now and seconds < to_seconds(now)):
            raise RunError(f"cannot schedule in the past, at {seconds:.12g} s")
        ScriptCall(self, owner, script, self.world.script_origin()).start_at(max(time, now))

    def find_script(self, name: str, origin: str = "") -> tuple[Host, Script]:
        """A script with no parameters, of this host or one around it; and whose it is."""
        owner: Host | None = self
        while owner is not None:
            script = owner.schedulable.get(name)
            if script is not None:
                return owner, script
            owner = owner.outer
        problem = f"`{self.label()}` has no script `{name}` without parameters"
        help = suggestion(name, self._schedulable_names(), "scripts")
        raise RunError(problem, origin, self.path[0], help)

    def repeat(self, periodic: Periodic) -> None:
        self._periodic.append(periodic)
        if self.on:
            periodic.start()

    def start_timers(self) -> None:
        for periodic in self._periodic:
            periodic.start()

    def stop_timers(self) -> None:
        for periodic in self._periodic:
            self.scheduler.cancel(periodic)

    def stream(self, purpose: str) -> Stream:
        return Stream(self.world.seeds, (*self.path, purpose))

    def random(self) -> Dice:
        """What is behind this host's `RANDOM`."""
        if self._random is None:
            self._random = Dice(self.world.seeds, (*self.path, "RANDOM"))
        return self._random

    def sampler(self, value: Distribution | Variable, purpose: str) -> Sampler:
        return Sampler(self.distribution(value), self.stream(purpose))

    def distribution(self, value: Distribution | Variable) -> Distribution:
        return constant(self._read(value)) if isinstance(value, Variable) else value

    def whole_number(self, value: int | Variable) -> int:
        if not isinstance(value, Variable):
            return value
        number = self._read(value)
        if number != int(number):
            raise self.failure(f"`{value.name}` is {number:.12g}, not a whole number", value.origin)
        return int(number)

    def failure(self, message: str, origin: str = "", help: str = "") -> RunError:
        return RunError(message, origin or self.origin, self.path[0] if self.path else "", help)

    def report(
        self,
        kind: EventKind,
        values: tuple[Value, ...],
        arguments: tuple[object, ...],
        origin: str = "",
    ) -> None:
        path = self.path
        platform = path[0] if path else ""
        part = path[1] if len(path) > 1 else ""
        self.events.emit(kind, platform, part, origin or self.origin, values, arguments)

    def report_aside(self, kind: EventKind, values: tuple[Value, ...]) -> None:
        """Reports a consequence that is not itself the cause of anything."""
        cause = self.scheduler.cause
        self.report(kind, values, (), self.world.script_origin())
        self.scheduler.cause = cause

    def _schedulable_names(self) -> list[str]:
        outer = [] if self.outer is None else self.outer._schedulable_names()
        return [*self.schedulable, *outer]

    def _read(self, variable: Variable) -> float:
        value = float(variable.read(self.context))
        if value < variable.least:
            problem = f"`{variable.name}` is {value:.12g}, but must be at least {variable.least:g}"
            raise self.failure(problem, variable.origin)
        return value


def _too_deep(world: World) -> RunError:
    problem = f"scripts set each other off more than {world.script_depth:,} deep"
    if world.script_depth < DEEPEST_SCRIPTS:
        return RunError(problem, help=world.limits.advice("call_depth"))
    return RunError(problem, help="break the chain with ExecuteAtTime(TIME_NOW, ...)")
