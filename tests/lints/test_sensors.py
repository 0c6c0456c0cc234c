import pytest


def post(sensor="internal_link log", rest=""):
    return f"""sensor EYE WSF_GEOMETRIC_SENSOR frame_time 1 sec end_sensor
        platform post WSF_PLATFORM count 20 add processor log WSF_SCRIPT_PROCESSOR end_processor
        add sensor eye EYE {sensor} end_sensor # !
        {rest} end_platform"""


def turning_on(part):
    return f"execute at_time 5 sec {part}.TurnOn(); end_execute"


@pytest.mark.parametrize("rest", ["", turning_on('PLATFORM.Processor("log")')])
def test_never_turned_on(warned, rest):
    warned(post(rest=rest), "never-turned-on", "never turned on")


@pytest.mark.parametrize(
    "text",
    [
        post("on internal_link log"),
        post("off"),
        post(rest=turning_on('PLATFORM.Sensor("eye")')),
        post() + " " + turning_on('WsfSimulation.FindPlatform(1).Sensor("e" + "ye")'),
    ],
)
def test_turned_on_or_off_on_purpose(warned, text):
    warned(text)


def test_reports_that_go_nowhere(warned):
    warned(post("on"), "routed-nowhere", "nowhere")


def test_reports_without_a_size(warned):
    text = post("on report_to platform hq via radio").replace("# !", "")
    text += """ platform hq WSF_PLATFORM add comm c WSF_COMM_RCVR internal_link log end_comm
        add processor log WSF_SCRIPT_PROCESSOR end_processor end_platform
        edit platform post add comm radio WSF_COMM_XMTR transfer_rate 1 kbit/sec # !
        end_comm end_platform"""
    assert "WSF_TRACK_MESSAGE" in warned(text, "sizeless-messages", "size")
