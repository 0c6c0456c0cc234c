"""A study as one page, with each metric plotted against the varied values."""

from __future__ import annotations

from afsim_lite.reports.page import render_page
from afsim_lite.studies.design import label
from afsim_lite.studies.headlines import caveats, headlines
from afsim_lite.studies.results import StudyResult

MOST_POINTS = 50_000
MOST_FAILURES = 50
ESTIMATE = ("runs", "mean", "ci_low", "ci_high", "pooled")
CHANGE = ("difference", "ci_low", "ci_high")


def study_page(result: StudyResult) -> str:
    leading = headlines(result)
    others = sorted(result.metrics, key=result.fleet_members.__contains__)
    room = max(1, MOST_POINTS // len(result.variants))
    names = list(dict.fromkeys([*leading, *others]))[:room]
    places = {name: place for place, name in enumerate(result.metrics)}
    step = len(result.metrics)
    metrics = [
        {
            "name": name,
            "estimates": [
                [row[k] for k in ESTIMATE] for row in result.summary[places[name] :: step]
            ],
            "changes": [
                [row[k] for k in CHANGE] for row in result.comparison[places[name] :: step]
            ],
        }
        for name in names
    ]
    data = {
        "varied": list(result.variants[0]),
        "variants": [list(each.values()) for each in result.variants],
        "metrics": metrics,
        "headlines": len(leading),
    }
    return render_page(
        "study.html",
        data=data,
        scripts=["study.js"],
        result=result._replace(notes=[*result.notes, *caveats(result, names)]),
        first=label(result.variants[0]),
        failures=result.failures[:MOST_FAILURES],
        left_out=len(result.metrics) - len(names),
    )
