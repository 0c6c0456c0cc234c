"""An event as a plain sentence."""

from __future__ import annotations

from collections import defaultdict

from afsim_lite.traces.fields import Record, part_of

_MESSAGE = "message {message} ({type})"
_SENTENCES = {
    "SIMULATION_STARTING": "the run started",
    "SIMULATION_COMPLETE": "the run reached its end",
    "PLATFORM_ADDED": "{who} was created, and set itself up",
    "PLATFORM_DELETED": "{who} was deleted",
    "PLATFORM_CAPABILITY_CHANGED": "{who} {gained} the capability {capability}",
    "WAYPOINT_REACHED": "{who} reached waypoint {waypoint} {label}",
    "FUEL_EVENT": "the fuel of {platform} fell to {kind}, with {quantity} kg left",
    "LEVEL_CHANGED": "{stock} of {who} stood at {level}, changing by {slope} a second",
    "COURSE_CHANGED": "{who} took heading {heading} at {speed} m/s",
    "MESSAGE_CREATED": f"{{who}} created {_MESSAGE}",
    "MESSAGE_QUEUED": f"{_MESSAGE} had to wait at {{who}}, making a queue of {{queue_length}}",
    "MESSAGE_PROCESSING_STARTED": f"{{who}} started on {_MESSAGE}{{waited}}, to take {{service}} s",
    "MESSAGE_PROCESSED": f"{{who}} finished with {_MESSAGE}",
    "MESSAGE_IGNORED": f"{{who}} ignored {_MESSAGE}, as `ignore_message` told it to",
    "MESSAGE_DISCARDED": f"{{who}} discarded {_MESSAGE}{{bound_for}}{{because}}",
    "MESSAGE_TRANSMITTED": f"{{who}} sent {_MESSAGE} to {{recipient}}",
    "MESSAGE_RECEIVED": f"{{who}} received {_MESSAGE} from {{sender}}",
    "EXCHANGE_NEGOTIATED": "{offeror} and {requestor} agreed on {quantity} {item}, {pace}",
    "EXCHANGE_COMPLETED": "exchange {exchange} was {outcome} with {quantity} {item} moved{because}",
    "EXCHANGE_REQUEST_FAILED": "the request of {requestor} for {item} failed{because}",
    "DIS_OUTCOME_UNKNOWN": "{partner} may have booked exchange {exchange} otherwise{because}",
    "DIS_PDU_RECEIVED": "{partner} sent its {pdu} over DIS",
    "DIS_PROBLEM": "the DIS link lost a PDU: {problem}",
}
_STEPS = {
    "REQUESTED": "{requestor} asked for {quantity} {item} (exchange {exchange})",
    "OFFERED": "{offeror} offered {quantity} {item}",
    "ACCEPTED": "{requestor} accepted the offer",
    "SUPPLIED": "{offeror} began to supply {requestor}",
    "RECEIVED": "{requestor} began to receive {item}",
    "OFFEROR_COMPLETED": "{offeror} finished the work",
    "REQUESTOR_RESPONDED": "{requestor} confirmed that the work was done",
    "CANCEL": "exchange {exchange} was called off",
}
_REASONS = {
    "MESSAGE_DISCARDED": {
        "off": "it was turned off",
        "servers_busy": "every server was busy and nothing may wait",
        "queue_full": "its queue was full",
        "no_route": "there was no comm to deliver it to",
        "out_of_range": "the recipient was out of range",
    },
    "EXCHANGE_REQUEST_FAILED": {
        "not_reserved": "{nearest} had reserved nothing",
        "empty": "{nearest} had nothing to give",
        "busy": "{nearest} was serving another",
        "too_far": "{nearest} was too far away",
        "no_provider": "no platform that was asked offered it",
        "full": "its container had filled up by the time of the offer",
        "no_answer": "the remote provider did not answer",
        "not_repaired": "the remote provider reported that it had repaired nothing",
    },
    "EXCHANGE_COMPLETED": {
        "script": "a script called Cancel()",
        "separated": "the platforms moved too far apart",
        "empty": "the source ran dry",
        "full": "the receiving container was full",
        "off": "a processor was turned off",
        "deleted": "a platform was deleted",
        "no_answer": "the other side did not answer",
    },
}


def figure(value: float) -> str:
    return f"{value:.12g}"


def place(event: Record) -> str:
    return ".".join(filter(None, part_of(event)))


def sentence(event: Record) -> str:
    name = event["event"]
    template = _STEPS.get(event.get("step", "")) or _SENTENCES.get(name)
    if event.get("step") == "CANCEL" and not event.get("offeror"):
        template = "{requestor} gave up its request (exchange {exchange})"
    if template is None:
        _, is_switch, state = name.partition("_TURNED_")
        who = place(event)
        return f"{who} was turned {state.lower()}" if is_switch else f"{name} {who}".strip()
    words = defaultdict(str, quantity="any amount of")
    for field, value in event.items():
        if value is not None:
            words[field] = figure(value) if isinstance(value, float) else str(value)
    words["who"] = place(event)
    words["gained"] = "gained" if event.get("present") else "lost"
    words["pace"] = f"at {words['rate']} a second" if event.get("rate") else "all at once"
    if event.get("recipient"):
        words["bound_for"] = f" for {words['recipient']}"
    if event.get("wait"):
        words["waited"] = f" after a wait of {words['wait']} s"
    if reason := words["reason"]:
        words["because"] = f" {because(name, reason, words['nearest']) or f'({reason})'}"
    return template.format_map(words).strip()


def because(event: str, reason: str, nearest: str = "") -> str:
    """A reason in plain words, or the empty string if it has none."""
    meaning = _REASONS.get(event, {}).get(reason)
    if meaning is None:
        return ""
    who = f"the nearest offeror, {nearest}," if nearest else "the nearest offeror"
    return f"because {meaning.format(nearest=who)} ({reason})"
