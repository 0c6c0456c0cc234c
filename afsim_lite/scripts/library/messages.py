"""`WsfMessage` and its subclasses."""

from functools import partial
from typing import Any

from afsim_lite.limits import Limits
from afsim_lite.models import message as model
from afsim_lite.models.geodesy import Point
from afsim_lite.models.host import Host
from afsim_lite.models.message import Message
from afsim_lite.scripts.classes import ScriptClass
from afsim_lite.scripts.runtime import fail, finite, not_negative, set_entry, text_of, to_int


def _declare(
    name: str, description: str, base: ScriptClass[Message] | None
) -> ScriptClass[Message]:
    return ScriptClass(name, description, base, construct=partial(model.unsent_message, name))


def _detail(owner: ScriptClass[Message], name: str, what: str, key: str) -> None:
    owner.setting(
        "string",
        name,
        what,
        lambda each: each.detail(key),
        lambda each, value: each.set_detail(key, value),
    )


def _size(name: str, unit: str, bits: int) -> None:
    def read(each: Message, host: Host) -> float:
        return host.world.size_of(each) / bits

    def write(each: Message, size: float) -> None:
        each.size = finite(not_negative(size, "a message's size") * bits)

    message.method(f"double {name}()", f"Its size in {unit}.", read, needs_host=True)
    message.method(f"void Set{name}(double size)", f"Sets its size in {unit}.", write)


def _set_aux(each: Message, key: str, value: object, limits: Limits) -> None:
    if each.aux is None:
        each.aux = {}
    set_entry(each.aux, key, value, limits)


def _aux(each: Message, key: str, *fitting: type) -> Any:
    if each.aux is None or key not in each.aux:
        fail(f"the message has no auxiliary data `{key}`", "test it with AuxDataExists(key) first")
    value = each.aux[key]
    if fitting and type(value) not in fitting:
        fail(f"the auxiliary data `{key}` is of another type: it is `{text_of(value)}`")
    return value


def _aux_int(each: Message, key: str) -> int:
    value = _aux(each, key, int, float)
    return value if isinstance(value, int) else to_int(value)


def _location(each: Message) -> Point | None:
    point = each.detail("location", None)
    return point.copy() if isinstance(point, Point) else None


message = _declare(model.PLAIN, "A message. Each script that receives one has its own copy.", None)
message.setting("string", "Type", "its type", "type", Message.set_type)
message.setting("string", "SubType", "its subtype", "subtype", Message.set_subtype)
message.setting(
    "int", "Priority", "its priority; the highest is served first", "priority", Message.set_priority
)
_size("SizeInBits", "bits", 1)
_size("SizeInBytes", "bytes", 8)
message.method("string Originator()", "The platform that first sent it.", "originator")
message.method(
    "string Sender()", "The platform that last transmitted it, or else the originator.", "sender"
)
message.method(
    "int SerialNumber()",
    "Its number in the run, from 1; 0 on the script's unsent original.",
    "serial",
)
message.method("double CreationTime()", "When it was first sent.", "creation_time()")
for _type in ("int", "double", "string", "bool"):
    message.method(
        f"void SetAuxData(string key, {_type} value)", "Attaches a value.", _set_aux, grows=True
    )
message.method("int AuxDataInt(string key)", "An attached number, truncated.", _aux_int)
message.method(
    "double AuxDataDouble(string key)",
    "An attached number.",
    lambda each, key: float(_aux(each, key, int, float)),
)
message.method(
    "string AuxDataString(string key)",
    "An attached value, as it prints.",
    lambda each, key: text_of(_aux(each, key)),
)
message.method(
    "bool AuxDataBool(string key)", "An attached bool.", lambda each, key: _aux(each, key, bool)
)
message.method(
    "bool AuxDataExists(string key)",
    "Whether a value is attached.",
    lambda each, key: key in (each.aux or ()),
)

track = _declare(model.TRACK, "A sensor's report of a platform.", message)
for _report in (
    track,
    _declare(model.IMAGE, "A picture.", message),
    _declare(model.VIDEO, "A video.", message),
):
    _detail(_report, "SensorName", "the sensor's name", "sensor_name")
    _detail(_report, "SensorType", "the sensor's type", "sensor_type")
    _detail(_report, "SensorMode", "the sensor's mode", "sensor_mode")
_detail(track, "TargetName", "the name of the platform seen", "target_name")
track.setting(
    "WsfGeoPoint",
    "Location",
    "where it was seen",
    _location,
    lambda each, point: each.set_detail("location", point),
)

status = _declare(model.STATUS, "The state of a system.", message)
_detail(status, "SystemName", "the system's name", "system_name")
_detail(status, "Status", "the system's state", "status")

control = _declare(model.CONTROL, "An order.", message)
_detail(control, "Function", "what is to be done", "function")
_detail(control, "Resource", "what it is to be done with", "resource")
