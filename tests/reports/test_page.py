import json
import math

from hypothesis import given
from hypothesis import strategies as st

from afsim_lite.reports.page import ASSETS, as_json, render_page


@given(st.text(st.sampled_from("<>/!-script&\"'\\{} ")))
def test_embedded_data_cannot_end_its_element(text):
    embedded = as_json({text: [text]})
    assert "<" not in embedded
    assert json.loads(embedded) == {text: [text]}


def test_embedded_data_is_strict_json_without_control_characters():
    assert json.loads(as_json([math.nan, math.inf, "\x1b[31m"])) == [None, None, "\\x1b[31m"]


def test_no_script_can_end_its_own_element():
    for path in ASSETS.glob("*.js"):
        text = path.read_text(encoding="utf-8").lower()
        assert "</script" not in text
        assert "<!--" not in text


def test_the_page_forbids_the_network_and_carries_the_licences():
    page = render_page("page.html", data=None)
    assert "default-src &#39;none&#39;" in page
    assert "Observable, Inc." in page.partition("<footer>")[2].partition("</footer>")[0]
