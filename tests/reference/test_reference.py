import pytest
from click.testing import CliRunner
from support import ROOT

from afsim_lite.builder.language import VOCABULARY, commands_in
from afsim_lite.builder.part_types import PART_TYPES
from afsim_lite.cli.main import cli
from afsim_lite.reference.__main__ import write_reference
from afsim_lite.reference.blocks import BLOCKS
from afsim_lite.reference.defaults import readable_default
from afsim_lite.reference.markdown import escaped, table
from afsim_lite.reference.pages import REGENERATE, pages
from afsim_lite.scripts.classes import CLASSES
from afsim_lite.syntax.outline import scenario_grammar

PAGES = pages(cli)


@pytest.mark.parametrize("name", PAGES)
def test_the_page_is_fresh(name):
    path = ROOT / "docs" / "reference" / name
    is_fresh = path.exists() and path.read_text(encoding="utf-8") == PAGES[name]
    assert is_fresh, f"docs/reference/{name} is stale; run `{REGENERATE}`"


def test_the_command_writes_every_page(tmp_path):
    assert CliRunner().invoke(write_reference, [str(tmp_path / "new")]).exit_code == 0
    assert {each.name for each in (tmp_path / "new").iterdir()} == set(PAGES)


def test_every_block_is_described():
    missing = set(scenario_grammar().bodies) - {"", *BLOCKS}
    assert not missing, "describe these in afsim_lite/reference/blocks.py"


def test_every_command_and_part_type_is_listed():
    page = PAGES["commands.md"]
    names = {name for commands in VOCABULARY.commands.values() for name in commands}
    names |= {name for types in PART_TYPES.values() for name in types}
    assert [name for name in names if f"`{name}`" not in page and f"`{name} " not in page] == []


def test_every_member_is_listed_under_its_class():
    sections = {each.split("`")[0]: each for each in PAGES["scripts.md"].split("\n## `")}
    for name, script_class in CLASSES.items():
        for overloads in script_class.members.values():
            assert all(member.signature in sections[name] for member in overloads)


@pytest.mark.parametrize(
    ("block", "command", "expected"),
    [
        ("", "end_time", "`60 sec`"),
        ("", "random_seed", "`1`"),
        ("", "simulation_name", ""),
        ("platform", "position", "`0n 0e`"),
        ("platform", "update_interval", "not set"),
        ("processor", "number_of_servers", "`infinite`"),
        ("processor", "queue_limit", "unlimited"),
        ("processor", "time_distribution", "`constant time 0 sec`"),
        ("processor", "queuing_method", "`first_in_first_out`"),
        ("processor", "message_size", "not set"),
        ("fuel", "consumption_rate", "`0 kg/sec`"),
        ("transactor", "time_out_clock_interval", "`10 sec`"),
        ("transactor", "hook_to_fuel", "`false`"),
    ],
)
def test_defaults_read_as_they_are_written(block, command, expected):
    assert readable_default(commands_in(block)[command]) == expected


def test_a_table_escapes_bars_and_drops_empty_columns():
    assert table(["A", "B"], [["x|y", ""]]) == ["| A |\n|---|\n| x\\|y |"]
    assert table(["A"], []) == []


def test_plain_text_is_not_read_as_markup():
    assert escaped("Set $<A>$ or `<B>`") == r"Set \$\<A>\$ or `<B>`"
