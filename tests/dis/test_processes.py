"""Whole processes over real sockets, all on 127.0.0.1."""

import json
import select
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from dis_rig import PEER, free_ports, interface, truck
from support import ROOT, afsim_lite

from afsim_lite.dis.codec import DEACTIVATED, EntityState, Pdu, Type, decode, encode

HERE = Path(__file__).parent
PATIENCE = 120
# No time-out can strike, however slow the machine, and the tanker goes when its customer has.
PATIENT = "end_time 100 hr  dis_interface entity_time_out 100 hr end_dis_interface\n"
ENDINGS = {
    "tanker": """
        edit platform tanker edit processor supply
           edit transactor hose time_out_clock_interval 100 hr end_transactor
        end_processor end_platform
        script void Gone(WsfPlatform p) WsfSimulation.Terminate(); end_script
        observer enable PLATFORM_DELETED Gone end_observer""",
    "customer": """
        edit platform truck edit processor needs
           edit transactor filler time_out_clock_interval 100 hr end_transactor
        end_processor end_platform""",
}


@pytest.fixture
def start(tmp_path):
    started = []

    def process(*command):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(list(map(str, command)), cwd=tmp_path, **pipes))
        return started[-1]

    yield process
    for each in started:
        each.kill()
        each.communicate()


@pytest.fixture
def product(start):
    return lambda *arguments: start(sys.executable, "-m", "afsim_lite", "run", *arguments)


@pytest.fixture
def example(product, tmp_path):
    """Starts one of the two examples, and gives a function that waits for its metrics."""

    def begin(name, tanker_port, customer_port):
        (tmp_path / f"{name}.txt").write_text(PATIENT + ENDINGS[name])
        process = product(
            *(ROOT / "scenarios" / f"dis_{name}.txt", f"{name}.txt", "--summary", f"{name}.json"),
            *("-D", "RATE=20", "-D", f"TANKER_PORT={tanker_port}"),
            *("-D", f"CUSTOMER_PORT={customer_port}", "--trace", f"{name}.jsonl"),
        )

        def metrics():
            _, errors = process.communicate(timeout=PATIENCE)
            assert process.returncode == 0, errors
            assert "unknown outcomes" in errors
            return json.loads((tmp_path / f"{name}.json").read_text())["metrics"]

        metrics.process = process
        return metrics

    return begin


@pytest.fixture
def wire():
    with socket.socket(type=socket.SOCK_DGRAM) as each:
        each.bind(("127.0.0.1", 0))
        each.settimeout(PATIENCE)
        yield each


def assert_conserved(tanker, customer):
    assert (customer["truck.needs.tank.level"], customer["truck.needs.gearbox.level"]) == (400, 1)
    assert tanker["tanker.supply.bowser.level"] + customer["truck.needs.tank.level"] == 6050
    assert tanker["tanker.supply.spares.level"] == 4


def test_the_two_examples_trade_and_their_traces_can_be_read(example, tmp_path):
    ports = free_ports(2)
    tanker, customer = example("tanker", *ports), example("customer", *ports)
    assert_conserved(tanker(), customer())
    for trace in ("tanker.jsonl", "customer.jsonl"):
        assert afsim_lite("trace", "report", trace, "page.html", cwd=tmp_path).returncode == 0
        assert (
            "DIESEL" in afsim_lite("trace", "follow", trace, "--exchange", 1, cwd=tmp_path).stdout
        )


def test_through_a_relay_that_doubles_delays_and_drops(example, wire):
    tanker_port, customer_port = free_ports(2)
    relay = wire.getsockname()[1]
    tanker, customer = (
        example("tanker", tanker_port, relay),
        example("customer", relay, customer_port),
    )
    to_drop, late = {Type.REPAIR_COMPLETE}, {tanker_port: [], customer_port: []}
    for _ in range(PATIENCE * 100):
        if tanker.process.poll() is not None:
            break
        if not select.select([wire], [], [], 0.05)[0]:
            continue
        datagram, (_, sender) = wire.recvfrom(2000)
        port = tanker_port + customer_port - sender
        if datagram[2] in to_drop:
            to_drop.remove(datagram[2])
            continue
        for each in [datagram, *late[port], b"noise"]:
            wire.sendto(each, ("127.0.0.1", port))
        late[port] = [datagram]
    seller, buyer = tanker(), customer()
    assert_conserved(seller, buyer)
    assert not to_drop
    assert min(seller["dis.duplicates"], seller["dis.malformed"], buyer["dis.malformed"]) > 0


@pytest.fixture
def open_dis(start):
    if not shutil.which("node"):
        pytest.skip("the independent peer needs Node")
    if not (HERE / "node_modules" / "open-dis").exists():
        pytest.skip("the independent peer needs `npm install --no-package-lock` in tests/dis")

    def heard(*arguments):
        output, errors = start("node", HERE / "peer.js", *arguments).communicate(timeout=PATIENCE)
        assert not errors
        return json.loads(output)

    return heard


def test_selling_to_open_dis(open_dis, example):
    ours, theirs = free_ports(2)
    tanker = example("tanker", ours, theirs)
    state = {"marking": "tanker", "capabilities": 10, "country": 225}
    assert open_dis("customer", theirs, ours) == state | {"offered": 500.5, "repair": 1}
    metrics = tanker()
    assert metrics["tanker.supply.bowser.level"] == 6000 - 400.25
    assert metrics["tanker.supply.spares.level"] == 4


def test_buying_from_open_dis(open_dis, example):
    ours, theirs = free_ports(2)
    customer = example("customer", theirs, ours)
    state = {"marking": "truck", "capabilities": 0, "country": 225}
    trade = {"requested": 350, "category": 3, "received": 350, "result": 1}
    assert open_dis("provider", theirs, ours) == state | trade
    metrics = customer()
    assert (metrics["truck.needs.tank.level"], metrics["truck.needs.gearbox.level"]) == (400, 1)


def test_a_port_in_use_is_a_clear_error(wire, tmp_path):
    port = wire.getsockname()[1]
    (tmp_path / "a.txt").write_text(interface(f"port {port}"))
    done = afsim_lite("run", "a.txt", cwd=tmp_path)
    assert done.returncode == 1
    assert f"a.txt:3: UDP port {port} is already in use" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_a_waiting_run_has_shown_everything_and_signs_off_at_ctrl_c(product, wire, tmp_path):
    [port] = free_ports(1)
    ports = f"receive_port {port} send_port {wire.getsockname()[1]} heartbeat_timer 5 hr"
    (tmp_path / "a.txt").write_text(interface(ports) + truck())
    process = product("a.txt", "--trace", "a.jsonl")
    wire.recv(2000)
    wire.sendto(encode(Pdu(7, 1, 0, EntityState(PEER, marking=b"GUEST"))), ("127.0.0.1", port))
    assert any("PLATFORM_ADDED GUEST" in line for line in process.stdout)
    assert "GUEST" in (tmp_path / "a.jsonl").read_text()
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == 130
    assert [pdu.body.appearance for pdu in decode(wire.recv(2000))] == [DEACTIVATED]
