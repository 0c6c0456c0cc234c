"""Puts a missing brace where the indentation says it belongs."""

from __future__ import annotations

from lark import Token

from afsim_lite.syntax.script_slips import Slip

_STEPS = {"LBRACE": 1, "RBRACE": -1}


def balance(tokens: list[Token], text: str) -> tuple[list[Token], list[Slip]]:
    """The tokens with every brace matched, and the mistakes that were mended for that."""
    depth = lowest = 0
    for token in tokens:
        if token.type in _STEPS:
            depth += _STEPS[token.type]
            lowest = min(lowest, depth)
    if depth == lowest == 0:
        return tokens, []
    mender = _Mender(text, depth)
    for token in tokens:
        mender.take(token)
    is_swallowed = any(token.type == "UNCLOSED" and {*"{}"} & {*token} for token in tokens)
    return mender.tokens, [] if is_swallowed else mender.slips


class _Mender:
    """`surplus` is how many more braces open than close."""

    def __init__(self, text: str, surplus: int) -> None:
        self.tokens: list[Token] = []
        self.slips: list[Slip] = []
        self._surplus = surplus
        self._lines = text.expandtabs(4).split("\n")
        # Each open brace, with the indentation of the statement that it belongs to.
        self._open: list[tuple[Token, int]] = []
        self._indentation = 0
        self._statement_indentation = 0
        # By indentation: the last token of the latest line that has it.
        self._line_ends: dict[int, Token] = {}

    def take(self, token: Token) -> None:
        previous = self.tokens[-1] if self.tokens else None
        starts_line = previous is None or previous.line != token.line
        if token.type == "$END":
            while self._open:
                self._close(token)
        elif starts_line:
            self._start_line(token, previous)
        if token.type == "LBRACE":
            self._open.append((token, self._statement_indentation))
        elif token.type == "RBRACE":
            is_inner = starts_line and self._open and self._indentation > self._open[-1][1]
            if not self._open or (self._surplus < 0 and is_inner):
                self._drop(token, starts_line)
                return
            self._open.pop()
        self.tokens.append(token)

    def _start_line(self, token: Token, previous: Token | None) -> None:
        if previous is not None:
            self._line_ends[self._indentation] = previous
        line = self._lines[(token.line or 1) - 1]
        self._indentation = len(line) - len(line.lstrip())
        if previous is None or previous in (";", "{", "}", ")", "else"):
            self._statement_indentation = self._indentation
        is_closing = token.type == "RBRACE"
        while (
            self._surplus > 0 and self._open and self._indentation + is_closing <= self._open[-1][1]
        ):
            self._close(token)

    def _close(self, before: Token) -> None:
        opening, _ = self._open.pop()
        self._surplus -= 1
        help = "add the `}` that ends this block"
        self.slips.append(Slip("this `{` is never closed", help, opening))
        self.tokens.append(Token.new_borrow_pos("RBRACE", "}", before))

    def _drop(self, closing: Token, starts_line: bool) -> None:
        self._surplus += 1
        header = self._line_ends.get(self._indentation) if starts_line else None
        if header is not None and header not in (";", "{", "}") and header is not self.tokens[-1]:
            help = "the block that starts here is closed further down, but never opened"
            self.slips.append(Slip(f"missing `{{` after `{header}`", help, header))
        else:
            help = "remove it, or add the `{` that starts its block"
            self.slips.append(Slip("this `}` closes nothing", help, closing))
