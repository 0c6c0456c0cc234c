"""Makes one slip in a scenario, and judges the errors that come back."""

import random
import re
import string
from dataclasses import dataclass

from support import SCENARIOS

from afsim_lite.builder.loading import Options, check

KINDS = ("drop", "misspell", "swap")


@dataclass
class Edit:
    kind: str
    text: str
    lines: set
    words: str


def words_of(text):
    return [word for word in re.finditer(r"(?:#|//).*|(\S+)", text) if word[1]]


def misspelt(word, draw):
    while True:
        at = draw.randrange(len(word))
        letter = draw.choice(string.ascii_lowercase)
        head, here, tail = word[:at], word[at], word[at + 1 :]
        forms = ("", letter, letter + here, here + here)
        result = draw.choice([head + tail[:1] + here + tail[1:], *(head + f + tail for f in forms)])
        if result and result != word:
            return result


def edits_of(text, count, seed):
    draw = random.Random(seed)
    words = words_of(text)
    for _ in range(count):
        kind = draw.choice(KINDS)
        index = draw.randrange(len(words) - (kind == "swap"))
        first = last = words[index]
        if kind == "swap":
            last = words[index + 1]
            new = last[0] + text[first.end() : last.start()] + first[0]
        else:
            new = "" if kind == "drop" else misspelt(first[0], draw)
        lines = {text.count("\n", 0, word.start()) + 1 for word in (first, last)}
        edited = text[: first.start()] + new + text[last.end() :]
        yield Edit(kind, edited, lines, f"{text[first.start() : last.end()]!r} -> {new!r}")


def checked_as(path, text):
    name = str(path.resolve())
    return check([name], Options(overlay={name: text}, lint=False))


def errors_in(path, text):
    return [each for each in checked_as(path, text).diagnostics if each.severity == "error"]


def blocks_around(block, line):
    """The blocks that hold a line, outermost first."""
    inner = [each for each in block.blocks() if each.opener.line <= line <= each.closer.line]
    return [each for child in inner for each in [child, *blocks_around(child, line)]]


def is_well_reported(errors, edit, tree):
    """One error, with a mark on the edited line or on the opener of the block that holds it."""
    if len(errors) != 1 or errors[0].span is None:
        return False
    allowed = set(edit.lines)
    for line in edit.lines:
        around = [each.opener.line for each in blocks_around(tree, line)]
        allowed.update([each for each in around if each != line][-1:])
    return errors[0].span.line in allowed


def test_a_single_edit_makes_one_error_in_its_place():
    breaking, badly_reported = 0, []
    for path in SCENARIOS:
        text = path.read_text(encoding="utf-8")
        tree = checked_as(path, text).tree
        for edit in edits_of(text, 1200 // len(SCENARIOS), path.name):
            errors = errors_in(path, edit.text)
            breaking += bool(errors)
            if errors and not is_well_reported(errors, edit, tree):
                badly_reported.append((path.name, edit.words, [each.message for each in errors]))
    assert breaking > 800
    assert len(badly_reported) <= 0.05 * breaking, badly_reported
