import pytest

TYPES = """\
$define WAIT 5
processor SLOW WSF_DELAY_PROCESSOR end_processor
platform_type BASE WSF_PLATFORM
   script_variables int trips; end_script_variables
   script int Twice(int n) return 2 * n; end_script
   processor hold SLOW end_processor
   processor store WSF_EXCHANGE_PROCESSOR
      container tank commodity FUEL quantity 5 end_commodity end_container
   end_processor
end_platform_type
platform depot WSF_PLATFORM count 2 add processor hold SLOW end_processor end_platform
script void Watch() end_script
define_path_variable HERE .
"""
HEAD = "include lib/types.txt\n"


@pytest.fixture(autouse=True)
def _types(editor):
    editor.save("lib/types.txt", TYPES)


@pytest.mark.parametrize(
    ("text", "line", "column"),
    [
        ("platform a BA‸SE end_platform", 2, 14),
        ("processor SLOWER ‸SLOW end_processor", 1, 10),
        ("platform a BASE edit processor hold‸ end_processor end_platform", 5, 13),
        ('platform a BASE edit processor store internal_link "ho‸ld"', 5, 13),
        ("platform a BASE edit processor store transactor t container_name t‸ank", 7, 16),
        ("platform a BASE commander dep‸ot-2 end_platform", 10, 9),
        ("platform a BASE on_update tr‸ips = 1; end_on_update end_platform", 3, 24),
        ("platform a BASE on_update trips = Tw‸ice(1 end_on_update end_platform", 4, 14),
        ("observer enable SIMULATION_STARTING Wa‸tch end_observer", 11, 12),
        ("end_time $<WA‸IT>$ sec", 0, 8),
        ("execute at_time 1 s writeln($<WA‸IT:3>$); end_execute", 0, 8),
        ("include $(HE‸RE)/x.txt", 12, 21),
        ("include_once lib\\ty‸pes.txt", 0, 0),
        ("file_path lib\ninclude_once ty‸pes.txt", 0, 0),
    ],
)
def test_definitions_in_an_included_file(editor, text, line, column):
    assert editor.definitions(HEAD + text) == [("lib/types.txt", line, column)]


def test_a_local_hides_an_inherited_variable(editor):
    text = "platform a BASE on_update\nint trips;\n‸trips = 1; end_on_update end_platform"
    assert editor.definitions(HEAD + text) == [("main.txt", 2, 4)]


def test_a_label_may_follow_its_use(editor):
    text = "route r position 1n 1e goto t‸op\nlabel top position 2n 2e end_route"
    assert editor.definitions(text) == [("main.txt", 1, 6)]


def test_a_closing_word_leads_to_its_opener(editor):
    assert editor.definitions(HEAD + "platform a BASE\nend_‸platform") == [("main.txt", 1, 0)]


def test_a_built_in_type_has_no_definition(editor):
    assert editor.definitions("platform a WSF_‸PLATFORM end_platform") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("end_‸time 5 sec", ["end_time TIME", "Default: `60 sec`"]),
        ("end_time 5 H‸r", ["3600 sec"]),
        ("plat‸form a BASE end_platform", ["platform NAME TYPE ... end_platform"]),
        ("processor P SLOW number_of_‸servers 2 end_processor", ["Default: `infinite`"]),
        ("processor P SL‸OW end_processor", ["processor SLOW WSF_DELAY_PROCESSOR"]),
        ("processor P WSF_DELAY‸_PROCESSOR end_processor", ["`WsfDelayProcessor`"]),
        ("platform a BASE add co‸mm c WSF_COMM_RCVR end_comm", ["add comm NAME TYPE"]),
        ("number_of_‸runs 3", ["`final_run_number`", "The same"]),
        ("observer enable FUEL_‸EVENT end_observer", ["FuelEvent(WsfPlatform, string)"]),
        ("end_time $<WA‸IT>$ sec", ["$define WAIT 5"]),
        ("script void F(Array<int> a) a.So‸rt(); end_script", ["Sort()", "Sort(bool ascending)"]),
        ("script void F(Array<int> a) ‸a.Sort(); end_script", ["Array<int> a"]),
        ("platform a BASE on_update Tw‸ice(1); end_on_update", ["int Twice(int n)"]),
        ("execute at_‸time 1 s end_execute", ["at_time TIME"]),
        ("exe‸cute at_time 1 s end_execute", ["end_execute"]),
        ("scr‸ipt void F() end_script", ["end_script"]),
    ],
)
def test_hover(editor, text, expected):
    shown = editor.hover(HEAD + text)
    assert [each for each in expected if each not in shown] == []


@pytest.mark.parametrize("text", ["# end_‸time", "simulation_name end_‸time", "oo‸ps", "‸"])
def test_no_hover(editor, text):
    assert editor.hover(text) is None
