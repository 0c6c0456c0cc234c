"""What scripts compute."""

import keyword

import pytest
from scripts.programs import failure, once, output, printed

from afsim_lite.scripts.runtime import NAMESPACE
from afsim_lite.syntax.grammar import load_grammar

MOST = 2**63 - 1
SAY = 'script int Say(int n) write(n, " "); return n; end_script'


@pytest.mark.parametrize(("name", "lexer"), [("script", "basic"), ("scenario", "contextual")])
def test_grammar_has_no_conflicts(name, lexer):
    assert load_grammar(name, strict=True, cache=False, lexer=lexer).rules


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1 + 2 * 3 - 4 / 2", "5"),
        ('7 / -2, " ", -7 / -2, " ", 7 % -2, " ", -7 % -2', "-3 3 1 -1"),
        ('5.5 % 2, " ", -5.5 % 2, " ", 1 / 2 * 2.0', "1.5 -1.5 0"),
        (
            '3.0, " ", 1 / 3.0, " ", 1e12, " ", .1 + .2, " ", 1e-5',
            "3 0.333333333333 1e+12 0.3 1e-05",
        ),
        ("1 < 2 == 2 < 3 && !false || false", "true"),
        ("true ? 1 : 2.5", "1"),
        ("false ? 1 : false ? 2 : 3", "3"),
        ('1 + 2 + "a" + 1 + 2 + true + 0.5', "3a12true0.5"),
        ('"a" < "b", "a" == "a", "a" != "a"', "truetruefalse"),
        ('(int)2.9, (double)7 / 2, (string)1.5 + "x", (int)"12" + 1, (int)true', "23.51.5x131"),
        ('int(2.9) + double("0.5")', "2.5"),
        ("-9223372036854775808", str(-MOST - 1)),
        ("9007199254740993 == 9007199254740992.0", "true"),
        (r'"a\tb\\\"\x41\u00e9\101"', 'a\tb\\"AéA'),
        ('"# /* end_execute */ //" /* ; */', "# /* end_execute */ //"),
        ('"héllo".Length(), "abc"[1], "abcd".Substring(1, 3), "abcd".Substring(4)', "5bbc"),
        ('"-".Join(" a b  c ".Split()).Upper(), "a,,b".Split(",").Size()', "A-B-C3"),
        ('" A ".Strip().Lower(), "ab".Contains("b"), "ab".StartsWith("b")', "atruefalse"),
        ("MATH.Max(1, 2) / 4, MATH.Max(1, 2.0) / 4, MATH.Min(-1, 2), MATH.Abs(-3) / 2", "00.5-11"),
        ("MATH.Floor(-0.5), MATH.Ceil(-0.5), MATH.Round(2.5), MATH.Round(-2.5)", "-103-3"),
        ("MATH.Sqrt(9), MATH.Pow(-2, 3), MATH.Pow(2, 3), MATH.Ln(MATH.Exp(2))", "3-882"),
        (
            "MATH.Sin(30), MATH.Cos(60), MATH.Tan(45), MATH.ATan2(1, 0), MATH.Abs(-.5)",
            "0.50.51900.5",
        ),
        ('MATH.PI(), " ", MATH.Log10(1000), MATH.Mod(-7, 4)', "3.14159265359 3-3"),
        ("RANDOM.Integer(4, 4), RANDOM.Bernoulli(1), RANDOM.Gaussian(2, 0), TIME_NOW", "4true21"),
    ],
)
def test_expression(expression, expected):
    assert printed(f"writeln({expression});") == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('int i; double d; bool b; string s; write(i, d, b, s, ".");', "00false."),
        ("Array<int> a; Map<int,int> m; WsfPlatform p; write(a, m, p == null, p.IsValid());", "{}{}truefalse"),
        ("int i = 2.9; i += 1.9; i *= 1.5; double d = i; d /= 8; write(i, d);", "40.5"),
        ("int i = 1; write(i++, i, ++i, i--, --i);", "12331"),
        ("int a; int b; a = b = 3; write(a, b);", "33"),
        ("int x = 1; { int x = x + 1; write(x); } write(x);", "21"),
        ("for (int i = 0; i < 2; i++) { int n; n += 1; write(n); }", "11"),
        ("int i = 0; do { i++; if (i < 3) continue; write(i); } while (i < 4);", "34"),
        ("int i = 5; do write(i); while (false); while (i < 0) write(i);", "5"),
        ("for (int i = 0, j = 3; i < j; i++, j--) write(i, j);", "0312"),
        ("for (int i = 6; i >= 0; i -= 3) write(i);", "630"),
        ("int n = 5; for (int i = 0; i < n; i++) { n--; write(i); }", "012"),
        ("for (int i = 0; i < 6; i++) { i++; write(i); }", "135"),
        ("for (int i = 1; i < 4; i++) for (int j = 5; j > 1; j -= i) write(j);", "54325352"),
        ("int n = 2; for (int i = 0; i < 5; i += n) { write(i); n = 1; }", "01234"),
        ("for (int i = 0; i < 2.5; i++) write(i);", "012"),
        ("for (int i = -2; i < 2; i++) write(i / 2, i % 2);", "-100-10001"),
        ("for (;;) { for (;;) break; write(1); break; }", "1"),
        ("if (true) if (false) write(1); else write(2);", "2"),
        ("write(1); return; write(2);", "1"),
        ("Array<int> a = {1}; Array<int> b = a; b.PushBack(2); write(a, a == b);", "{1, 2}true"),
        ("Array<Array<int>> a = {{1}}; write(a.Contains(a[0]), a.Contains({1}));", "truefalse"),
        ("Array<int> a = {1, 2}; foreach (int x in a) a.PushBack(x); write(a);", "{1, 2, 1, 2}"),
        ("Array<int> a = {5, 6}; foreach (int i : double x in a) write(i, x / 2);", "02.513"),
        ("Array<int> a = {3, 1}; a.Insert(2, 2); a.Sort(); a.EraseAt(0); a.Set(0, 7);"
         "write(a.Front(), a.Back(), a.Get(1), a.PopBack(), a.Contains(7), a.Empty());", "7333truefalse"),
        ("Array<Array<int>> a = {{1}, {2, 3}}; a[1][0] *= 4; write(a[1][1]++, a);", "3{{1}, {8, 4}}"),
        ('Map<string,int> m = {"b": 1, "a": 2}; m["c"] += 3; m.Set("a", 4);'
         'foreach (string k : int v in m) write(k, v); write(m.Erase("a"), m.KeySet());', "a4b1c3true{b, c}"),
        ('Map<double,int> m; m[1] = 2; write(m.Get(1.0), m.Exists(2), m.Size());', "2false1"),
        ("Set<int> s = {10, 9, 10}; s.Insert(-1); foreach (int x in s) write(x);", "-1910"),
        ("WsfMessage m = WsfTrackMessage(); write(((WsfTrackMessage)m).IsValid(),"
         "((WsfStatusMessage)m).IsValid());", "truefalse"),
        ('writeln_d("x"); write("y");', "y"),
    ],
)  # fmt: skip
def test_statements(code, expected):
    assert printed(code) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("write(Say(1) - Say(2) * Say(3));", "1 2 3 -5"),
        ("write(Say(0) > 0 && Say(1) > 0 || Say(2) > 0 ? Say(3) : Say(4));", "0 2 3 3"),
        ("write(Say(7) % Say(4), MATH.Pow(Say(-2), Say(2)));", "7 4 -2 2 34"),
        ("Array<int> a = {0, 0}; a[Say(1)] += Say(5); write(a);", "1 5 {0, 5}"),
        ("Map<int,int> m = {Say(1): Say(2)}; m[Say(3)] = Say(4); m.Set(Say(5), Say(6));", "1 2 3 4 5 6"),
        ("Array<int> a = {0, 0}; int i = 0; a[i] = ++i; write(a);", "{1, 0}"),
        ("Array<int> a = {4}; Array<int> b = {5}; write(a[(a = b)[0] - 5], a);", "4{5}"),
        ("int i = 7; write(i / (i = 2), MATH.Max(i, i = 1));", "32"),
        ("int i = 1; i += i++ + i; write(i);", "4"),
    ],
)  # fmt: skip
def test_evaluation_goes_left_to_right(code, expected):
    assert printed(code, SAY) == expected


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        (f"int i = {MOST}; i++;", "overflow"),
        (f"int i = {MOST}; write(i + 1 - 1);", "overflow"),
        (f"int i = {MOST}; write(i + 1 + 0.5);", "overflow"),
        (f"int i = -{MOST} - 1; write(-i);", "overflow"),
        (f"int i = -{MOST} - 1; write(i / -1);", "overflow"),
        (f"for (int i = {MOST} - 1; i <= {MOST}; i++) {{}}", "overflow"),
        ("int i = 1e19;", "overflow"),
        ("write(1 / 0);", "division by zero"),
        ("write(1.5 % 0);", "division by zero"),
        ("write(1 / (1e308 * 10));", "finite"),
        ("int i = 1e308 * 10 - 1e308 * 10;", "finite"),
        ("write(MATH.Sqrt(-1));", "Sqrt(-1)"),
        ("write(MATH.Pow(10, 400));", "finite"),
        ("Array<int> a = {1}; write(a[1]);", "index 1 is out of range: the size is 1"),
        ("Array<int> a = {1}; int i = -1; a[i] = 0;", "index -1 is out of range"),
        ("Array<Array<int>> a = {{1, 2}}; a[0][a.Size() + 2] = 0;", "index 3 is out of range: the size is 2"),
        ("Array<int> a; a.Set(0, 1);", "index 0 is out of range"),
        ('write("ab"[2]);', "index 2 is out of range"),
        ("Array<int> a; a.PopBack();", "empty"),
        ('Map<string,int> m; write(m["k"]);', "no key `k`"),
        ("WsfGeoPoint.Construct(0, 0, -1e300);", "an altitude of -1e+300 is too large"),
        ('METRICS.Record("x", 1e308);', "a sample of 1e+308 is too large"),
        ('METRICS.Level("x", -1e300);', "a level of -1e+300 is too large"),
        ('write((int)"x");', "cannot convert"),
        ("WsfPlatform p; p.Name();", "`Name` was called on null"),
    ],
)  # fmt: skip
def test_run_time_error(code, problem):
    stopped = failure(once(code))
    assert problem in stopped.message
    assert stopped.origin.endswith("scenario.txt:2")


