"""Parses scripts, going on after a syntax error with the next statement."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedToken
from lark.parsers.lalr_analysis import Shift

from afsim_lite.limits import Limits
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.grammar import load_grammar
from afsim_lite.syntax.script_nodes import NodeMaker
from afsim_lite.syntax.script_slips import explain
from afsim_lite.syntax.tree import ScriptText
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic, Refusal
from afsim_lite.text.sources import Excerpt, Passage, Span

_FOREIGN_CLASS = re.compile(r"Wsf[A-Z]")
_OPENING = ("LPAR", "LSQB", "LBRACE")
_CLOSING = ("RPAR", "RSQB", "RBRACE")

Parsed = tuple[tree.Signature | None, tuple[tree.Statement, ...]]


@cache
def _grammar() -> Lark:
    return load_grammar("script", lexer="basic", transformer=NodeMaker())


class ScriptParser:
    def __init__(self, classes: Collection[str], limits: Limits) -> None:
        self._classes = classes
        self._limits = limits
        # Generated files repeat the same script many times.
        self._parsed: dict[tuple[str, str], Parsed] = {}

    def parse(self, passage: Passage | None, start: str, opener: Span) -> ScriptText:
        """`start` is `function` or `statements`. No passage means an error was reported."""
        if passage is None:
            nothing = Excerpt(opener.source, opener.start, opener.start, [])
            return ScriptText(nothing, None, (tree.Skipped(0, ("return",)),), [])
        parsed = self._parsed.get((passage.text, start))
        if parsed is not None:
            return ScriptText(passage, *parsed, [])
        attempt = Attempt(passage, self._tokens(passage), opener)
        parsed = attempt.parse(start)
        if not attempt.problems:
            self._parsed[passage.text, start] = parsed
        return ScriptText(passage, *parsed, attempt.problems)

    def _tokens(self, passage: Passage) -> list[Token]:
        tokens = list(_grammar().lex(passage.text))
        previous = ""
        depth = 0
        for token in tokens:
            kind = token.type
            if kind == "NAME" and previous != "DOT":
                if token in self._classes or _FOREIGN_CLASS.match(token):
                    token.type = "CLASS"
            elif kind in _OPENING or kind in _CLOSING:
                depth += 1 if kind in _OPENING else -1
                if depth > self._limits.nesting:
                    advice = self._limits.advice("nesting")
                    raise Refusal(
                        Code.LIMIT_EXCEEDED,
                        "this is nested too deep",
                        _span(passage, token),
                        advice,
                    )
            previous = kind
        return tokens


class Attempt:
    """One script's way through Lark's parser."""

    def __init__(self, passage: Passage, tokens: list[Token], opener: Span) -> None:
        self.problems: list[Diagnostic] = []
        self._passage = passage
        self._opener = opener
        end = len(passage.text.rstrip())
        self._tokens = [*tokens, Token("$END", "", end, end_pos=end)]

    def parse(self, start: str) -> Parsed:
        self._parser = _grammar().parse_interactive("", start)
        position = 0
        while True:
            token = self._tokens[position]
            try:
                result: Parsed = self._parser.feed_token(token)
            except UnexpectedToken as error:
                resumed = self._recover(position, error.expected)
                if resumed is None:
                    return self._salvage()
                position = resumed
                continue
            if token.type == "$END":
                return result
            position += 1

    def _recover(self, position: int, expected: set[str]) -> int | None:
        """Reports the token at `position`, and returns where to go on; None gives up."""
        token = self._tokens[position]
        previous = self._tokens[position - 1] if position else None
        is_at_break = token.type in ("$END", "RBRACE") or (previous and previous.line != token.line)
        if previous is not None and is_at_break and self._take_semicolon(expected):
            problem = f"missing `;` after `{previous}`"
            self._report(
                Diagnostic(
                    Code.SCRIPT_SYNTAX,
                    problem,
                    _span(self._passage, previous),
                    "end each statement with `;`",
                )
            )
            return position
        first = self._unwind()
        if first is None:
            if self._tokens[0].type != "$END" and position > 2 and self._tokens[2].type == "LPAR":
                self._explain(position, expected)
            else:
                problem = "a `script` here defines a function, and needs a signature"
                help = "write `script void Name() ... end_script`; "
                help += "bare statements belong in a hook, `execute` or `process`"
                self._report(Diagnostic(Code.SCRIPT_SYNTAX, problem, self._opener, help))
            return None
        if not (self.problems and token.type in ("ELSE", "RBRACE", "$END")):
            self._explain(position, expected)
        if token.type == "$END":
            return None
        return self._skip_statement(position)

    def _take_semicolon(self, expected: set[str]) -> bool:
        if "SEMICOLON" not in expected:
            return False
        try:
            self._parser.feed_token(Token("SEMICOLON", ";", 0, end_pos=0))
        except UnexpectedToken:
            return False
        return True

    def _unwind(self) -> int | None:
        """Drops the unfinished statement from the parser's stacks; None if there is none."""
        state = self._parser.parser_state
        while state.state_stack:
            move = state.parse_conf.states[state.position].get("SKIPPED")
            if move is not None and (
                move[0] is Shift or self._ends_statement(state.value_stack[-1])
            ):
                return len(state.state_stack)
            state.state_stack.pop()
            if state.value_stack:
                state.value_stack.pop()
        return None

    def _ends_statement(self, value: object) -> bool:
        if isinstance(value, Token):
            return value.type in ("SEMICOLON", "RBRACE", "RPAR", "SKIPPED")
        return True

    def _skip_statement(self, position: int) -> int:
        tokens = self._tokens
        first = position
        while first > 0 and tokens[first - 1].type not in ("SEMICOLON", "LBRACE", "RBRACE"):
            first -= 1
        end = _end_of_statement(tokens, first, position)
        names = " ".join(token for token in tokens[first:end] if token.type in ("NAME", "RETURN"))
        self._parser.feed_token(Token("SKIPPED", names, tokens[first].start_pos))
        return end

    def _salvage(self) -> Parsed:
        """What is known of a script that cannot be parsed to its end."""
        stack = self._parser.parser_state.value_stack
        signature = stack[0] if stack and isinstance(stack[0], tree.Signature) else None
        names = tuple(str(token) for token in self._tokens if token.type in ("NAME", "RETURN"))
        return signature, (tree.Skipped(0, (*names, "return")),)

    def _explain(self, position: int, expected: set[str]) -> None:
        problem, help, token = explain(self._tokens, position, expected)
        self._report(Diagnostic(Code.SCRIPT_SYNTAX, problem, _span(self._passage, token), help))

    def _report(self, diagnostic: Diagnostic) -> None:
        self.problems.append(diagnostic)


def _end_of_statement(tokens: list[Token], first: int, position: int) -> int:
    """Where the next statement starts: after a `;`, or at a brace that is no initializer's."""
    parentheses = initializers = 0
    for index in range(first, len(tokens) - 1):
        kind = tokens[index].type
        is_past = index >= position
        parentheses += (kind == "LPAR") - (kind == "RPAR")
        if kind == "LBRACE" and (
            initializers or tokens[index - 1].type in ("EQUAL", "COMMA", "LPAR")
        ):
            initializers += 1
        elif kind == "RBRACE" and initializers:
            initializers -= 1
        elif (kind in ("LBRACE", "RBRACE") and index > position) or (kind == "LBRACE" and is_past):
            return index
        elif (
            kind == "SEMICOLON"
            and is_past
            and not (tokens[first].type == "FOR" and parentheses > 0)
        ):
            return index + 1
        elif (
            index > position
            and tokens[position].type == "OTHER"
            and tokens[index].line != tokens[position].line
        ):
            return index
    return len(tokens) - 1


def _span(passage: Passage, token: Any) -> Span:
    return passage.span(token.start_pos, token.end_pos)
