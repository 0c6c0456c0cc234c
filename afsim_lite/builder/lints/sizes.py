"""Comms whose rate makes no difference, since nothing that they send has a size."""

import math
from collections.abc import Iterator

from afsim_lite.builder.lints import calls
from afsim_lite.builder.lints.survey import Survey
from afsim_lite.builder.lints.traffic import Transmitter, Visit
from afsim_lite.builder.wiring import Station
from afsim_lite.models.message import SIZE_UNSET
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic


def warnings(survey: Survey) -> Iterator[Diagnostic]:
    carried: dict[Station, list[Visit]] = {
        each: []
        for each in survey.wiring.stations
        if each.settings.kind == "comm" and each.own.can_send and each.own.transfer_rate < math.inf
    }
    if not carried:
        return
    for visit in survey.traffic.visits:
        if visit.maker and isinstance(visit.place, Transmitter) and visit.place.comm in carried:
            carried[visit.place.comm].append(visit)
    sizeless = {SIZE_UNSET} if _gives_any_size(survey) else {SIZE_UNSET, None}
    for comm, visits in carried.items():
        sizes = {visit.kind.size for visit in visits}
        if survey.calls.may(calls.TRANSMIT, comm):
            sizes.add(None)
        if sizes and sizes <= sizeless:
            maker = visits[0].maker if visits else None
            type = (visits and visits[0].kind.type) or "TYPE"
            yield Diagnostic(
                Code.SIZELESS_MESSAGES,
                f"this rate has no effect: the messages that `{comm.label}` sends have no size,"
                " so they take no time",
                comm.draft.settings["transfer_rate"].span,
                f"add `message_table type {type} size SIZE end_message_table`, or give them a size"
                " with `message_size` or `SetSizeInBits`",
                ((maker.draft.place, "they are made here"),) if maker else (),
            )


def _gives_any_size(survey: Survey) -> bool:
    return (
        calls.RESIZE in survey.calls.anywhere
        or survey.top.child("message_table") is not None
        or any("message_size" in draft.settings for draft in survey.in_use)
    )
