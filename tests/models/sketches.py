"""Short ways to write the scenarios of these tests."""

from support import simulate

PRELUDE = """
include parts/log.txt
script WsfMessage Make(string type)
   WsfMessage m = WsfMessage(); m.SetType(type); return m;
end_script
script WsfPlatform P(string name) return WsfSimulation.FindPlatform(name); end_script
script WsfExchangeProcessor X(string name)
   return (WsfExchangeProcessor)P(name).Processor("x");
end_script
script Transactor T(string name) return X(name).FindTransactor("t"); end_script
script Container C(string name) return X(name).FindContainer("c"); end_script
script Tender Oil(double quantity, double rate)
   Tender t = Tender(); t.SetItemName("OIL"); t.SetQuantity(quantity); t.SetRate(rate); return t;
end_script
processor TRADER WSF_EXCHANGE_PROCESSOR
   commodity_and_capability_pairing OIL SUPPLY_FUEL
   script void on_exchange_completed(Query q)
      if (q.Requestor() == PLATFORM)
         writeln(TIME_NOW, " ", PLATFORM.Name(), " ", q.Outcome(), " ", q.Quantity());
   end_script
   script void on_request_failed(Query q)
      writeln(TIME_NOW, " ", PLATFORM.Name(), " ", q.Reason());
   end_script
end_processor
"""


def text_of(*pieces):
    return "\n".join([PRELUDE, *pieces])


def run(*pieces, end_time=1000, **settings):
    return simulate(text_of(*pieces), end_time=end_time, **settings)


def platform(name, *pieces):
    return f"platform {name} WSF_PLATFORM\n" + "\n".join(pieces) + "\nend_platform"


def processor(name, type, *pieces):
    return f"add processor {name} {type}\n" + "\n".join(pieces) + "\nend_processor"


def script(name, *pieces):
    return processor(name, "WSF_SCRIPT_PROCESSOR", *pieces)


def delay(name, seconds, *pieces):
    time = f"time_distribution constant time {seconds} sec"
    return processor(name, "WSF_DELAY_PROCESSOR", time, *pieces)


def log(name="log"):
    return processor(name, "LOG")


def comm(settings="", name="radio", type="TRANSCEIVER"):
    return f"add comm {name} WSF_COMM_{type} {settings} end_comm"


def fuel(settings):
    return f"add fuel WSF_FUEL {settings} end_fuel"


def at(seconds, code):
    return f"execute at_time {seconds} sec absolute {code} end_execute"


def send(*types):
    return " ".join(f'PROCESSOR.SendMessage(Make("{type}"));' for type in types)


def on_message(code):
    return f"on_message default script {code} end_script end_on_message"


def observer(event, parameters, code):
    function = f"script void On{event}({parameters}) {code} end_script"
    return f"{function} observer enable {event} On{event} end_observer"


def trader(name, direction, level, capacity, t="", tender="", x="", body="", kind="commodity"):
    """A platform whose processor `x` has a container `c` of OIL and a transactor `t`."""
    container = (
        f"container c {kind} OIL maximum_quantity {capacity} {tender} end_{kind}"
        f" initial_quantity {level} end_container"
    )
    transactor = f"transactor t container_name c {direction} {t} end_transactor"
    return platform(name, body, processor("x", "TRADER", container, transactor, x))


def giver(name="g", level=100, capacity=None, reserves=True, x="", **rest):
    if reserves:
        x += ' on_initialize PROCESSOR.FindTransactor("t").ReserveAll(); end_on_initialize'
    return trader(name, "is_offeror", level, capacity or level, x=x, **rest)


def taker(name="r", capacity=40, level=0, asks=10, x="", **rest):
    if asks is not None:
        x += " " + at(asks, 'PROCESSOR.FindTransactor("t").RequestAll();')
    return trader(name, "is_requestor", level, capacity, x=x, **rest)


def values(result, owner, names):
    return [result.metrics[f"{owner}.{name}"] for name in names.split()]


def fields(result, event, names):
    return [tuple(each[name] for name in names.split()) for each in result.named(event)]
