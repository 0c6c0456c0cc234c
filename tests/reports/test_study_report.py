"""A study's report, in a real browser."""

from support import ROOT

from afsim_lite.studies.study import run_study

TITLES = "[...document.querySelectorAll('#charts h3')].map((each) => each.textContent)"
DOTS = "document.querySelectorAll('#charts [aria-label=dot] circle').length"


def test_each_metric_is_plotted_against_the_varied_values(browser, tmp_path):
    scenario = ROOT / "scenarios" / "mmc_queue.txt"
    run_study(scenario, runs=3, vary={"OPERATORS": [3, 4, 6]}, jobs=1, out=tmp_path)
    browser.open(tmp_path / "report.html")
    titles = browser.value(TITLES)
    assert titles[0] == "desk.operators.wait_mean"
    assert browser.value(DOTS) == 3 * len(titles)
    browser.type("#search", "calls sent")
    assert browser.value(TITLES) == ["desk.calls.sent"]
    browser.value("view.value = 'change'; show()")
    assert browser.value(DOTS) == 3
