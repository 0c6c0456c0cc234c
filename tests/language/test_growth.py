"""Work and memory grow no faster than the input, whichever thing it has many of."""

import cProfile
import tracemalloc
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import checked

from afsim_lite.builder import causes, sharing
from afsim_lite.scripts import compiler
from afsim_lite.syntax import swaps
from afsim_lite.text import spelling

PLATFORM = "platform p WSF_PLATFORM\n{}\nend_platform\n"
EXCHANGE = PLATFORM.format("add processor x WSF_EXCHANGE_PROCESSOR\n{}\nend_processor")
ROUTER = PLATFORM.format(
    "add processor sink WSF_SCRIPT_PROCESSOR end_processor\n"
    "add processor x WSF_MESSAGE_PROCESSOR\n{}\nend_processor"
)
STOCK = "container c{i} commodity A quantity 1 end_commodity end_container "


def lines(template, count):
    """`{i}` counts from 0, and `{j}` is one more."""
    return "".join(template.format(i=i, j=i + 1) + "\n" for i in range(count))


def chain(body, then="platform p T{n} end_platform"):
    def text(n):
        types = lines("platform_type T{j} T{i} " + body + " end_platform_type", n)
        return f"platform_type T0 WSF_PLATFORM end_platform_type\n{types}{then.format(n=n)}"

    return text


def within(frame, template):
    return lambda n: frame.format(lines(template, n))


def both(first, second):
    return lambda n: first(n) + second(n)


def at_top(template):
    return within("{}", template)


PART = "processor q{i} WSF_SCRIPT_PROCESSOR end_processor"
PARTS = within("platform_type T WSF_PLATFORM {} end_platform_type\n", PART)
WAYPOINTS = within("script void F() end_script route r {} end_route\n", "position 1n 1e execute F")
COMM = "add comm {} WSF_COMM_TRANSCEIVER network_name {} end_comm "
SOURCE = "add processor s{{i}} LITE_MESSAGE_SOURCE interval 1 s external_link {} end_processor "
BOSS = "platform boss WSF_PLATFORM {} end_platform\n"


def crowd(body, boss=""):
    member = "platform p{i} WSF_PLATFORM commander boss " + body + " end_platform"
    return both(within(BOSS, boss), at_top(member))


VALID = {
    "chain": chain("side s{i}"),
    "chain_of_lists": chain("category c{i}"),
    "chain_of_parts": chain(PART),
    "chain_of_scripts": chain("script void F{i}() end_script"),
    "chain_of_replaced_hooks": chain("script void F{i}() end_script on_initialize F{i}(); end_on_initialize"),
    "chain_of_variables": chain("script_variables int v{i}; end_script_variables on_initialize v{i} = 1; end_on_initialize"),
    "chain_of_parts_and_hooks": chain(PART + " on_initialize writeln(1); end_on_initialize"),
    "unused_chain_of_scripts": chain("script void F{i}() end_script", then=""),
    "chain_with_a_platform_each": both(chain("side s{i}", ""), at_top("platform p{i} T{i} end_platform")),
    "chain_with_a_branch_each": both(chain(PART, ""), at_top("platform_type B{i} T{i} side a end_platform_type")),
    "heirs_of_a_large_type": both(PARTS, at_top("platform_type H{i} T category a end_platform_type")),
    "replaced_parts": both(PARTS, within("platform_type H T {} end_platform_type", PART)),
    "edits": within(PLATFORM.format("") + "{}", "edit platform p category c add " + PART + " end_platform"),
    "message_tables": at_top("message_table type M{i} size 1 bit end_message_table"),
    "exchanges": within(PLATFORM, "add processor x{i} WSF_EXCHANGE_PROCESSOR end_processor"),
    "transactors": within(EXCHANGE, STOCK + "transactor t{i} container_name c{i} is_requestor end_transactor"),
    "shared_route": both(WAYPOINTS, at_top("platform p{i} WSF_PLATFORM use_route r add mover WSF_AIR_MOVER end_mover end_platform")),
    "route_shared_by_unlike_platforms": both(WAYPOINTS, at_top("platform p{i} WSF_PLATFORM use_route r script void G{i}() end_script end_platform")),
    "heirs_that_delete": both(PARTS, at_top("platform_type H{i} T delete processor q{i} end_platform_type")),
    "rules_and_default_links": within(ROUTER, "process select type M{i} end_select end_process default_routing internal_link sink end_default_routing"),
    "rules_and_fallback_links": within(ROUTER, "process select type M{i} end_select end_process internal_link sink"),
    "aliases": within(PLATFORM.format("on_initialize WsfPlatform a0 = PLATFORM; {} end_on_initialize"), "WsfPlatform a{j} = a{i}; a{j}.DeletePlatform();"),
    "observers": at_top("script void F{i}() end_script observer enable PLATFORM_ADDED F{i} disable PLATFORM_DELETED end_observer"),
    "folders": at_top("file_path parts include_once log.txt"),
    "commanders": both(at_top("platform p{j} WSF_PLATFORM commander p{i} end_platform"), lambda n: "platform p0 WSF_PLATFORM end_platform"),
    "peers_in_their_own_networks": crowd(COMM.format("c", "n{i}") + SOURCE.format("peers via c")),
    "peers_with_their_own_comm_names": crowd(COMM.format("c{i}", "n") + SOURCE.format("peers via c{i}")),
    "peers_with_a_second_network": crowd(COMM.format("c", "n") + COMM.format("d", "n{i}") + SOURCE.format("peers via d")),
    "a_network_for_each_subordinate": crowd(COMM.format("c", "n{i}") + SOURCE.format("commander via c"), COMM.format("c{i}", "n{i}") + SOURCE.format("subordinates via c{i}")),
    "no_network_for_any_subordinate": crowd(COMM.format("c", "m{i}") + SOURCE.format("commander via c"), COMM.format("c{i}", "n{i}")),
}  # fmt: skip
FAULTY = {
    "missing_includes": at_top("file_path d{i} include m{i}.txt include ../parts/m{i}.txt"),
    "cycle": chain("", then="platform_type T0 T{n} end_platform_type"),
    "unknown_types": at_top("platform p{i} T{i} end_platform"),
    "unknown_parts": both(PARTS, within("platform p T {} end_platform", "delete processor zz{i}")),
    "unknown_containers": within(EXCHANGE, STOCK + "transactor t{i} container_name zz{i} is_offeror end_transactor"),
    "unknown_labels": within("route r {} end_route", "label a{i} position 1n 1e goto zz{i}"),
    "unknown_observers": at_top("script void F{i}() end_script observer enable PLATFORM_ADDED Zzz{i} end_observer"),
    "unknown_path_variables": at_top("define_path_variable a{i} a include $(zzz{i})/x"),
    "unknown_externs": within("execute at_time 1 s {} end_execute", "extern void Zzz{i}();"),
    "links_to_comms": at_top("platform p{i} WSF_PLATFORM add comm c WSF_COMM_RCVR internal_link c end_comm end_platform"),
}  # fmt: skip


