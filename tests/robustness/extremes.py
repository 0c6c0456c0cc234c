"""Scenarios that push one thing as far as their argument says."""


def once(code, time=1):
    return f"execute at_time {time} sec absolute {code} end_execute\n"


def handler(code):
    return f"on_message default script {code} end_script end_on_message"


def processor(name, body, type="WSF_SCRIPT_PROCESSOR"):
    return f"add processor {name} {type} {body} end_processor\n"


def platform(body, name="p"):
    return f"platform {name} WSF_PLATFORM\n{body}\nend_platform\n"


SEND = "PROCESSOR.SendMessage(WsfMessage());"
RESEND = "PROCESSOR.SuppressMessage(); PROCESSOR.SendMessage(MESSAGE);"
ARRIVED = handler('writeln("arrived");')


def link_chain(length, body="", type="WSF_SCRIPT_PROCESSOR"):
    links = (processor(f"n{n}", f"internal_link n{n + 1}", "STEP") for n in range(length))
    ends = processor("first", f"internal_link n0 {once(SEND)}") + processor(f"n{length}", ARRIVED)
    return f"processor STEP {type} {body} end_processor\n" + platform(ends + "".join(links))


def fan_out(levels, time=1):
    """Each level doubles the messages, without a loop or a script."""
    parts = [processor("a0", f"internal_link a1 internal_link b1 {once(SEND, time)}")]
    for n in range(1, levels + 1):
        links = f"internal_link a{n + 1} internal_link b{n + 1}" if n < levels else ""
        parts += [processor(f"a{n}", links), processor(f"b{n}", links)]
    return platform("".join(parts), "fan")


def deletion_cascade(count):
    return f"""platform p WSF_PLATFORM count {count} end_platform
    script void PlatformDeleted(WsfPlatform gone)
       WsfPlatform next = WsfSimulation.FindPlatform(gone.Index() + 1);
       if (next.IsValid()) next.DeletePlatform(); else writeln("arrived");
    end_script
    observer enable PLATFORM_DELETED end_observer
    {once("WsfSimulation.FindPlatform(1).DeletePlatform();")}"""


def switching_observers(calls_between=0):
    return f"""{platform(processor("q", ""))}
    script void Flip(WsfProcessor part, int calls)
       if (calls > 0) Flip(part, calls - 1);
       else if (part.IsTurnedOn()) part.TurnOff();
       else part.TurnOn();
    end_script
    script void Again(WsfProcessor part) Flip(part, {calls_between}); end_script
    observer enable PROCESSOR_TURNED_ON Again enable PROCESSOR_TURNED_OFF Again end_observer
    {once('WsfSimulation.FindPlatform(1).Processor("q").TurnOff();')}"""


def echoing_observer():
    return f"""{platform(processor("a", f"internal_link b {once(SEND)}") + processor("b", ""))}
    script void MessageProcessed()
       WsfSimulation.FindPlatform(1).Processor("a").SendMessage(WsfMessage());
    end_script
    observer enable MESSAGE_PROCESSED end_observer"""


def long_queue(length):
    sender = processor("a", "internal_link b " + once(f"for (int i = 0; i < {length}; i++) {SEND}"))
    server = "number_of_servers 1 time_distribution constant time 1 hr"
    return platform(sender + processor("b", server, "WSF_DELAY_PROCESSOR"))


def radio_chain(length):
    """One message goes from each platform to the next, in no time."""
    relay = f"""
       int next = PLATFORM.Index() + 1;
       if (next > {length}) writeln("arrived");
       else PLATFORM.Comm("radio").SendMessage(MESSAGE, WsfSimulation.FindPlatform(next).Name());"""
    start = 'WsfPlatform p = WsfSimulation.FindPlatform(1); p.Comm("radio").SendMessage(WsfMessage(), WsfSimulation.FindPlatform(2).Name());'
    radio = "add comm radio WSF_COMM_TRANSCEIVER internal_link relay end_comm\n"
    return platform(f"count {length} {radio}" + processor("relay", handler(relay))) + once(start)


def convoy(length):
    follow = "if (PLATFORM.Index() > 1) PLATFORM.GoToPlatform(WsfSimulation.FindPlatform(PLATFORM.Index() - 1));"
    orders = once("WsfSimulation.FindPlatform(1).GoToSpeed(5);", 2)
    orders += once('WsfSimulation.FindPlatform(1).DeletePlatform(); writeln("arrived");', 3)
    return platform(f"count {length} add mover WSF_GROUND_MOVER end_mover {once(follow)}") + orders


def sensors(count, start=0):
    radar = "add sensor radar WSF_GEOMETRIC_SENSOR frame_time 1 sec internal_link sink end_sensor\n"
    radar += once('PLATFORM.Sensor("radar").TurnOn();', start)
    return platform(f"count {count}", "target") + platform(radar + processor("sink", ""), "eye")


def ticking(seconds):
    """Many quick events, and then none."""
    source = f"interval 1 msec maximum_count {seconds * 1000} internal_link sink"
    return platform(
        processor("tick", source, "LITE_MESSAGE_SOURCE") + processor("sink", ""), "clock"
    )
