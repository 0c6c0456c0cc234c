"""Words a script's syntax error, naming the usual slips."""

from __future__ import annotations

from typing import NamedTuple

from lark import Token

from afsim_lite.text.spelling import typo_of

KEYWORDS = ["if", "else", "for", "foreach", "while", "do", "return", "break", "continue"]
KEYWORDS += ["static", "extern"]

_PUNCTUATION = {"RPAR": ")", "RSQB": "]", "SEMICOLON": ";", "RBRACE": "}", "LPAR": "("}
_PUNCTUATION |= {"COMMA": ",", "IN": "in", "WHILE": "while", "COLON": ":", "MORETHAN": ">"}
_DOUBLE_QUOTES = 'write strings in double quotes: "text"'
_CURLY = 'write a straight `"` in place of each curly quote'
_POWER = "use `MATH.Pow(x, y)`"
_FOREACH = "write `foreach (TYPE x in collection)`"
_DEFINITION = "define a function outside this block, as `script void Name() ... end_script`"
_CHARACTERS = {
    "'": _DOUBLE_QUOTES,
    "&": "write `&&`; scripts have no bitwise operators or references",
    "|": "write `||`; scripts have no bitwise operators",
    "^": _POWER,
    "\\": "a statement may span lines without it",
    "\u2212": "write a plain `-`",
    "\u2013": "write a plain `-`",
} | dict.fromkeys("\u201c\u201d\u2018\u2019", _CURLY)
# Words and operators of other languages, with what to write here.
FOREIGN_WORDS = {
    "and": "write `&&`",
    "or": "write `||`",
    "not": "write `!`",
    "new": "leave it out: `WsfMessage()` makes an object",
    "then": "leave it out",
    "**": _POWER,
    "->": "write `.`",
    "::": "write `.`",
    "===": "write `==`",
    "!==": "write `!=`",
    "<>": "write `!=`",
    "=>": "write `>=`",
    "=<": "write `<=`",
    ":=": "write `=`",
    "<<": "print with `writeln(a, b)`; multiply in place of a shift",
    ">>": "divide in place of a shift",
}
FOREIGN_STATEMENTS = (
    dict.fromkeys(("elif", "elsif", "elseif"), "write `else if`")
    | dict.fromkeys(("def", "function"), _DEFINITION)
    | dict.fromkeys(("switch", "case"), "use `if` and `else if`")
    | dict.fromkeys(("const", "unsigned", "global"), "leave it out")
    | dict.fromkeys(("try", "catch"), "a run-time error always stops the run")
)


class Slip(NamedTuple):
    problem: str
    help: str
    token: Token


def keyword_like(word: str) -> str | None:
    return typo_of(word, KEYWORDS, 1 if len(word) < 6 else 2) if len(word) > 1 else None


def missing_semicolon(last: Token) -> Slip:
    return Slip(f"missing `;` after `{last}`", "end each statement with `;`", last)


def cut_short(last: Token) -> Slip:
    return Slip(f"something is missing after `{last}`", "finish this line", last)


def habit(tokens: list[Token], first: int, position: int) -> Slip | None:
    """A well-known slip that explains the token at `position`, in the statement at `first`."""
    finders = (_stray_text, _foreign_word, _foreign_array, _foreign_statement, _misspelled_keyword)
    return next(filter(None, (find(tokens, first, position) for find in finders)), None)


def unexpected(tokens: list[Token], first: int, position: int, expected: set[str]) -> Slip:
    token = tokens[position]
    previous = tokens[position - 1]
    if first == position > 0 and previous in (")", "else") and token in ("else", "}", ""):
        return Slip(f"expected a statement after `{previous}`", "", previous)
    if token.type == "ELSE" and first == position:
        help = "put braces around the statements after `if`, and no `;` after its condition"
        return Slip("this `else` has no `if`", help, token)
    is_name_due = "NAME" in expected and "NUMBER" not in expected and previous.type != "DOT"
    if is_name_due and token.isidentifier() and token.line == previous.line:
        what = "the name of a class" if token.type == "CLASS" else "a keyword"
        return Slip(f"`{token}` is {what}, and cannot be declared", "choose another name", token)
    opening = _unclosed_bracket(tokens[first:position])
    is_at_break = token.type in ("$END", "SEMICOLON", "LBRACE") or token.line != previous.line
    if opening and is_at_break and expected & {"RPAR", "RSQB"} and "NUMBER" not in expected:
        closing = ")" if opening == "(" else "]"
        return Slip(f"this `{opening}` is never closed", f"add `{closing}`", opening)
    wanted = _wanted(expected, first == position, opening is not None)
    if first < position and (token.type == "$END" or token.line != previous.line):
        return Slip(f"expected {wanted} after `{previous}`", "", previous)
    return Slip(f"expected {wanted}, found `{token}`", "", token)


