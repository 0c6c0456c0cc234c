"""Scenario texts for DIS tests, and a simulation whose datagrams the test carries by hand."""

import socket
from collections import deque
from itertools import count

from support import scenario_of

from afsim_lite.builder.simulation import Simulation
from afsim_lite.dis.codec import EntityState, Logistics, Pdu, Supply, decode, encode
from afsim_lite.dis.link import Link

DIESEL, AMMO = (6, 3, 0, 3, 2, 0, 0), (2, 9, 225, 0, 0, 0, 0)
HERE, PEER = (1, 1, 1), (4, 5, 6)
RADIUS = 6378137.0
FUEL, REPAIRS = 2, 8


def interface(extra="", application=1):
    return f"""
    dis_interface
       unicast 127.0.0.1  application {application}
       entity_type DIESEL 6:3:0:3:2  entity_type AMMO 2:9:225  entity_type FIX 6:9
       {extra}
    end_dis_interface
    end_time 10 hr
    """


def trader(name, transactors, stock, extra, scripts):
    return f"""
    platform {name} WSF_PLATFORM
       add processor p WSF_EXCHANGE_PROCESSOR
          commodity_and_capability_pairing DIESEL SUPPLY_FUEL
          commodity_and_capability_pairing AMMO SUPPLY_PAYLOAD
          service_and_capability_pairing FIX VEHICLE_REPAIR
          container tank commodity DIESEL quantity {stock[0]} end_commodity
             initial_quantity {stock[1]} end_container
          container rack commodity AMMO quantity 50 end_commodity
             initial_quantity {stock[2]} end_container
          container work service FIX quantity 1000 end_service
             initial_quantity {stock[3]} end_container
          transactor hose container_name tank {transactors} {extra} end_transactor
          transactor crane container_name rack {transactors} end_transactor
          transactor bench container_name work {transactors} {extra} end_transactor
          {scripts}
       end_processor
    end_platform
    """


def tanker(extra="", scripts="", level=1000):
    return trader("tanker", "is_offeror auto_reserve true", (1e6, level, 50, 1000), extra, scripts)


def truck(extra="", scripts="", capacity=400):
    return trader("truck", "is_requestor", (capacity, 0, 0, 0), extra, scripts)


def at(seconds, transactor, call="RequestAll()"):
    call = f'PROCESSOR.FindTransactor("{transactor}").{call};'
    return f"execute at_time {seconds} sec {call} end_execute\n"


def free_ports(how_many):
    sockets = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(how_many)]
    for each in sockets:
        each.bind(("127.0.0.1", 0))
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


class Side:
    """Stands in for its own socket, and runs in simulated time only."""

    def __init__(self, text):
        scenario = scenario_of(text)
        self.output, self.events, self.outbox, self._inbox = [], [], [], deque()
        self.simulation = Simulation(scenario, write=self.output.append)
        self.world = self.simulation.world
        self.simulation.subscribe(self.events.append)
        self.link = Link(self.world, scenario.dis, self)
        self._stamps = count(2, 2)
        self.run(0)

    def recv(self, _):
        if not self._inbox:
            raise BlockingIOError
        return self._inbox.popleft()

    def sendto(self, datagram, _):
        self.outbox.append(datagram)

    def run(self, until):
        self.simulation.run_until(until)

    def feed(self, *datagrams):
        self._inbox += datagrams
        while self._inbox:
            self.link.read()
            self.run(self.simulation.now)

    def hear(self, body, stamp=None, exercise=1):
        datagram = encode(Pdu(7, exercise, next(self._stamps) if stamp is None else stamp, body))
        self.feed(datagram)
        return datagram

    def meet(self, id=PEER, east=0.0, stamp=None, **fields):
        fields = {"marking": b"PEER", "location": (RADIUS, east, 0.0)} | fields
        return self.hear(EntityState(id, **fields), stamp)

    def from_customer(self, type, code=0, diesel=None, stamp=None):
        return self.hear(Logistics(type, PEER, HERE, code, supplies(diesel)), stamp)

    def from_provider(self, type, code=0, diesel=None, stamp=None):
        return self.hear(Logistics(type, HERE, PEER, code, supplies(diesel)), stamp)

    def sent(self, kind=Logistics):
        """What has gone out since the last look."""
        bodies = [pdu.body for datagram in self.outbox for pdu in decode(datagram)]
        self.outbox.clear()
        return [body for body in bodies if isinstance(body, kind)]

    def metric(self, name):
        return self.simulation.metrics().values[name]

    def fields(self, event, field):
        return [each.fields()[field] for each in self.events if each.kind.name == event]

    def states(self):
        transactors = self.world.created[0].processors["p"].transactors
        return [each.state() for each in transactors.values()]


def supplies(diesel):
    return () if diesel is None else (Supply(DIESEL, diesel),)
