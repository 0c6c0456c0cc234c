"""`FileIO`."""

from __future__ import annotations

from collections import deque
from typing import NoReturn, TextIO

from afsim_lite.models.births import BIRTHS
from afsim_lite.models.host import Host
from afsim_lite.scripts.classes import ScriptClass
from afsim_lite.scripts.file_access import FileAccess
from afsim_lite.scripts.runtime import fail, text_of

MODES = {"out": "w", "append": "a"}


class ScriptFile:
    def __init__(self) -> None:
        self.birth = BIRTHS.next()
        self._name = ""
        self._access: FileAccess | None = None
        self._stream: TextIO | None = None
        self._lines: deque[str] | None = None

    def open(self, name: str, mode: str, host: Host) -> bool:
        self.close()
        access: FileAccess = host.world.file_access
        self._name, self._access = name, access
        if mode in MODES:
            self._stream = access.open(name, MODES[mode])
            return True
        if mode != "in":
            fail(f'a file is opened "in", "out" or "append", not "{mode}"')
        text = access.read(name, host.world.limits)
        if text is not None:
            lines = text.split("\n")
            self._lines = deque(lines if lines[-1] else lines[:-1])
        return text is not None

    def write(self, value: object, ending: str = "") -> None:
        if self._stream is None or self._access is None:
            self._refuse("writing", 'open it with Open(path, "out") or Open(path, "append")')
        self._access.write(self._stream, text_of(value) + ending)

    def read_line(self) -> str:
        lines = self._unread()
        return lines.popleft() if lines else ""

    def is_at_end(self) -> bool:
        return not self._unread()

    def close(self) -> None:
        stream, self._stream, self._lines = self._stream, None, None
        if stream is not None and self._access is not None:
            self._access.close(stream)

    def _unread(self) -> deque[str]:
        if self._lines is None:
            self._refuse("reading", 'Open(path, "in") gives false if the file is missing')
        return self._lines

    def _refuse(self, use: str, help: str) -> NoReturn:
        fail(f"`{self._name}` is not open for {use}" if self._name else "no file is open", help)


file = ScriptClass[ScriptFile](
    "FileIO", "A text file in the output folder, or beside an input.", construct=ScriptFile
)
file.method(
    "bool Open(string path)",
    "Opens it for writing, from empty.",
    lambda each, path, host: each.open(path, "out", host),
    needs_host=True,
)
file.method(
    "bool Open(string path, string mode)",
    'Opens it "in", "out" or "append"; false if there is no file to read.',
    ScriptFile.open,
    needs_host=True,
)
for _type in ("string", "int", "double", "bool"):
    file.method(f"void Write({_type} value)", "Writes a value as it prints.", ScriptFile.write)
    file.method(
        f"void Writeln({_type} value)",
        "The same, and ends the line.",
        lambda each, value: each.write(value, "\n"),
    )
file.method("void Writeln()", "Ends the line.", lambda each: each.write("\n"))
file.method(
    "string Readln()",
    "The next line, without its ending; empty after the last.",
    ScriptFile.read_line,
)
file.method("bool Eof()", "Whether every line has been read.", ScriptFile.is_at_end)
file.method("void Close()", "Closes it. The end of the run does so too.", ScriptFile.close)
