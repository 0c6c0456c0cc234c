"""The commands of the exchange processor, its containers, tenders and transactors."""

from __future__ import annotations

import math
from functools import partial

from afsim_lite.builder.random_values import SHAPES, or_reference, read_random_time
from afsim_lite.models.exchange.market import CAPABILITIES
from afsim_lite.models.exchange.pace import Pace, pace_of
from afsim_lite.models.exchange.processor import Pairing
from afsim_lite.syntax import units, values
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.vocabulary import Command, Kind

_CAPABILITIES = (*CAPABILITIES, "SUPPLY_ADS_B")


def _read_pairing(arguments: Arguments, is_service: bool) -> Pairing:
    item = arguments.name("an item's name")
    return Pairing(item.text, is_service, arguments.choice(_CAPABILITIES))


def _read_service_interval(arguments: Arguments) -> Pace:
    return pace_of(read_random_time(arguments, needs_unit=False))


def _pairing(kind: str) -> Command:
    return Command(
        f"{kind}_and_capability_pairing",
        Kind(
            "ITEM CAPABILITY", partial(_read_pairing, is_service=kind == "service"), _CAPABILITIES
        ),
        f"Offering this {kind} gives the platform that capability.",
        key="pairing",
        repeatable=True,
    )


_UNLIMITED = {"unlimited": math.inf}
_QUANTITY = values.or_word(values.real(), _UNLIMITED)
_MASS = values.or_word(values.MASS, _UNLIMITED)
_LEVEL = Kind(
    "QUANTITY", lambda arguments: values.read_quantity(arguments, units.MASS, needs_unit=False)
)
_PACE = [
    Command("rate", values.real(), "A ceiling on the units per second; 0 for none.", 0.0),
    Command("mass_rate", values.MASS_RATE, "The same as `rate`, as a mass rate.", key="rate"),
    Command(
        "service_interval",
        or_reference(Kind("RANDOM-TIME", _read_service_interval, tuple(SHAPES)), 0.0),
        "The same as `rate`, as the time per unit. A random one is drawn once per exchange.",
        key="rate",
    ),
]

PROCESSOR_COMMANDS = [
    _pairing("commodity"),
    _pairing("service"),
    Command(
        "ignore_all_proximity_checks",
        values.BOOLEAN,
        "None of its exchanges checks distance.",
        False,
    ),
    Command(
        "force_transactions_instantaneous",
        values.BOOLEAN,
        "None of its exchanges takes time.",
        False,
    ),
    Command(
        "auto_request", values.BOOLEAN, "The default for its requestors' `auto_request`.", False
    ),
]
CONTAINER_COMMANDS = [
    Command("initial_quantity", _QUANTITY, "The starting level.", 0.0),
    Command("initial_mass_quantity", _MASS, "The same, as a mass.", key="initial_quantity"),
]
TENDER_COMMANDS = [
    Command("maximum_quantity", _QUANTITY, "The container's capacity."),
    Command("maximum_mass_quantity", _MASS, "The same, as a mass.", key="maximum_quantity"),
    Command(
        "quantity", _QUANTITY, "The capacity; or, beside a `maximum_` form, the starting level."
    ),
    Command("mass_quantity", _MASS, "The same, as a mass.", key="quantity"),
    *_PACE,
]
OFFEROR_COMMANDS = [
    Command(
        "auto_reserve",
        values.BOOLEAN,
        "An offeror always offers all that its container holds.",
        False,
    ),
    Command("keep", _LEVEL, "An offeror never gives this last part of its stock.", 0.0),
]
REQUESTOR_COMMANDS = [
    Command(
        "auto_request",
        values.BOOLEAN,
        "A requestor with room asks at each `update_interval`.",
        False,
    ),
    Command("request_below", _LEVEL, "`auto_request` asks only below this level.", math.inf),
    Command(
        "wait_in_line",
        values.BOOLEAN,
        "A request waits for a busy offeror instead of timing out.",
        False,
    ),
]
TRANSACTOR_COMMANDS = [
    Command(
        "container_name",
        values.name("CONTAINER"),
        "The container that it fills or drains. Required.",
    ),
    Command(
        "is_offeror",
        values.fixed(True),
        "It gives. This or `is_requestor` is required.",
        repeatable=True,
    ),
    Command("is_requestor", values.fixed(False), "It asks.", key="is_offeror", repeatable=True),
    *_PACE,
    Command(
        "proximity_limit",
        values.zero_is_unlimited(values.LENGTH),
        "The greatest slant range to a partner; 0 for any.",
        math.inf,
    ),
    Command("time_out_clock_interval", values.TIME, "How long to wait for an answer.", 10.0),
    Command(
        "response_time_out_interval",
        values.TIME,
        "The same as `time_out_clock_interval`.",
        key="time_out_clock_interval",
    ),
    Command(
        "hook_to_fuel",
        values.BOOLEAN,
        "What a transfer moved also changes the platform's fuel.",
        False,
    ),
    Command(
        "hook_to_payload",
        values.BOOLEAN,
        "What a transfer moved also changes the platform's payload.",
        False,
    ),
    Command(
        "exclusive_hook_to_fuel",
        values.FLAG,
        "The platform's fuel is the container's level.",
        False,
    ),
    Command(
        "exclusive_hook_to_payload",
        values.FLAG,
        "The platform's payload is the container's level.",
        False,
    ),
    Command(
        "cancel_on_separation",
        values.BOOLEAN,
        "A transfer ends when the platforms pass the proximity limit.",
        False,
    ),
    *OFFEROR_COMMANDS,
    *REQUESTOR_COMMANDS,
]
