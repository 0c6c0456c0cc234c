"""Includes, variables, encodings and the limits on input."""

from pathlib import Path

import pytest

from afsim_lite.builder.loading import Options, check
from afsim_lite.limits import Limits
from afsim_lite.text.render import as_record, as_text


def check_files(files, names=("main.txt",), **options):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return check(list(names), Options(**options))


def loaded(files, **options):
    result = check_files(files, **options)
    assert result.scenario, "".join(map(as_text, result.diagnostics))
    return result.scenario


def errors_of(files, **options):
    records = map(as_record, check_files(files, **options).diagnostics)
    return [record for record in records if record["severity"] == "error"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names(scenario):
    return [platform.name for platform in scenario.world.platforms]


def place(error):
    return error["file"], error["line"], error["column"]


def test_an_include_is_sought_beside_its_file_then_in_the_latest_folder_then_here():
    files = {"s/main.txt": "file_path one file_path two include x.txt"}
    for seconds, name in enumerate(["x.txt", "s/one/x.txt", "s/two/x.txt", "s/x.txt"], 1):
        files[name] = f"end_time {seconds} s"
        assert loaded(files, names=["s/main.txt"]).end_time == seconds


@pytest.mark.parametrize(
    "main",
    [
        r"include lib\new\times.txt",
        r'include ".\lib\new/times.txt"',
        r"file_path lib\new\ include times.txt",
        "define_path_variable L lib include $(L)/new/times.txt",
        r"define_path_variable L lib define_path_variable N ${L}\new include ${N}\times.txt",
        "$define L lib\ninclude $<L>$/new/times.txt",
        "include\n\nlib/new/times.txt # a comment",
    ],
)
def test_forms_of_a_path(main):
    assert loaded({"main.txt": main, "lib/new/times.txt": "end_time 7 s"}).end_time == 7


def test_the_environment_is_not_consulted(monkeypatch):
    monkeypatch.setenv("LIB", ".")
    (error,) = errors_of({"main.txt": "include $(LIB)/a.txt\ninclude $(LIB)/a.txt", "a.txt": ""})
    assert "`LIB`" in error["message"]


def test_an_include_may_stand_inside_a_block():
    files = {"main.txt": "platform a WSF_PLATFORM include n.txt end_platform", "n.txt": "count 2"}
    assert names(loaded(files)) == ["a-1", "a-2"]


def test_include_once_knows_a_file_by_any_path():
    main = "include_once d/p.txt include_once d/../d/p.txt include_once main.txt"
    assert names(loaded({"main.txt": main, "d/p.txt": "platform a WSF_PLATFORM end_platform"})) == [
        "a"
    ]


def test_a_cycle_shows_its_chain():
    (error,) = errors_of(
        {"main.txt": "include a.txt", "a.txt": "include b.txt", "b.txt": "include a.txt"}
    )
    assert "cycle: main.txt -> a.txt -> b.txt -> a.txt" in error["message"]


def test_several_files_are_read_as_one():
    files = {
        "a.txt": "$define N 2\nplatform p T",
        "b.txt": "count $<N>$ end_platform platform_type T WSF_PLATFORM end_platform_type",
    }
    assert names(loaded(files, names=list(files))) == ["p-1", "p-2"]


def test_every_missing_file_on_the_command_line_is_named():
    errors = errors_of({}, names=["a.txt", "b.txt"])
    assert ["a.txt" in errors[0]["message"], "b.txt" in errors[1]["message"]] == [True, True]


def test_an_error_points_through_includes_and_substitutions():
    files = {
        "main.txt": "$define LONG a b c d\n\ninclude a.txt",
        "a.txt": "\n/* $<X>$ */ $define T 1000000\nend_time $<T>$ kg",
    }
    (error,) = errors_of(files)
    assert place(error) == ("a.txt", 3, 16)
    assert "included from main.txt:3:9" in as_text(check_files(files).diagnostics[0])


def test_a_missing_include_hides_what_it_may_have_defined_and_nothing_else():
    main = """include types.txt
        platform a TRUCK count $<N>$ commander hq use_route lap
           edit processor p number_of_servers 2 end_processor
           on_initialize Helper(shared); end_on_initialize
        end_platform
        platform b WSF_PLATFORM
           add processor q QUEUE internal_link r end_processor
           include parts.txt
           sides blue
        end_platform
        observer enable PLATFORM_ADDED Added end_observer"""
    assert [error["line"] for error in errors_of({"main.txt": main})] == [1, 8, 9]


@pytest.mark.parametrize(
    ("main", "defines", "seconds"),
    [
        ("$define T 2 min # a comment\nend_time $<T>$", {}, 120),
        ("$define T 2 min // a comment\nend_time $<T>$", {"T": "3 s"}, 3),
        ("$define T 2 /* a comment */\nend_time $<T>$0 s", {}, 20),
        ("end_time $<T:4 min>$", {}, 240),
        ("end_time $<T:00:01:30>$", {}, 90),
        ("end_time $<T:4>$ s", {"T": "5"}, 5),
        ("$define T 1\n$define T $<T>$5\nend_time $<T:9>$ s", {}, 15),
        ("$define C end_time 8 s\n$<C>$", {}, 8),
        ("$define E\nend_time $<E>$ 8 s", {}, 8),
        ("# $<UNDEFINED>$\nend_time 8 s /* $<NOR_THIS>$ */", {}, 8),
    ],
)
def test_variables(main, defines, seconds):
    assert loaded({"main.txt": main}, defines=defines).end_time == seconds


def test_a_variable_is_replaced_inside_quotes():
    main = '$define N two words\nsimulation_name "a $<N>$"'
    assert loaded({"main.txt": main}).name == "a two words"


def test_skipping_a_command_leaves_the_variables_around_it_as_they_were():
    main = "$define T 1\nend_time $<T>$ s\n$define T 2\nfrobnicate 3\nrandom_seed $<T>$"
    scenario = loaded({"main.txt": main}, skip_unsupported=True)
    assert (scenario.end_time, scenario.seed) == (1, 2)


def test_an_undefined_variable_is_one_error_however_often_it_is_used():
    (error,) = errors_of({"main.txt": "end_time $<T>$ s\nrandom_seed $<T>$"})
    assert (place(error), error["code"]) == (("main.txt", 1, 10), "undefined-variable")


def test_a_wrong_value_is_one_error_however_often_it_is_used():
    (error,) = errors_of({"main.txt": "end_time $<T>$ s\nrandom_seed $<T>$"}, defines={"T": "x"})
    assert "`-D T`" in error["help"]


def test_an_unused_define_is_an_error():
    (error,) = errors_of(
        {"main.txt": "$define SEED 1\nrandom_seed $<SEED>$"}, defines={"SEDE": "2"}
    )
    assert "SEDE" in error["message"]
    assert "`SEED`" in error["help"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["a", "é", "ü", "½", "£5", "über", "雷达", "北京", "Москва", "😀"])
@pytest.mark.parametrize("form", ["simulation_name {0}", "# {0} {0} {0}\nsimulation_name {0}\n"])
def test_short_unicode_files_are_never_misread(encoding, name, form):
    result = check_files({"main.txt": form.format(name).encode(encoding)})
    assert (result.scenario.name, result.diagnostics) == (name, [])


@pytest.mark.parametrize(("encoding", "name"), [("gbk", "雷达站"), ("cp1252", "café")])
def test_a_guessed_encoding_warns_only_where_it_matters(encoding, name):
    assert check_files({"main.txt": f"# {name}\nend_time 1 s".encode(encoding)}).diagnostics == []
    files = {"main.txt": f"simulation_name {name}\n".encode(encoding)}
    (warning,) = check_files(files).diagnostics
    assert "--encoding" in warning.help
    told = check_files(files, encoding=encoding)
    assert (told.scenario.name, told.diagnostics) == (name, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_line_endings_tabs_and_no_break_spaces(encoding, ending):
    text = ending.join(["# first", "$define T 5\xa0s", "end_time\xa0$<T>$", "\trandom_seed\tx"])
    (error,) = errors_of({"main.txt": text.encode(encoding)})
    assert place(error) == ("main.txt", 4, 14)


def test_a_file_that_is_not_text_is_refused():
    (error,) = errors_of({"main.txt": b"PK\x03\x04\x00\x00\x00\x00" + bytes(range(256))})
    assert "not text" in error["message"]


@pytest.mark.parametrize(
    ("files", "limit"),
    [
        (
            {
                "main.txt": "include 0.txt",
                **{f"{n}.txt": f"include {n + 1}.txt" for n in range(120)},
            },
            "include_depth",
        ),
        ({"main.txt": "$define A xx\n" + "$define A $<A>$$<A>$\n" * 60}, "input_size"),
        (
            {
                "main.txt": "include 0.txt",
                "40.txt": "",
                **{f"{n}.txt": f"include {n + 1}.txt " * 2 for n in range(40)},
            },
            "input_size",
        ),
        ({"main.txt": "platform a WSF_PLATFORM count 1e12 end_platform"}, "platforms"),
    ],
)
def test_a_limit_is_located_and_names_its_option(files, limit):
    (error,) = errors_of(files, limits=Limits(input_size=1_000_000))
    assert f"--limit {limit}=" in error["help"]
    assert error["line"]


@pytest.mark.parametrize("padding", ["", " "])
def test_a_stray_nul_is_named_and_is_no_sign_of_utf_16(padding):
    (error,) = errors_of({"main.txt": f"end_time 5 s\nrandom_seed \0 3{padding}"})
    assert "line 2 holds a NUL" in error["message"]


@pytest.mark.parametrize("wanted", ["x.txt", "./sub/x.txt", "../x.txt", "sub/../x.txt"])
def test_the_latest_of_many_folders_that_hold_a_file_wins(tmp_path, wanted):
    folders = [tmp_path / f"f{number}" / "in" for number in range(40)]
    for folder in folders:
        (folder / "sub").mkdir(parents=True)
    for number in (3, 5, 20):
        (folders[number] / wanted).write_text(f"category from{number}\n")

    def search(*numbers):
        return "".join(f"file_path f{number}/in\n" for number in numbers) + f"include {wanted}\n"

    # Each search passes at least 19 folders that lack the file.
    later = range(21, 40)
    body = search(*range(20), *later) + search(3, *later) + search(20, *later)
    main = tmp_path / "main.txt"
    main.write_text(f"platform p WSF_PLATFORM\n{body}end_platform\n")
    [platform] = check([str(main)], Options()).scenario.world.platforms
    assert platform.categories == ("from5", "from3", "from20")


def test_an_unsaved_file_is_found_through_many_folders(tmp_path):
    root = tmp_path.resolve()
    text = "".join(f"file_path f{number}\n" for number in range(40)) + "include sub/x.txt"
    overlay = {str(root / "main.txt"): text, str(root / "f0/sub/x.txt"): "end_time 7 s"}
    assert check([str(root / "main.txt")], Options(overlay=overlay)).scenario.end_time == 7
