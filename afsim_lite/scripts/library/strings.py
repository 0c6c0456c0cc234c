"""`string`."""

from afsim_lite.limits import Limits
from afsim_lite.scripts.classes import ScriptClass
from afsim_lite.scripts.runtime import fail, out_of_range, too_large


def _substring(text: str, start: int, end: int | None = None) -> str:
    for index in (start, end or 0):
        if not 0 <= index <= len(text):
            out_of_range(text, index)
    if end is not None and end < start:
        fail(f"the substring's end, {end}, is before its start, {start}")
    return text[start:end]


def _split(text: str, separator: str) -> list[str]:
    return text.split(separator) if separator else fail("the separator of `Split` is empty")


def _join(separator: str, pieces: list[str], limits: Limits) -> str:
    if sum(map(len, pieces)) + len(separator) * (len(pieces) - 1) > limits.collection_size:
        too_large(limits)
    return separator.join(pieces)


def _replace(text: str, old: str, new: str, limits: Limits) -> str:
    return _join(new, text.split(old), limits) if old else text


string = ScriptClass[str]("string", "Text. A string never changes; these give new ones.")
string.method("int Length()", "The number of characters.", len)
string.method("bool Contains(string part)", "Whether `part` occurs in it.", str.__contains__)
string.method("int Find(string part)", "Where `part` first occurs, from 0; or -1.", str.find)
string.method("bool StartsWith(string prefix)", "Whether it begins so.", str.startswith)
string.method("bool EndsWith(string suffix)", "Whether it ends so.", str.endswith)
string.method("string Substring(int start)", "The characters from `start` on.", _substring)
string.method(
    "string Substring(int start, int end)", "From `start` up to, not including, `end`.", _substring
)
string.method("Array<string> Split()", "Its words, as separated by white space.", str.split)
string.method("Array<string> Split(string separator)", "The pieces between separators.", _split)
string.method(
    "string Join(Array<string> pieces)", "The pieces, with this between them.", _join, grows=True
)
string.method(
    "string Replace(string old, string new)", "With each `old` replaced.", _replace, grows=True
)
string.method("string Strip()", "Without white space at either end.", str.strip)
string.method("string Upper()", "In upper case.", str.upper)
string.method("string Lower()", "In lower case.", str.lower)
