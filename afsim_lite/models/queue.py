"""The queue that the delay processor, the message processor and comms share."""

from __future__ import annotations

from bisect import insort
from typing import Final, NamedTuple, final

from afsim_lite.kernel.clock import to_seconds
from afsim_lite.kernel.metrics import Metrics
from afsim_lite.kernel.samples import Intake
from afsim_lite.kernel.scheduler import Timer
from afsim_lite.models.events import MESSAGE_PROCESSING_STARTED, MESSAGE_QUEUED
from afsim_lite.models.host import Variable
from afsim_lite.models.loops import Hop
from afsim_lite.models.message import Message
from afsim_lite.models.part import Part

UNLIMITED: Final = 1 << 60


class QueueSettings(NamedTuple):
    number_of_servers: int | Variable
    queuing_method: str
    queue_limit: int | Variable


class Destination:
    """What becomes of a message once it has been served."""

    def complete(self, message: Message) -> None:
        raise NotImplementedError

    def recipient(self) -> str | None:
        """The platform that it is bound for, if that is another."""
        return None


@final
class Job(Timer):
    """A message's stay in a queue. Jobs are reused, so a steady queue allocates none."""

    def __init__(self, queue: Queue, message: Message, destination: Destination) -> None:
        super().__init__(queue.owner.origin, is_ending=True)
        self.queue = queue
        self.message = message
        self.destination = destination
        self.arrival = 0
        self.service = 0
        self.path: Hop | None = None
        self.next: Job | None = None

    def fire(self) -> None:
        self.queue.finish(self)


@final
class Line:
    """Waiting jobs of one priority, linked through the jobs themselves."""

    def __init__(self) -> None:
        self.first: Job | None = None
        self.last: Job | None = None

    def join(self, job: Job, at_front: bool) -> None:
        last = self.last
        if self.first is None or last is None:
            self.first = self.last = job
        elif at_front:
            job.next = self.first
            self.first = job
        else:
            last.next = job
            self.last = job

    def take(self) -> Job:
        job = self.first
        assert job is not None
        self.first = job.next
        job.next = None
        return job


