"""Room for deep chains of calls through compiled code, whatever stack the caller has."""

import threading
from collections.abc import Callable
from typing import Any

# Several times what the deepest chains of scripts and of links take together.
STACK_BYTES = 32 << 20
THREAD_NAME = "afsim-lite-stack"


def on_large_stack(function: Callable[..., Any], *arguments: object) -> Any:
    """Only a new thread can be given a stack of a chosen size. The caller waits for it."""
    if threading.current_thread().name.startswith(THREAD_NAME):
        return function(*arguments)
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1, THREAD_NAME) as pool:
        usual = threading.stack_size(STACK_BYTES)
        try:
            thread = pool.submit(threading.get_ident).result()
        except RuntimeError:
            raise MemoryError from None
        finally:
            threading.stack_size(usual)
        call = pool.submit(function, *arguments)
        try:
            return call.result()
        finally:
            if not call.done():
                _interrupt(thread)


def _interrupt(thread: int) -> None:
    """Ctrl-C reaches only the main thread."""
    from ctypes import c_ulong, py_object, pythonapi

    pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread), py_object(KeyboardInterrupt))
