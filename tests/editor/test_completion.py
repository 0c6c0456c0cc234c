import pytest

TYPES = """
processor SLOW WSF_DELAY_PROCESSOR end_processor
platform_type BASE WSF_PLATFORM
   script_variables int trips = 0, stops; Map<string, WsfPlatform> known; end_script_variables
   script WsfMessage Make(int size) int hidden; return WsfMessage(); end_script
   comm radio WSF_COMM_TRANSCEIVER end_comm
   processor hold SLOW end_processor
   processor store WSF_EXCHANGE_PROCESSOR
      container tank commodity FUEL quantity 5 end_commodity end_container
   end_processor
end_platform_type
platform depot WSF_PLATFORM add comm dish WSF_COMM_RCVR end_comm end_platform
script void Watch() end_script
"""


def in_platform(text):
    return f"platform truck BASE\n   {text}\nend_platform\n"


def in_part(name, text):
    return in_platform(f"edit processor {name}\n      {text}\n   end_processor")


def in_script(text):
    return in_part("store", f"on_update\n         {text}\n      end_on_update")


CASES = [
    ("‸", "end_time platform include", "side end_platform"),
    ("end_‸", "end_time", "side"),
    (in_platform("‸"), "side add on_update end_platform", "end_time"),
    ("platform truck BASE\n   si‸", "side end_platform", "end_time"),
    (in_platform("side blue ‸"), "altitude", "end_time"),
    (in_platform("add ‸"), "processor comm", "side"),
    (in_platform("add proc‸"), "processor comm", "side"),
    (in_part("hold", "‸"), "time_distribution on_message", "container process interval side"),
    (in_part("store", "con‸"), "container transactor edit", "time_distribution process"),
    (in_part("hold", "end_proc‸"), "end_processor", "side"),
    # Names
    ("platform truck ‸", "BASE WSF_PLATFORM", "SLOW side"),
    ("platform ‸", "", "BASE side depot"),
    ("edit platform ‸", "depot", "BASE"),
    (in_platform("add processor p ‸"), "SLOW WSF_SCRIPT_PROCESSOR", "BASE WSF_FUEL"),
    (in_platform("add fuel W‸"), "WSF_FUEL", "SLOW"),
    (in_platform("edit processor ‸"), "hold store", "radio SLOW"),
    (in_platform("delete comm ‸"), "radio", "hold dish"),
    (in_platform("commander ‸"), "depot SELF", "BASE"),
    (in_part("hold", "internal_link ‸"), "store", "radio SLOW debug"),
    (in_part("hold", "external_link ‸"), "commander platform", "via radio"),
    (in_part("hold", "external_link platform ‸"), "depot", "via radio"),
    (in_part("hold", "external_link peers ‸"), "via", "peers to"),
    (in_part("hold", "external_link peers via ‸"), "radio", "dish to"),
    (in_part("hold", "external_link peers via radio to ‸"), "dish", "hold"),
    (in_part("store", "transactor t container_name ‸ end_transactor"), "tank", "hold"),
    (in_part("hold", "number_of_servers /variable ‸"), "trips", "Make"),
    ("observer enable ‸ end_observer", "MESSAGE_RECEIVED", "Watch"),
    ("observer enable PLATFORM_ADDED ‸ end_observer", "Watch", "MESSAGE_RECEIVED"),
    ("$define SPEED 5\nend_time $<‸", "SPEED", "sec"),
    ("include ty‸", "types.txt", "end_time"),
    ("route loop end_route\n" + in_platform("use_route ‸"), "loop", "hold"),
    (in_platform("route label top position 1n 1e goto ‸ end_route"), "top", "hold"),
    (in_platform("route position 1n 1e execute ‸ end_route"), "Make", "at_time"),
    (in_platform("route position 1n 1e speed 5 ‸ end_route"), "kts m/s", "m"),
    (in_platform("add mover WSF_AIR_MOVER ‸ end_mover"), "route maximum_speed", "side"),
    # Fixed words and units
    (in_part("hold", "queuing_method ‸"), "priority none", "debug"),
    (in_part("hold", "time_distribution ‸"), "uniform /variable", "mean_time sec"),
    (in_part("hold", "time_distribution gaussian ‸"), "mean_time sigma_time", "minimum_time"),
    (in_part("hold", "time_distribution gaussian\n mean_time 1 s\n ‸"), "sigma_time", "mean_time"),
    (in_part("hold", "debug ‸"), "true false queue_limit", "sec"),
    ("end_time 5 ‸", "sec hr", "kg end_time"),
    ("end_time 5 m‸\n", "min ms", "m"),
    ("random_seed 5 ‸", "end_time", "sec"),
    (in_platform("altitude 5 ft ‸"), "msl agl side", "ft"),
    (in_platform("add fuel WSF_FUEL consumption_rate 2 ‸"), "kg/sec lb/hr", "kg"),
    ("execute ‸\nend_execute", "at_time at_interval_of", "writeln end_time"),
    ("execute at_time 5 ‸\nend_execute", "sec", "writeln"),
    ("execute at_time 5 sec rel‸\nend_execute", "relative", "writeln"),
    ("# end_‸", "", "end_time"),
    ("/*\n‸\n*/", "", "end_time"),
    # Scripts
    ("execute at_time 5 sec\n ‸\nend_execute", "writeln TIME_NOW MATH Watch", "PLATFORM trips"),
    ("execute at_time 5 sec MATH.‸ end_execute", "Sqrt", "IsValid writeln"),
    (in_script("‸"), "trips stops Make PLATFORM PROCESSOR if", "hidden size MESSAGE side"),
    (in_script("int a = F(1, x), b; { int gone; } tr‸ int later;"), "a b", "x gone later"),
    (in_script("for (int i = 0; i < 3; ++i) { double d; ‸"), "i d", ""),
    (in_script("for (int i = 0; i < 3; ++i) trips += i; ‸"), "trips", "i"),
    ("script int F(int a, string b) { } a = 1; ‸ end_script", "a b F", ""),
    (in_script("PROCESSOR.‸"), "FindTransactor TurnOn IsValid", "QueueLength trips"),
    (in_script("PLATFORM.Commander().Name().Up‸"), "Upper", "Name"),
    (in_script('known["a"].‸'), "Side", "Size"),
    (in_script('known.Get("a").‸'), "Side", "Size"),
    (in_script("foreach (string k : WsfPlatform p in known) p.‸"), "Side", "Upper"),
    (in_script("if (Make(1 + (2)).‸)"), "SetPriority", "Side"),
    (in_script("((WsfTrackMessage)Make(1)).‸"), "SensorName Priority", "Side"),
    (in_script("string trips; trips.‸"), "Upper", ""),
    (in_script("WsfGeoPoint.‸"), "Construct", "Latitude"),
    (in_script("WsfSimulation.‸"), "FindPlatform", ""),
    (in_script("nothing.‸"), "", "trips Name"),
    (in_script('writeln("PLATFORM.‸");'), "", "Name trips"),
    (in_script("// PLATFORM.‸"), "", "Name trips"),
    (in_part("hold", "on_message default script MESSAGE.‸"), "SubType", "Side"),
]


