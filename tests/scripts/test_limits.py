"""Each limit lets through exactly what it says."""

import pytest
from scripts.programs import codes, failure, once, only_error, printed

SAME = "script int Same(int n) return n; end_script"
NESTS = {
    "parentheses": ("(", ")"),
    "sums": ("(0 + one * ", ")"),
    "quotients": ("one / (", ")"),
    "signs": ("-(", ")"),
    "calls": ("Same(", ")"),
    "members": ("MATH.Max(0, ", ")"),
    "indices": ("ones[", "]"),
    "choices": ("(one > 0 ? ", " : 0)"),
    "casts": ("(int)(1.0 * ", ")"),
}
BLOCKS = [("{", "}"), ("if (true) {", "}"), ("if (true) ", ""), ("if (false) {} else {", "}")]


def expression(kind, depth):
    opening, closing = NESTS[kind]
    return f"int one = 1; Array<int> ones = {{1, 1}}; write({opening * depth}one{closing * depth});"


@pytest.mark.parametrize("kind", NESTS)
def test_expressions_nest_200_deep(kind):
    assert printed(expression(kind, 200), SAME) == "1"
    for depth in (201, 5_000):
        assert "--limit nesting" in only_error(once(expression(kind, depth), SAME))[1]


@pytest.mark.parametrize(("opening", "closing"), BLOCKS)
def test_blocks_nest_200_deep(opening, closing):
    inner = expression("sums", 200)
    inner = inner if closing else f"write({'(' * 200}1{')' * 200});"
    assert printed(opening * 200 + inner + closing * 200) == "1"
    assert codes(once(opening * 201 + "write(1);" + closing * 201)) == ["limit-exceeded"]


@pytest.mark.parametrize(
    "code",
    [
        f"write({'!' * 5000}true);",
        f'write("a"{".Strip()" * 5000});',
        f"int a; {'a = ' * 5000}1;",
        f"{'Array<' * 5000}int{'>' * 5000} a;",
        "for (int i = 0; i < 1; i++) " * 500 + ";",
    ],
    ids=lambda code: code[:12],
)
def test_nesting_without_brackets_is_refused(code):
    assert set(codes(once(code))) == {"limit-exceeded"}


@pytest.mark.parametrize(
    ("term", "operator", "expected"),
    [("n", "+", "10000"), ("0.5", "+", "5000"), ('"x"', "+", "x" * 10_000), ("true", "&&", "true")],
    ids=["int", "double", "string", "bool"],
)
def test_long_chain_is_not_nesting(term, operator, expected):
    assert printed(f"int n = 1; write({operator.join([term] * 10_000)});") == expected


def test_deep_results_are_still_tested():
    for inner, problem in (("9223372036854775807 + 1", "overflow"), ("1e308 * 10", "finite")):
        assert problem in failure(once(f"write({'(' * 50}1 / ({inner}){')' * 50});")).message


def test_long_else_if_chain_is_not_nesting():
    chain = " else ".join(f"if (n == {n}) write({n});" for n in range(10_000))
    code = (
        f'Array<int> all = {{3, 9999, -1}}; foreach (int n in all) {{ {chain} else write("-"); }}'
    )
    assert printed(code) == "39999-"


def test_loops_nest_20_deep():
    loop = "for (int i = 0; i < 1; i++) "
    assert printed(loop * 20 + "write(1);") == "1"
    assert "more than 20 deep" in only_error(once(loop * 21 + "write(1);"))[1]


def test_calls_nest_1000_deep():
    deep = "script int Deep(int n) return n == 1 ? 1 : 1 + Deep(n - 1); end_script"
    assert printed("write(Deep(1000));", deep) == "1000"
    assert "--limit call_depth" in failure(once("Deep(1001);", deep)).help
    assert printed("write(Deep(50000));", deep, call_depth=50_000) == "50000"


def test_the_innermost_call_counts_though_it_calls_nothing():
    deep = f"{SAME} script int Deep(int n) return n == 1 ? Same(7) : Deep(n - 1); end_script"
    assert printed("write(Deep(999));", deep) == "7"
    assert "--limit call_depth" in failure(once("Deep(1000);", deep)).help


@pytest.mark.parametrize(
    "loops",
    [
        "for (int i = 0; i < 12; i++) {}",
        "int i; while (i < 12) i++;",
        "int i; do { i++; continue; } while (i < 12);",
        "Array<int> a = {1, 2, 3}; foreach (int x in a) for (int i = 0; i < a.Size(); i++) {}",
    ],
)
def test_loop_turns_are_counted_exactly(loops):
    assert printed(f"{loops} write(1);", loop_turns=12) == "1"
    stopped = failure(once(loops), loop_turns=11)
    assert "--limit loop_turns" in stopped.help
    assert stopped.origin.endswith(":2")


THREE_TURNS = "for (int k = 0; k < 3; k++) {}"


@pytest.mark.parametrize(
    ("inner", "call"),
    [
        (f"script void Inner() {THREE_TURNS} end_script", "Inner();"),
        (
            "platform p WSF_PLATFORM add processor s WSF_SCRIPT_PROCESSOR internal_link t end_processor "
            "add processor t WSF_SCRIPT_PROCESSOR "
            f"on_message default script {THREE_TURNS} end_script end_on_message end_processor end_platform",
            'WsfSimulation.FindPlatform("p").Processor("s").SendMessage(WsfMessage());',
        ),
    ],
    ids=["called", "set off"],
)
def test_turns_of_inner_scripts_count_for_the_outer_call(inner, call):
    code = f"for (int i = 0; i < 3; i++) {call} write(1);"
    assert printed(code, inner, loop_turns=12) == "1"
    assert "--limit loop_turns" in failure(once(code, inner), loop_turns=11).help


def test_each_outermost_call_has_turns_of_its_own():
    assert printed("write(1);", once(THREE_TURNS) * 5, loop_turns=3) == "1"


@pytest.mark.parametrize(
    "growth",
    [
        's += "x";',
        's = s + "x";',
        's = "" + s + "x";',
        "a.PushBack(i);",
        "a.Insert(0, i);",
        "m[i] = i;",
        "int v = m[i] = i;",
        "m.Set(i, i);",
        "e.Insert(i);",
        'w.SetAuxData("" + i, i);',
    ],
)
def test_collection_size(growth):
    start = "string s; Array<int> a; Map<int,int> m; Set<int> e; WsfMessage w = WsfMessage();"
    code = start + "for (int i = 0; i < {}; i++) {{ {} }} write(1);"
    assert printed(code.format(50, growth), collection_size=50) == "1"
    assert "collection_size" in failure(once(code.format(51, growth)), collection_size=50).help


def test_printing_a_collection_is_limited():
    lines = ["Array<int> a0 = {1, 1};"]
    for n in range(1, 60):
        lines.append(f"{'Array<' * (n + 1)}int{'>' * (n + 1)} a{n} = {{a{n - 1}, a{n - 1}}};")
    stopped = failure(once("".join(lines) + "write(a59);"), collection_size=10**6)
    assert "collection_size" in stopped.help
