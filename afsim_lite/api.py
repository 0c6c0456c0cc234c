"""The library's front door: validate, load and run scenarios. The command line uses it too."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from afsim_lite.builder.loading import Checked, Options, check
from afsim_lite.builder.scenario import Scenario
from afsim_lite.builder.simulation import RunFailure, Simulation
from afsim_lite.kernel.clock import to_seconds
from afsim_lite.kernel.events import Event, Value
from afsim_lite.limits import DEFAULT_LIMITS, Limits
from afsim_lite.models.events import events_matching
from afsim_lite.output.files import OutputError
from afsim_lite.run_files import RunFiles
from afsim_lite.text.codes import NOTE
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.render import as_record, as_text

if TYPE_CHECKING:
    from afsim_lite.dis.link import Link
    from afsim_lite.dis.pacing import Pacer

Path = str | os.PathLike[str]
Record = dict[str, Value]


class Problem(NamedTuple):
    """One finding of `validate`. The place is None only for a mistake in the arguments."""

    severity: str
    code: str
    message: str
    file: str | None
    line: int | None
    column: int | None
    end_line: int | None
    end_column: int | None
    help: str


class ScenarioError(Exception):
    """The scenario may not run. Its text is what `validate` prints."""

    def __init__(self, text: str, problems: list[Problem]) -> None:
        super().__init__(text, problems)
        self.problems = problems

    def __str__(self) -> str:
        return str(self.args[0])


class Result(NamedTuple):
    """`output` is what the scripts printed; `events` are those that `run` was asked to keep."""

    metrics: dict[str, int | float | None]
    output: str
    events: list[Record]
    seed: int
    run_number: int
    end_time: float


def validate(
    *files: Path,
    defines: Mapping[str, object] | None = None,
    skip_unsupported: bool = False,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> list[Problem]:
    """Every problem in the files, which are read as one."""
    return problems_of(_check(files, defines, skip_unsupported, encoding, limits).diagnostics)


def load(
    *files: Path,
    defines: Mapping[str, object] | None = None,
    skip_unsupported: bool = False,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Scenario:
    """A checked scenario, for any number of runs. Raises `ScenarioError` if it may not run."""
    checked = _check(files, defines, skip_unsupported, encoding, limits)
    if checked.scenario is None:
        from click import unstyle

        text = "\n".join(as_text(each) for each in checked.diagnostics if each.severity != NOTE)
        raise ScenarioError(unstyle(text), problems_of(checked.diagnostics))
    return checked.scenario


class Run:
    """One run, which can be stepped. Times are in seconds; a fault in it raises `RunFailure`.

    `write` takes what scripts print, which is otherwise kept for the result. `trace`, `summary`
    and `report` name files to write, and `output_dir` confines those that the scenario names.
    Without `allow_network`, a DIS link may use only a loopback address.
    Use `with`, or call `finish` or `close`, so that the files are closed.
    """

    def __init__(
        self,
        scenario: Scenario | Path,
        *,
        seed: int | None = None,
        run_number: int | None = None,
        end_time: float | None = None,
        warmup: float = 0.0,
        write: Callable[[str], object] | None = None,
        trace: Path | None = None,
        summary: Path | None = None,
        report: Path | None = None,
        output_dir: Path = ".",
        allow_network: bool = False,
    ) -> None:
        scenario = scenario if isinstance(scenario, Scenario) else load(scenario)
        self._output: list[str] = []
        self.files = RunFiles(write or self._output.append)
        self.simulation = Simulation(
            scenario,
            seed=seed,
            run_number=run_number,
            end_time=end_time,
            warmup=warmup,
            write=self.files.write_script_output,
            output_dir=os.fspath(output_dir),
        )
        paths = [None if each is None else os.fspath(each) for each in (trace, summary, report)]
        self._is_closed = False
        self._link: Link | None = None
        self._pacer: Pacer | None = None
        with ExitStack() as stack:
            wire = None
            if scenario.dis is not None:  # first, so that a refusal leaves every file as it was
                from afsim_lite.dis.wire import open_socket

                wire = stack.enter_context(open_socket(scenario.dis, allow_network))
            stack.enter_context(self.files.opened(self.simulation, *paths))
            if scenario.dis is not None and wire is not None:
                from afsim_lite.dis import link

                self._link = link.Link(self.simulation.world, scenario.dis, wire)
                stack.callback(self._link.sign_off)
            if scenario.clock_rate is not None:
                from afsim_lite.dis import pacing

                self._pacer = pacing.Pacer(self.simulation, scenario.clock_rate, self._link)
            stack.callback(setattr, self, "_is_closed", True)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def now(self) -> float:
        return self.simulation.now

    def metrics(self) -> dict[str, int | float | None]:
        """The metrics as they stand now."""
        return self.simulation.metrics().values

    def subscribe(self, listener: Callable[[Record], object], events: str = "*") -> None:
        """Calls `listener` with each later event whose name matches the globs in `events`."""

        def tell(event: Event) -> None:
            listener(_record(event))

        self.simulation.subscribe(tell, events_matching([events]))

    def run_until(self, time: float, on_progress: Callable[[], object] = bool) -> None:
        """Runs the events up to and including that time. `on_progress` is called now and then."""
        if self._is_closed:
            raise ValueError("this run is over, and its files are closed")
        if not time >= self.now:
            raise ValueError(f"cannot run until {time} s: it is {self.now:.12g} s already")

        def between_batches() -> None:
            self.files.flush()
            on_progress()

        try:
            (self._pacer or self.simulation).run_until(time, between_batches)
            self.files.flush()
        except (RunFailure, OutputError):
            with self._stack:  # what becomes of the files depends on the failure
                raise

    def finish(self, on_progress: Callable[[], object] = bool) -> None:
        """Runs to the end, and completes the files."""
        with self._stack:
            self.run_until(max(self.now, self.simulation.end_time), on_progress)
            if self._link is not None:
                self._link.sign_off()
            self.simulation.run()
            self.files.complete(self.simulation)

    def result(self) -> Result:
        """What the run has come to so far."""
        simulation, output = self.simulation, "".join(self._output)
        return Result(self.metrics(), output, [], simulation.seed, simulation.run_number, self.now)

    def close(self) -> None:
        """Gives the run up. A trace stays readable, as an incomplete one."""
        self._stack.close()


def run(scenario: Scenario | Path, *, events: str | None = None, **settings: Any) -> Result:
    """Does a whole `Run`, whose settings it takes, and keeps the events that match `events`."""
    kept: list[Record] = []
    with Run(scenario, **settings) as whole:
        if events is not None:
            whole.subscribe(kept.append, events)
        whole.finish()
    return whole.result()._replace(events=kept)


def _check(
    files: Iterable[Path],
    defines: Mapping[str, object] | None,
    skip_unsupported: bool,
    encoding: str | None,
    limits: Limits,
) -> Checked:
    names = [os.fspath(file) for file in files]
    if not names:
        raise ValueError("name at least one scenario file")
    given = {name: str(value) for name, value in (defines or {}).items()}
    return check(names, Options(given, skip_unsupported, encoding, limits))


def problems_of(diagnostics: Iterable[Diagnostic]) -> list[Problem]:
    records: list[Any] = [as_record(each) for each in diagnostics]
    return [Problem(**record) for record in records]


def _record(event: Event) -> Record:
    """The event under the names that a trace uses."""
    return {
        "seq": event.seq,
        "time": to_seconds(event.time),
        "event": event.kind.name,
        "platform": event.platform or None,
        "part": event.part or None,
        "cause": event.cause or None,
        "source": event.origin or None,
        **event.fields(),
    }
