from support import simulate


def test_all_that_one_script_sends_has_the_scripts_own_cause():
    result = simulate(
        """platform p WSF_PLATFORM
           add processor source LITE_MESSAGE_SOURCE interval 1 min internal_link split end_processor
           add processor split WSF_SCRIPT_PROCESSOR internal_link sink
              on_message script PROCESSOR.SendMessage(WsfMessage()); PROCESSOR.SendMessage(WsfMessage()); end_script end_on_message
           end_processor
           add processor sink WSF_SCRIPT_PROCESSOR end_processor
        end_platform""",
        events=True,
    )
    handled, *_, forwarded = result.named("MESSAGE_PROCESSED")
    made = result.named("MESSAGE_CREATED")[1:]
    assert [each["cause"] for each in (*made, forwarded)] == [handled["seq"]] * 3
