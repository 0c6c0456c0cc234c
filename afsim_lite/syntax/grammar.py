"""Loads the Lark grammars."""

import os
import sys
from typing import Any

from lark import Lark
from lark import __version__ as lark_version
from platformdirs import user_cache_dir

from afsim_lite import __version__
from afsim_lite.bundled import bundled_folder

STARTS = {"scenario": ["start"], "script": ["function", "statements", "stray"]}


def load_grammar(name: str, **options: Any) -> Lark:
    text = (bundled_folder("grammars") / f"{name}.lark").read_text(encoding="utf-8")
    options.setdefault("cache", _cache_file(name))
    return Lark(text, parser="lalr", start=STARTS[name], keep_all_tokens=True, **options)


def _cache_file(name: str) -> str | bool:
    # Lark's cache is a pickle, so it must never lie where another user could replace it.
    folder = user_cache_dir("afsim-lite", appauthor=False)
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
    except OSError:
        return False
    versions = f"{__version__}-{lark_version}-{sys.implementation.cache_tag}"
    return os.access(folder, os.W_OK) and os.path.join(folder, f"{name}-{versions}.lark")
