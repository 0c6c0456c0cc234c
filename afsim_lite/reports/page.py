"""The shell of a report: one HTML file that holds its style, scripts and data, and works offline.

A report's template extends `assets/page.html` and fills its blocks `title`, `subtitle`, `nav` and
`content`. Its scripts are ordinary files in `assets/`, run in order after the chart library
(`Plot`, `d3`) and `page.js`, which gives them `DATA` and a few helpers.
"""

from __future__ import annotations

import base64
import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from afsim_lite import __version__
from afsim_lite.output.files import replacing
from afsim_lite.output.tables import number_text
from afsim_lite.text.safety import on_one_line

ASSETS = Path(__file__).parent / "assets"
SHARED_SCRIPTS = ("vendor-d3.min.js", "vendor-plot.min.js", "page.js")


def render_page(
    template: str, *, data: object, scripts: Sequence[str] = (), **context: object
) -> str:
    """`data` goes to the scripts and `context` to the template, which has the filter `number`."""
    environment = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = number_text
    sources = [_asset(name) for name in (*SHARED_SCRIPTS, *scripts)]
    return environment.get_template(template).render(
        context,
        policy=_policy(sources),
        style=_asset("page.css"),
        scripts=sources,
        data_json=Markup(as_json(data)),
        licences=_asset("vendor-licences.txt", is_code=False),
        version=__version__,
    )


def write_page(path: str, page: str) -> None:
    with replacing(path) as stream:
        stream.write(encoded(page))


def encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # a file's name can hold lone surrogates


def as_json(data: object) -> str:
    """JSON that is safe inside a `script` element, since without `<` nothing can end it."""
    text = json.dumps(_plain(data), ensure_ascii=False, separators=(",", ":"))
    return text.replace("<", "\\u003c")


def _plain(value: object) -> object:
    """Spells out control characters, and gives null for the numbers that JSON lacks."""
    if isinstance(value, str):
        return on_one_line(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {_plain(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value


def _shown(value: object) -> object:
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return on_one_line(str(value)) if is_text else value


def _asset(name: str, *, is_code: bool = True) -> Markup:
    text = (ASSETS / name).read_text(encoding="utf-8")
    return Markup(text) if is_code else Markup.escape(text)


def _policy(scripts: Sequence[str]) -> str:
    """Only these very scripts may run, and nothing may be fetched. Plot sets styles inline."""
    digests = (base64.b64encode(hashlib.sha256(each.encode()).digest()) for each in scripts)
    allowed = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
        "base-uri 'none'; form-action 'none'"
    )
