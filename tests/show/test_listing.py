import re

import pytest
from click.testing import CliRunner
from support import CASES, SCENARIOS, simulate

from afsim_lite.cli.main import cli

RELAYS = """\
processor SLOW WSF_DELAY_PROCESSOR
   time_distribution constant time 5 sec
   number_of_servers 1
end_processor
platform_type RELAY WSF_PLATFORM
   side blue  commander SELF
   processor hold SLOW internal_link old end_processor
   processor old WSF_SCRIPT_PROCESSOR end_processor
end_platform_type
platform relay-1 RELAY
   side red  commander other
   edit processor hold number_of_servers 2 clear_internal_links end_processor
end_platform
edit platform relay-1 delete processor old end_platform
platform other RELAY end_platform
"""


@pytest.fixture
def show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments, status=0):
        (tmp_path / "a.txt").write_text(text, encoding="utf-8")
        done = CliRunner().invoke(cli, ["show", "a.txt", *arguments])
        assert done.exit_code == status, done.stderr
        return done

    return run


def lines(done):
    return [" ".join(line.split()) for line in done.stdout.splitlines()]


def test_inheritance_and_edits_with_their_places(show):
    assert lines(show(RELAYS, "--platform", "relay-1")) == [
        "platform relay-1 WSF_PLATFORM # a.txt:10, of type RELAY",
        "side red # a.txt:11",
        "commander other # a.txt:11",
        "# position 0n 0e # default",
        "add processor hold WSF_DELAY_PROCESSOR # a.txt:7, from RELAY, of type SLOW",
        "time_distribution constant time 5 sec # a.txt:2, from SLOW",
        "number_of_servers 2 # a.txt:12, by an edit",
        "# queuing_method first_in_first_out # default",
        "# queue_limit unlimited # default",
        "end_processor",
        "end_platform",
    ]


def test_variables_are_shown_with_the_value_that_they_had(show, tmp_path):
    (tmp_path / "unit.txt").write_text(
        "platform $<NAME>$ WSF_PLATFORM altitude # how high\n $<HIGH>$ /* up */ $<UNIT:m>$\n"
        'side "the $<NAME>$ side" end_platform'
    )
    text = "".join(f"$define NAME p{n}\n$define HIGH {n}00\ninclude unit.txt\n" for n in (1, 2))
    shown = lines(show(text, "-D", "UNIT=ft"))
    assert [each for each in shown if each.startswith(("altitude", "side"))] == [
        "altitude 100 ft # unit.txt:1",
        'side "the p1 side" # unit.txt:3',
        "altitude 200 ft # unit.txt:1",
        'side "the p2 side" # unit.txt:3',
    ]


FLEET = (
    "platform truck WSF_PLATFORM count 500 end_platform edit platform truck-7 side x end_platform"
)


def test_a_fleet_is_shown_once_and_an_edited_member_apart(show):
    shown = lines(show(FLEET))
    assert shown[0] == "# 499 alike: truck-1 to truck-6, truck-8 to truck-500"
    assert [each.split()[1] for each in shown if each.startswith("platform")] == [
        "truck",
        "truck-7",
    ]
    assert lines(show(FLEET, "--platform", "truck")) == shown
    member = show(FLEET, "--platform", "truck-9").stdout
    assert member.startswith("platform truck-9 ")
    assert "count" not in member


@pytest.mark.parametrize(
    ("name", "said"), [("relay1", "did you mean `relay-1`?"), ("RELAY", "is a type")]
)
def test_a_wrong_platform(show, name, said):
    assert said in show(RELAYS, "--platform", name, status=2).stderr


def test_errors_stop_it_but_what_is_not_simulated_does_not(show):
    done = show("platform p WSF_PLATFORM frobnicate 1\nend_platform", status=1)
    assert "frobnicate" in done.stderr
    assert done.stdout == ""
    done = show("platform p WSF_PLATFORM add mover WSF_SPACE_MOVER end_mover end_platform")
    assert "# mover WSF_SPACE_MOVER # a.txt:1, not simulated" in lines(done)


@pytest.mark.parametrize("route", ["route position 2n 0e end_route", "use_route far"])
def test_only_the_route_that_is_followed(show, route):
    base = "route far position 2n 0e end_route platform p WSF_PLATFORM {} {} end_platform"
    mover = "add mover WSF_AIR_MOVER route position 1n 0e end_route end_mover"
    assert "1n 0e" not in show(base.format(mover, route)).stdout
    shown = show(base.format(route, mover)).stdout
    assert "1n 0e" in shown
    assert not re.search("2n|far", shown)


def test_names_stay_text(show):
    given = 'platform "[b]\x1b[2J x" WSF_PLATFORM side \x1b]0;t\x07 end_platform'
    text = show(given, "--encoding", "utf-8").stdout
    assert 'platform "[b]\\x1b[2J x"' in text
    assert "\x1b" not in text
    assert "\x07" not in text


@pytest.mark.parametrize(
    ("edit", "capacity", "level", "rate"),
    [
        ("commodity W quantity 50 end_commodity", "quantity 50", 30, 2),
        ("commodity W maximum_quantity 70 rate 4 end_commodity", "maximum_quantity 70", 30, 4),
        ("initial_quantity 5", "maximum_quantity 100", 5, 2),
    ],
)
def test_an_edited_container_has_one_tender(show, edit, capacity, level, rate):
    text = f"""platform p WSF_PLATFORM add processor x WSF_EXCHANGE_PROCESSOR
        container c commodity W maximum_quantity 100 quantity 30 rate 2 end_commodity end_container
        edit container c {edit} end_container end_processor end_platform"""
    shown = [each.split(" #")[0] for each in lines(show(text))]
    assert shown[shown.index("container c") + 1 : shown.index("end_container")] == [
        "commodity W",
        capacity,
        f"rate {rate}",
        "end_commodity",
        f"initial_quantity {level}",
    ]


@pytest.mark.parametrize(
    "case",
    [
        "messages/select_and_route",
        "messages/command_chain",
        "messages/priority",
        "exchange/refuel",
        "exchange/shared_container",
        "world/fuel_and_refuel",
        "world/route",
    ],
)
def test_what_is_shown_runs_as_the_original_does(case):
    path = CASES / f"{case}.txt"
    text = path.read_text(encoding="utf-8")
    shown = CliRunner().invoke(cli, ["show", str(path)]).stdout
    end_time = "".join(re.findall("^end_time.*", text, re.MULTILINE))
    original = simulate(text.replace("../parts", "parts"))
    assert simulate(shown + end_time).metrics == original.metrics


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_every_setting_of_a_bundled_scenario_points_at_its_line(path):
    done = CliRunner().invoke(cli, ["show", str(path)])
    assert done.exit_code == 0
    source = path.read_text(encoding="utf-8").splitlines()
    noted = re.findall(rf"(?m)^ *(?:add )?(\w+).*# {re.escape(str(path))}:(\d+)", done.stdout)
    assert noted
    for word, line in noted:
        assert word.removeprefix("initial_") in source[int(line) - 1]
