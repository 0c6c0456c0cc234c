"""Guesses, from its tokens alone, how far a faulty statement reaches and what it declares."""

from __future__ import annotations

import re
from itertools import pairwise

from lark import Token

from afsim_lite.syntax.script_tree import ANY_NAME

_KEYWORDS = ("IF", "FOR", "FOREACH", "WHILE", "DO", "RETURN", "BREAK", "CONTINUE", "ELSE")
_STARTS = (*_KEYWORDS, "STATIC", "EXTERN", "CLASS", "NAME")
# How many tokens a guess looks at, so that a very long line takes no quadratic time.
_REACH = 50
_STRAY = ("MISQUOTED", "UNCLOSED", "OTHER")
_ENDS_TYPE = ("CLASS", "MORETHAN")


def is_between_statements(tokens: list[Token], first: int, position: int) -> bool:
    """Whether one statement seems to end, and the next to start, just before `position`."""
    previous, token = tokens[position - 1], tokens[position]
    if position == first or (position == first + 1 and previous.type == "NAME"):
        return False
    if tokens[first].type == "FOR":
        return False
    if token.type in ("$END", "RBRACE"):
        return True
    if previous.line != token.line:
        return token.type in _STARTS
    following = tokens[position + 1].type
    if token.type == "NAME":
        return following in ("LPAR", "DOT") and previous.type != "NAME"
    return token.type in _KEYWORDS or (token.type, following) == ("CLASS", "NAME")


def is_aftermath(tokens: list[Token], position: int, earlier: int, resumed: int) -> bool:
    """Whether an error comes from the `earlier` one, after which parsing `resumed`."""
    token = tokens[position]
    if earlier < 0 or position - earlier > _REACH or token.type in _STRAY:
        return False
    if position == resumed:
        return True
    # A line that was left unfinished may go on in the next one.
    start = position + 1 - len(_line_up_to(tokens, position))
    line = _line_up_to(tokens, start - 1) if start and tokens[start - 1].line != token.line else []
    if (
        not line
        or tokens[earlier].line not in (line[0].line, token.line)
        or line[-1].type in _STRAY
    ):
        return False
    is_closed_here = _depth(line) > 0 and _depth(_rest_of_line(tokens, start)) < 0
    return is_closed_here or line[-1] not in (";", "{", "}", ")", ":", "else")


def end_of_statement(tokens: list[Token], first: int, position: int) -> int:
    """Where the next statement starts: after a `;`, or at a brace that is no initializer's."""
    initializers = 0
    is_header = tokens[first].type == "FOR" or tokens[first + (first < position)].type == "LPAR"
    for index in range(first, len(tokens) - 1):
        token = tokens[index]
        kind = token.type
        is_past = index >= position
        if kind == "LBRACE" and (initializers or tokens[index - 1] in ("=", ",", "(", "return")):
            initializers += 1
        elif kind == "RBRACE" and initializers:
            initializers -= 1
        elif kind in ("LBRACE", "RBRACE") and is_past:
            return index
        elif kind == "SEMICOLON" and is_past:
            rest = _rest_of_line(tokens, index)
            may_be_in_string = any(each.type == "UNCLOSED" and each[0] == '"' for each in rest)
            if not (may_be_in_string or (is_header and _depth(rest) < 0)):
                return index + 1
        elif kind == "UNCLOSED" and is_past and not token.rstrip().endswith((",", "+")):
            return index + 1
        elif kind in _KEYWORDS and index > position and token.line != tokens[index - 1].line:
            return index
    return len(tokens) - 1


def end_of_signature(tokens: list[Token]) -> int:
    """Where the statements of a function start; 0 if it has no signature at all."""
    if tokens[0].type in ("$END", *_KEYWORDS):
        return 0
    first_closing = 0
    for index, (token, following) in enumerate(pairwise(tokens), 1):
        if token.type == "SEMICOLON":
            has_name = tokens[0].type == "CLASS" and "(" in tokens[1:3] and "." not in tokens[:3]
            return first_closing or (index if has_name or tokens[0] == "void" else 0)
        if token.type == "RPAR" and following.type not in ("SEMICOLON", "DOT", "COMMA", "RPAR"):
            first_closing = first_closing or index
        if token.type == "LBRACE":
            return first_closing or index - 1
        if token.line != following.line and token not in (",", "(") and following != ")":
            return index
    return len(tokens) - 1


def declarable_names(tokens: list[Token], is_signature: bool = False) -> list[str]:
    """The names that a faulty statement may declare. The last token is the one after it."""
    names = [str(token) for token in tokens[:-1] if token.type == "NAME"]
    if any(token.type == "UNCLOSED" for token in tokens[:-1]):
        names = re.findall(r"\w+", " ".join(tokens[:-1]))  # its strings may be code
    pairs = [(first.type, second.type) for first, second in pairwise(tokens)]
    if is_signature:
        is_nameless = ("NAME", "LPAR") not in pairs
    else:
        is_nameless = (len(tokens) > 1 and tokens[-2].type in _ENDS_TYPE) or any(
            first in _ENDS_TYPE and second in ("EQUAL", "SEMICOLON", "IN", "COLON", "CLASS")
            for first, second in pairs
        )
    return names + [ANY_NAME] * is_nameless


def declared_names(tokens: list[Token]) -> tuple[str, ...]:
    pairs = pairwise(tokens)
    return tuple(
        str(name) for type, name in pairs if type.type in _ENDS_TYPE and name.type == "NAME"
    )


def _rest_of_line(tokens: list[Token], start: int) -> list[Token]:
    return [token for token in tokens[start : start + _REACH] if token.line == tokens[start].line]


def _line_up_to(tokens: list[Token], last: int) -> list[Token]:
    line = tokens[last].line
    return [token for token in tokens[max(0, last - _REACH) : last + 1] if token.line == line]


def _depth(tokens: list[Token]) -> int:
    """Negative if the tokens close a parenthesis that was opened before them."""
    depth = 0
    for token in tokens:
        depth += (token.type == "LPAR") - (token.type == "RPAR")
        if depth < 0:
            break
    return depth
