"""Messages."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from afsim_lite.kernel.clock import to_seconds
from afsim_lite.models.births import BIRTHS

PLAIN: Final = "WsfMessage"
TRACK: Final = "WsfTrackMessage"
IMAGE: Final = "WsfImageMessage"
VIDEO: Final = "WsfVideoMessage"
STATUS: Final = "WsfStatusMessage"
CONTROL: Final = "WsfControlMessage"

# The type that a message of each class starts with.
INITIAL_TYPES: Final = {
    PLAIN: "WSF_MESSAGE",
    TRACK: "WSF_TRACK_MESSAGE",
    IMAGE: "WSF_IMAGE_MESSAGE",
    VIDEO: "WSF_VIDEO_MESSAGE",
    STATUS: "WSF_STATUS_MESSAGE",
    CONTROL: "WSF_CONTROL_MESSAGE",
}

UNSENT: Final = 0
SIZE_UNSET: Final = -1.0


@final
@mypyc_attr(free_list_len=1)
class Message:
    """Recipients share a message, so nothing changes one in flight: scripts work on copies."""

    def __init__(
        self,
        script_class: str,
        type: str,
        subtype: str = "",
        priority: int = 0,
        size: float = SIZE_UNSET,
        serial: int = UNSENT,
        created: int = 0,
        originator: str = "",
        sender: str = "",
        details: dict[str, object] | None = None,
        aux: dict[str, object] | None = None,
    ) -> None:
        self.script_class = script_class
        self.type = type
        self.subtype = subtype
        self.priority = priority
        self.size = size
        self.serial = serial
        self.created = created
        self.originator = originator
        self.sender = sender
        # What only some classes have, such as `sensor_name`; replaced whole, so copies share it.
        self.details = details
        self.aux = aux
        self.birth = 0  # once it is sent, `serial` tells its age

    def copy(self) -> Message:
        return self.stamped(self.serial, self.created, self.originator, self.sender)

    def stamped(self, serial: int, created: int, originator: str, sender: str) -> Message:
        """A copy with another history."""
        return Message(
            self.script_class,
            self.type,
            self.subtype,
            self.priority,
            self.size,
            serial,
            created,
            originator,
            sender,
            self.details,
            None if self.aux is None else self.aux.copy(),
        )

    def creation_time(self) -> float:
        return to_seconds(self.created)

    def set_type(self, type: str) -> None:
        self.type = type

    def set_subtype(self, subtype: str) -> None:
        self.subtype = subtype

    def set_priority(self, priority: int) -> None:
        self.priority = priority

    def detail(self, name: str, default: object = "") -> object:
        return default if self.details is None else self.details.get(name, default)

    def set_detail(self, name: str, value: object) -> None:
        self.details = {**(self.details or {}), name: value}


def unsent_message(script_class: str) -> Message:
    message = Message(script_class, INITIAL_TYPES[script_class])
    message.birth = BIRTHS.next()
    return message
