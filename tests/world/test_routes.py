import pytest
from geographiclib.geodesic import Geodesic
from geographiclib.geodesicline import GeodesicLine
from hypothesis import given
from hypothesis import strategies as st
from support import problems, simulate

DEGREE = 6378137 * 3.141592653589793 / 180  # along the equator
WHERE = 'writeln(PLATFORM.Latitude(), " ", PLATFORM.Longitude(), " ", PLATFORM.Altitude());'


def written(latitude, longitude):
    return f"{abs(latitude):.9f}{'ns'[latitude < 0]} {abs(longitude):.9f}{'ew'[longitude < 0]}"


def vehicle(route, body="", mover="WSF_GROUND_MOVER", end="1 day"):
    return f"""platform v WSF_PLATFORM add mover {mover} end_mover
        route {route} end_route {body} end_platform end_time {end}"""


def at(seconds, statements):
    return f"execute at_time {seconds} sec {statements} end_execute\n"


def numbers(line):
    return [float(word) for word in line.split()]


def waypoints(result):
    return [(each["waypoint"], each["time"]) for each in result.named("WAYPOINT_REACHED")]


places = st.tuples(st.floats(-90, 90), st.floats(-180, 180)).map(
    lambda place: (round(place[0], 6), round(place[1], 6))
)


def check_against_geodesic(start, end, fraction):
    line = Geodesic.WGS84.InverseLine(*start, *end)
    seconds = round(line.s13 * fraction / 250, 3)
    route = f"position {written(*start)} speed 250 m/s position {written(*end)}"
    latitude, longitude, _ = numbers(simulate(vehicle(route, at(seconds, WHERE))).lines[0])
    wanted = line.Position(min(seconds * 250, line.s13))
    assert Geodesic.WGS84.Inverse(latitude, longitude, wanted["lat2"], wanted["lon2"])["s12"] < 0.01


@given(places, places, st.floats(0, 1))
def test_positions_lie_on_the_geodesic(start, end, fraction):
    check_against_geodesic(*((a + 0.0, b + 0.0) for a, b in (start, end)), fraction)


@pytest.mark.parametrize(
    ("start", "end"), [((10, 179), (-10, -179)), ((89, 0), (89, 180)), ((-90, 0), (-80, 45))]
)
def test_legs_cross_the_antimeridian_and_the_poles(start, end):
    check_against_geodesic(start, end, 0.7)


def test_altitude_changes_evenly_and_is_inherited():
    route = (
        "position 0n 0e altitude 100 m speed 100 m/s position 0n 1e altitude 1100 m position 0n 2e"
    )
    lines = simulate(vehicle(route, at(DEGREE / 400, WHERE) + at(DEGREE / 80, WHERE))).lines
    assert numbers(lines[0]) == pytest.approx([0, 0.25, 350])
    assert numbers(lines[1]) == pytest.approx([0, 1.25, 1100])


def test_pauses_speeds_and_loops():
    route = """label home position 0n 0e speed 100 m/s
        position 0n 1e pause_time 50 sec speed 200 m/s goto home"""
    out = DEGREE / 100
    back = out + 50 + DEGREE / 200
    result = simulate(vehicle(route, end="3000 sec"), events=True)
    expected = [(1, 0), (2, out), (1, back), (2, back + out)]
    assert waypoints(result) == [(number, pytest.approx(time)) for number, time in expected]


@pytest.mark.parametrize(
    ("mover", "printed"),
    [
        ("WSF_AIR_MOVER", "2 100"),
        ("WSF_SURFACE_MOVER", "1 0"),
        ("WSF_AIR_MOVER at_end_of_path stop", "1 0"),
        ("WSF_GROUND_MOVER at_end_of_path extrapolate", "2 100"),
        ("WSF_GROUND_MOVER maximum_speed 25 m/s", "0.5 25"),
        ("WSF_AIR_MOVER minimum_speed 200 m/s", "4 200"),
    ],
)
def test_what_happens_after_the_last_waypoint(mover, printed):
    show = at(DEGREE / 50, 'writeln(PLATFORM.Longitude(), " ", PLATFORM.Speed());')
    lines = simulate(vehicle("position 0n 0e speed 100 m/s position 0n 1e", show, mover)).lines
    assert numbers(lines[0]) == pytest.approx(numbers(printed))


