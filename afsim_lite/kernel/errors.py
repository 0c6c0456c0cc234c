"""How a run fails."""

from mypy_extensions import mypyc_attr


@mypyc_attr(native_class=False)
class RunError(Exception):
    """The scenario did something that has no meaning, and the run cannot go on.

    `origin` is the `FILE:LINE` responsible. It stays empty when a running script is to blame,
    since the script's place is read from the call stack.
    """

    def __init__(self, message: str, origin: str = "", platform: str = "", help: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.origin = origin
        self.platform = platform
        self.help = help
