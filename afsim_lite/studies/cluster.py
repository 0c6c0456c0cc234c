"""Batches of runs on a Dask cluster."""

from __future__ import annotations

import pickle
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError
from queue import Empty, SimpleQueue
from threading import Lock
from typing import Any

from afsim_lite import __version__
from afsim_lite.kernel.errors import RunError
from afsim_lite.studies.design import StudyError
from afsim_lite.studies.job import Job
from afsim_lite.studies.pools import PATIENCE
from afsim_lite.studies.runner import Batch, Reply, Runner
from afsim_lite.studies.script_files import DataFile, Request, from_disk

CONNECT_SECONDS = 10
MOST_JOBS_KEPT = 4

# A run changes settings of the whole interpreter, so a worker's threads take turns.
_turn = Lock()
_runners: dict[str, _RemoteRunner] = {}

Sent = dict[Request, DataFile]


class Cluster:
    """Only a run shows which files it reads, so a batch that lacks some is sent again with them."""

    def __init__(self, job: Job, address: str, on_waiting: Callable[[str], object]) -> None:
        try:
            import distributed
        except ImportError:
            raise StudyError('--cluster needs Dask: pip install ".[cluster]" in a clone') from None
        self._dask: Any = distributed
        self._address = address
        self._on_waiting = on_waiting
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise StudyError(f"cannot reach a Dask scheduler at `{address}`: {error}") from None
        self._name = f"afsim-lite-{uuid.uuid4().hex}"
        # A task, unlike scattered data, is made again when the worker that holds it dies.
        self._job = self._client.submit(bytes, pickle.dumps(job), key=self._name)
        self._pending: dict[Any, tuple[Batch, Sent]] = {}
        self._finished: SimpleQueue[Any] = SimpleQueue()
        self._workers = -1
        self._count_workers()

    def capacity(self) -> int:
        return 2 * max(self._workers, 1)

    def submit(self, batch: Batch) -> None:
        self._send(batch, {})

    def collect(self) -> Reply | None:
        self._count_workers()
        try:
            future = self._finished.get(timeout=PATIENCE)
        except Empty:
            return None
        batch, sent = self._pending.pop(future)
        try:
            reply: Reply | set[Request] = pickle.loads(future.result())
        except self._dask.KilledWorker:
            return Reply(batch)
        except (Exception, CancelledError) as error:
            raise self._broken(error) from None
        if isinstance(reply, Reply):
            return reply
        self._send(batch, sent | {request: from_disk(request) for request in reply})
        return None

    def close(self) -> None:
        self._client.close()

    def _send(self, batch: Batch, sent: Sent) -> None:
        try:
            packed = pickle.dumps((batch, sent))
            future = self._client.submit(_do, self._name, self._job, packed, pure=False)
        except Exception as error:
            raise self._broken(error) from None
        self._pending[future] = batch, sent
        future.add_done_callback(self._finished.put)

    def _count_workers(self) -> None:
        try:
            workers = len(self._client.nthreads())
        except Exception as error:
            raise self._broken(error) from None
        if self._workers and not workers:
            self._on_waiting(f"the cluster at {self._address} has no workers; waiting for one\n")
        self._workers = workers

    def _broken(self, error: BaseException) -> StudyError:
        return StudyError(
            f"the cluster at `{self._address}` failed: {error or type(error).__name__}\n"
            f"Its scheduler and workers must be running, and have afsim-lite {__version__}."
        )


class _RemoteRunner:
    """Keeps the data files that it is sent."""

    def __init__(self, job: Job) -> None:
        self._runner = Runner(job, fetch=self._fetch)
        self._files: Sent = {}
        self._lacking: set[Request] = set()

    def do(self, batch: Batch, sent: Sent) -> Reply | set[Request]:
        self._files |= sent
        self._lacking = set()
        reply = self._runner.do(batch)
        return self._lacking or reply

    def _fetch(self, request: Request) -> DataFile:
        if request not in self._files:
            self._lacking.add(request)
            raise RunError(f"`{request.name}` has not been sent yet")
        return self._files[request]


def _do(name: str, packed_job: bytes, packed_batch: bytes) -> bytes:
    with _turn:
        runner = _runners.pop(name, None)
        if runner is None:
            job: Job = pickle.loads(packed_job)
            if job.version != __version__:
                raise StudyError(f"a worker has afsim-lite {__version__}")
            runner = _RemoteRunner(job)
        _runners[name] = runner
        if len(_runners) > MOST_JOBS_KEPT:
            del _runners[next(iter(_runners))]
        return pickle.dumps(runner.do(*pickle.loads(packed_batch)))
