"""Each usual slip makes one error that says what to do. `<<` marks the line it belongs on."""

import click
import pytest
from support import checked, problems

from afsim_lite.text.render import as_text

PLATFORM = "platform a WSF_PLATFORM\n{}\nend_platform\n"
DELAY = PLATFORM.format("   add processor p WSF_DELAY_PROCESSOR\n      {}\n   end_processor")
ROUTER = DELAY.replace("DELAY", "MESSAGE")
TYPE = "platform_type TRUCK WSF_PLATFORM end_platform_type\n"
UNCLOSED = "platform open WSF_PLATFORM <<\n side blue\n"

SLIPS = [
    # Closing words
    ("platform a WSF_PLATFORM <<\n side blue", "expected `end_platform`"),
    ("platform a WSF_PLATFORM <<\nplatform b WSF_PLATFORM\nend_platform", "expected `end_platform`"),
    ("platform a WSF_PLATFORM <<\n side blue\nend_platform_type", "instead of `end_platform_type`"),
    ("platform a WSF_PLATFORM <<\n side blue\nned_platform\nend_time 1 s", "instead of `ned_platform`"),
    ("platform a WSF_PLATFORM <<\n side blue\nEnd_Platform", "`end_platform`"),
    ("platform a WSF_PLATFORM <<\n side blue\nend platform\nend_time 1 s", "`end_platform`"),
    ("platform a WSF_PLATFORM <<\n side blue\nend", "`end_platform`"),
    (PLATFORM.format("add comm c WSF_COMM_XMTR <<\nadd comm d WSF_COMM_XMTR\nend_comm"), "`end_comm`"),
    (PLATFORM.format("add comm c WSF_COMM_XMTR <<\nend_processor"), "`end_comm`"),
    (PLATFORM.format("add comm c WSF_COMM_XMTR <<\nend_platform"), "`end_comm`"),
    (PLATFORM.format(" on_initialize <<\n  writeln(1);\n end_on_update"), "`end_on_initialize`"),
    (PLATFORM.format(" on_initialize <<\n  writeln(1);\n side blue"), "`end_on_initialize`"),
    (PLATFORM.format(" weapon w GUN <<\n  quantity 4\n  rate 2\n side blue"), "`end_weapon`"),
    (UNCLOSED + "route a position 1n 1e end_route\nroute b\nend_route\n" + PLATFORM.format("use_route b"), "before `route`"),
    (UNCLOSED + "mover M WSF_AIR_MOVER end_mover\n" + PLATFORM.format("add mover M end_mover"), "before `mover`"),
    (UNCLOSED + "comm C WSF_COMM_XMTR end_comm\n" + PLATFORM.format("add comm c C end_comm"), "`end_platform`"),
    (PLATFORM.format("") + "end_platform <<", "closes nothing"),
    # Openers and headers
    ("a WSF_PLATFORM <<\n side blue\nend_platform", "`platform` is missing before `a`"),
    ("plat a WSF_PLATFORM <<\n side blue\nend_platform", "did you mean `platform`?"),
    ("platfrom a WSF_PLATFORM <<\n side blue\nend_platform", "did you mean `platform`?"),
    ("platform a <<\n side blue\nend_platform", "missing its type"),
    ("platform WSF_PLATFORM <<\nend_platform\nplatform b WSF_PLATFORM commander a end_platform", "missing its name"),
    (PLATFORM.format(" add p WSF_DELAY_PROCESSOR <<\n  queue_limit 1\n end_processor"), "`add processor`"),
    (PLATFORM.format(" add mover m WSF_AIR_MOVER <<\n end_mover"), "no name"),
    (PLATFORM.format(" route west <<\n  position 1n 1e\n end_route"), "`use_route west`"),
    (PLATFORM.format(" add processor WSF_DELAY_PROCESSOR p <<\n end_processor"), "name comes first"),
    ("platform_type WSF_PLATFORM T end_platform_type <<\nplatform a T end_platform", "name comes first"),
    (DELAY.format("") + "edit platform a\n edt processor p <<\n end_processor\nend_platform", "did you mean `edit`?"),
    (DELAY.format("") + "edit platform a\n processor p <<\n  queue_limit 1\n end_processor\nend_platform", "missing its type"),
    ("parts/log.txt <<\n" + PLATFORM.format("add processor p LOG end_processor"), "`include parts/log.txt`"),
    # Arguments
    (PLATFORM.format(" side <<"), "`side` is missing a name before `end_platform`"),
    (PLATFORM.format(" side <<\n category x"), "`side` is missing a name"),
    (PLATFORM.format(" blue side <<"), "write `side` before `blue`"),
    ("end_time 5 <<\nrandom_seed 1", "missing the unit"),
    ("end_time 5 kg <<", "sec"),
    ("end_time 5 secnds <<", "did you mean `seconds`?"),
    ("end_time 1,5 s <<", "comma"),
    ("end_time nan s <<", "finite"),
    ("end_time inf s <<", "finite"),
    ("end_time -1 s <<", "negative"),
    ("end_time = 5 s <<", "no `=`"),
    ("end_time=5 s <<", "`end_time`"),
    ("End_Time 5 s <<", "did you mean `end_time`?"),
    ("frobnicate 1 2 three <<", "unknown command `frobnicate`"),
    ("side blue <<", "it belongs in `platform`"),
    (PLATFORM.format(" position 10 20 <<"), "hemisphere"),
    (PLATFORM.format(" position 91n 20e <<"), "at most 90"),
    (DELAY.format("time_distribution uniform 5 s 1 s <<"), "minimum above its maximum"),
    (DELAY.format("update_interval 0 s <<"), "more than zero"),
    (DELAY.format("number_of_servers infinit <<"), "`infinite`"),
    (DELAY.format("number_of_servers /variable n <<"), "no script variable `n`"),
    (ROUTER.format("script void F() end_script default_process end_default_process\n script void F() end_script <<"), "already defined"),
    (DELAY.format("interval 1 s <<"), "LITE_MESSAGE_SOURCE"),
    # Other languages' habits
    ("; it's the end_time, or platform <<\nend_time 5 s", "`;` does not start a comment"),
    ("end_time 5 s ; five seconds <<", "`#`"),
    ("end_time 5 s; <<", "remove the `;`"),
    ("end_time 5 s; five seconds <<", "remove the `;`"),
    ("```afsim <<\nend_time 5 s\n```", "Markdown"),
    ("Here is the platform that you asked for: <<\n" + PLATFORM.format(""), "unknown command `Here`"),
    ("\x1b[32m# a comment\x1b[0m <<", "colour code"),
    ("simulation_name \u201ctwo words\u201d <<", "curly quotes"),
    ('simulation_name "two words\u201d <<', "curly quotes"),
    ('simulation_name "two words <<\nend_time 5 s', "not closed"),
    ("end_time 5 s /* <<\nrandom_seed 1", "`*/`"),
    (PLATFORM.format(" on_initialize\n  script <<\n   writeln(1);\n  end_script\n end_on_initialize"), "remove `script`"),
    # Names
    (TYPE + PLATFORM.format(" commander TRUCK <<"), "is a platform type"),
    (TYPE + "edit platform TRUCK side blue end_platform <<", "is a platform type"),
    (PLATFORM.format("") + "platform b a end_platform <<", "not a type"),
    ("processor LOG WSF_SCRIPT_PROCESSOR end_processor\n" + DELAY.format("internal_link LOG <<"), "is a processor type"),
    (DELAY.format("internal_link WSF_DELAY_PROCESSOR <<"), "is a type"),
    (TYPE + "platform a TRUKC end_platform <<\nplatform b TRUCK end_platform", "did you mean `TRUCK`?"),
    (TYPE.replace("CK", "KC").replace("\n", " <<\n") + "platform a TRUCK end_platform\nplatform b TRUCK end_platform", "did you mean `TRUCK`?"),
    ("platform a NONE end_platform <<\nplatform b NONE end_platform", "2 places"),
    (TYPE + TYPE.replace("\n", " <<\n"), "already defined"),
    ("platform_type A B end_platform_type <<\nplatform_type B A end_platform_type", "cycle"),
    (PLATFORM.format(" add mover WSF_AIR_MOVER end_mover\n add mover WSF_AIR_MOVER end_mover <<"), "`edit mover`"),
    (PLATFORM.format(" add mover WSF_AIR_MOVR end_mover <<"), "`WSF_AIR_MOVER`"),
    (PLATFORM.format(" delete processor p <<"), "no processor `p`"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "said"), SLIPS, ids=[said for _, said in SLIPS])
