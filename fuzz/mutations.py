"""Small random changes to bytes and to text."""

import re
from collections import defaultdict

NUMBERS = [
    *("0", "1", "-1", "2", "0.0", "-0.0", "0.5", "90", "-90", "180", "360", "1000", "1e9", "1e18"),
    *("1e-9", "1e-30", "1e-320", "1e30", "1e154", "1e308", "-1e308", "1e999"),
    *map(str, (2**31, 2**63 - 1, 1 - 2**63, 2**63)),
]
ODDITIES = [
    *"\0\x1b\r\f\x85\u2028\ufeff\u00a0\u00b2\u0663\u00df\U0001f600\"'\\#{}()[]<>;,.$%",
    *("/*", "*/", "//", "${", "$<", ">$", "$(", '""', "nan", "inf", "null", "9" * 5000, "x" * 5000),
]


def mutated_bytes(random, data):
    changed = bytearray(data)
    for _ in range(random.choice((1, 1, 2, 4, 8))):
        at, size = random.randrange(len(changed) + 1), random.choice((1, 1, 2, 4, 8))
        match random.randrange(6):
            case 0:
                del changed[at : at + size]
            case 1:
                changed[at:at] = random.randbytes(size)
            case 2:
                changed[at : at + size] = random.choice((b"\0", b"\x7f", b"\xff")) * size
            case 3:
                changed[at : at + size] = random.randbytes(size)
            case 4:
                changed[at : at + 1] = random.randbytes(1)
            case _:
                changed = changed[:at] if random.random() < 0.2 else changed
    return bytes(changed)


class TextMutator:
    """Prefers a token that has followed the same one somewhere, so that many results are valid."""

    def __init__(self, random, texts, token):
        self._random = random
        self._token = re.compile(rf"\s*(?:{token})")
        self._lines = [line for text in texts for line in text.splitlines(keepends=True)]
        self._followers = defaultdict(list)
        for text in texts:
            tokens = self._token.findall(text)
            for before, after in zip(["", *tokens], tokens, strict=False):
                self._followers[before.strip()].append(after)
        self._words = sorted(self._followers)

    def mutated(self, text):
        for _ in range(self._random.choice((1, 1, 1, 2, 2, 3, 6))):
            change = self._random.choice((self._number, self._tokens, self._tokens, self._line))
            text = change(text)
        return text

    def _number(self, text):
        numbers = list(re.finditer(r"(?<![\w.])\d[\d.]*", text))
        if not numbers:
            return self._tokens(text)
        old = self._random.choice(numbers)
        return text[: old.start()] + self._random.choice(NUMBERS) + text[old.end() :]

    def _tokens(self, text):
        random, tokens = self._random, self._token.findall(text) or [""]
        at = random.randrange(len(tokens))
        end = at + random.choice((1, 1, 2, 3, 8))
        match random.randrange(10):
            case 0:
                del tokens[at:end]
            case 1:
                tokens[at:end] *= random.choice((2, 2, 3, 30, 300))
            case 2:
                tokens.insert(at, random.choice(ODDITIES))
            case 3:
                tokens.insert(at, f" {random.choice(self._words)} ")
            case 4:
                tokens[at] = random.choice(tokens)
            case _:
                tokens[at] = random.choice(self._followers.get(tokens[at - 1].strip(), tokens))
        return "".join(tokens)

    def _line(self, text):
        random, lines = self._random, text.splitlines(keepends=True) or [""]
        at = random.randrange(len(lines))
        if random.random() < 0.3:
            del lines[at]
        else:
            lines.insert(at, random.choice(random.choice((lines, self._lines))))
        return "".join(lines)
