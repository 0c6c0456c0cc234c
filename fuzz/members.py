"""The script library: well-typed calls with awkward arguments, from timers and from callbacks."""

import re
from collections import defaultdict

from afsim_lite.models.events import EVENTS
from afsim_lite.scripts.classes import CLASSES
from fuzz.scenarios import attempt

__all__ = ["attempt", "inputs"]

# Calls are put at each `@`.
STAGE = """
script_variables
   WsfMessage message = WsfMessage(); FileIO file = FileIO(); Tender tender = Tender();
end_script_variables
execute at_time 0 sec tender.SetItemName("OIL"); end_execute
route lap position 0n 0e speed 50 m/s position 0n 0.001e end_route
platform unit WSF_PLATFORM count 3 commander unit-1
   add mover WSF_AIR_MOVER end_mover
   add fuel WSF_FUEL initial_quantity 9 kg consumption_rate 1 kg/s bingo_quantity 5 kg
      on_bingo @ end_on_bingo
   end_fuel
   add sensor eye WSF_GEOMETRIC_SENSOR on frame_time 4 sec internal_link desk end_sensor
   add comm radio WSF_COMM_TRANSCEIVER transfer_rate 9 bits/sec propagation_speed 9 m/s
      internal_link desk
   end_comm
   add processor desk WSF_DELAY_PROCESSOR number_of_servers 1 queuing_method priority
      time_distribution constant time 1 sec
      on_message default script @ end_script end_on_message
   end_processor
   add processor trade WSF_EXCHANGE_PROCESSOR internal_link desk
      container tank commodity OIL maximum_mass_quantity 90 kg end_commodity
         initial_mass_quantity 40 kg
      end_container
      container can commodity OIL maximum_mass_quantity 20 kg end_commodity end_container
      container well commodity OIL maximum_quantity unlimited end_commodity
         initial_quantity unlimited
      end_container
      transactor hose container_name tank is_offeror exclusive_hook_to_fuel mass_rate 3 kg/s
         auto_reserve true proximity_limit 90 m cancel_on_separation true
      end_transactor
      transactor probe container_name can is_requestor wait_in_line true end_transactor
      script void on_request_failed(Query q) @ end_script
      on_update @ end_on_update
      on_initialize @ end_on_initialize
      execute at_time 1 sec PROCESSOR.FindTransactor("probe").RequestAll(); @ end_execute
      execute at_interval_of 3 sec @ end_execute
   end_processor
   script void Later() @ end_script
   on_arrival @ end_on_arrival
   execute at_time 2 sec @ end_execute
end_platform
script void Watch() @ end_script
observer enable EVENT Watch end_observer
end_time 12 sec
"""
NAMES = ("", "unit-1", "unit-2", "radio", "desk", "OIL", "lap", "Later", "default", "in", "x" * 300)
UNIT = "WsfSimulation.FindPlatform(#)"
TRADE = f'((WsfExchangeProcessor){UNIT}.Processor("trade"))'
DOUBLES = ("0.0", "1.0", "0.001", "90.0", "-1.0", "5e-324", "1e-200", "1e18", "1.7e308")
UNLIMITED = f'{UNIT}.FindContainer("well").MaximumQuantity()'
LEAVES = {
    "int": ["0", "1", "2", "3", "-1", "9223372036854775807", "(-9223372036854775807 - 1)"],
    "double": [*DOUBLES, UNLIMITED, f"-{UNLIMITED}"],
    "bool": ["true", "false"],
    "string": [f'"{each}"' for each in NAMES],
    "WsfPlatform": [UNIT],
    "WsfProcessor": [TRADE, f'{UNIT}.Processor("desk")'],
    "WsfPlatformPart": [TRADE, f'{UNIT}.Processor("desk")', f'{UNIT}.Comm("radio")'],
    "WsfExchangeProcessor": [TRADE],
    "WsfComm": [f'{UNIT}.Comm("radio")'],
    "WsfFuel": [f"{UNIT}.Fuel()"],
    "WsfSensor": [f'{UNIT}.Sensor("eye")'],
    "Transactor": [f'{UNIT}.FindTransactor("{each}")' for each in ("hose", "probe")],
    "Container": [f'{UNIT}.FindContainer("{each}")' for each in ("tank", "can", "well")],
    "WsfGeoPoint": [f"{UNIT}.Location()"],
    "WsfMessage": ["message"],
    "WsfTrackMessage": ["WsfTrackMessage()"],
    "Tender": ["tender"],
    "FileIO": ["file"],
}


def inputs(random):
    events = [name for name, kind in EVENTS.items() if kind.is_observable]
    giving = _members_by_result()
    effects = giving["void"] * 2 + giving["bool"] + giving["double"] + giving["int"]

    def value(type, depth):
        if depth and giving[type] and random.random() < 0.2:
            return call(*random.choice(giving[type]), depth - 1)
        return random.choice(LEAVES[type]).replace("#", random.choice("123"))

    def call(owner, member, depth):
        is_named = owner.is_global or member.is_static
        receiver = owner.name if is_named else value(owner.name, depth)
        arguments = ", ".join(value(each.type.name, depth) for each in member.parameters)
        return f"{receiver}.{member.name}({arguments})"

    def calls(_):
        count = random.choice((0, 0, 0, 1, 1, 2))
        return " ".join(f"{call(*random.choice(effects), 2)};" for _ in range(count))

    while True:
        stage = STAGE.replace("EVENT", random.choice(events))
        yield re.sub("@", calls, stage).encode()


def _members_by_result():
    giving = defaultdict(list)
    for owner in CLASSES.values():
        for member in (each for overloads in owner.members.values() for each in overloads):
            has_receiver = owner.is_global or member.is_static or owner.name in LEAVES
            if has_receiver and all(each.type.name in LEAVES for each in member.parameters):
                giving[member.returns.name].append((owner, member))
    return giving
