"""`WsfPlatformPart`, processors, comms and fuel."""

from afsim_lite.kernel.clock import to_ticks
from afsim_lite.models.comm import Comm
from afsim_lite.models.delay_processor import QueuingProcessor
from afsim_lite.models.fuel import Fuel
from afsim_lite.models.links import DEFAULT_CHAIN, ExternalLink
from afsim_lite.models.message import Message
from afsim_lite.models.part import Part
from afsim_lite.models.processor import Processor
from afsim_lite.scripts.classes import ScriptClass
from afsim_lite.scripts.runtime import fail, finite, not_negative

EXECUTE_AT_TIME = "void ExecuteAtTime(double time, string script)"


def _switch(each: Part, on: bool) -> bool:
    was_on = each.on
    each.switch(on)
    return each.on != was_on


def _set_update_interval(each: Processor, seconds: float) -> None:
    if not_negative(seconds, "an update interval") > 0 and to_ticks(seconds) == 0:
        fail("the update interval rounds to zero: the clock counts whole nanoseconds")
    each.set_update_interval(seconds)


def _suppress(each: Processor) -> None:
    each.is_suppressed = True


def _send(each: Comm, message: Message, audience: str, name: str, to: str = "") -> None:
    cause = each.scheduler.cause
    each.send(each.adopt(message), ExternalLink(audience, name, each.name, to))
    each.scheduler.cause = cause


def _declare_chain_send(audience: str) -> None:
    name = f"SendMessageTo{audience.title()}"

    def send(each: Comm, message: Message, chain: str = DEFAULT_CHAIN) -> None:
        _send(each, message, audience, chain)

    comm.method(f"void {name}(WsfMessage message)", f"Sends to the platform's {audience}.", send)
    comm.method(
        f"void {name}(WsfMessage message, string chain)", "The same in a named chain.", send
    )


part = ScriptClass[Part]("WsfPlatformPart", "Any part of a platform.")
part.method("string Name()", "Its name.", "name")
part.method("string Type()", "The name of its type.", "settings.type")
part.method("WsfPlatform Platform()", "The platform that it belongs to.", "platform")
part.method("bool TurnOn()", "Turns it on; false if it was on.", lambda each: _switch(each, True))
part.method(
    "bool TurnOff()",
    "Turns it off, discarding what it holds; false if it was off.",
    lambda each: _switch(each, False),
)
part.method("bool IsTurnedOn()", "Whether it is on.", "on")
part.method(
    "bool CategoryMemberOf(string category)",
    "Whether it has that `category`.",
    lambda each, category: category in each.settings.categories,
)

processor = ScriptClass[Processor]("WsfProcessor", "Any processor.", part)
processor.method("void SendMessage(WsfMessage message)", "Sends over its links.", Processor.send)
processor.method(
    "void SuppressMessage()", "Keeps the message being handled from going on.", _suppress
)
processor.setting(
    "double",
    "UpdateInterval",
    "the seconds between updates; 0 for none",
    "update_interval",
    _set_update_interval,
)
processor.method(
    EXECUTE_AT_TIME,
    "Calls a script with no parameters then, if the processor is on.",
    "execute_at(A)",
)

for _name, _what in (("WsfDelayProcessor", "delay"), ("WsfMessageProcessor", "message")):
    _queuing = ScriptClass[QueuingProcessor](_name, f"A {_what} processor.", processor)
    _queuing.method("int QueueLength()", "How many messages are waiting.", "queue.waiting")
    _queuing.method("int BusyServers()", "How many are in service.", "queue.busy")

comm = ScriptClass[Comm]("WsfComm", "A comm.", part)
comm.method(
    "void SendMessage(WsfMessage message, string platform)",
    "Sends to one platform.",
    lambda each, message, platform: _send(each, message, "platform", platform),
)
comm.method(
    "void SendMessage(WsfMessage message, string platform, string comm)",
    "Sends to one comm of a platform.",
    lambda each, message, platform, to: _send(each, message, "platform", platform, to),
)
for _audience in ("commander", "peers", "subordinates"):
    _declare_chain_send(_audience)
comm.method("int QueueLength()", "How many messages wait for the transmitter.", "queue.waiting")

fuel = ScriptClass[Fuel]("WsfFuel", "A platform's fuel.", part)
fuel.setting(
    "double",
    "QuantityRemaining",
    "the kilograms left; setting has no effect under an exclusive hook",
    "platform.fuel.level()",
    lambda each, kilograms: each.platform.set_fuel_mass(finite(kilograms)),
)
fuel.method("double MaximumQuantity()", "The capacity in kilograms.", "platform.fuel.capacity")
fuel.setting(
    "double",
    "ConsumptionRate",
    "the kilograms burned each second",
    "consumption_rate",
    lambda each, rate: each.set_consumption_rate(finite(not_negative(rate, "a consumption rate"))),
)
