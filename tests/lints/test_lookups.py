import pytest


def calling(statement):
    return f"""platform a WSF_PLATFORM add processor log WSF_SCRIPT_PROCESSOR end_processor
        on_initialize {statement} end_on_initialize # !
        end_platform"""


@pytest.mark.parametrize("lookup", ["Processor", "Comm", "Sensor"])
def test_a_call_on_a_part_that_nothing_has(warned, lookup):
    said = warned(calling(f'PLATFORM.{lookup}("lag").TurnOn();'), "no-such-part", "`lag`")
    assert ("`log`" in said) == (lookup == "Processor")


@pytest.mark.parametrize(
    "statement",
    [
        'PLATFORM.Processor("log").TurnOn();',
        'WsfProcessor p = PLATFORM.Processor("lag");',
        'if (PLATFORM.Processor("lag").IsValid()) { PLATFORM.Processor("lag").TurnOn(); }',
    ],
)
def test_a_part_that_exists_or_is_not_relied_on(warned, statement):
    warned(calling(statement))
