import json
import re
import shutil
import subprocess

import pytest
from click.testing import CliRunner
from support import CASES, SCENARIOS

from afsim_lite.cli.main import cli

needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
CHAIN = CASES / "messages" / "command_chain.txt"


def graph(path, *arguments):
    done = CliRunner().invoke(cli, ["show", "--graph", str(path), *arguments])
    assert done.exit_code == 0, done.stderr
    return done.stdout


def arrows(text):
    """As (platform.part, platform.part, label)."""
    names, found, platform = {}, set(), ""
    for line in text.splitlines():
        label = re.search(r'label="([^"\\]*)', line)
        label = label[1] if label else ""
        if ends := re.match(r" *(n\d+) -> (n\d+)", line):
            found.add((names[ends[1]], names[ends[2]], label))
        elif node := re.match(r"( *)(n\d+) ", line):
            names[node[2]] = f"{platform}.{label}" if len(node[1]) > 2 else label
        elif "graph [label" in line:
            platform = label
    return found


def drawn_texts(text):
    done = subprocess.run(["dot", "-Tjson"], input=text, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    things = json.loads(done.stdout)["objects"]
    return [step["text"] for each in things for step in each.get("_ldraw_", []) if "text" in step]


def test_recipients_are_resolved():
    found = arrows(graph(CHAIN))
    assert {each for each in found if each[0].endswith("radio") and each[1].endswith("radio")} == {
        ("mid.radio", "hq.radio", "commander"),
        ("a.radio", "mid.radio", "commander"),
        ("b.radio", "mid.radio", "commander"),
        ("a.radio", "b.radio", "peers"),
    }
    assert ("a.source", "a.radio", "") in found
    assert ("hq.router", "hq.up", "sender subordinate") in found


def test_one_platform_with_its_neighbours():
    found = arrows(graph(CHAIN, "--platform", "hq"))
    assert ("mid.radio", "hq.radio", "commander") in found
    assert all("hq." in tail + head for tail, head, _ in found)


def test_who_supplies_whom():
    assert arrows(graph(CASES / "exchange" / "refuel.txt")) == {("tanker.x", "jet.x", "JP8")}


def test_arrows_grow_no_faster_than_platforms(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text(
        """platform hq WSF_PLATFORM end_platform platform_type T WSF_PLATFORM commander hq
        comm c WSF_COMM_TRANSCEIVER end_comm
        processor x WSF_EXCHANGE_PROCESSOR report_to peers via c
        container c commodity W quantity 9 end_commodity end_container
        transactor out container_name c is_offeror end_transactor
        transactor in container_name c is_requestor end_transactor end_processor end_platform_type
        """
        + "".join(f"platform p{n} T end_platform\n" for n in range(200))
    )
    found = arrows(graph(path))
    assert len(found) == 200 * 5
    assert {("p7.c", "peers", ""), ("peers", "p8.c", "peers"), ("W", "p9.x", "")} <= found


@needs_dot
@pytest.mark.parametrize("name", ['a"]b', "a\\", "\\N\\l", "<b>&amp;</b>", "{x|y}", "车-1", "node"])
def test_names_stay_text(tmp_path, name):
    path = tmp_path / "a.txt"
    part = f"add processor {name} WSF_SCRIPT_PROCESSOR end_processor"
    path.write_text(f"platform {name} WSF_PLATFORM {part} end_platform", encoding="utf-8")
    assert drawn_texts(graph(path)) == [name, "WSF_PLATFORM", name, "WSF_SCRIPT_PROCESSOR"]


@needs_dot
@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_graphviz_draws_a_bundled_scenario(path):
    assert drawn_texts(graph(path))
