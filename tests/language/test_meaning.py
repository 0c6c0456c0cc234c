"""Words, values, inheritance, and the three classes of things not simulated."""

import math

import pytest
from support import CASES, checked, problems, scenario_of, simulate

KNOT = 1852 / 3600


def setting(command, key=None, part=""):
    body = f"add {part} {command} end_{part.split()[0]}" if part else command
    result = checked(f"platform a WSF_PLATFORM {body} end_platform", lint=False)
    assert result.diagnostics == []
    draft = result.drafts.platforms["a"]
    return (next(draft.each("part")) if part else draft).value(key or command.split()[0])


@pytest.mark.parametrize(
    ("command", "part", "value"),
    [
        ("creation_time 1e3 MS", "", 1),
        ("creation_time .5 Days", "", 43200),
        ("creation_time 01:02:03.5", "", 3723.5),
        ("creation_time 2\n\n  min", "", 120),
        ("altitude -2.5 kft", "", -762),
        ("altitude 2nm", "", 3704),
        ("altitude 1 mile", "", 1609.344),
        ("empty_mass 2 klb", "", 907.18474),
        ("empty_mass 1.5 tonnes", "", 1500),
        ("heading 1 rad", "", 180 / math.pi),
        ("position 38:04:06.5N 117:14w", "", (38 + 4 / 60 + 6.5 / 3600, -117 - 14 / 60)),
        ("position 39.9s 116.4E", "", (-39.9, 116.4)),
        ("maximum_speed 300kts", "mover WSF_AIR_MOVER", 300 * KNOT),
        ("maximum_speed 60 nm/hr", "mover WSF_AIR_MOVER", 60 * KNOT),
        ("maximum_speed 600 fpm", "mover WSF_AIR_MOVER", 3.048),
        ("consumption_rate 3600 lb/hr", "fuel WSF_FUEL", 0.45359237),
        ("transfer_rate 2 kbytes/min", "comm c WSF_COMM_XMTR", 16000 / 60),
        ("debug", "comm c WSF_COMM_XMTR", True),
        ("debug OFF", "comm c WSF_COMM_XMTR", False),
    ],
)
def test_values_become_si(command, part, value):
    assert setting(command, part=part) == pytest.approx(value)


