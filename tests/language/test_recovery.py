"""What is skipped or misplaced hides nothing else, and adds no errors of its own."""

import pytest
from support import problems, scenario_of, simulate

from afsim_lite.builder.simulation import Simulation
from afsim_lite.syntax.recovery import Recovery

PLATFORM = "platform a WSF_PLATFORM\n{}\nend_platform\n"
PROCESSOR = PLATFORM.format(" add processor p WSF_SCRIPT_PROCESSOR\n{}\n end_processor")
EXECUTE = "execute at_time 1 s\n{}\nend_execute\n"
STATEMENTS = (
    '  writeln("a side " + 1); <<\n  int count = 1;\n  if (count > 0)\n  {\n   count = 2;\n  }'
)

CASES = [
    (PLATFORM.format(" frobnicate <<\n 10 km\n side red"), "`frobnicate`"),
    (PLATFORM.format(" ignore_domain <<\n   air\n wobble <<"), "unknown command"),
    (PLATFORM.format(" frobnicate <<\n   sied red <<"), "unknown command"),
    (PLATFORM.format(" wibble side <<"), "unknown command `wibble`"),
    (PROCESSOR.format(f" on_message\n{STATEMENTS}\n end_on_message"), "`default script ... end_script`"),
    (PROCESSOR.format(" on_message writeln(1); end_on_message <<"), "`default script"),
    (PROCESSOR.format(STATEMENTS), "on_initialize"),
    (PLATFORM.format(STATEMENTS + "\n altitude 3 <<"), ""),
    (PLATFORM.format(" int n = 0; <<\n on_initialize n = 1; end_on_initialize"), "script_variables"),
    ("writeln(1); <<\nwriteln(2);\nend_time 5 s", "execute"),
    ("platform a WSF_PLATFORM { side blue } <<\nplatform b WSF_PLATFORM {}", "no braces"),
    ("platform a WSF_PLATFORM { <<\n add comm c WSF_COMM_XMTR\n {\n }\n}\nend_time 1 s", "no braces"),
    ("platform a WSF_PLATFORM{ <<\n side blue\n}", "no braces"),
    (EXECUTE.format("Array<int> a = {$<A>$}; <<\n$<B>$.TurnOn(); <<\nwriteln(a, c); <<"), ""),
    ("platform a WSF_PLATFORM { } <<\n} <<", ""),
    (PLATFORM.format("{ <<\n side blue\n}"), "no braces"),
    (PLATFORM.format(" side blue; our own side <<"), "does not start a comment"),
    (EXECUTE.format("writeln($<A>$); <<\nint b = $<B>$ + 1; <<\nwriteln(b, c); <<"), ""),
    (EXECUTE.format('writeln("$<A>$"); <<\nwriteln(c); <<'), ""),
    (EXECUTE.format("$<A>$ <<\nint $<B>$ = 1; <<\nwriteln(b);"), "is not defined"),
    (EXECUTE.format("include parts/log.txt <<\nwriteln(b);"), "cannot stand in a script"),
    ("end_time\n$define Z 5 <<\n$<Z>$ s", "between the words of `end_time`"),
    ("end_time 5\n$define Z s <<\n$<Z>$", "between the words of `end_time`"),
    ("platform a\n$define Z WSF_PLATFORM <<\n$<Z>$\nend_platform", "between the words"),
    (
        "platform a WSF_PLATFORM <<\n use_route r\nroute r position 1n 1e end_route\nroute s position 1n 1e end_route\n"
        "platform_type T WSF_PLATFORM end_platform_type platform b T end_platform\n"
        "edit platform a add mover WSF_AIR_MOVER end_mover end_platform",
        "expected `end_platform`, found `route`",
    ),
    ('script_variables string s = "a; string t = "b;"; end_script_variables <<\n' + EXECUTE.format("writeln(s, t);"), "never closed"),
    ('execute at_time 1 s writeln("a, "// b"); end_execute <<\nscript void F() writeln(c); end_script <<', ""),
    ('script string F() return # b"; end_script <<\n' + EXECUTE.format("writeln(F());"), "has no partner"),
    (PLATFORM.format(" on_initialize writeln(1); # greet end_on_initialize <<\n side red"), "hides `end_on_initialize`"),
    ("end_time <<\n$define Z 5\nrandom_seed $<Z>$", "missing"),
    (
        "route north position 1n 1e end_route\n"
        + PLATFORM.format('on_initialize PLATFORM.FollowRoute("north");\nPLATFORM.FollowRoute("nort"); <<\nend_on_initialize'),
        "`north`",
    ),
]  # fmt: skip


