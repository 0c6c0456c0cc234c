from support import simulate


def customer(name, time, body=""):
    return f"""platform {name} RECEIVER edit processor x
        edit transactor probe wait_in_line true end_transactor
        execute at_time {time} sec Ask(); end_execute {body} end_processor end_platform """


def supply(*platforms, **settings):
    return simulate("include parts/fuel.txt end_time 5 min " + " ".join(platforms), **settings)


TANKER = "platform tanker TANKER end_platform"


def test_an_offeror_that_arrives_later_serves_the_line_before_newcomers():
    late = "platform late TANKER creation_time 20 sec end_platform"
    assert supply(TANKER, late, customer("a", 1), customer("b", 2), customer("c", 30)).lines == [
        "101 a got 2000 from tanker completed",
        "120 b got 2000 from late completed",
        "201 c got 2000 from tanker completed",
    ]


def test_a_request_whose_tank_filled_up_in_line_fails():
    fill = 'execute at_time 50 sec PROCESSOR.FindContainer("tank").SetCurrentQuantity(3000); end_execute'
    assert supply(TANKER, customer("a", 1), customer("b", 2, fill)).lines[1] == "101 b failed: full"


def test_a_request_still_in_line_at_the_end_is_unfinished():
    metrics = supply(TANKER, customer("a", 1), customer("b", 2), end_time=50).metrics
    assert (metrics["b.x.probe.unfinished"], metrics["b.x.probe.completed"]) == (1, 0)


def test_a_burning_tanker_never_gives_what_it_keeps():
    # 1000 kg to spare goes at 20 kg/s to the customer and 5 kg/s to the engines.
    tanker = """platform tanker TANKER add fuel WSF_FUEL consumption_rate 5 kg/sec end_fuel
        edit processor x edit transactor hose exclusive_hook_to_fuel keep 6000 kg end_transactor end_processor
        end_platform"""
    assert supply(tanker, customer("a", 0)).lines == ["40 a got 800 from tanker cancelled"]


def test_a_tank_that_ran_dry_during_the_warm_up_keeps_its_time():
    glider = "platform g WSF_PLATFORM add fuel WSF_FUEL maximum_quantity 91 kg consumption_rate 1 kg/s end_fuel end_platform"
    assert supply(glider, warmup=200).metrics["g.fuel.empty_at"] == 91


def test_a_platform_deleted_during_the_warm_up_has_no_metrics():
    gone = "platform gone TANKER execute at_time 5 sec PLATFORM.DeletePlatform(); end_execute end_platform"
    assert {name.split(".")[0] for name in supply(TANKER, gone, warmup=10).metrics} == {"tanker"}
