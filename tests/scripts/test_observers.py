"""Observer scripts: every event, any prefix of its parameters, and selection by subclass."""

from collections import Counter

import pytest
from scripts.programs import only_error, output
from support import SCENARIOS, simulate

from afsim_lite.models.events import EVENTS

OBSERVABLE = [kind for kind in EVENTS.values() if kind.is_observable]
USES = {"int": "{}++", "string": "{}.Length()", "bool": "{} = true", "WsfMessage": "{}.Type()"}
USES |= {"Query": "{}.ItemName()"}
TRAFFIC = """end_time 10 sec
platform a WSF_PLATFORM
   add comm radio WSF_COMM_TRANSCEIVER transfer_rate 8 bits/sec end_comm
   add processor slow WSF_DELAY_PROCESSOR
      number_of_servers 1 time_distribution constant time 1 sec
      external_link platform b via radio
   end_processor
   add processor out WSF_SCRIPT_PROCESSOR internal_link slow
      execute at_time 1 sec
         WsfMessage m = WsfMessage(); m.SetType("PING"); m.SetSizeInBytes(2);
         PROCESSOR.SendMessage(m); PROCESSOR.SendMessage(m);
      end_execute
   end_processor
end_platform
platform b WSF_PLATFORM add comm ear WSF_COMM_TRANSCEIVER end_comm
   execute at_time 8 sec
      PLATFORM.Comm("ear").TurnOff(); PLATFORM.Comm("ear").TurnOn(); PLATFORM.DeletePlatform();
   end_execute
end_platform
"""


def observed(event, parameters, code):
    script = f"script void See({parameters}) {code} end_script"
    return f"{TRAFFIC} {script} observer enable {event} See end_observer"


@pytest.mark.parametrize("path", [None, *SCENARIOS], ids=lambda path: path and path.stem)
def test_every_prefix_hears_every_event(path):
    text = TRAFFIC if path is None else path.read_text("utf-8")
    for kind in OBSERVABLE:
        for count in range(len(kind.parameters) + 1):
            types = list(enumerate(kind.parameters[:count]))
            parameters = ", ".join(f"{type} p{n}" for n, type in types)
            uses = "".join(USES.get(type, "{}.Name()").format(f"p{n}") + ";" for n, type in types)
            name = f"{kind.name}_{count}"
            text += f'\nscript void {name}({parameters}) {uses} writeln("{name}"); end_script'
            text += f" observer enable {kind.name} {name} end_observer"
    result = simulate(text, events=True, end_time=15_000 if path and "refuel" in path.stem else 600)
    heard = Counter(result.lines)
    for kind in OBSERVABLE:
        for count in range(len(kind.parameters) + 1):
            assert heard[f"{kind.name}_{count}"] == len(result.named(kind.name)), kind.name


@pytest.mark.parametrize(
    ("declared", "expected"),
    [("WsfPlatformPart", "slow1 radio1"), ("WsfComm", "radio1"), ("WsfDelayProcessor", "slow1")],
)
def test_subclass_selects_parts(declared, expected):
    parameters = f"{declared} part, WsfMessage m, int length"
    text = observed("MESSAGE_QUEUED", parameters, 'write(part.Name(), length, " ");')
    assert output(text) == expected


def test_received_gives_sender_then_receiver_and_a_copy():
    code = 'writeln(from.Name(), to.Name(), m.Type(), TIME_NOW); m.SetType("X");'
    text = observed("MESSAGE_RECEIVED", "WsfComm from, WsfComm to, WsfMessage m", code)
    assert output(text).split() == ["radioearPING4", "radioearPING6"]


def test_default_name_and_disable():
    text = f"{TRAFFIC} script void PlatformAdded(WsfPlatform p) write(p.Name()); end_script"
    assert output(f"{text} observer enable PLATFORM_ADDED end_observer") == "ab"
    assert not output(f"{text} observer enable PLATFORM_ADDED disable PLATFORM_ADDED end_observer")


def test_mistakes():
    assert "do not fit" in only_error(observed("PLATFORM_ADDED", "string name", ""))[1]
    assert "PLATFORM_ADDED" in only_error(observed("PLATFORM_ADED", "", ""))[1]
    assert "PlatformAdded" in only_error("observer enable PLATFORM_ADDED end_observer")[1]