@pytest.mark.parametrize(("text", "said"), CASES)
def test_just_the_marked_lines_have_an_error(text, said):
    errors = problems(text.replace(" <<", ""))
    marked = [n for n, line in enumerate(text.splitlines(), 1) if line.endswith("<<")]
    assert [error["line"] for error in errors] == marked, errors
    assert all(said in f"{error['message']} {error['help']}" for error in errors), errors


def test_an_unknown_command_is_left_out_with_a_keyword_among_its_arguments():
    (left_out,) = scenario_of(PLATFORM.format("wibble side"), skip_unsupported=True).left_out
    assert "`wibble`" in left_out


@pytest.mark.parametrize("verb", ["", "add", "edit"])
@pytest.mark.parametrize("gap", [" ", "\n  "])
@pytest.mark.parametrize("part", ["comm c WSF_COMM_XMTR", "processor p WSF_SCRIPT_PROCESSOR"])
def test_an_unknown_block_is_not_simulated_whatever_its_verb(verb, gap, part):
    block = f"{verb} medium WSF_COMM_MEDIUM_GUIDED end_medium"
    text = PLATFORM.format(gap.join([f"add {part}", block, f"end_{part.split()[0]}"]))
    assert problems(text) == []
    assert [each["code"] for each in problems(text, "warning")] == ["not-simulated"]
    assert len(scenario_of(text, skip_unsupported=True).left_out) == 1


def test_a_variable_in_skipped_text_is_used_unless_in_a_comment():
    text = PLATFORM.format("weapon w W range $<X>$ km # $<Y>$\nend_weapon")
    (error,) = problems(text, defines={"X": "7", "Y": "1"})
    assert error["message"].startswith("-D Y")


def test_a_variable_after_an_undefined_one_is_used():
    (error,) = problems(EXECUTE.format("writeln($<ONE>$, $<X>$);"), defines={"X": "7"})
    assert error["message"] == "`ONE` is not defined"


def test_a_define_in_a_script_holds_from_there_on():
    script = "writeln($<Z:1>$);\n$define Z 2 # two\nwriteln($<Z>$);"
    text = EXECUTE.format(script) + EXECUTE.format("writeln($<Z>$ + 1);")
    assert simulate(text).lines == ["1", "2", "3"]


@pytest.mark.parametrize(("name", "codes"), [("blue;", ["trailing-semicolon"]), ('"blue;"', [])])
def test_a_name_that_ends_in_a_semicolon(name, codes):
    text = PLATFORM.format(f"side {name}")
    assert [each["code"] for each in problems(text, "warning")] == codes


def test_statements_are_left_out_with_the_part_that_they_need():
    text = """platform_type T WSF_PLATFORM
           execute at_time 1 s
              if (PLATFORM.GoToSpeed(5)) { writeln(PLATFORM.Name(), " steered"); }
              writeln(PLATFORM.Name());
           end_execute
        end_platform_type
        platform a T add mover WSF_SPACE_MOVER end_mover add sensor r WSF_RADAR_SENSOR end_sensor
           on_initialize PLATFORM.Sensor("r").TurnOn(); end_on_initialize
        end_platform
        platform b T add mover WSF_AIR_MOVER end_mover end_platform
        execute at_time 2 s WsfSimulation.FindPlatform("a").Sensor("r").TurnOff(); end_execute"""
    scenario = scenario_of(text, skip_unsupported=True)
    output = []
    Simulation(scenario, write=output.append).run()
    assert "".join(output).splitlines() == ["a", "b steered", "b"]
    assert sum("this use of" in each for each in scenario.left_out) == 3


@pytest.mark.parametrize(
    "text", ["end_script( end_on_message", "comm R WSF_COMM_XMTR\nend_comm(\n"]
)
def test_a_closing_word_that_looks_like_a_call_is_an_error(text):
    assert problems(text)


FAULTY_RECOVERIES = {
    "stays": lambda reader, word: None,
    "goes_back": lambda reader, word: reader.words.move_to(word.frame, 0),
    "leaves_its_variable": lambda reader, word: reader.words.move_to(
        word.frame.outside_substitutions(), word.start
    ),
    "opens_and_closes": lambda reader, word: (
        reader.close(word) if len(reader.blocks) > 1 else reader.open("observer", word)
    ),
}


@pytest.mark.parametrize("recover", FAULTY_RECOVERIES.values(), ids=FAULTY_RECOVERIES)
def test_reading_ends_whatever_recovery_does(monkeypatch, recover):
    turns = iter(range(1000))

    def counted(self, word, may_reopen):
        next(turns)
        recover(self._reader, word)

    monkeypatch.setattr(Recovery, "recover", counted)
    errors = problems("wibble\nend_time 1 s\n$<A:random_seed 1 wobble>$\nrandom_seed x")
    assert [error["line"] for error in errors] == [1, 3, 4]