def test_remove_deletes_the_platform_after_its_last_script():
    route = "position 0n 0e speed 100 m/s position 0n 1e execute Bye"
    script = "script void Bye() writeln(PLATFORM.Name()); end_script"
    result = simulate(vehicle(route, script, "WSF_AIR_MOVER at_end_of_path remove"), events=True)
    assert result.lines == ["v"]
    assert result.named("PLATFORM_DELETED")[0]["time"] == pytest.approx(DEGREE / 100)


def test_stop_holds_until_a_script_steers_on():
    route = "position 0n 0e speed 100 m/s position 0n 1e stop position 0n 2e"
    result = simulate(vehicle(route, at(5000, "PLATFORM.ReturnToRoute();")), events=True)
    assert waypoints(result)[2] == (3, pytest.approx(5000 + DEGREE / 100))


def test_an_errand_ends_in_on_arrival_and_the_route_keeps_its_place():
    body = at(100, "PLATFORM.GoToLocation(0, -1);")
    body += "on_arrival writeln(TIME_NOW); PLATFORM.ReturnToRoute(); end_on_arrival"
    result = simulate(vehicle("position 0n 0e speed 100 m/s position 0n 1e", body), events=True)
    arrival = 200 + DEGREE / 100
    assert numbers(result.lines[0]) == pytest.approx([arrival])
    assert waypoints(result)[1] == (2, pytest.approx(arrival + DEGREE / 50))


def test_pause_and_a_change_of_speed_shift_the_arrival():
    body = at(100, "PLATFORM.Pause();") + at(150, "writeln(PLATFORM.Speed(), PLATFORM.Heading());")
    body += at(400, "PLATFORM.Resume();") + at(500, "PLATFORM.GoToSpeed(50);")
    result = simulate(vehicle("position 0n 0e speed 100 m/s position 0n 1e", body), events=True)
    assert result.lines == ["090"]
    assert waypoints(result)[1] == (2, pytest.approx(500 + (DEGREE - 20000) / 50))


@pytest.mark.parametrize(
    "route",
    [
        "",
        "position 0n 0e",
        "position 0n 0e position 0n 1e",
        "position 0n 0e speed 0 m/s position 0n 1e",
        "label a position 0n 0e speed 5 m/s goto a",
        "label a position 0n 0e speed 5 m/s position 0n 0e goto a",
    ],
)
@pytest.mark.parametrize("mover", ["WSF_AIR_MOVER", "WSF_GROUND_MOVER"])
def test_routes_that_lead_nowhere_stand_still(route, mover):
    assert simulate(vehicle(route, at(60, WHERE), mover)).lines == ["0 0 0"]


def test_the_latest_route_wins_wherever_it_stands():
    result = simulate(f"""
        route far position 0n 3e end_route
        platform_type T WSF_PLATFORM
           mover WSF_GROUND_MOVER route position 0n 1e end_route end_mover
           on_initialize {WHERE} end_on_initialize
        end_platform_type
        platform a T end_platform
        platform b T route position 0n 2e end_route end_platform
        platform c T route position 0n 2e end_route edit mover use_route far end_mover end_platform
    """)
    assert result.lines == ["0 1 0", "0 2 0", "0 3 0"]


