"""Words a script's syntax error, naming the usual slips."""

from lark import Token

_PUNCTUATION = {
    "SEMICOLON": ";",
    "RPAR": ")",
    "RSQB": "]",
    "RBRACE": "}",
    "LPAR": "(",
    "COLON": ":",
}
_CHARACTERS = {
    '"': "close the string on the line where it starts",
    "'": 'write strings in double quotes: "text"',
    "&": "write `&&`; scripts have no bitwise operators",
    "|": "write `||`; scripts have no bitwise operators",
    "^": "use `MATH.Pow(x, y)`",
} | dict.fromkeys("\u201c\u201d\u2018\u2019", 'this is a curly quote: write a straight `"`')


def explain(tokens: list[Token], position: int, expected: set[str]) -> tuple[str, str, Token]:
    """The message, the help and the token to mark, for an unexpected token."""
    token = tokens[position]
    previous = tokens[position - 1]
    if token.type == "OTHER":
        return f"unexpected `{token}` in a script", _CHARACTERS.get(token, ""), token
    if token.type == "$END":
        opening = _unclosed_bracket(tokens)
        if opening is not None:
            return f"this `{opening}` is never closed", "", opening
        return f"the script ends in the middle of a statement, after `{previous}`", "", previous
    if token.type == "LSQB" and position > 1 and tokens[position - 2].type == "CLASS":
        element = tokens[position - 2]
        return "scripts have no C arrays", f"write `Array<{element}> {previous}`", token
    if token.type == "CLASS" and "NAME" in expected and "NUMBER" not in expected:
        return (
            f"`{token}` is the name of a class, and cannot be declared",
            "choose another name",
            token,
        )
    if "NUMBER" in expected:
        wanted = "a statement" if "RETURN" in expected else "a value"
    else:
        marks = [f"`{mark}`" for name, mark in _PUNCTUATION.items() if name in expected]
        wanted = " or ".join(marks[:2]) or ("a name" if "NAME" in expected else "something else")
    return f"expected {wanted}, found `{token}`", "", token


def _unclosed_bracket(tokens: list[Token]) -> Token | None:
    opened: list[Token] = []
    for token in tokens:
        if token.type in ("LPAR", "LSQB", "LBRACE"):
            opened.append(token)
        elif token.type in ("RPAR", "RSQB", "RBRACE") and opened:
            opened.pop()
    return opened[-1] if opened else None