def test_failure_has_chain_time_and_platform():
    stopped = failure("""script int Half(int n)
        return 2
           / n;
    end_script
    platform p WSF_PLATFORM
        script void Go() Half(0); end_script
        execute at_time 2.5 sec
            Go();
        end_execute
    end_platform""")
    chain = [(call.script, int(call.origin.rpartition(":")[2])) for call in stopped.calls]
    assert chain == [("Half", 3), ("Go", 6), ("execute", 8)]
    assert (stopped.time, stopped.platform) == (2.5, "p")


def test_scheduling_in_the_past_fails():
    code = once('PLATFORM.ExecuteAtTime(0.5, "Go");', "script void Go() end_script")
    assert "past" in failure(f"platform p WSF_PLATFORM {code} end_platform").message


def test_deleted_platform_is_invalid():
    code = 'WsfPlatform p = WsfSimulation.FindPlatform("a"); p.DeletePlatform();'
    before = "platform a WSF_PLATFORM end_platform"
    assert printed(code + "write(p.IsValid());", before) == "false"
    assert "deleted platform `a`" in failure(once(code + "p.Name();", before)).message


def test_names_resolve_outward_and_statics_are_per_instance():
    text = """
    script_variables string who = "top"; int shared; end_script_variables
    script string Who() return who; end_script
    platform_type T WSF_PLATFORM
       script_variables string who = PLATFORM.Name(); end_script_variables
       script int Next() static int n = 10; return ++n; end_script
       processor p WSF_SCRIPT_PROCESSOR
          on_initialize
             extern int shared;
             extern string Who();
             writeln(who, Who(), Next(), Next(), ++shared);
          end_on_initialize
       end_processor
    end_platform_type
    platform a T end_platform
    platform b T script int Next() return 0; end_script end_platform
    platform c T end_platform"""
    assert output(text).split() == ["atop11121", "btop002", "ctop11123"]