def test_follow_route_heads_for_its_first_waypoint():
    text = "route r position 0n 1e speed 100 m/s position 0n 2e end_route "
    result = simulate(text + vehicle("", at(10, 'PLATFORM.FollowRoute("r");')), events=True)
    assert waypoints(result)[1] == (2, pytest.approx(10 + DEGREE / 50))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (vehicle("label home position 0n 0e goto hom"), "did you mean `home`"),
        (vehicle("speed 5 m/s position 0n 0e"), "must follow a `position`"),
        (vehicle("position 0n 0e label end"), "must come before a `position`"),
        (vehicle("label a position 0n 0e label a position 0n 1e"), "already defined"),
        (vehicle("position 0n 0e execute Missing"), "no script `Missing`"),
        (vehicle("position 0n 0e speed -5 m/s"), "negative"),
        (vehicle("", "use_route nowhere"), "no route `nowhere`"),
        (vehicle("", mover="WSF_AIR_MOVER minimum_speed 2 kts maximum_speed 1 kts"), "above"),
    ],
)
def test_mistakes_in_routes(text, said):
    (error,) = problems(text)
    assert said in f"{error['message']} {error['help']}"


def test_a_route_without_a_mover_is_not_ignored_silently():
    (warning,) = problems(
        "platform p WSF_PLATFORM route position 1n 1e end_route end_platform", "warning"
    )
    assert "no mover" in warning["message"]


@pytest.mark.parametrize(
    ("route", "body", "count"),
    [
        ("position 0n 0e position 0n 1e speed 5 m/s", "", 1),
        ("", at(1, "PLATFORM.GoToLocation(1, 1);"), 1),
        ("position 0n 0e position 0n 1e", at(1, "PLATFORM.GoToSpeed(5);"), 0),
        ("position 0n 0e", "", 0),
    ],
)
def test_a_mover_that_never_gets_a_speed_is_pointed_out(route, body, count):
    assert [each["code"] for each in problems(vehicle(route, body), "warning")] == [
        "no-speed"
    ] * count


def test_a_fleet_on_a_loop_solves_each_leg_once_and_nothing_more(monkeypatch):
    solved = []
    solve = Geodesic.Inverse
    monkeypatch.setattr(Geodesic, "Inverse", lambda *ends: solved.append(1) or solve(*ends))
    monkeypatch.delattr(GeodesicLine, "Position")
    route = "label a position 7n 7.01e speed 70 m/s position 7n 7.02e goto a"
    simulate(vehicle(route, "count 3", end="1 hr"))
    assert len(solved) == 2


def test_a_platform_keeps_the_heading_that_it_arrived_with():
    route = "position 50n 0e speed 200 m/s position 50n 40e position 50n 40e"
    lines = simulate(vehicle(route, at(80000, "writeln(PLATFORM.Heading());"))).lines
    assert numbers(lines[0]) == pytest.approx([Geodesic.WGS84.Inverse(50, 0, 50, 40)["azi2"]])


def test_the_ground_track_alone_sets_the_time_of_a_leg():
    route = """position 0n 0e speed 100 m/s position 0n 0e altitude 1 km
        position 0n 0.01e altitude 9 km"""
    result = simulate(vehicle(route, at(DEGREE / 20000, WHERE), "WSF_AIR_MOVER"), events=True)
    assert waypoints(result) == [(1, 0), (2, 0), (3, pytest.approx(DEGREE / 10000))]
    assert numbers(result.lines[0]) == pytest.approx([0, 0.005, 5000])


@pytest.mark.parametrize(
    ("second", "count"),
    [
        ("0n 0e altitude 1 km", 1),
        ("0n 0.0001e altitude 1 km", 1),
        ("0n 0e altitude 1 km pause_time 1 min", 0),
        ("0n 0.01e altitude 1 km", 0),
        ("0n 0e altitude 0 m", 0),
    ],
)
def test_a_vertical_leg_is_pointed_out(second, count):
    found = problems(vehicle(f"position 0n 0e speed 5 m/s position {second}"), "warning")
    assert [each["code"] for each in found] == ["vertical-leg"] * count
