"""Shadowed blocks, dead ends, networks and loops."""

import pytest

SOURCE = "add processor s LITE_MESSAGE_SOURCE interval 1 sec message_type A {} end_processor"
SINK = "add processor sink WSF_SCRIPT_PROCESSOR end_processor"


def router(body, links="internal_link r"):
    return f"""platform p WSF_PLATFORM count 3 {SOURCE.format(links)} {SINK}
        add processor r WSF_MESSAGE_PROCESSOR {body}
        end_processor end_platform"""


def selecting(*selects):
    blocks = (f"process select {each} end_select ignore_message end_process" for each in selects)
    return router("\n".join(["ignore_message", *blocks]) + " # !")


@pytest.mark.parametrize(
    "selects",
    [
        ("type A", "type A"),
        ("type A", "type A subtype B"),
        ("", "system_name pump"),
        ("type A", "type A script return true; end_script"),
        ("sender peer sender self", "type A sender peer"),
        ("sender peer", "sender self", "sender self sender peer"),
        ("type A", "type B", "type B end_select select type A"),
    ],
)
def test_shadowed(warned, selects):
    warned(selecting(*selects), "shadowed-process", "shadowed")


@pytest.mark.parametrize(
    "selects",
    [
        ("type A subtype B", "type A"),
        ("type A script return false; end_script", "type A"),
        ("sender peer", "sender peer sender self"),
        ("sender peer", "type A"),
        ("type A", "type A end_select select type B"),
        ("sensor_name x", "sensor_type x"),
    ],
)
def test_not_shadowed(warned, selects):
    warned(selecting(*selects))


def test_an_inherited_process_comes_first(warned):
    text = """processor R WSF_MESSAGE_PROCESSOR
        process select type A end_select ignore_message end_process end_processor
        platform p WSF_PLATFORM add processor r R
        process select type A subtype B end_select ignore_message end_process # !
        end_processor end_platform"""
    assert "inherited" in warned(text, "shadowed-process")


def test_a_source_without_links_is_reported_once(warned):
    text = """platform_type T WSF_PLATFORM
        processor s LITE_MESSAGE_SOURCE interval 1 sec end_processor # !
        end_platform_type
        platform a T count 1000 end_platform
        platform b T edit processor s interval 2 sec end_processor end_platform"""
    warned(text, "routed-nowhere", "nowhere")


def test_a_process_does_not_fall_back_on_the_default_process(warned):
    body = "internal_link sink\nprocess select type A end_select delay_time 1 sec end_process # !\n"
    warned(router(body), "routed-nowhere", "nowhere")
    warned(router(body + "default_routing internal_link sink end_default_routing"))
    warned(router(body + "on_message default script writeln(1); end_script end_on_message"))
    warned(router(body.replace("internal_link sink", "")))


def test_a_message_that_no_process_selects(warned):
    body = "# !\nprocess select type {} end_select internal_link sink end_process "
    assert "`A`" in warned(router(body.format("B")), "routed-nowhere", "nowhere")
    warned(router(body.format("A")))
    warned(router(body.format("B") + "default_process ignore_message end_default_process"))


def test_a_script_that_sends_without_links(warned):
    text = """platform p WSF_PLATFORM add processor s WSF_SCRIPT_PROCESSOR {}
        on_initialize PROCESSOR.SendMessage(WsfMessage()); end_on_initialize # !
        end_processor {} end_platform"""
    warned(text.format("", ""), "routed-nowhere", "nowhere")
    warned(text.format("internal_link sink", SINK))


UNIT = """platform_type UNIT WSF_PLATFORM
    comm radio WSF_COMM_TRANSCEIVER internal_link sink end_comm
    processor sink WSF_SCRIPT_PROCESSOR end_processor end_platform_type
"""


def sender(link, rest=""):
    return f"{UNIT} platform a UNIT {rest}\n{SOURCE.format(link)} # !\nend_platform\n"


def on_network(name, network, rest=""):
    radio = f"edit comm radio network_name {network} end_comm"
    return f"platform {name} UNIT {rest} {radio} end_platform\n"


@pytest.mark.parametrize("audience", ["commander", "peers", "subordinates"])
def test_a_chain_link_with_no_recipient(warned, audience):
    assert f"no {audience}" in warned(sender(f"report_to {audience} via radio"), "routed-nowhere")


def test_the_head_of_a_chain_may_inherit_a_link_to_its_commander(warned):
    source = SOURCE.format("report_to commander via radio")
    text = f"""{UNIT} platform_type REPORTER UNIT {source} end_platform_type
        platform hq REPORTER commander SELF end_platform
        platform a REPORTER commander hq end_platform"""
    warned(text)


def test_a_receiver_without_links(warned):
    text = sender("report_to platform b via radio").replace("# !", "")
    text += "platform b WSF_PLATFORM add comm c WSF_COMM_RCVR end_comm end_platform # !\n"
    warned(text, "routed-nowhere", "nowhere")
    warned(text + "script void Got() end_script observer enable MESSAGE_RECEIVED Got end_observer")


