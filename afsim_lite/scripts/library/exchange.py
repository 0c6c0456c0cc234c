"""`WsfExchangeProcessor`, `Tender`, `Container`, `Transactor` and `Query`."""

from typing import Any

from afsim_lite.models.exchange.container import Container
from afsim_lite.models.exchange.processor import ExchangeProcessor
from afsim_lite.models.exchange.tender import Query, Tender
from afsim_lite.models.exchange.transactor import Transactor
from afsim_lite.models.platform import Platform
from afsim_lite.scripts.classes import Action, ScriptClass
from afsim_lite.scripts.library.parts import processor
from afsim_lite.scripts.runtime import finite, not_negative

NOBODY = 0  # indices count from 1


def _declare_providers(name: str, capability: str) -> None:
    def providers(each: ExchangeProcessor) -> list[int]:
        indices = each.world.market.providers[capability].indices()
        return [index for index in indices if index != each.platform.index]

    exchange.method(
        f"Array<int> {name}()", f"The indices of the other platforms with {capability}.", providers
    )


def _tender_setting(type: str, name: str, what: str, field: str) -> None:
    def write(each: Tender, value: Any) -> None:
        if type == "double":
            not_negative(value, f"a tender's {field}")
        setattr(each, field, value)

    tender.setting(type, name, what, field, write)


def _declare_requests(addressee: str, whom: str, for_all: Action, for_tender: Action) -> None:
    transactor.method(
        f"bool RequestAll({addressee})", f"Asks {whom} for all the room in its container.", for_all
    )
    transactor.method(
        f"bool RequestTender({', '.join(filter(None, ['Tender tender', addressee]))})",
        f"Asks {whom} for at most the tender.",
        for_tender,
    )


def _request_of(each: Transactor, terms: Tender | None, provider: Platform | None) -> bool:
    return each.request(terms, NOBODY if provider is None else provider.index)


exchange = ScriptClass[ExchangeProcessor](
    "WsfExchangeProcessor", "An exchange processor.", processor
)
exchange.method(
    "Container FindContainer(string name)",
    "Null if there is none.",
    lambda each, name: each.containers.get(name),
)
exchange.method(
    "Transactor FindTransactor(string name)",
    "Null if there is none.",
    lambda each, name: each.transactors.get(name),
)
_declare_providers("PayloadProviders", "SUPPLY_PAYLOAD")
_declare_providers("FuelProviders", "SUPPLY_FUEL")
_declare_providers("VehicleRepairers", "VEHICLE_REPAIR")
_declare_providers("VehicleRecoverers", "VEHICLE_RECOVERY")
exchange.method(
    "WsfPlatform ClosestPossibleProvider(string item)",
    "The nearest other platform with the capability paired here with the item, or null.",
    ExchangeProcessor.closest_provider,
)

tender = ScriptClass[Tender](
    "Tender", "An item with a quantity and a rate.", construct=lambda: Tender("", False, 0.0, 0.0)
)
_tender_setting("string", "ItemName", "the item's name", "item")
_tender_setting("double", "Quantity", "the quantity", "quantity")
_tender_setting("double", "Rate", "the rate per second; 0 for no limit", "rate")
_tender_setting("bool", "IsService", "whether the item is a service", "is_service")
tender.method("bool Matches(Tender other)", "Whether name and kind are the same.", Tender.matches)

container = ScriptClass[Container]("Container", "The stock of one item.")
container.method("string Name()", "Its name.", "name")
container.method("string ItemName()", "The item's name.", "settings.item")
container.method("bool IsService()", "Whether the item is a service.", "settings.is_service")
container.setting(
    "double",
    "CurrentQuantity",
    "the level at this instant; a new one is clamped to fit",
    "stock.level()",
    lambda each, level: each.stock.set_level(finite(level)),
)
container.method("double MaximumQuantity()", "The capacity.", "stock.capacity")
container.method("double Rate()", "The ceiling on each transfer's rate; 0 for none.", "rate()")
container.method("Tender Tender()", "A new tender of its item, level and rate.", "tender()")

transactor = ScriptClass[Transactor]("Transactor", "Fills or drains one container.")
transactor.method("string Name()", "Its name.", "name")
transactor.method("Container Container()", "Its container.", "container")
transactor.method("bool IsOfferor()", "Whether it gives.", "settings.is_offeror")
transactor.method(
    "bool IsRequestor()", "Whether it asks.", lambda each: not each.settings.is_offeror
)
transactor.method(
    "string State()", "DISABLED, READY, REQUESTING, OFFERING, ACCEPTING or SUPPLYING.", "state()"
)
transactor.method(
    "double Quantity()", "What is left of the reservation or the request.", "quantity_left()"
)
transactor.method("bool ReserveAll()", "Offers the container's present level.", "reserve(None)")
transactor.method(
    "bool ReserveTender(Tender tender)",
    "Offers at most that, no faster than its rate.",
    "reserve(A)",
)
_declare_requests("", "anyone", "request(None)", "request(A)")
_declare_requests(
    "WsfPlatform? provider",
    "one platform",
    lambda each, provider: _request_of(each, None, provider),
    _request_of,
)
_declare_requests("int provider", "the platform with that index", "request(None, A)", "request(A)")
transactor.method(
    "bool Cancel()",
    "Ends its exchange, or else withdraws its reservation; false if there is neither.",
    'cancel("script")',
)

query = ScriptClass[Query]("Query", "An exchange as it stood at one moment.")
query.method("string ItemName()", "The item's name.", "tender.item")
query.method("bool IsService()", "Whether the item is a service.", "tender.is_service")
query.method(
    "double Quantity()",
    "What was asked, then agreed, and at the end what really moved.",
    "tender.quantity",
)
query.method(
    "double Rate()", "The rate per second; 0 if the exchange takes no time.", "tender.rate"
)
query.method("WsfPlatform Requestor()", "The platform that asked.", "requestor")
query.method("WsfPlatform Offeror()", "The platform that offered; null until one has.", "offeror")
query.method("string Step()", "The latest step, such as OFFERED.", "step")
query.method(
    "string Outcome()", "`completed`, `cancelled` or `failed`; empty until the end.", "outcome"
)
query.method("string Reason()", "Why it failed or was cancelled.", "reason")
query.method("Tender Tender()", "A new tender of its item, quantity and rate.", "tender.copy()")
query.method(
    "bool Matches(Tender tender)",
    "Whether name and kind are the same.",
    lambda each, other: each.tender.matches(other),
)
