"""What a trace tells of events that PDUs set off."""

import pytest
from click.testing import CliRunner
from dis_rig import FUEL, Side, at, interface, tanker, truck

from afsim_lite.cli.main import cli
from afsim_lite.dis.codec import DEACTIVATED, RESUPPLY, Type
from afsim_lite.traces.reader import read_trace
from afsim_lite.traces.writer import tracing


def buy(side, diesel=100):
    side.run(2)
    side.from_provider(Type.RESUPPLY_OFFER, diesel=diesel)


def sell(side):
    side.from_customer(Type.SERVICE_REQUEST, RESUPPLY, 100)
    side.run(2)
    side.from_customer(Type.RESUPPLY_RECEIVED, diesel=100)


def traced(tmp_path, platform, play):
    path, side = str(tmp_path / "trace.jsonl"), Side(interface() + platform)
    with tracing(side.simulation, path):
        side.run(0.5)
        side.meet(capabilities=FUEL)
        play(side)
        side.run(3)
        side.meet(appearance=DEACTIVATED)
    return path


def why(path, name):
    seq = next(event["seq"] for event in read_trace(path) if event["event"] == name)
    return CliRunner().invoke(cli, ["trace", "why", path, str(seq)]).stdout


@pytest.mark.parametrize(
    ("play", "event", "pdu"),
    [
        (buy, "EXCHANGE_COMPLETED", "Resupply Offer"),
        (lambda side: buy(side, 0), "EXCHANGE_REQUEST_FAILED", "Resupply Offer"),
        (sell, "EXCHANGE_COMPLETED", "Resupply Received"),
    ],
)
def test_a_step_leads_back_through_the_pdu_to_the_request(tmp_path, play, event, pdu):
    platform = tanker() if play is sell else truck(scripts=at(1, "hose"))
    since_request = why(traced(tmp_path, platform, play), event).partition("asked for")[2]
    assert f"PEER sent its {pdu} over DIS" in since_request
    assert "timer" not in since_request


@pytest.mark.parametrize(
    "event", ["PLATFORM_ADDED", "PLATFORM_CAPABILITY_CHANGED", "PLATFORM_DELETED"]
)
def test_what_an_entity_state_sets_off_comes_from_its_sender(tmp_path, event):
    story = why(traced(tmp_path, tanker(), sell), event)
    assert "PEER sent its Entity State over DIS" in story
    assert "timer" not in story
    assert "creation_time" not in story


def test_stats_name_a_remote_requestor_by_itself(tmp_path):
    stats = CliRunner().invoke(cli, ["trace", "stats", traced(tmp_path, tanker(), sell)]).stdout
    assert "PEER" in stats
    assert "PEER." not in stats
