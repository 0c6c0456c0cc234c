"""Guesses, from its tokens alone, how far a faulty statement reaches and what it declares."""

from __future__ import annotations

from itertools import pairwise

from lark import Token

from afsim_lite.syntax.script_tree import ANY_NAME

_KEYWORDS = ("IF", "FOR", "FOREACH", "WHILE", "DO", "RETURN", "BREAK", "CONTINUE", "ELSE")
_STARTS = (*_KEYWORDS, "STATIC", "EXTERN", "CLASS", "NAME")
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


def is_aftermath(tokens: list[Token], position: int, resumed: int) -> bool:
    """Whether an error more likely comes from the one before it than from a new mistake."""
    if resumed <= 0:
        return False
    token = tokens[position]
    if position == resumed:
        return token.type not in ("MISQUOTED", "UNCLOSED", "OTHER")
    return token.type == "RPAR" and token.line == tokens[resumed - 1].line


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
            if not is_header or _depth(_rest_of_line(tokens, index + 1)) >= 0:
                return index + 1
        elif kind == "UNCLOSED" and is_past and not token.rstrip().endswith((",", "+")):
            return index + 1
        elif kind in _KEYWORDS and index > position and token.line != tokens[index - 1].line:
            return index
    return len(tokens) - 1


def end_of_signature(tokens: list[Token], position: int) -> int:
    """Where the statements of a function start; 0 if it has no signature at all."""
    if tokens[0].type in ("$END", *_KEYWORDS):
        return 0
    for index in range(len(tokens) - 1):
        token, following = tokens[index], tokens[index + 1]
        if token.type in ("SEMICOLON", "EQUAL", "DOT") and token.line != tokens[0].line:
            return index + 1
        if token.type in ("SEMICOLON", "DOT") or (token.type, following.type) == (
            "RPAR",
            "SEMICOLON",
        ):
            return 0
        is_at_line_end = token.line != following.line and token.type not in ("COMMA", "LPAR")
        if (token.type == "RPAR" and index >= position) or (
            is_at_line_end and index + 1 >= position
        ):
            return index + 1
        if is_at_line_end and following.type != "RPAR":
            return index + 1
    return len(tokens) - 1


def declarable_names(tokens: list[Token], is_signature: bool = False) -> list[str]:
    """The names that a faulty statement may declare. The last token is the one after it."""
    names = [str(token) for token in tokens[:-1] if token.type == "NAME"]
    pairs = [(first.type, second.type) for first, second in pairwise(tokens)]
    if is_signature:
        is_nameless = ("NAME", "LPAR") not in pairs
    else:
        is_nameless = any(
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
    """No further than a `for` header can reach."""
    return [token for token in tokens[start : start + 50] if token.line == tokens[start - 1].line]


def _depth(tokens: list[Token]) -> int:
    """Negative if the tokens close a parenthesis that was opened before them."""
    depth = 0
    for token in tokens:
        depth += (token.type == "LPAR") - (token.type == "RPAR")
        if depth < 0 or token.type in ("LBRACE", "RBRACE"):
            break
    return depth