@pytest.mark.parametrize(("text", "offered", "withheld"), CASES)
def test_what_is_offered(editor, text, offered, withheld):
    editor.save("types.txt", TYPES)
    found = set(editor.completions("include types.txt\n" + text))
    assert set(offered.split()) - found == set()
    assert set(withheld.split()) & found == set()


def test_a_fragment_knows_the_block_that_includes_it(editor):
    editor.save("main.txt", TYPES + in_part("hold", "include queue.txt"))
    found = editor.completions("‸", "queue.txt")
    assert "time_distribution" in found
    assert "end_time" not in found


def test_the_whole_word_is_replaced_and_a_name_with_spaces_is_quoted(editor):
    text = 'platform "🚚 1" WSF_PLATFORM end_platform\r\nplatform 🚚 WSF_PLATFORM commander x‸y'
    edit = editor.completions(text)["🚚 1"].text_edit
    assert (edit.range.start.line, edit.range.start.character) == (1, 35)
    assert (edit.range.end.character, edit.new_text) == (37, '"🚚 1"')


def test_a_huge_list_is_narrowed_by_what_was_typed(editor):
    text = "platform a WSF_PLATFORM count 3000 end_platform\nedit platform a-299‸"
    assert set(editor.completions(text)) == {"a-299", *(f"a-299{digit}" for digit in range(10))}
