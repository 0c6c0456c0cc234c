"""What `dis_interface` accepts, and what it does to a socket. No real socket is made here."""

import socket
from unittest.mock import MagicMock, call

import pytest
from click.testing import CliRunner
from dis_rig import truck
from support import afsim_lite, problems, scenario_of

from afsim_lite import Run
from afsim_lite.cli.main import cli

FAR = [
    "unicast 192.0.2.1",
    "unicast 0.0.0.0",
    "broadcast 192.0.2.255",
    "multicast 239.1.2.3 127.0.0.1",
]


def block(text):
    return f"dis_interface {text}\nend_dis_interface platform a WSF_PLATFORM end_platform end_time 0 s\n"


@pytest.fixture(autouse=True)
def constructor(monkeypatch):
    """Records what would be done, so that nothing can leave even if a guard is wrong."""
    fake = MagicMock()
    fake.return_value.__enter__.return_value = fake.return_value
    fake.return_value.__exit__.return_value = False
    monkeypatch.setattr(socket, "socket", fake)
    return fake


def calls_for(text, constructor, **settings):
    with Run(scenario_of(block(text)), **settings) as run:
        run.finish()
    wire = constructor.return_value
    wire.__exit__.assert_called_once()
    return wire.mock_calls, {each.args[1] for each in wire.sendto.call_args_list}


@pytest.mark.parametrize("address", FAR)
def test_only_loopback_is_allowed_by_default(address, constructor, tmp_path):
    path, trace = tmp_path / "far.txt", tmp_path / "kept.jsonl"
    path.write_text(block(address))
    trace.write_text("earlier")
    done = CliRunner().invoke(cli, ["run", str(path), "--trace", str(trace)])
    assert done.exit_code == 1
    assert "far.txt:1" in done.stderr
    assert "--allow-network" in done.stderr
    assert (constructor.mock_calls, trace.read_text()) == ([], "earlier")
    assert CliRunner().invoke(cli, ["run", str(path), "--allow-network"]).exit_code == 0
    constructor.assert_called_once()


def test_loopback_binds_to_loopback_and_does_not_share_its_port(constructor):
    calls, destinations = calls_for("unicast localhost port 3005 send_port 3006", constructor)
    assert call.bind(("127.0.0.1", 3005)) in calls
    assert call.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1) not in calls
    assert destinations == {("127.0.0.1", 3006)}


def test_broadcast(constructor):
    calls, destinations = calls_for("broadcast 192.0.2.255", constructor, allow_network=True)
    assert call.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1) in calls
    assert call.bind(("", 3000)) in calls
    assert destinations == {("192.0.2.255", 3000)}


def test_multicast(constructor):
    text = "multicast 239.1.2.3 192.0.2.7 receive_port 4000"
    calls, destinations = calls_for(text, constructor, allow_network=True)
    interface = bytes([192, 0, 2, 7])
    membership = bytes([239, 1, 2, 3]) + interface
    assert call.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership) in calls
    assert call.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, interface) in calls
    assert call.bind(("", 4000)) in calls
    assert destinations == {("239.1.2.3", 3000)}


def test_the_header_follows_the_settings(constructor):
    calls_for("unicast 127.0.0.1 protocol_version 6 exercise 9 site 3 application 4", constructor)
    datagram = constructor.return_value.sendto.call_args.args[0]
    assert (datagram[:2].hex(), datagram[12:18].hex()) == ("0609", "000300040001")


def test_a_failure_to_send_is_counted_and_not_fatal(constructor):
    constructor.return_value.sendto.side_effect = OSError(101, "Network is unreachable")
    with Run(scenario_of(block("unicast 127.0.0.1"))) as run:
        run.finish()
    assert run.metrics()["dis.send_failures"] == 2


def test_without_an_address_no_socket_opens_and_the_run_is_not_paced(constructor):
    text = block("entity_type UNUSED 1:2") + "end_time 100 hr"
    assert problems(text, "warning") == []
    with Run(scenario_of(text)) as run:
        run.finish()
    assert (run.now, constructor.mock_calls) == (360_000, [])


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("unicast example.org", "an address"),
        ("unicast 239.1.2.3", "an address"),
        ("multicast 127.0.0.1 127.0.0.1", "multicast group"),
        ("port 65536", "from 1 to 65535"),
        ("port 30.5", "whole number"),
        ("protocol_version 5", "from 6 to 7"),
        ("entity_type A 1:256", "cannot take"),
        ("entity_type A 1:1:1:1:1:1:1:1", "seven numbers"),
        ("heartbeat_timer 0 sec", "more than zero"),
        ("dis_exchange wire_unit OIL 2 kg end_dis_exchange", "no `entity_type`"),
    ],
)
def test_mistakes(text, word):
    [problem] = problems(block(text))
    assert word in problem["message"]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (
            block("unicast 127.0.0.1 entity_type AMMO 2 entity_type FIX 3") + truck(),
            "`DIESEL` has no",
        ),
        (block("unicast 127.0.0.1") + "non-realtime", "`non-realtime` has no effect"),
        ("clock_rate 2", "`clock_rate` has no effect"),
    ],
)
def test_warnings(text, word):
    [warning] = problems(text, "warning")
    assert word in warning["message"]


def test_a_study_refuses_a_link(tmp_path):
    (tmp_path / "link.txt").write_text(block("unicast 127.0.0.1"))
    done = afsim_lite("study", "link.txt", "--out", "results", cwd=tmp_path)
    assert done.returncode == 1
    assert "link.txt:1: a study cannot open a DIS link" in done.stderr
    assert not (tmp_path / "results").exists()


def test_two_items_may_not_share_an_entity_type_but_other_names_may():
    def found(ammo):
        types = "entity_type DIESEL 6:3 entity_type FIX 3 entity_type UNUSED 6:3"
        return problems(block(f"{types}\nentity_type AMMO {ammo}") + truck())

    clean = found("2")
    assert not any("entity_type" in each["message"] for each in clean)
    [problem] = [each for each in found("6:3:0") if each not in clean]
    assert "`AMMO` has the same `entity_type` as `DIESEL`" in problem["message"]
    assert (problem["severity"], problem["line"]) == ("error", 2)
