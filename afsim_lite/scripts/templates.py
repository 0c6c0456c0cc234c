"""Builds Python syntax trees from short patterns.

The patterns are this package's own text. What a user wrote enters only as a finished node in
place of an upper-case name, so it is never parsed as Python.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

# These names stand for temporaries, which are fresh in each use of a pattern. Where
# `(T := X)` would only copy a local or a constant, T stands for that instead.
TEMPORARIES = ("T", "U")

Fill = Callable[[dict[str, Any], int], Any]


class Held(NamedTuple):
    """An operand that is needed more than once: `first` evaluates it, and `again` recalls it."""

    first: ast.expr
    again: ast.expr


class Emitter:
    """Makes nodes that carry the user's current `line`."""

    def __init__(self) -> None:
        self.line = 1
        self.temporaries = 0
        # Locals that some expression has assigned to, and that may so change in the middle of one.
        self.unsteady: set[str] = set()

    def expression(self, pattern: str, **parts: Any) -> ast.expr:
        """A part is a node, a list of nodes to splice in, or the text of a name or attribute."""
        node: ast.expr = self._fill(pattern, "eval", parts)
        return node

    def statements(self, pattern: str, **parts: Any) -> list[ast.stmt]:
        nodes: list[ast.stmt] = self._fill(pattern, "exec", parts)
        return nodes

    def constant(self, value: Any) -> ast.expr:
        return ast.Constant(value, lineno=self.line, col_offset=0)

    def node(self, kind: Callable[..., Any], *fields: Any) -> Any:
        return kind(*fields, lineno=self.line, col_offset=0)

    def temporary(self) -> str:
        self.temporaries += 1
        return f"t{self.temporaries}"

    def is_steady(self, code: object) -> bool:
        """Whether reading it again gives the same, whatever has been translated beside it."""
        if isinstance(code, ast.Name):
            return code.id not in self.unsteady
        return isinstance(code, ast.Constant)

    def hold(self, code: ast.expr, as_name: bool = False) -> Held:
        if self.is_steady(code) and (isinstance(code, ast.Name) or not as_name):
            return Held(code, code)
        name = self.temporary()
        return Held(self.expression("(N := X)", N=name, X=code), self.expression("N", N=name))

    def _fill(self, pattern: str, mode: str, parts: dict[str, Any]) -> Any:
        fill, temporaries = _compiled(pattern, mode)
        for name, source in temporaries.items():
            parts[name] = parts[source] if self.is_steady(parts[source]) else self.temporary()
        return fill(parts, self.line)


@cache
def _compiled(pattern: str, mode: str) -> tuple[Fill, dict[str, str]]:
    """Also gives the part that each temporary holds."""
    tree: Any = ast.parse(pattern, mode=mode)
    holders: list[Any] = [node for node in ast.walk(tree) if _is_holder(node)]
    return _filler(tree.body), {node.target.id: node.value.id for node in holders}


def _is_holder(node: object) -> bool:
    return isinstance(node, ast.NamedExpr) and node.target.id in TEMPORARIES


def _filler(node: Any) -> Fill:
    if isinstance(node, list):
        return _list_filler([_filler(each) for each in node])
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Name):
        return _filler(node.value)  # a name on a line of its own stands for statements
    if isinstance(node, ast.Name) and node.id.isupper():
        return _name_filler(node.id, node.ctx)
    if isinstance(node, str) and node.isupper():
        return lambda parts, _: parts[node]
    if not isinstance(node, ast.AST) or not node._fields:
        return lambda *_: node
    if _is_holder(node):
        return _holder_filler(node)
    kind: Any = type(node)
    fields = [_filler(getattr(node, field)) for field in node._fields]
    if not node._attributes:
        return lambda parts, line: kind(*[fill(parts, line) for fill in fields])
    return lambda parts, line: kind(
        *[fill(parts, line) for fill in fields], lineno=line, col_offset=0
    )


def _name_filler(name: str, usage: ast.expr_context) -> Fill:
    def fill(parts: dict[str, Any], line: int) -> Any:
        part = parts[name]
        return ast.Name(part, usage, lineno=line, col_offset=0) if isinstance(part, str) else part

    return fill


def _holder_filler(node: Any) -> Fill:
    name, source, target = node.target.id, node.value.id, _filler(node.target)

    def fill(parts: dict[str, Any], line: int) -> Any:
        if parts[name] is parts[source]:
            return parts[source]
        return ast.NamedExpr(target(parts, line), parts[source], lineno=line, col_offset=0)

    return fill


def _list_filler(fillers: list[Fill]) -> Fill:
    def fill(parts: dict[str, Any], line: int) -> list[Any]:
        nodes = []
        for filler in fillers:
            made = filler(parts, line)
            nodes += made if isinstance(made, list) else [made]
        return nodes

    return fill