def _wanted(expected: set[str], is_at_start: bool, is_in_brackets: bool) -> str:
    if is_at_start:
        return "a statement" if "RETURN" in expected else "a type"
    if "NUMBER" in expected:
        return "a value"
    if "PLUS" in expected:
        return "an operator, `,` or a closing bracket" if is_in_brackets else "an operator or `;`"
    if "NAME" in expected:
        return "a type" if "CLASS" in expected else "a name"
    marks = [f"`{mark}`" for name, mark in _PUNCTUATION.items() if name in expected]
    return " or ".join(marks[:2]) or "something else"


def _stray_text(tokens: list[Token], first: int, position: int) -> Slip | None:
    """It may lie past `position`, since a lost quote turns the line's strings inside out."""
    token = tokens[position]
    for later in tokens[position : position + 50]:
        if later.type == "UNCLOSED" and later.line == token.line:
            if later.startswith("/*"):
                return Slip("this comment has no `*/`", "", later)
            help = _CURLY if "\u201d" in later else 'end it with `"` on the line where it starts'
            return Slip("this string is never closed", help, later)
    previous = tokens[position - 1]
    if previous.type == "STRING" and previous.end_pos == token.start_pos and token[:1].isalnum():
        help = f'end it with `"`; if it ends here, put `,` or `+` before `{token}`'
        return Slip("this string is never closed, or runs into a word", help, previous)
    if token.type == "MISQUOTED":
        kind = "single" if token[0] == "'" else "curly"
        return Slip(f"this string has {kind} quotes", _CHARACTERS[token[0]], token)
    if token.type == "OTHER":
        return Slip(f"unexpected `{token}` in a script", _CHARACTERS.get(token, ""), token)
    return None


def _foreign_word(tokens: list[Token], first: int, position: int) -> Slip | None:
    token, previous = tokens[position], tokens[max(first, position - 1)]
    touches = previous.end_pos == token.start_pos
    candidates = [(token, str(token)), (previous, str(previous))]
    if touches:
        candidates.append((previous, previous + token))
    if position < len(tokens) - 1:
        candidates.append((token, token + tokens[position + 1]))
    for start, text in candidates:
        if text in FOREIGN_WORDS:
            whole = Token.new_borrow_pos("OTHER", text, start)
            return Slip(f"scripts have no `{text}`", FOREIGN_WORDS[text], whole)
    if (previous.type, token.type) == ("NUMBER", "NAME") and touches:
        help = "write numbers in decimal, with no suffix; times are in seconds"
        return Slip(f"`{previous}{token}` is not a number", help, previous)
    return None


def _foreign_array(tokens: list[Token], first: int, position: int) -> Slip | None:
    token = tokens[position]
    if token.type != "LSQB":
        return None
    for element in tokens[max(first, position - 2) : position]:
        if element.type == "CLASS":
            previous = tokens[position - 1]
            name = previous if previous.type == "NAME" else "name"
            return Slip("scripts have no C arrays", f"write `Array<{element}> {name}`", token)
    return Slip("a list is not written in `[ ]`", "write it in braces: `{1, 2}`", token)


def _foreign_statement(tokens: list[Token], first: int, position: int) -> Slip | None:
    opener, token = tokens[first], tokens[position]
    if first < position and opener in FOREIGN_STATEMENTS and tokens[first + 1] not in ("=", "."):
        return Slip(f"scripts have no `{opener}`", FOREIGN_STATEMENTS[opener], opener)
    if opener == "for" and {"in", ":"} & {token, *tokens[first : first + 4]}:
        return Slip("`for` does not go through a collection", _FOREACH, opener)
    if opener == "foreach" and first < position <= first + 5:
        return Slip(f"unexpected `{token}` in this `foreach`", _FOREACH, token)
    if opener in ("if", "while", "for") and position == first + 1:
        return Slip(f"`{opener}` needs parentheses", f"write `{opener} (...) {{ ... }}`", opener)
    if token == ":" and tokens[position - 1] in (")", "else") and first >= position - 1:
        return Slip("a block does not start with `:`", "put its statements in braces", token)
    if token == "(" and position == first + 2 and opener.type == "CLASS" and opener.islower():
        return Slip("a function cannot be defined here", _DEFINITION, tokens[first + 1])
    return None


def _misspelled_keyword(tokens: list[Token], first: int, position: int) -> Slip | None:
    word = tokens[first]
    if word.type != "NAME" or first == position:
        return None
    following = tokens[first + 1]
    match = keyword_like(word)
    if match and (
        following.isidentifier() or following.type in ("LPAR", "LBRACE", "NUMBER", "STRING")
    ):
        return Slip(f"`{word}` is not a keyword", f"did you mean `{match}`?", word)
    return None


def _unclosed_bracket(tokens: list[Token]) -> Token | None:
    opened: list[Token] = []
    for token in tokens:
        if token.type in ("LPAR", "LSQB"):
            opened.append(token)
        elif token.type in ("RPAR", "RSQB") and opened:
            opened.pop()
    return opened[-1] if opened else None
