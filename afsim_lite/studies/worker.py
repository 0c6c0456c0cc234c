"""A worker process: reads a job and then batches from stdin, and writes replies to stdout."""

import os
import pickle
import signal
import sys
from queue import SimpleQueue
from threading import Thread
from typing import Any


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the study decides what Ctrl-C means
    from afsim_lite.studies.runner import Runner

    requests: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=(requests,), daemon=True).start()
    try:
        runner = Runner(requests.get())
        while True:
            pickle.dump(runner.do(requests.get()), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    finally:
        os._exit(1)


def _listen(requests: SimpleQueue[Any]) -> None:
    """Ends the process as soon as the study is gone, even in the middle of a run."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
