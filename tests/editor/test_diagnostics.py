import json
import sys

import pytest
from click.testing import CliRunner
from lsprotocol import types as lsp
from support import afsim_lite

from afsim_lite.cli.main import cli

TYPES = "platform_type TRUCK WSF_PLATFORM\nend_platform_type\n"


def places(diagnostics):
    return [
        (each.code, each.range.start.line, each.range.start.character, each.range.end.character)
        for each in diagnostics
    ]


def test_a_mistake_is_shown_and_cleared_when_fixed(editor):
    editor.type("main.txt", "\nend_tme 5 sec\n")
    (found,) = editor.diagnostics("main.txt")
    assert places([found]) == [("misspelled-word", 1, 0, 7)]
    assert found.severity == lsp.DiagnosticSeverity.Error
    assert "did you mean `end_time`?" in found.message
    editor.type("main.txt", "\nend_time 5 sec\n")
    assert editor.diagnostics("main.txt") == []


def test_a_duplicate_points_to_the_first_definition(editor):
    editor.type("main.txt", TYPES + TYPES)
    (found,) = editor.diagnostics("main.txt")
    (related,) = found.related_information
    assert places([found]) == [("duplicate-name", 2, 14, 19)]
    assert related.location.range.start == lsp.Position(0, 14)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_columns_count_utf_16_units_and_only_line_endings_end_lines(editor, ending):
    editor.type("main.txt", f"# \f \u2028 {ending}simulation_name 🚚é oops{ending}")
    assert places(editor.diagnostics("main.txt")) == [("unknown-command", 1, 20, 24)]


def test_quick_changes_are_checked_once(editor):
    for length in range(1, 14):
        editor.type("main.txt", "end_time 5 sec"[:length])
    editor.type("main.txt", "end_time 5 sec")
    assert editor.diagnostics("main.txt") == []
    assert len([each for each in editor.published if each.uri == editor.uri("main.txt")]) < 13


def test_a_mistake_in_an_included_file_is_shown_there_until_the_include_goes(editor):
    editor.save("parts/bad.txt", "\n\nend_time 5 kg\n")
    editor.type("main.txt", "\ninclude parts/bad.txt\n")
    (found,) = editor.diagnostics("parts/bad.txt")
    assert places([found]) == [("invalid-unit", 2, 11, 13)]
    (related,) = found.related_information
    assert (related.location.uri, related.location.range.start.line) == (editor.uri("main.txt"), 1)
    editor.type("main.txt", "")
    assert editor.diagnostics("parts/bad.txt") == []


def test_an_unsaved_change_reaches_the_file_that_includes_it(editor):
    editor.save("types.txt", TYPES)
    editor.type("main.txt", "include types.txt\nplatform a TRUCK end_platform\n")
    assert editor.diagnostics("main.txt") == []
    editor.type("types.txt", "")
    assert places(editor.diagnostics("main.txt")) == [("undefined-name", 1, 11, 16)]
    editor.close("types.txt")
    assert editor.diagnostics("main.txt") == []


@pytest.mark.parametrize(
    ("main", "fragment"),
    [("main.txt", "body.txt"), ("main.txt", "parts/body.txt")],
)
def test_a_fragment_is_checked_where_a_file_nearby_includes_it(editor, main, fragment):
    editor.save("middle.txt", f"platform a TRUCK\n include {fragment}\nend_platform\n")
    editor.save(main, f"$define SIDE blue\n{TYPES}include middle.txt\n")
    editor.type(fragment, "side $<SIDE>$\naltitude 5 sec\n")
    assert places(editor.diagnostics(fragment)) == [("invalid-unit", 1, 11, 14)]


def test_a_fragment_is_found_from_a_sibling_folder(start_editor):
    editor = start_editor()
    editor.save("runs/a.txt", "platform a WSF_PLATFORM include ../parts/b.txt end_platform")
    editor.type("parts/b.txt", "side blue")
    assert editor.diagnostics("parts/b.txt") == []


def test_files_that_include_each_other_get_one_error(editor):
    editor.save("b.txt", "include a.txt")
    editor.type("a.txt", "include b.txt")
    assert [each.code for each in editor.diagnostics("a.txt")] == ["include-cycle"]


def test_closing_a_file_clears_it(editor):
    editor.type("main.txt", "oops")
    assert editor.diagnostics("main.txt")
    editor.close("main.txt")
    assert editor.diagnostics("main.txt") == []


def test_a_buffer_that_was_never_saved_is_checked(editor):
    editor.type("untitled:Untitled-1", "end_time 5")
    assert [each.code for each in editor.diagnostics("untitled:Untitled-1")] == ["invalid-unit"]


def test_options_and_a_client_that_counts_bytes(start_editor):
    editor = start_editor("-D", "T=5", "-D", "UNUSED=1", "--skip-unsupported", encodings=["utf-8"])
    editor.type("main.txt", "end_time $<T>$ sec simulation_name é oops")
    assert editor.capabilities.position_encoding == "utf-8"
    assert places(editor.diagnostics("main.txt")) == [("left-out", 0, 38, 42)]


@pytest.mark.parametrize("methods", [[], ["initialize", "shutdown", "exit"]])
def test_the_server_ends_quietly(methods):
    params = {"initialize": {"capabilities": {}, "processId": None}}
    bodies = [
        json.dumps(
            {"jsonrpc": "2.0", "method": method, "params": params.get(method)}
            | ({} if method == "exit" else {"id": number})
        )
        for number, method in enumerate(methods, 1)
    ]
    done = afsim_lite("lsp", input="".join(f"Content-Length: {len(b)}\r\n\r\n{b}" for b in bodies))
    assert (done.returncode, done.stderr) == (0, "")


def test_without_pygls_the_install_command_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    result = CliRunner().invoke(cli, ["lsp"])
    assert result.exit_code == 1
    assert 'pip install ".[lsp]"' in result.output
