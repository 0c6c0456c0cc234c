"""Each mistake in a script is one error, in the right place, that names its cause."""

import random
import re

import pytest
from scripts.programs import codes, once, only_error, output
from support import SCENARIOS, checked, problems

from afsim_lite.syntax.tree import Block

BEFORE = "script int Twice(int n) return 2 * n; end_script"
DECLARED = 'int n = 1; string s = "a"; Array<int> a; WsfMessage m;'


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("n = 2", "missing `;` after `2`"),
        ("n = 2 writeln(n);", "missing `;` after `2`"),
        ("int k = 2 int j = k;", "missing `;`"),
        ("string b[] = {};\nwrite(b.Size());", "`Array<string> b`"),
        ("int[] b;\nwrite(b.Size());", "Array<int>"),
        ("a = [1, 2];", "{1, 2}"),
        ("write(max(n, 2));", "MATH.Max"),
        ("write(s.substr(1));", "Substring"),
        ("write(a.length);", "Size"),
        ("write(a.Size);", "Size()"),
        ("a.append(1);", "PushBack"),
        ("write(len(a));", "x.Size()"),
        ("print(n);", "writeln"),
        ("if (n > 1) { n++; } elif (n > 2) {\nn--;\n} else {\nn = 0;\n}", "`else if`"),
        ("if (n > 1 and n < 2) n++; else n--;", "`&&`"),
        ("if (n > 1 or n < 2) {\nn++;\n}\nelse n--;", "`||`"),
        ("if (not a.Empty()) n++;", "`!`"),
        ("if (not (n > 1)) n++;", "`!`"),
        ("if n > 1 { n++; }", "parentheses"),
        ("if (n > 1):\n  n++;", "braces"),
        ("for x in a {\nwrite(x); break;\n}", "foreach"),
        ("for (x in a) write(x);", "foreach"),
        ("for (int x : a) write(x);", "foreach"),
        ("foreach (x in a) write(x);", "TYPE x"),
        ("for (int i = 0, i < 3; i++) {\nwrite(i); continue;\n}", "expected"),
        ("for (int i = ; i < 3; i++) write(i);", "expected a value"),
        ("s = 'a; b';", "double quotes"),
        ("s = \u201ca; b\u201d;", "curly"),
        ('s = "a;', "never closed"),
        ('if (s == "a) {\nn++;\n}', "never closed"),
        ("/* note", "no `*/`"),
        ("n = n ** 2;", "MATH.Pow"),
        ("n = n ^ 2;", "MATH.Pow"),
        ("write(m->Type());", "write `.`"),
        ("m = new WsfMessage();", "no `new`"),
        ("double d = 1.5f;", "not a number"),
        ("const int k = 1;\nwrite(k);", "no `const`"),
        ("var k = 1;\nwrite(k);", "name the type"),
        ("float k = 1;\nwrite(k + 1);", "`double`"),
        ("bool k = True;", "`true`"),
        ("int Half(int k) {\nreturn;\n}", "script void"),
        ("if (n > 1) {\n   n++;", "`{` is never closed"),
        ("if (n > 1) {\n   if (n > 2) {\n      n++;\n   }\nelse {\n   n--;\n}", "never closed"),
        ("while (n > 1)\n   int k = n;\n   n -= k;\n   break;\n}", "missing `{`"),
        ("}", "closes nothing"),
        ("write(Twice(n);", "`(` is never closed"),
        ("write(n));", "found `)`"),
        ("n = n + ;", "expected a value"),
        ("else n++;", "no `if`"),
        ("whlie (n > 1) {\nbreak;\n}", "`while`"),
        ("do { n++; } while (n < );", "expected a value"),
        ("retrun n;", "`return`"),
        ("int Array = 1;", "name of a class"),
        ("int MATH = 1;\nwrite(MATH.PI());", "built in"),
        ("Array<Set<int>> sets; sets.Sort();", "cannot be sorted"),
        ("break;", "not inside a loop"),
        ("write(cuont); write(cuont);", "unknown variable `cuont`"),
        ("int cuont; count++; write(count);", "`cuont` is declared but never used"),
        ("Twise(1);", "`Twice`"),
        ("Twice(1, 2);", "takes 1 argument, not 2"),
        ("Twice(s);", "must be `int`"),
        ("n = s;", "must be `int`"),
        ("write(1 < n < 3);", "&&"),
        ("write(m);", "cannot be printed"),
        ("write({1});", "initializer"),
        ("write(m.SensorName());", "cast"),
        ("WsfMesage k;\nk.Type();", "`WsfMessage`"),
        ("write(PLATFORM.Name(), PLATFORM.Side());", "no `PLATFORM` here"),
        ("write(s.__class__());", "no member"),
        ('__import__("os");', "unknown script"),
        ("extern double missing;", "unknown variable"),
        ("int n;", "already declared"),
    ],
)
def test_slip(code, words):
    line, said = only_error(once(f"{DECLARED}\n{code}\nwrite(s);", BEFORE))
    assert line == 3
    assert words in said