def cost(text, is_valid):
    """The calls made, and the most memory in use."""
    tracemalloc.start()
    with cProfile.Profile() as profile:
        result = checked(text)
    memory = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert bool(result.scenario) == is_valid
    return sum(each.callcount for each in profile.getstats()), memory


@pytest.mark.parametrize("name", [*VALID, *FAULTY])
def test_four_times_the_input_costs_about_four_times_as_much(name, monkeypatch):
    # These bounds would only show on longer inputs.
    monkeypatch.setattr(sharing, "MOST_COPIED", 4)
    monkeypatch.setattr(spelling, "MOST_SUGGESTIONS", 2)
    monkeypatch.setattr(causes, "MOST_SUGGESTIONS", 2)
    text = (VALID | FAULTY)[name]
    checked(text(2))  # so that nothing is loaded while measuring
    small, large = (cost(text(count), name in VALID) for count in (50, 200))
    assert large[0] < 4.5 * small[0]
    assert large[1] < 5 * small[1]


def test_inherited_scripts_are_compiled_once_for_unlike_platforms(monkeypatch):
    translate = Mock(wraps=compiler.translate)
    monkeypatch.setattr(compiler, "translate", translate)
    base = within(
        "platform_type T WSF_PLATFORM {} end_platform_type ", "script void F{i}() end_script"
    )
    text = both(base, at_top("platform p{i} T script void G{i}() end_script end_platform"))
    assert checked(text(20)).scenario
    assert translate.call_count == 20 + 20


def test_a_stray_word_looks_at_few_of_the_lines_after_it(monkeypatch):
    monkeypatch.setattr(swaps, "BUDGET", 0)
    assert cost(" process\n" * 300 + "end_script", is_valid=False)[0] < 300 * 2000


def test_a_type_in_a_long_chain_takes_a_few_kilobytes():
    assert cost(chain("category c")(2000), is_valid=True)[1] < 2000 * 4000


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.randoms(use_true_random=True))
def test_layered_copies_behave_like_plain_ones(draw):
    pairs = [(sharing.LayeredDict(), {})]
    for _ in range(60):
        layered, plain = draw.choice([pairs[-1], pairs[-1], draw.choice(pairs)])
        pairs.append((layered.copy(), plain.copy()))
        layered, plain = draw.choice([pairs[-1], (layered, plain)])
        for _ in range(draw.choice([1, 40])):
            key = draw.randrange(500)
            layered[key] = plain[key] = draw.random()
        for key in draw.sample(range(500), draw.choice([1, 40])):
            assert layered.pop(key, None) == plain.pop(key, None)
    assert all(list(layered.items()) == list(plain.items()) for layered, plain in pairs)