@final
class Queue:
    def __init__(self, owner: Part, settings: QueueSettings) -> None:
        self.owner = owner
        self.waiting = 0
        self.busy = 0
        self._settings = settings
        self._scheduler = owner.scheduler
        self._events = owner.events
        self._loops = owner.world.loops
        self._servers = UNLIMITED
        self._limit = UNLIMITED
        self._is_stack = settings.queuing_method == "last_in_first_out"
        self._by_priority = settings.queuing_method == "priority"
        self._may_wait = settings.queuing_method != "none"
        self._line = Line()
        self._lines: dict[int, Line] = {}
        self._priorities: list[int] = []
        self._jobs: list[Job] = []
        self._spare: Job | None = None
        self._waits = Intake()
        self._longest = 0
        self._since = owner.scheduler.now
        # The times of leaving less the times of entering, over all jobs. Once those that are still
        # there have left too, that is the exact time spent waiting, or in service.
        self._ticks_waiting = 0
        self._ticks_busy = 0

    def initialize(self) -> None:
        self._servers = self.owner.whole_number(self._settings.number_of_servers)
        limit = self.owner.whole_number(self._settings.queue_limit)
        self._limit = limit if self._may_wait else 0

    def admit(self, message: Message, service: int, destination: Destination) -> None:
        must_wait = self.busy >= self._servers
        if must_wait and self.waiting >= self._limit:
            reason = "queue_full" if self._may_wait else "servers_busy"
            self.owner.discard(message, reason, destination.recipient())
            return
        job = self._spare
        if job is None:
            job = Job(self, message, destination)
            self._jobs.append(job)
        else:
            self._spare = job.next
            job.next = None
            job.message = message
            job.destination = destination
        job.arrival = now = self._scheduler.now
        job.service = service
        job.path = self._loops.path
        if not must_wait:
            self.busy += 1
            self._ticks_busy -= now
            self._serve(job)
            return
        line = self._line_for(message.priority) if self._by_priority else self._line
        line.join(job, self._is_stack)
        self.waiting += 1
        self._ticks_waiting -= now
        if self.waiting > self._longest:
            self._longest = self.waiting
        if self._events.active:
            self.owner.report_message(MESSAGE_QUEUED, message, (self.waiting,), self.waiting)
            job.cause = self._scheduler.cause

    def pass_straight_through(self) -> None:
        """Counts a message that needed no server's time and so did not wait."""
        self._waits.add(0.0)

    def finish(self, job: Job) -> None:
        message, destination, path = job.message, job.destination, job.path
        job.next = self._spare
        self._spare = job
        scheduler = self._scheduler
        if self.waiting > 0:
            cause = scheduler.cause
            following = self._take_waiting()
            scheduler.cause = following.cause
            self._serve(following)
            scheduler.cause = cause
        else:
            self.busy -= 1
            self._ticks_busy += scheduler.now
        if path is None:
            destination.complete(message)
        else:
            self._loops.path = path
            destination.complete(message)
            self._loops.path = None

    def discard_all(self) -> None:
        for message, destination in self.clear():
            self.owner.discard(message, "off", destination.recipient())

    def clear(self) -> list[tuple[Message, Destination]]:
        """Empties the queue and returns what it held: those in service, then those waiting."""
        held = [job for job in self._jobs if job.is_pending()]
        held.sort(key=lambda job: job.order)
        for job in held:
            self._scheduler.cancel(job)
        while self.waiting > 0:
            held.append(self._take_waiting())
        self._ticks_busy += self.busy * self._scheduler.now
        self.busy = 0
        for job in held:
            job.next = self._spare
            self._spare = job
        return [(job.message, job.destination) for job in held]

    def restart_metrics(self) -> None:
        self._waits = Intake()
        self._longest = self.waiting
        self._since = now = self._scheduler.now
        self._ticks_waiting = -self.waiting * now
        self._ticks_busy = -self.busy * now

    def write_metrics(self, metrics: Metrics) -> None:
        now = self._scheduler.now
        owner = self.owner.path
        busy = self._mean(self.busy, self._ticks_busy)
        metrics.put_samples(owner, "wait_", self._waits.samples(), "mean p50 p95 p99 max")
        metrics.put(owner, "oldest_waiting", to_seconds(now - self._earliest_arrival()))
        metrics.put(owner, "queue_mean", self._mean(self.waiting, self._ticks_waiting))
        metrics.put(owner, "queue_max", self._longest)
        metrics.put(owner, "busy_mean", busy)
        metrics.put(
            owner, "utilization", busy / self._servers if self._servers < UNLIMITED else None
        )

    def _serve(self, job: Job) -> None:
        scheduler = self._scheduler
        wait = to_seconds(scheduler.now - job.arrival)
        self._waits.add(wait)
        scheduler.start(job, job.service)
        if self._events.active:
            values = (wait, to_seconds(job.service), self.waiting)
            self.owner.report_message(MESSAGE_PROCESSING_STARTED, job.message, values, self.waiting)
            job.cause = scheduler.cause

    def _line_for(self, priority: int) -> Line:
        line = self._lines.get(priority)
        if line is None:
            line = self._lines[priority] = Line()
            insort(self._priorities, priority)
        return line

    def _take_waiting(self) -> Job:
        self.waiting -= 1
        self._ticks_waiting += self._scheduler.now
        if not self._by_priority:
            return self._line.take()
        line = self._lines[self._priorities[-1]]
        job = line.take()
        if line.first is None:
            del self._lines[self._priorities.pop()]
        return job

    def _mean(self, present: int, ticks: int) -> float:
        now = self._scheduler.now
        if now == self._since:
            return float(present)
        # As floats, since the compiled build rounds a quotient of huge integers otherwise.
        return float(ticks + present * now) / float(now - self._since)

    def _earliest_arrival(self) -> int:
        earliest = self._scheduler.now
        for line in [self._line, *self._lines.values()]:
            job = line.last if self._is_stack else line.first
            if line.first is not None and job is not None:
                earliest = min(earliest, job.arrival)
        return earliest