@pytest.mark.parametrize(
    "text",
    [
        'execute at_time 1 s writeln("a); end_execute',
        'execute at_time 1 s writeln(a"); end_execute',
        'execute at_time 1 s writeln("a, "no. #1"); end_execute',
        'execute at_time 1 s writeln("a, "see (the) platform"); end_execute',
        'execute at_time 1 s writeln("say end_execute now); end_execute',
        'execute at_time 1 s writeln("two\nlines"); end_execute',
        'execute at_time 1 s writeln("a); end_execute execute at_time 2 s write("b"); end_execute',
        'platform p WSF_PLATFORM on_initialize write("a end_on_initialize end_platform',
        'script_variables string s = "a; int n; end_script_variables\n' + once("write(s, n);"),
        'script_variables string s = "a, t = "b"; end_script_variables\n' + once("write(s, t);"),
    ],
)
def test_lost_quote_is_one_error(text):
    errors = problems(f"{text}\nend_tiem 5 s")
    assert [each["line"] for each in errors] == [1, text.count("\n") + 2]
    assert "string is never closed" in errors[0]["message"]


def test_a_closing_word_in_a_string_closes_nothing():
    text = 'execute at_time 1 s write("a; end_execute"); /* 5" pipe */ end_execute # 2" hose'
    assert output(text) == "a; end_execute"


def test_comparison_in_place_of_assignment_is_a_warning():
    assert codes(once("int n; n == 1;")) == ["never-used"]


def test_independent_mistakes_are_all_found():
    text = """script int F(int a, b)
       a = a + ;
       return missing(b)
    end_script
    execute at_time 1 sec
       int n = F(1, 2)
       if (n > 1 and n < 3) {
          n = "x";
       } else {
          write('a');
       }
       write(other);
    end_execute"""
    assert [each["line"] for each in problems(text)] == [1, 2, 3, 6, 7, 8, 10, 12]


@pytest.mark.parametrize("declaration", ["total = 0;", "int = 0;", "int totl = 0;", "int total 0;"])
def test_faulty_host_variable_is_one_error(declaration):
    text = f"script_variables\n{declaration}\nend_script_variables\n" + once("total++;") * 2
    assert only_error(text)[0] == 2


def script_words(block):
    """The place of each word inside a script, outside comments."""
    if block.script is not None:
        passage = block.script.passage
        for word in re.finditer(r"(?:#|//).*|(\S+)", passage.text):
            if word[1]:
                span = passage.span(*word.span())
                yield span.start, span.end
    for item in block.items:
        if isinstance(item, Block):
            yield from script_words(item)


def single_edits(text, chooser):
    """Each edited text, with the lines that changed."""
    words = list(script_words(checked(text).tree))
    for (start, end), (next_start, next_end) in zip(words, [*words[1:], (0, 0)], strict=False):
        word, line = text[start:end], text.count("\n", 0, start) + 1
        yield text[:start] + text[end:], {line}
        letters = [at for at in range(start, end) if text[at].isalpha()]
        if letters:
            at = chooser.choice(letters)
            yield text[:at] + chooser.choice(["", "q", text[at] * 2]) + text[at + 1 :], {line}
        gap = text[end:next_start]
        if gap.isspace():
            swapped = text[:start] + text[next_start:next_end] + gap + word + text[next_end:]
            yield swapped, {line, line + gap.count("\n")}


def test_single_edits_give_one_error_on_their_line():
    chooser = random.Random(1)
    edits = [edit for path in SCENARIOS for edit in single_edits(path.read_text("utf-8"), chooser)]
    found = [(problems(text, lint=False), lines) for text, lines in edits]
    is_right = [
        len(errors) == 1 and errors[0]["line"] in lines for errors, lines in found if errors
    ]
    assert sum(is_right) >= 0.95 * len(is_right) > 100


PIECES = """int double string bool void Array<int> Map<string,int> Set<int> WsfMessage WsfTrack n s a m
    x Twice write MATH .Max .Size() .Get .Set .PushBack .Type() .Exists ( ( ) ) { } [ ] ; ; ; , : ? =
    += ++ -- + - * / % < == && ! 0 1 2.5 "t" " ' null true if else for foreach in while do break
    continue return static extern /* (int) (string)""".split()  # noqa: SIM905
SEEDS = [
    "for ( int x = 0 ; x < n ; x ++ ) { a [ x ] += Twice ( x ) ; continue ; }",
    'Map<string,int> x = { "t" : 1 } ; foreach ( string s : int n in x ) x [ s ] = n ++ ;',
    "do { a .PushBack ( n > 0 ? - n : MATH .Max ( n , 2.5 ) ) ; } while ( ! a .Size() ) ;",
    "if ( n == 1 ) s += s [ 0 ] + a ; else { static int x = a .Get ( 0 ) ; a .Set ( x , n ) ; }",
]


def mangled(chooser):
    words = chooser.choice(SEEDS).split()
    for _ in range(chooser.choice([1, 1, 2, 6])):
        at = chooser.randrange(len(words))
        words[at : at + chooser.randrange(2)] = chooser.choices(PIECES, k=chooser.randrange(2))
    code = "".join(word + chooser.choice("    \n") for word in words)
    if chooser.random() < 0.2:
        return f"script {' '.join(chooser.choices(PIECES, k=3))} {code} end_script"
    return once(DECLARED + code, BEFORE)


def test_mangled_scripts_never_crash_the_compiler():
    chooser = random.Random(2)
    for _ in range(600):
        result = checked(mangled(chooser), skip_unsupported=chooser.random() < 0.5, lint=False)
        assert result.scenario or result.diagnostics
