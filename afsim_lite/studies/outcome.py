"""What one run gives a study, in a form that can be sent and saved."""

from __future__ import annotations

import base64
import struct
from collections.abc import Iterable
from typing import NamedTuple

Values = dict[str, int | float | None]
_GROUP = struct.Struct("<dq")


class Outcome(NamedTuple):
    """`variant` counts from 0. A run that failed has an `error`, and no values.

    `samples` are packed histograms, by the name of their quantiles less the final `p95`.
    `backlogs` are those of `run_watching_queues`, and `read` the digests of scripts' files.
    A run that `is_lost` failed through no fault of the scenario, and is worth another try.
    """

    variant: int
    run: int
    values: Values
    samples: dict[str, str]
    backlogs: dict[str, list[float]]
    read: dict[str, str | None]
    is_random: bool = True
    wrote_files: bool = False
    error: str | None = None
    is_lost: bool = False
    ended_in_warmup: bool = False


def lost(variant: int, run: int, error: str) -> Outcome:
    return Outcome(variant, run, {}, {}, {}, {}, error=error, is_lost=True)


def packed(groups: Iterable[tuple[float, int]]) -> str:
    return base64.b64encode(b"".join(_GROUP.pack(*group) for group in groups)).decode()


def unpacked(text: str) -> Iterable[tuple[float, int]]:
    return _GROUP.iter_unpack(base64.b64decode(text))


def split_quantile(name: str) -> tuple[str, str]:
    """`desk.wait_p95` is `desk.wait_` and `p95`."""
    return name[:-3], name[-3:]
