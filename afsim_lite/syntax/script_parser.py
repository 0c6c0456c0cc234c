"""Parses scripts, going on after a syntax error with the next statement."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedToken
from lark.parsers.lalr_analysis import Shift

from afsim_lite.limits import Limits
from afsim_lite.syntax import script_recovery as recovery
from afsim_lite.syntax import script_slips as slips
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.grammar import load_grammar
from afsim_lite.syntax.script_braces import balance
from afsim_lite.syntax.script_nodes import NodeMaker
from afsim_lite.syntax.tree import ScriptText
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic, Refusal
from afsim_lite.text.sources import Excerpt, Passage, Span

# Such a name is a class's, whether or not this product has that class.
SIMULATOR_CLASS = re.compile(r"Wsf[A-Z]")

# A second error this few characters from one on the same line is taken for its echo.
ECHO_REACH = 100
_MOST_TOKENS_IN_LINE = 100

Parsed = tuple[tree.Signature | None, tuple[tree.Statement, ...]]


@cache
def _grammar() -> Lark:
    return load_grammar("script", lexer="basic", transformer=NodeMaker())


def too_deep(span: Span, limits: Limits) -> Refusal:
    return Refusal(Code.LIMIT_EXCEEDED, "this is nested too deep", span, limits.advice("nesting"))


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
            return ScriptText(nothing, None, (tree.Skipped(0, (tree.ANY_NAME,)),), [])
        parsed = self._parsed.get((passage.text, start))
        if parsed is not None:
            return ScriptText(passage, *parsed, [])
        attempt = Attempt(passage, self._tokens(passage), opener)
        parsed = attempt.parse(start)
        if not attempt.problems:
            self._parsed[passage.text, start] = parsed
        return ScriptText(passage, *parsed, attempt.problems)

    def _tokens(self, passage: Passage) -> list[Token]:
        tokens = []
        previous = ""
        depth = 0
        # The checker counts blocks and expressions apart; this only spares parsing a huge nest.
        deepest = 3 * self._limits.nesting + 3
        # Not `Lark.lex`, which builds a new lexer each time if the grammar came from the cache.
        reading: Any = _grammar().parse_interactive(passage.text, "statements")
        for token in reading.lexer_thread.lex(reading.parser_state):
            kind = token.type
            if kind == "NAME":
                if previous != "DOT" and (token in self._classes or SIMULATOR_CLASS.match(token)):
                    token.type = "CLASS"
            elif kind in ("LPAR", "LSQB", "LBRACE"):
                depth += 1
                if depth > deepest:
                    raise too_deep(_span(passage, token), self._limits)
            elif kind in ("RPAR", "RSQB", "RBRACE"):
                depth -= 1
            previous = kind
            tokens.append(token)
        end = tokens[-1].end_pos if tokens else 0
        return [*tokens, Token("$END", "", end, end_pos=end)]


class Attempt:
    """One script's way through Lark's parser."""

    def __init__(self, passage: Passage, tokens: list[Token], opener: Span) -> None:
        self.problems: list[Diagnostic] = []
        self._passage = passage
        self._opener = opener
        self._tokens, self._brace_slips = balance(tokens, passage.text)
        self._marked: list[Token] = []
        self._first = 0  # of the present statement
        # The last error that made the parser skip something, and where it went on.
        self._failed = self._resumed = -1

    def parse(self, start: str) -> Parsed:
        self._state = _grammar().parse_interactive("", start).parser_state
        position = 0
        while True:
            token = self._tokens[position]
            try:
                result: Parsed = self._state.feed_token(token, token.type == "$END")
            except UnexpectedToken as error:
                position = self._recover(position, error.expected)
                continue
            if token.type == "$END":
                return self._with_brace_slips(*result)
            if self._awaits_statement(self._state.state_stack[-2]):
                self._first = position
            position += 1

    def _recover(self, position: int, expected: set[str]) -> int:
        """Reports the token at `position`, and returns where to go on."""
        tokens = self._tokens
        token = tokens[position]
        if self._is_in_signature():
            return self._skip_signature(position, expected)
        if "SKIPPED" in expected and self._can_take("SKIPPED"):
            self._first = position
        if token.type == "ELSE" and self._first == position and self._is_damaged():
            return position + 1  # its `if` was skipped
        is_new = not recovery.is_aftermath(tokens, position, self._failed, self._resumed)
        if self._lacks_semicolon(position):
            if is_new:
                self._report(slips.missing_semicolon(tokens[position - 1]))
            self._state.feed_token(Token("SEMICOLON", ";", 0, end_pos=0))
            return position
        sound = self._sound_line(position)
        if is_new:
            self._explain(position, expected, sound)
        end = sound or recovery.end_of_statement(tokens, self._first, position)
        if token.type in ("$END", "RBRACE") and position == self._resumed:
            end = min(position + 1, len(tokens) - 1)
            self._drop_open_block()
        self._replace_statement(recovery.declarable_names(tokens[self._first : end + 1]))
        self._failed, self._resumed = position, end
        return end

    def _skip_signature(self, position: int, expected: set[str]) -> int:
        """Goes on as if the script had been bare statements."""
        tokens = self._tokens
        self._first = 0
        sound = self._sound_line(position)
        end = sound or recovery.end_of_signature(tokens)
        if end:
            self._explain(position, expected, sound)
        else:
            problem = "a `script` here defines a function, and needs a signature"
            help = "write `script void Name() ... end_script`; "
            help += "bare statements belong in a hook, `execute` or `process`"
            self.problems.append(Diagnostic(Code.SCRIPT_SYNTAX, problem, self._opener, help))
        self._state = _grammar().parse_interactive("", "statements").parser_state
        self._replace_statement(recovery.declarable_names(tokens[: end + 1], is_signature=True))
        self._failed, self._resumed = position, end
        return end

    def _sound_line(self, position: int) -> int:
        """Where the line of `position` starts, if it reads well alone; or else 0.

        It is then the line before that was cut short.
        """
        tokens, line = self._tokens, self._tokens[position].line
        near = range(max(self._first, position - _MOST_TOKENS_IN_LINE), position + 1)
        start = next(index for index in near if tokens[index].line == line)
        words = [each for each in tokens[start : start + _MOST_TOKENS_IN_LINE] if each.line == line]
        if start == near.start or words[-1] not in (";", "{", "}", ")"):
            return 0
        trial = _grammar().parse_interactive("", "statements")
        try:
            for token in words:
                trial.feed_token(token)
        except UnexpectedToken:
            return 0
        return start

    def _explain(self, position: int, expected: set[str], sound_line: int) -> None:
        slip = slips.habit(self._tokens, self._first, position)
        if 0 < sound_line < position:
            slip = slips.cut_short(self._tokens[sound_line - 1])
        self._report(slip or slips.unexpected(self._tokens, self._first, position, expected))

    def _is_in_signature(self) -> bool:
        states = self._state.state_stack
        return not (any(map(self._awaits_statement, states)) or self._can_take("SKIPPED"))

    def _awaits_statement(self, state: Any) -> bool:
        move = self._state.parse_conf.states[state].get("SKIPPED")
        return move is not None and move[0] is Shift

    def _can_take(self, kind: str) -> bool:
        """Follows the parser's reductions without making their nodes."""
        states, stack = self._state.parse_conf.states, self._state.state_stack
        depth, state = len(stack), stack[-1]
        while kind in states[state]:
            action, rule = states[state][kind]
            if action is Shift:
                return True
            depth -= len(rule.expansion) - 1
            state = states[stack[depth - 2]][rule.origin.name][1]
        return False

    def _lacks_semicolon(self, position: int) -> bool:
        return (
            recovery.is_between_statements(self._tokens, self._first, position)
            and self._can_take("SEMICOLON")
            and not slips.habit(self._tokens, self._first, position)
        )

    def _replace_statement(self, names: list[str]) -> None:
        """Drops the unfinished statement from the parser's stacks, and puts a `Skipped` there."""
        values = self._state.value_stack
        while not self._can_take("SKIPPED") or (values and values[-1] == "do"):
            self._pop()
        start = self._tokens[self._first].start_pos
        self._state.feed_token(Token("SKIPPED", " ".join(names), start))

    def _drop_open_block(self) -> None:
        values = self._state.value_stack
        while "{" in values and self._pop() != "{":
            pass

    def _pop(self) -> object:
        self._state.state_stack.pop()
        return self._state.value_stack.pop()

    def _is_damaged(self) -> bool:
        return bool(self.problems or self._brace_slips)

    def _with_brace_slips(
        self, signature: tree.Signature | None, body: tuple[tree.Statement, ...]
    ) -> Parsed:
        if not self._brace_slips:
            return signature, body
        faulty_lines = {token.line for token in self._marked}
        for slip in self._brace_slips:
            if slip.token.line not in faulty_lines:
                self._report(slip)
        # The blocks are a guess, and so is the reach of each declaration.
        return signature, (tree.Skipped(0, recovery.declared_names(self._tokens)), *body)

    def _report(self, slip: slips.Slip) -> None:
        here: Any = slip.token
        last: Any = self._marked[-1] if self._marked else None
        if last and last.line == here.line and abs(here.start_pos - last.start_pos) < ECHO_REACH:
            return
        self._marked.append(here)
        span = _span(self._passage, slip.token)
        self.problems.append(Diagnostic(Code.SCRIPT_SYNTAX, slip.problem, span, slip.help))


def _span(passage: Passage, token: Any) -> Span:
    length = len(token.partition("\n")[0])
    return passage.span(token.start_pos, token.start_pos + length)