def test_hooks_run_in_order():
    def hooks(name):
        return f"""on_initialize2 writeln("{name}2"); end_on_initialize2
            on_initialize writeln("{name}1"); end_on_initialize
            script_variables writeln("{name}0"); end_script_variables"""

    text = f"""platform a WSF_PLATFORM
          add processor p WSF_SCRIPT_PROCESSOR {hooks("p")} end_processor {hooks("a")}
       end_platform
       platform b WSF_PLATFORM {hooks("b")} end_platform
       script_variables writeln("top"); end_script_variables
       script void SimulationStarting() writeln("start"); end_script
       observer enable SIMULATION_STARTING end_observer"""
    assert " ".join(output(text).split()) == "top a0 a1 p0 p1 b0 b1 a2 p2 b2 start"


def test_execute_and_update_times():
    text = """end_time 20 sec platform a WSF_PLATFORM creation_time 10 sec update_interval 7 sec
       on_update writeln("u", TIME_NOW); end_on_update
       execute at_time 1 sec relative writeln("r", TIME_NOW); end_execute
       execute at_time 12 sec writeln("a", TIME_NOW); end_execute
       execute at_interval_of 5 sec writeln("i", TIME_NOW); end_execute
    end_platform"""
    assert output(text).split() == ["r11", "a12", "i15", "u17", "i20"]


