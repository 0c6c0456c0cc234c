"""A study's folder: what it was made from, and every outcome so far."""

from __future__ import annotations

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, BinaryIO

from afsim_lite import __version__
from afsim_lite.output.files import check_outputs, replacing, writing
from afsim_lite.studies.design import StudyError
from afsim_lite.studies.job import Job
from afsim_lite.studies.outcome import Outcome
from afsim_lite.studies.precision import Extent

FORMAT = 1
MANIFEST, JOURNAL = "study.json", "journal.jsonl"
RESULTS = ("runs.csv", "summary.csv", "comparison.csv", "failures.csv", "report.html")
INPUTS = {
    "files": "the text of the scenario",
    "defines": "-D",
    "vary": "--vary",
    "seed": "--seed",
    "end_time": "--end-time",
    "warmup": "--warmup",
    "skip_unsupported": "--skip-unsupported",
    "limits": "--limit",
}


class Folder:
    """Holds the folder, against any other study, until it is closed."""

    def __init__(self, path: str, job: Job, resume: bool) -> None:
        self.path = path
        self._inputs = _inputs_of(job)
        self._version = __version__
        self.earlier_extent = Extent(None, {}, None)
        files = [self.file(name) for name in (MANIFEST, JOURNAL, *RESULTS)]
        check_outputs(files, job.snapshot)
        is_study = os.path.exists(files[0])
        if is_study and not resume:
            raise StudyError(
                f"`{path}` already holds a study; continue it with --resume, or name another --out"
            )
        for each in [] if is_study else files:
            is_bare_journal = (
                each == files[1] and os.path.isfile(each) and not os.stat(each).st_size
            )
            if os.path.lexists(each) and not is_bare_journal:
                raise StudyError(f"`{each}` would be overwritten; name another --out")
        if is_study:
            self._read_manifest()
        with writing(path):
            os.makedirs(path, exist_ok=True)
            self._journal = open(files[1], "a+b", buffering=0)  # noqa: SIM115 (see `close`)
        if not _lock(self._journal):
            self.close()
            raise StudyError(f"another study is running in `{path}`")

    def file(self, name: str) -> str:
        return os.path.join(self.path, name)

    def write_manifest(self, extent: Extent) -> None:
        manifest = {
            "afsim_lite_study": FORMAT,
            "version": self._version,
            "inputs": self._inputs,
            "extent": extent._asdict(),
        }
        with replacing(self.file(MANIFEST)) as stream:
            stream.write(json.dumps(manifest, indent=1).encode() + b"\n")

    def saved(self) -> Iterator[Outcome]:
        """A line that a crash cut short is passed over, so its run is simply done again."""
        line = b"\n"
        with open(self.file(JOURNAL), "rb") as stream:
            for line in stream:
                try:
                    outcome = Outcome(**json.loads(line))
                except (ValueError, TypeError):
                    continue
                yield outcome
        if not line.endswith(b"\n"):
            self._append(b"\n")

    def check_version(self) -> None:
        if self._version != __version__:
            raise StudyError(
                f"`{self.path}` was made by afsim-lite {self._version}, whose runs may differ from "
                f"those of {__version__}; add runs with that version, or name another --out"
            )

    def save(self, outcomes: Iterable[Outcome]) -> None:
        lines = (json.dumps(each._asdict(), separators=(",", ":")) + "\n" for each in outcomes)
        self._append("".join(lines).encode())

    def close(self) -> None:
        self._journal.close()

    def refusal(self, difference: str) -> StudyError:
        return StudyError(
            f"`{self.path}` was made from other inputs: {difference}. "
            "Resume it with those it was made from, or name another --out"
        )

    def _append(self, data: bytes) -> None:
        with writing(self.file(JOURNAL)):
            while data:
                data = data[self._journal.write(data) :]

    def _read_manifest(self) -> None:
        try:
            with open(self.file(MANIFEST), "rb") as stream:
                manifest = json.load(stream)
            if manifest["afsim_lite_study"] > FORMAT:
                raise StudyError(f"`{self.path}` needs afsim-lite {manifest['version']} or later")
            self._version = manifest["version"]
            self.earlier_extent = Extent(**manifest["extent"])
            changed = [key for key in INPUTS if manifest["inputs"][key] != self._inputs[key]]
        except (ValueError, TypeError, KeyError):
            raise StudyError(f"`{self.file(MANIFEST)}` does not describe a study") from None
        if changed:
            raise self.refusal("; ".join(_was(key, manifest["inputs"][key]) for key in changed))


def _inputs_of(job: Job) -> dict[str, Any]:
    """Holds no path, so that a scenario and its study can be moved."""
    design = job.design
    texts = (text.encode(errors="surrogatepass") for text in job.snapshot.values())
    defaults = design.limits._field_defaults
    return {key: getattr(design, key) for key in INPUTS} | {
        "files": [hashlib.sha256(text).hexdigest() for text in texts],
        "vary": [[name, values] for name, values in design.vary.items()],
        "limits": {name: n for name, n in design.limits._asdict().items() if n != defaults[name]},
    }


def _was(key: str, value: Any) -> str:
    if key == "files":
        return f"{INPUTS[key]} has changed"
    if key == "vary":
        value = {name: ",".join(values) for name, values in value}
    if isinstance(value, dict):
        value = " ".join(f"{name}={each}" for name, each in value.items()) or None
    if value is None or isinstance(value, bool):
        value = "given" if value else "not given"
    return f"{INPUTS[key]} was {value}"


def _lock(stream: BinaryIO) -> bool:
    """The system lets go when the process ends, so a killed study leaves no stale lock."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):  # some network file systems have no locks
            try:
                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
    return True
