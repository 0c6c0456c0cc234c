"""Reports as a reader meets them. The `browser` fixture fails a test if the page logs anything."""

import pytest
from support import ROOT

NAMES = [
    "</script><b>",
    "<img src=x onerror=f()>",
    "__proto__",
    "constructor",
    "{{x}}",
    "<!--<script>",
    "\x1b[31mred",
    "red",
    '"&amp;',
]
SHOWN = [name.replace("\x1b", "\\x1b") for name in NAMES]
QUEUE = (ROOT / "scenarios" / "mmc_queue.txt").read_text()
TIP = "[aria-label=tip] text"


def test_names_stay_text_everywhere(browser, report_of_events, crowd):
    events = crowd(NAMES.__getitem__, len(NAMES))
    header = {"name": NAMES[1], "left_out": NAMES, "defines": dict.fromkeys(NAMES, NAMES[0])}
    browser.open(report_of_events(events, end=10, **header).path)
    browser.value("document.querySelectorAll('.more').forEach(button => button.click())")
    assert browser.value("document.title") == NAMES[1]
    for section in ("queues", "waits", "stocks"):
        assert {text.split(".")[0] for text in browser.texts(f"#{section} h3")} == set(SHOWN) | (
            {f"Requests for {name}" for name in SHOWN} if section == "waits" else set()
        )
    assert set(browser.texts("#exchanges [aria-label='y-axis tick label'] text")) == set(SHOWN)
    assert browser.texts("#map .legend li")[: len(SHOWN)] == SHOWN
    assert set(SHOWN) <= set(browser.texts("#run td"))
    for position in (1, 2, 3):
        browser.hover(f"#map g[fill='#1c2533'] circle:nth-child({position})")
        assert SHOWN[position - 1] in browser.texts(f"#map {TIP}")[0]
    browser.hover("#exchanges g[stroke=white] rect")
    assert SHOWN[0] in browser.texts(f"#exchanges {TIP}")[0]
    browser.type("#event-search", "<img discarded")
    browser.click("tr.event")
    assert SHOWN[1] in browser.texts("#events .story")[0]
    browser.click("#events .story a")
    assert SHOWN[1] in browser.texts("#sequence svg")[0]
    assert browser.value("document.querySelectorAll('img, main script, h1 *, h3 *').length") == 0
    assert "\x1b" not in browser.value("document.querySelector('main').textContent")


def test_a_row_is_found_and_leads_to_its_causes(browser, report_of_run):
    browser.open(report_of_run(QUEUE).path)
    browser.type("#event-search", "message=1 PROCESSED")
    assert browser.texts("tr.event .kind") == ["MESSAGE_PROCESSED"]
    browser.click("tr.event")
    journey = browser.texts("#events .story .sentence")
    for text, verb in zip(journey[-3:], ("created", "started on", "finished with"), strict=True):
        assert f"{verb} message 1 " in text
    assert all("scenario.txt:" in text for text in browser.texts("#events .story code"))
    browser.click("#events .story a")
    assert browser.texts("#sequence .sentence") == journey
    arrows = browser.texts("#sequence [aria-label=arrow] path")
    assert len(arrows) == len(journey) - 1
    browser.type("#event-search", "no such thing")
    assert browser.texts("#event-range") == ["No event on this page matches"]


def test_a_finding_tells_why(browser, report_of_run):
    browser.open(report_of_run(QUEUE).path)
    browser.click("#findings summary")
    assert "had to wait at desk.operators" in browser.texts("#findings [open] .sentence")[-1]
    assert sum("was busy with" in text for text in browser.texts("#findings [open] ul li")) == 3


def test_dragging_zooms_every_time_chart(browser, report_of_events, crowd):
    browser.open(report_of_events(crowd("p{}".format, 3), end=100).path)
    domain = "document.querySelector('#stocks svg').scale('x').domain"
    browser.drag("#queues .overlay", (0.25, 0.5), (0.5, 0.5))
    assert browser.value(domain) == pytest.approx([25, 50], abs=0.5)
    browser.click("#whole-run")
    assert browser.value(domain) == [0, 100]


def test_the_map_reads_east_and_west_of_the_antimeridian(browser, report_of_events):
    events = [(0, "PLATFORM_ADDED", "a", {"latitude": 0, "longitude": x}) for x in (179, -179)]
    browser.open(report_of_events(events, end=1).path)
    ticks = browser.texts("#map [aria-label='x-axis tick label'] text")
    assert ticks.index("179°E") < ticks.index("180°") < ticks.index("179°W")


@pytest.mark.parametrize("width", [390, 1280])
def test_a_crowd_with_long_names_fits_the_window(browser, report_of_events, crowd, width):
    events = crowd(lambda n: f"{'W' * 300}{n}", 60)
    browser.open(report_of_events(events, end=100, name="W" * 300).path, width)
    assert browser.value("document.documentElement.scrollWidth") <= width
    assert browser.value("document.querySelectorAll('*').length") < 10_000


@pytest.mark.parametrize("end", [None, 0])
def test_a_trace_with_next_to_nothing(browser, report_of_events, end):
    report = report_of_events([], end=end)
    browser.open(report.path)
    assert ("incomplete" in report.text) == (end is None)
    assert not {"queues", "waits", "stocks", "exchanges", "map"} & set(report.sections)
