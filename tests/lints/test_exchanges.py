"""Offers, reservations, stocks and distance."""

import pytest
from support import checked

PARTS = {
    "item": "commodity JP8 quantity 100 end_commodity",
    "stock": "initial_quantity 900",
    "hose": "auto_reserve true",
    "probe": "",
    "giver": "",
    "taker": "",
    "tanker": "",
    "jet": "",
    "rest": "",
}
TEXT = """
platform tanker WSF_PLATFORM {tanker} add processor x WSF_EXCHANGE_PROCESSOR {giver}
   container store commodity JP8 quantity 1000 end_commodity {stock} end_container # store
   transactor hose container_name store is_offeror {hose} end_transactor # hose
end_processor end_platform
platform jet WSF_PLATFORM count 50 {jet} add processor x WSF_EXCHANGE_PROCESSOR
   update_interval 5 sec {taker}
   container tank {item} end_container # tank
   transactor probe container_name tank is_requestor {probe} end_transactor # probe
end_processor end_platform {rest}"""
OTHER = '((WsfExchangeProcessor)WsfSimulation.FindPlatform("{}").Processor("x"))'


def pair(blame="nothing", **parts):
    return TEXT.format(**PARTS | parts).replace(f"# {blame}", "# !")


def at_start(statement):
    return f"execute at_time 0 sec {statement}; end_execute"


def test_a_plain_pair_is_fine(warned):
    warned(pair())


@pytest.mark.parametrize(
    ("item", "help"),
    [
        ("commodity JP-8 quantity 1 end_commodity", "did you mean `JP8`"),
        ("service JP8 quantity 1 end_service", "offered as a commodity"),
        ("commodity WATER quantity 1 end_commodity", "container of `WATER`"),
    ],
)
def test_nobody_offers(warned, item, help):
    assert help in warned(pair("probe", item=item), "nobody-offers", "offers")


def test_a_platform_cannot_supply_itself(warned):
    text = """platform p WSF_PLATFORM count {} add processor x WSF_EXCHANGE_PROCESSOR
        container c commodity W quantity 9 end_commodity end_container
        transactor out container_name c is_offeror auto_reserve true end_transactor
        transactor in container_name c is_requestor end_transactor # !
        end_processor end_platform"""
    assert "itself" in warned(text.format(1), "nobody-offers")
    warned(text.format(2))


def test_a_part_that_is_left_out_may_do_what_is_missing(warned):
    foreign = "add processor t WSF_TASK_PROCESSOR end_processor"
    item = "commodity WATER quantity 1 end_commodity"
    warned(pair(item=item, hose="", stock="", tanker=foreign), skip_unsupported=True)


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"giver": at_start('PROCESSOR.FindTransactor("probe").ReserveAll()')},
        {"giver": at_start('Transactor t = PROCESSOR.FindTransactor("spare"); t.ReserveAll()')},
        {"taker": at_start('PROCESSOR.FindTransactor("hose").ReserveAll()')},
        {"giver": at_start('writeln("ReserveAll()") /* t.ReserveAll() */')},
    ],
)
def test_never_reserves(warned, parts):
    warned(pair("hose", hose="", **parts), "never-reserves", "reserves")


@pytest.mark.parametrize(
    "parts",
    [
        {"giver": at_start('PROCESSOR.FindTransactor("hose").ReserveAll()')},
        {"giver": at_start('PROCESSOR.FindTransactor("ho" + "se").ReserveTender(Tender())')},
        {"giver": at_start('Transactor t = PROCESSOR.FindTransactor("spare");'
                           't = PROCESSOR.FindTransactor("hose"); t.ReserveAll()')},
        {"tanker": at_start('((WsfExchangeProcessor)PLATFORM.Processor("x"))'
                            '.FindTransactor("hose").ReserveAll()')},
        {"rest": at_start(OTHER.format("tanker") + '.FindTransactor("hose").ReserveAll()')},
        {"rest": "script void Open(Transactor t) t.ReserveAll(); end_script"},
    ],
)  # fmt: skip
def test_a_script_may_reserve(warned, parts):
    warned(pair(hose="", **parts))


def test_starts_empty(warned):
    warned(pair("store", stock=""), "never-filled", "empty")
    hooked = pair("store", stock="", hose="auto_reserve true exclusive_hook_to_fuel")
    assert "hook" in warned(hooked, "never-filled", "empty")
    for container in ('FindContainer("store")', 'FindTransactor("hose").Container()'):
        warned(pair(stock="", giver=at_start(f"PROCESSOR.{container}.SetCurrentQuantity(5)")))


AUTO = "auto_request true"
ASK = 'PROCESSOR.FindTransactor("probe").RequestAll();'
BURNER = "add fuel WSF_FUEL consumption_rate 1 kg/sec end_fuel"


@pytest.mark.parametrize(
    "parts",
    [
        {"probe": AUTO},
        {"taker": f"on_update {ASK} end_on_update"},
        {"taker": f"script void Ask() {ASK} end_script on_update Ask(); end_on_update"},
        {"probe": f"{AUTO} hook_to_fuel true", "jet": BURNER},
        {"probe": f"{AUTO} exclusive_hook_to_fuel"},
        {"probe": f"{AUTO} exclusive_hook_to_payload", "jet": BURNER},
    ],
)
def test_never_drained(warned, parts):
    warned(pair("tank", **parts), "never-drained", "drained")


@pytest.mark.parametrize(
    "parts",
    [
        {"taker": f"script void Ask() {ASK} end_script {at_start('Ask()')}"},
        {"probe": f"{AUTO} exclusive_hook_to_fuel", "jet": BURNER},
        {"taker": f"on_message script {ASK} end_script end_on_message"},
        {"probe": AUTO, "item": "commodity JP8 quantity unlimited end_commodity"},
        {"probe": AUTO, "item": "commodity JP8 quantity 5000 end_commodity"},
        {"probe": AUTO, "taker": at_start('PROCESSOR.FindContainer("tank").SetCurrentQuantity(0)')},
        {"probe": AUTO, "taker": "transactor out container_name tank is_offeror auto_reserve true"
         " end_transactor"},
    ],
)  # fmt: skip
def test_drained_or_never_full_or_filled_once_on_purpose(warned, parts):
    warned(pair(**parts))


MOVER = "add mover WSF_AIR_MOVER end_mover "
FLYING = MOVER + "route position 0n 0e speed 100 m/s position 0n 1e end_route"
STEERED = MOVER + at_start("PLATFORM.GoToSpeed(9); PLATFORM.GoToLocation(1, 1)")


@pytest.mark.parametrize("parts", [{"jet": FLYING}, {"tanker": FLYING}, {"jet": STEERED}])
def test_no_proximity_limit(warned, parts):
    warned(pair("probe", **parts), "no-proximity-limit", "proximity")


@pytest.mark.parametrize(
    "parts",
    [
        {"jet": MOVER},
        {"probe": "proximity_limit 1 km"},
        {"probe": "proximity_limit 0 m"},
        {"hose": "auto_reserve true proximity_limit 1 km"},
        {"giver": "ignore_all_proximity_checks true"},
        {"taker": at_start(f"if (PLATFORM.SlantRangeTo(PLATFORM) < 50) {ASK[:-1]}")},
    ],
)
def test_distance_is_minded_or_nothing_moves(warned, parts):
    warned(pair(**{"jet": FLYING} | parts))


def test_a_container_that_lost_its_capacity_to_skipping():
    text = pair(item="commodity JP8\nfrobnicate 5\nend_commodity")
    found = checked(text, skip_unsupported=True).diagnostics
    assert any("frobnicate" in each.message for each in found)
