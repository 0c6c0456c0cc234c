"""Lets compiled code notice Ctrl-C. This module must never be compiled."""


def heed_interrupt() -> None:
    """Python runs the handlers of pending signals on entering any interpreted function."""