@pytest.mark.parametrize(
    "name",
    [
        "2nd",
        "a-b",
        "雷达",
        "side",
        "platform",
        "route",
        "add",
        "a#b",
        "a//b",
        "end_game",
        "include",
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n"])
def test_any_word_is_a_name(name, gap):
    words = f"""platform_type {name} WSF_PLATFORM side {name} end_platform_type
        platform {name} {name} commander {name} category {name} altitude 1 m
        add processor {name} WSF_SCRIPT_PROCESSOR end_processor
        add comm c WSF_COMM_RCVR internal_link {name} processor {name} on end_comm end_platform"""
    (platform,) = scenario_of(gap.join(words.split())).world.platforms
    assert (platform.name, platform.type, platform.side, platform.categories) == (
        name,
        name,
        name,
        (name,),
    )


def test_quotes_join_words_and_a_backslash_is_no_escape():
    assert scenario_of(r'simulation_name "a # b\" end_time 1 s').name == "a # b\\"


def test_a_block_comment_may_touch_words():
    scenario = scenario_of(
        "end_time/* a */2/* b\n */min/**/gadget/* end_gadget */x/**/end_gadget/**/simulation_name a/b",
        skip_unsupported=True,
    )
    assert (scenario.end_time, scenario.name, len(scenario.left_out)) == (120, "a/b", 1)


@pytest.mark.parametrize("order", [1, -1])
def test_where_a_type_is_defined_does_not_change_which_route_counts(order):
    blocks = [
        "mover M WSF_AIR_MOVER route position 1n 1e end_route end_mover",
        "platform_type T WSF_PLATFORM route position 2n 2e end_route mover M end_mover end_platform_type",
        "platform a T end_platform",
    ]
    (platform,) = scenario_of("\n".join(blocks[::order])).world.platforms
    assert [each.latitude for each in platform.route] == [2]


def test_an_heir_changes_its_own_copy():
    text = """
        platform a LATER category own on_initialize writeln("own"); end_on_initialize end_platform
        platform b LATER end_platform
        edit platform b side green end_platform
        platform_type LATER BASE side red end_platform_type
        platform_type BASE WSF_PLATFORM side blue category base
           on_initialize writeln("base"); end_on_initialize
        end_platform_type"""
    a, b = scenario_of(text).world.platforms
    assert (a.side, a.categories, b.side, b.categories) == (
        "red",
        ("base", "own"),
        "green",
        ("base",),
    )
    assert simulate(text).lines == ["own", "base"]


def test_a_part_without_add_is_accepted_with_a_warning():
    text = "platform a WSF_PLATFORM mover WSF_AIR_MOVER end_mover end_platform"
    assert [each["code"] for each in problems(text, "warning")] == ["missing-add"]
    assert len(scenario_of(text).world.platforms[0].parts) == 1


@pytest.mark.parametrize(
    ("variables", "sent"), [("int n = 3; double gap = 2;", 3), ("double gap = 20;", 2)]
)
def test_a_reference_reads_a_script_variable_or_takes_its_default(variables, sent):
    text = f"""platform a WSF_PLATFORM script_variables {variables} end_script_variables
        add processor s LITE_MESSAGE_SOURCE interval /variable gap maximum_count /variable n /default 2
        end_processor end_platform"""
    assert simulate(text).metrics["a.s.sent"] == sent


@pytest.mark.parametrize(
    ("variables", "completed"), [("", 8), ("int n = 1;", 4), ("double t = 5;", 5)]
)
def test_references_in_a_delay_processor(variables, completed):
    text = f"""end_time 10 s platform a WSF_PLATFORM script_variables {variables} end_script_variables
        add processor s LITE_MESSAGE_SOURCE interval 1 s internal_link d end_processor
        add processor d WSF_DELAY_PROCESSOR number_of_servers /variable n /default infinite
           time_distribution constant time /variable t /default 2 s
        end_processor end_platform"""
    assert simulate(text).metrics["a.d.completed"] == completed


def test_what_cannot_change_a_result_makes_one_note_and_runs():
    text = """event_pipe file a.aer end_event_pipe
        antenna_pattern DISH uniform_pattern peak_gain 3 dB end_uniform_pattern end_antenna_pattern
        platform a WSF_PLATFORM icon truck marking x length 3 m radar_signature SMALL end_platform"""
    result = checked(text)
    assert [each.severity for each in result.diagnostics] == ["note"]
    assert result.scenario


def test_skipping_drops_an_unknown_command_to_the_end_of_its_line():
    scenario = scenario_of("frobnicate 3 end_time 9 s\nrandom_seed 4", skip_unsupported=True)
    assert (scenario.end_time, scenario.seed) == (60, 4)
    assert "frobnicate" in scenario.left_out[0]


@pytest.mark.parametrize(
    "text",
    [
        "END_TIME 5 s",
        "end_tim 5 s",
        "```",
        "mover M WSF_AIR_MOVRE end_mover",
        "netwrok n T end_network",
        "comm C WSF_RADIO_XMRT end_comm",
    ],
)
def test_a_typo_is_never_skipped(text):
    assert len(problems(text, skip_unsupported=True)) == 1


def marked_lines(text, *marks):
    return [number for number, line in enumerate(text.splitlines(), 1) if line.endswith(marks)]


def test_each_thing_not_simulated_is_named_once():
    text = (CASES / "language" / "full_of_the_unsimulated.txt").read_text()
    refused = checked(text, lint=False)
    found = [
        (each.span.line, each.code.label) for each in refused.diagnostics if each.severity != "note"
    ]
    assert found == [(line, "not-simulated") for line in marked_lines(text, "# named")]
    assert refused.scenario is None
    skipped = problems(text, "warning", skip_unsupported=True, lint=False)
    assert [each["line"] for each in skipped] == marked_lines(
        text, "# named", "# named when skipping"
    )


@pytest.mark.parametrize("skipped", ["frobnicate 3", "gadget end_gadget"])
def test_skipping_something_does_not_excuse_what_a_block_lacks(skipped):
    text = f"platform a WSF_PLATFORM add processor s LITE_MESSAGE_SOURCE {skipped}\nend_processor end_platform"
    (error,) = problems(text, skip_unsupported=True)
    assert "needs `interval`" in error["message"]


@pytest.mark.parametrize("gap", ["\n", " ", "\n   "])
def test_a_foreign_part_may_hold_words_that_mean_something_outside_it(gap):
    lines = [
        "side red",
        "altitude 3 m",
        "zone z",
        "processor log",
        "weapon gun",
        "end_time 3 s",
        "off",
    ]
    text = f"platform a WSF_PLATFORM\nadd processor p WSF_TASK_PROCESSOR{gap}{gap.join(lines)}\nend_processor\nend_platform"
    assert [each.code.label for each in checked(text).diagnostics] == ["not-simulated"]


@pytest.mark.parametrize("then", ["", "platform p LAST end_platform"])
@pytest.mark.parametrize(
    ("statement", "is_wrong"),
    [("Twice(n);", False), ("Twice();", True), ("n = name;", True), ("name = name + n;", False)],
)
def test_a_replaced_hook_is_checked_against_what_its_type_inherits(statement, is_wrong, then):
    text = f"""script_variables int name; end_script_variables
        platform_type BASE WSF_PLATFORM
           script_variables int n; string name; end_script_variables
           script int Twice(int a) return 2 * a; end_script
        end_platform_type
        platform_type MIDDLE BASE on_initialize {statement} end_on_initialize end_platform_type
        platform_type LAST MIDDLE on_initialize n = 1; end_on_initialize end_platform_type
        {then}"""
    assert [each["line"] for each in problems(text)] == [6] * is_wrong
