"""The ideal comms."""

import math
from functools import partial

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.part_types import STAND_INS, PartType
from afsim_lite.builder.parts.queues import WAITING
from afsim_lite.builder.site import Site
from afsim_lite.builder.unsimulated import no_effect, not_simulated
from afsim_lite.models.comm import Comm, CommSettings
from afsim_lite.models.queue import QueueSettings
from afsim_lite.syntax import units, values
from afsim_lite.syntax.vocabulary import Command

_COMMANDS = [
    Command("network_name", values.NAME, "Only comms of one network hear each other.", "default"),
    Command(
        "transfer_rate",
        values.quantity(units.DATA_RATE, values.POSITIVE),
        "How fast it transmits.",
        math.inf,
    ),
    Command(
        "propagation_speed",
        values.quantity(units.SPEED, values.POSITIVE),
        "How fast its signal travels.",
        math.inf,
    ),
    Command(
        "maximum_range", values.LENGTH, "The greatest slant range to which it can send.", math.inf
    ),
    *WAITING,
    *no_effect("antenna_pattern", values.NAME),
    *not_simulated("transmitter receiver antenna"),
]


def _settle(draft: Draft, site: Site, can_send: bool, can_receive: bool) -> CommSettings:
    queue = site.fill(QueueSettings, draft, number_of_servers=1)
    return site.fill(CommSettings, draft, can_send=can_send, can_receive=can_receive, queue=queue)


for _suffix, _description in (
    ("TRANSCEIVER", "Sends and receives."),
    ("XMTR", "Only sends."),
    ("RCVR", "Only receives."),
):
    PartType(
        "comm",
        f"WSF_COMM_{_suffix}",
        _description,
        script_class="WsfComm",
        model=Comm,
        settle=partial(_settle, can_send=_suffix != "RCVR", can_receive=_suffix != "XMTR"),
        commands=_COMMANDS,
    )
    STAND_INS["comm", f"WSF_RADIO_{_suffix}"] = f"WSF_COMM_{_suffix}"
