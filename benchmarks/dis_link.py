"""What a DIS link costs in real time, when idle and with many moving remote entities.

All traffic is on 127.0.0.1. Each figure leaves out what it takes to start the process.
"""

import argparse
import json
import math
import socket
import tempfile
import threading
import time
from pathlib import Path

from harness import PRODUCT, announce_build, measure, report

from afsim_lite.dis.codec import EntityState, Pdu, encode

HEARTBEAT = 5.0
EARTH_RADIUS = 6378137.0
SCENARIO = """
dis_interface
   unicast 127.0.0.1  receive_port {ours}  send_port {theirs}
   entity_type DIESEL 6:3:0:3:2
end_dis_interface
platform truck WSF_PLATFORM
   add processor needs WSF_EXCHANGE_PROCESSOR
      commodity_and_capability_pairing DIESEL SUPPLY_FUEL
      execute at_interval_of 1 sec PROCESSOR.ClosestPossibleProvider("DIESEL"); end_execute
   end_processor
end_platform
"""


def state_of(number, seconds):
    """An entity on a circle of its own, so that no report agrees with dead reckoning."""
    angle = number + seconds / 50
    east, north = 500.0 * (number % 50), 500.0 * (number // 50)
    return EntityState(
        id=(9, 1 + number // 60_000, 1 + number % 60_000),
        location=(EARTH_RADIUS, east + 1000 * math.cos(angle), north + 1000 * math.sin(angle)),
        velocity=(0.0, -20 * math.sin(angle), 20 * math.cos(angle)),
        dead_reckoning=2,
        capabilities=2,
    )


def publish(wire, port, entities, beats, sent):
    """Spreads the states evenly, which wakes the product most often."""
    wire.recv(2000)
    began = time.monotonic()
    for turn in range(entities * beats):
        seconds = turn * HEARTBEAT / entities
        time.sleep(max(0.0, began + seconds - time.monotonic()))
        datagram = encode(Pdu(7, 1, 0, state_of(turn % entities, seconds)))
        wire.sendto(datagram, ("127.0.0.1", port))
        sent.append(turn)


def linked(entities, beats):
    """The share of a core, the seconds by which the run was late, and the PDUs that it missed."""
    duration = beats * HEARTBEAT + 0.5
    with tempfile.TemporaryDirectory() as folder, socket.socket(type=socket.SOCK_DGRAM) as wire:
        wire.bind(("127.0.0.1", 0))
        wire.settimeout(60)
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        Path(folder, "a.txt").write_text(SCENARIO.format(ours=port, theirs=wire.getsockname()[1]))
        command = [*PRODUCT, "run", "a.txt", "--quiet", "--summary", "a.json", "--end-time"]
        sent = []
        sender = threading.Thread(target=publish, args=(wire, port, entities, beats, sent))
        sender.start()
        whole = measure([*command, duration], cwd=folder)
        sender.join()
        metrics = json.loads(Path(folder, "a.json").read_text())["metrics"]
        start_up = measure([*command, 0], repeats=3, cwd=folder)
    share = max(0.0, whole.cpu_seconds - start_up.cpu_seconds) / duration
    lateness = max(0.0, whole.seconds - start_up.seconds - duration)
    return share, lateness, len(sent) - metrics["dis.pdus_received"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="shrinks the time measured")
    parser.add_argument("--entities", type=int, default=2000)
    arguments = parser.parse_args()
    beats = max(1, round(4 * arguments.scale))
    announce_build()
    report("An idle link", 100 * linked(0, beats)[0], "% of a core", at_most=1)
    share, lateness, missed = linked(arguments.entities, beats)
    what = f"{arguments.entities:,} moving remote entities, 5 s heartbeat"
    report(what, 100 * share, "% of a core", at_most=25)
    report("  behind the wall clock at the end", lateness, "s", at_most=0.5)
    report("  PDUs missed", missed, at_most=0)


if __name__ == "__main__":
    main()
