"""No text and no position may make the editor's logic fail."""

import random

import pytest
from support import CASES, SCENARIOS

from afsim_lite.builder.loading import Options
from afsim_lite.editor.choices import choices_at
from afsim_lite.editor.project import Reading

FILES = [*SCENARIOS, *sorted(CASES.glob("*/*.txt"))]
SCRAPS = [
    '"',
    "/*",
    "$<",
    "$(",
    ".",
    "(",
    ")",
    "]",
    "{",
    "}",
    "<",
    ",",
    "\n",
    " ",
    "\0",
    "🚚",
    '""',
]
SCRAPS += [" add ", " edit ", " script ", " execute ", " end_", " include ", " platform "]


def damaged(text, chance):
    """The text with a scrap typed into it, or cut short, and where the cursor then is."""
    at = chance.randrange(len(text) + 1)
    head = text[:at] + "".join(chance.choices(SCRAPS, k=chance.randrange(3)))
    tail = chance.choice(["", text[at:], text[at + chance.randrange(40) :]])
    return head + tail, len(head)


@pytest.mark.parametrize("seed", range(4))
def test_the_word_found_is_at_the_cursor_and_on_one_line(seed):
    chance = random.Random(seed)
    answers = 0
    for file in chance.choices(FILES, k=30):
        path = str(file.resolve())
        text, cursor = damaged(file.read_text("utf-8", "replace").lstrip("\ufeff"), chance)
        reading = Reading(path, Options(overlay={path: text}))
        for offset in [cursor, *chance.choices(range(len(text) + 1), k=15)]:
            choices = choices_at(reading, path, offset)
            if choices is not None:
                answers += 1
                assert choices.word.start <= offset <= choices.word.end
                assert "\n" not in choices.word.written
    assert answers > 100


@pytest.mark.parametrize("piece", ["(", ")", "a.b()", "Array<", "{", "[0]", "(a)", "int a,"])
def test_deep_or_long_script_text(editor, piece):
    text = f"script void F() {piece * 3000}\nPLATFORM.Name().‸"
    assert "end_time" not in editor.completions(text)
    assert "end_time" in editor.completions("‸")
