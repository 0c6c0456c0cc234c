"""Where batches of runs are done on this machine."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Lock
from typing import Protocol

from afsim_lite.studies.job import Job
from afsim_lite.studies.runner import Batch, Reply, Runner

PATIENCE = 0.5


class Pool(Protocol):
    def capacity(self) -> int:
        """How many batches to have under way at once."""

    def submit(self, batch: Batch) -> None: ...

    def collect(self) -> Reply | None:
        """The next reply, or None if there is none for a moment."""

    def close(self) -> None:
        """Gives up whatever is under way."""


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class ThisProcess:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._batches: list[Batch] = []

    def capacity(self) -> int:
        return 1

    def submit(self, batch: Batch) -> None:
        self._batches.append(batch)

    def collect(self) -> Reply:
        return self._runner.do(self._batches.pop())

    def close(self) -> None:
        self._batches.clear()


class Processes:
    """Workers start when there is work for them, and one that dies is replaced.

    They are not `multiprocessing`'s, which either fork a notebook with its threads or run the
    caller's script again, and whose pools break as a whole when one of them is killed.
    """

    def __init__(self, job: Job, count: int) -> None:
        self._job = pickle.dumps(job)
        self._count = count
        self._threads = ThreadPoolExecutor(count)
        self._finished: SimpleQueue[Future[Reply]] = SimpleQueue()
        self._started: list[subprocess.Popen[bytes]] = []
        self._idle: list[subprocess.Popen[bytes]] = []
        self._lock = Lock()
        self._is_closed = False

    def capacity(self) -> int:
        return 2 * self._count  # so that no worker waits while results are saved

    def submit(self, batch: Batch) -> None:
        self._threads.submit(self._do, batch).add_done_callback(self._finished.put)

    def collect(self) -> Reply | None:
        try:
            return self._finished.get(timeout=PATIENCE).result()
        except Empty:
            return None

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for worker in self._started:
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._started:
            with suppress(OSError), worker:  # closes its pipes, and waits for it
                pass

    def _do(self, batch: Batch) -> Reply:
        request = pickle.dumps(batch)
        with self._lock:
            if self._is_closed:
                return Reply(batch)
            if self._idle:
                worker = self._idle.pop()
            else:
                worker, request = _start_worker(), self._job + request
                self._started.append(worker)
        assert worker.stdin is not None
        assert worker.stdout is not None
        try:
            worker.stdin.write(request)
            worker.stdin.flush()
            reply: Reply = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            worker.kill()
            return Reply(batch)
        self._idle.append(worker)
        return reply


def _start_worker() -> subprocess.Popen[bytes]:
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "afsim_lite.studies.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
    )
