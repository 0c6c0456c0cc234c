"""Builds Python syntax trees from short patterns.

The patterns are this package's own text. What a user wrote enters only as a finished node in
place of an upper-case name, so it is never parsed as Python.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import cache
from typing import Any

# These names stand for temporaries, which are fresh in each use of a pattern.
TEMPORARIES = ("T", "U")

Fill = Callable[[dict[str, Any], int], Any]


class Emitter:
    """Makes nodes that carry the user's current `line`."""

    def __init__(self) -> None:
        self.line = 1
        self.temporaries = 0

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

    def _fill(self, pattern: str, mode: str, parts: dict[str, Any]) -> Any:
        fill, temporaries = _compiled(pattern, mode)
        for name in temporaries:
            parts[name] = self.temporary()
        return fill(parts, self.line)


@cache
def _compiled(pattern: str, mode: str) -> tuple[Fill, list[str]]:
    tree: Any = ast.parse(pattern, mode=mode)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return _filler(tree.body), [name for name in TEMPORARIES if name in names]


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


def _list_filler(fillers: list[Fill]) -> Fill:
    def fill(parts: dict[str, Any], line: int) -> list[Any]:
        nodes = []
        for filler in fillers:
            made = filler(parts, line)
            nodes += made if isinstance(made, list) else [made]
        return nodes

    return fill
