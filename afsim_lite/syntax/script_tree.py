"""The syntax tree of a script. `start` and `end` are offsets into the script's text."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

# Among the names of a `Skipped`, this stands for a declared name that is missing altogether.
ANY_NAME = "*"


class Name(NamedTuple):
    start: int
    end: int
    text: str


class TypeName(NamedTuple):
    start: int
    end: int
    text: str
    arguments: tuple[TypeName, ...]


class Literal(NamedTuple):
    """A number, a string with its quotes, `true`, `false` or `null`, as written."""

    start: int
    end: int
    text: str


class Group(NamedTuple):
    start: int
    end: int
    inner: Expression


class Chain(NamedTuple):
    """Operators of one precedence in a row. It is flat, since a long sum is not nesting."""

    start: int
    end: int
    first: Expression
    rest: tuple[tuple[Name, Expression], ...]


class Prefix(NamedTuple):
    start: int
    end: int
    operator: str
    operand: Expression


class Cast(NamedTuple):
    start: int
    end: int
    type: TypeName
    operand: Expression


class Choice(NamedTuple):
    start: int
    end: int
    condition: Expression
    if_true: Expression
    if_false: Expression


class Assignment(NamedTuple):
    """Also `++` and `--`, which have no `value`; `gives_old` marks their postfix form."""

    start: int
    end: int
    target: Expression
    operator: Name
    value: Expression | None
    gives_old: bool


class Index(NamedTuple):
    start: int
    end: int
    collection: Expression
    key: Expression


class Call(NamedTuple):
    """`arguments` is None where the parentheses were left out."""

    start: int
    end: int
    receiver: Expression | TypeName | None
    name: Name
    arguments: tuple[Expression, ...] | None


class Construct(NamedTuple):
    start: int
    end: int
    type: TypeName
    arguments: tuple[Expression, ...]


class Initializer(NamedTuple):
    start: int
    end: int
    keys: tuple[Expression, ...] | None
    values: tuple[Expression, ...]


Expression = (
    Name | Literal | Group | Chain | Prefix | Cast | Choice | Assignment | Index | Call
) | (Construct | Initializer)


class Parameter(NamedTuple):
    type: TypeName
    name: Name


class Signature(NamedTuple):
    returns: TypeName
    name: Name
    parameters: tuple[Parameter, ...]


class Declaration(NamedTuple):
    start: int
    modifier: str
    type: TypeName
    variables: tuple[tuple[Name, Expression | None], ...]


class ExternFunction(NamedTuple):
    start: int
    name: Name


class Evaluate(NamedTuple):
    start: int
    expressions: tuple[Expression, ...]


class Braces(NamedTuple):
    start: int
    body: tuple[Statement, ...]


class If(NamedTuple):
    """A whole `else if` chain, flat for the same reason as `Chain`."""

    start: int
    branches: deque[tuple[Expression, Statement]]
    otherwise: Statement | None


class Loop(NamedTuple):
    """`while`, `for` and, if it `tests_last`, `do`."""

    start: int
    setup: Statement | None
    condition: Expression | None
    step: Statement | None
    body: Statement | None
    tests_last: bool


class Foreach(NamedTuple):
    start: int
    variables: tuple[Parameter, ...]
    collection: Expression
    body: Statement | None


class Return(NamedTuple):
    start: int
    value: Expression | None


class Jump(NamedTuple):
    start: int
    keyword: str


class Skipped(NamedTuple):
    """A statement with a syntax error. Any of its `names` may have been declared by it."""

    start: int
    names: tuple[str, ...]


Statement = (
    Declaration | ExternFunction | Evaluate | Braces | If | Loop | Foreach | Return | Jump | Skipped
)


def first_string(call: Call) -> str | None:
    """The call's first argument, if that is a string written out with no escapes."""
    first = call.arguments[0] if call.arguments else None
    is_plain = isinstance(first, Literal) and first.text[0] == '"' and "\\" not in first.text
    return first.text[1:-1] if is_plain and isinstance(first, Literal) else None


def walk(root: object) -> Iterator[object]:
    """Every node under `root`, and every sequence of nodes."""
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, tuple | deque):
            yield node
            pending += node


def ungrouped(node: Expression) -> Expression:
    while isinstance(node, Group):
        node = node.inner
    return node