def test_one_slip_makes_one_error(text, said):
    errors = problems(text.replace(" <<", ""))
    assert [error["line"] for error in errors] == [text[: text.index("<<")].count("\n") + 1], errors
    assert said in f"{errors[0]['message']} {errors[0]['help']}"


def test_slips_on_neighbouring_lines_are_all_found():
    lines = [
        "sides blue",
        "red side",
        "altitude 3",
        "heading 3 m",
        "frobnicate",
        "count 1.5",
        "; note",
        "kg 3 empty_mass",
    ]
    errors = problems(PLATFORM.format("\n".join(lines)))
    assert sorted({error["line"] for error in errors}) == list(range(2, len(lines) + 2))


def test_a_mistake_in_a_type_that_many_use_is_reported_once():
    type = """platform_type T WSF_PLATFORM
        commander nobody
        processor p WSF_DELAY_PROCESSOR internal_link q
           queue_limit -1
           on_initialize writeln(nothing); end_on_initialize
        end_processor
    end_platform_type
    """
    platforms = (
        f"platform p{n} T edit processor p on end_processor end_platform\n" for n in range(1000)
    )
    assert [error["line"] for error in problems(type + "".join(platforms))] == [2, 3, 4, 5]


def test_an_unclosed_block_shows_both_of_its_ends():
    text = PLATFORM.format("\tadd comm 电台 WSF_COMM_XMTR")
    (error,) = checked(text).diagnostics
    shown = [line for line in click.unstyle(as_text(error)).splitlines() if "-->" not in line]
    assert shown == [
        "error[unclosed-block]: `add comm 电台` is not closed: expected `end_comm`, found `end_platform`",
        "    2 |     add comm 电台 WSF_COMM_XMTR",
        "      |     ^^^",
        "    3 | end_platform",
        "      | ------------ the block seems to end here",
        "      = help: write `end_comm` before `end_platform`",
    ]