@pytest.mark.parametrize("link", ["commander via radio", "platform hq comm radio via radio"])
def test_different_networks(warned, link):
    text = sender(f"report_to {link}", "commander hq")
    assert "`red`" in warned(text + on_network("hq", "red"), "different-networks", "network")
    warned(text + on_network("hq", "default"))
    warned(text + "platform hq UNIT end_platform")


def test_another_comm_of_the_recipient_will_do_unless_one_is_named(warned):
    second = "add comm other WSF_COMM_RCVR internal_link sink end_comm"
    hq = on_network("hq", "red", second)
    warned(sender("report_to platform hq via radio") + hq)
    warned(sender("report_to platform hq via radio to radio") + hq, "different-networks")


def test_a_recipient_without_a_comm(warned):
    text = sender("report_to platform hq via radio") + "platform hq WSF_PLATFORM {} end_platform"
    warned(text.format(""), "different-networks", "network")
    warned(text.format("add comm c WSF_COMM_XMTR end_comm"), "different-networks", "network")
    warned(text.format("add comm c WSF_LASER_LINK end_comm"), skip_unsupported=True)


def test_subordinates_on_two_networks(warned):
    troops = on_network("b", "default", "commander a") + on_network("c", "red", "commander a")
    link = "report_to subordinates via radio"
    assert "nothing reaches `c`" in warned(sender(link) + troops, "different-networks")
    warned(sender(link, "add comm red WSF_COMM_XMTR network_name red end_comm") + troops)


def loop(first, second="WSF_SCRIPT_PROCESSOR internal_link ping"):
    return f"""platform p WSF_PLATFORM {SOURCE.format("maximum_count 1 internal_link ping")} {SINK}
        add processor ping {first} internal_link pong end_processor
        add processor pong {second} end_processor # !
        end_platform"""


def handling(statement):
    return f"WSF_SCRIPT_PROCESSOR on_message script {statement} end_script end_on_message"


@pytest.mark.parametrize(
    "first",
    [
        "WSF_SCRIPT_PROCESSOR",
        "WSF_DELAY_PROCESSOR",
        handling("writeln(1);"),
        "WSF_MESSAGE_PROCESSOR process select type B end_select ignore_message end_process",
    ],
)
def test_instant_loop(warned, first):
    assert "p.ping -> p.pong -> p.ping" in warned(loop(first), "instant-loop", "loop")


@pytest.mark.parametrize(
    "first",
    [
        "WSF_DELAY_PROCESSOR time_distribution constant time 1 ms",
        "WSF_MESSAGE_PROCESSOR delay_time exponential 1 sec",
        "WSF_SCRIPT_PROCESSOR off",
        handling("if (TIME_NOW > 0) PROCESSOR.SuppressMessage();"),
        handling('PLATFORM.Processor("pong").TurnOff();'),
        "WSF_MESSAGE_PROCESSOR process select type A end_select internal_link sink end_process",
        """WSF_MESSAGE_PROCESSOR process select script return MESSAGE.Priority() > 3; end_script
           end_select internal_link sink end_process""",
    ],
)
def test_a_loop_that_takes_time_or_can_end(warned, first):
    warned(loop(first))


def test_a_loop_that_a_change_of_type_ends(warned):
    select = "WSF_MESSAGE_PROCESSOR process select type B end_select ignore_message end_process"
    warned(loop(select, handling('MESSAGE.SetType("B");') + " internal_link ping"))


def test_a_loop_with_no_traffic_yet(warned):
    text = """platform p WSF_PLATFORM
        add processor me WSF_SCRIPT_PROCESSOR internal_link me end_processor # !
        end_platform"""
    warned(text, "instant-loop", "loop")


def test_a_loop_between_peers(warned):
    text = (
        UNIT
        + """platform hq WSF_PLATFORM end_platform
        platform quiet UNIT commander hq end_platform
        platform a UNIT commander hq count {} edit comm radio {} end_comm
        edit processor sink report_to peers via radio end_processor end_platform # !"""
    )
    warned(text.format(2, ""), "instant-loop", "loop")
    warned(text.format(1, ""))
    warned(text.format(2, "propagation_speed 300 m/s"))


def test_a_long_chain_needs_no_recursion(warned):
    parts = (
        f"add processor p{n} WSF_SCRIPT_PROCESSOR internal_link p{(n + 1) % 3000} end_processor\n"
        for n in range(3000)
    )
    text = f"platform p WSF_PLATFORM {''.join(parts).rstrip()} # !\nend_platform"
    assert len(warned(text, "instant-loop")) < 300


def test_a_loop_between_members_of_one_fleet_names_both(warned):
    text = """platform boss WSF_PLATFORM end_platform
        platform pp WSF_PLATFORM count 2 commander boss
           add comm c WSF_COMM_TRANSCEIVER internal_link p end_comm
           add processor p WSF_SCRIPT_PROCESSOR external_link peers via c end_processor # !
        end_platform"""
    said = warned(text, "instant-loop")
    assert "pp-1.c -> pp-2.c -> pp-2.p -> pp-2.c -> pp-1.c" in said