def test_objects_iterate_in_creation_order():
    before = " ".join(f"platform {name} WSF_PLATFORM end_platform" for name in "zam")
    code = """Set<WsfPlatform> all;
        for (int i = 3; i > 0; i--) all.Insert(WsfSimulation.FindPlatform(i));
        foreach (WsfPlatform p in all) write(p.Name());"""
    assert printed(code, before) == "zam"


@pytest.mark.parametrize(
    ("type", "first", "second"),
    [
        *((name, f"{name}()", f"{name}()") for name in ("WsfMessage", "Tender", "FileIO")),
        ("WsfGeoPoint", "WsfGeoPoint.Construct(1, 2, 3)", "WsfSimulation.FindPlatform(1).Location()"),
    ],
)  # fmt: skip
def test_what_a_script_makes_iterates_in_creation_order(type, first, second):
    code = f"""{type} a = {first}; {type} b = {second};
        Map<{type}, int> all = {{b: 2, null: 0, a: 1}}; foreach (int n in all) write(n);"""
    assert printed(code, "platform p WSF_PLATFORM end_platform") == "012"


def test_a_large_array_is_sorted_whole():
    # 7 shares no factor with the size, so these are the numbers below it, shuffled.
    code = """int size = 450001; Array<int> a; int wrong;
        for (int i = 0; i < size; i++) a.PushBack(i * 7 % size);
        a.Sort(); foreach (int i : int x in a) if (x != i) wrong++;
        write(a.Size(), " ", wrong);"""
    assert printed(code) == "450001 0"


@pytest.mark.parametrize(
    "call", ["Sin(x)", "Cos(-x)", "Abs(x)", "Sqrt(x)", "Ln(x)", "Pow(2, x)", "Exp(x)", "Floor(x)"]
)
def test_an_unlimited_quantity_gives_no_result(call):
    code = f'double x = PROCESSOR.FindContainer("c").MaximumQuantity(); write(MATH.{call});'
    text = f"""platform p WSF_PLATFORM add processor e WSF_EXCHANGE_PROCESSOR {once(code)}
        container c commodity OIL maximum_quantity unlimited end_commodity end_container
    end_processor end_platform"""
    assert "not a finite number" in failure(text).message


def test_python_names_are_ordinary_names():
    ours = {"if", "else", "for", "while", "in", "return", "break", "continue", "int"}
    names = {*keyword.kwlist, *NAMESPACE, "self", "depth", "turns", "host", "t1", "l1", "__class__"}
    names = sorted(names - ours)
    before = " ".join(f"script int {name}() return 1; end_script" for name in names)
    before += f" script_variables int {', '.join(names)}; end_script_variables"
    uses = "".join(f"{name} += {name}(); int {name} = {name} + 1;" for name in names)
    code = f"for (int i = 0; i < 1; i++) {{ {uses} write({' + '.join(names)}); }}"
    assert printed(code, before) == str(2 * len(names))
    assert NAMESPACE["__builtins__"] == {}
