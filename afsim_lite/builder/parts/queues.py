"""The commands of the queue."""

from afsim_lite.builder.random_values import count, or_reference
from afsim_lite.models.queue import UNLIMITED
from afsim_lite.syntax import values
from afsim_lite.syntax.vocabulary import Command

SERVERS = Command(
    "number_of_servers",
    or_reference(values.or_word(values.integer(1), {"infinite": UNLIMITED}), 1),
    "How many messages can be in service at once.",
    UNLIMITED,
)
WAITING = [
    Command(
        "queuing_method",
        values.choice("first_in_first_out", "last_in_first_out", "priority", "none"),
        "Which waiting message a freed server takes; with `none`, nothing waits.",
        "first_in_first_out",
    ),
    Command(
        "queue_limit", count(0), "How many messages may wait; one more is discarded.", UNLIMITED
    ),
]
