"""Recognises a `for` loop that counts, since much can be known about its variable."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from afsim_lite.syntax import script_tree as tree


class Counter(NamedTuple):
    """`for (int name = start; name comparison limit; name += stride)`, and nothing else sets it.

    `changed` are the names that the loop assigns to.
    """

    name: str
    start: tree.Expression
    comparison: str
    limit: tree.Expression
    stride: int
    changed: set[str]


def counter_of(loop: tree.Loop) -> Counter | None:
    match loop.setup, loop.condition, loop.step:
        case (
            tree.Declaration(_, "", tree.TypeName(text="int"), ((name, start),)),
            tree.Chain(_, _, tree.Name(text=tested), ((comparison, limit),)),
            tree.Evaluate(_, (tree.Assignment(target=tree.Name(text=stepped)) as step,)),
        ) if start is not None and name.text == tested == stepped:
            stride = _stride(step)
            changed = _assigned_names((loop.body, limit))
            heads_for_limit = comparison.text in (("<", "<=") if stride > 0 else (">", ">="))
            if stride and heads_for_limit and name.text not in changed:
                return Counter(tested, start, comparison.text, limit, stride, {tested, *changed})
    return None


def names_in_arithmetic(expression: tree.Expression) -> set[str] | None:
    """None if its value can depend on anything but those names."""
    nodes = list(_walk(expression))
    if any(isinstance(node, tree.Call | tree.Index | tree.Construct | tree.Cast) for node in nodes):
        return None
    return {node.text for node in nodes if isinstance(node, tree.Name) and _is_name(node.text)}


def _is_name(text: str) -> bool:
    return text[0].isalnum() or text[0] == "_"  # operators are kept in `Name` nodes too


def _stride(step: tree.Assignment) -> int:
    sign = {"++": 1, "+=": 1, "--": -1, "-=": -1}.get(step.operator.text, 0)
    if step.value is None:
        return sign
    written = step.value.text if isinstance(step.value, tree.Literal) else ""
    return sign * int(written) if written.isdigit() and len(written) < 10 else 0


def _assigned_names(root: object) -> set[str]:
    names = set()
    for node in _walk(root):
        if isinstance(node, tree.Assignment):
            target = node.target
            while isinstance(target, tree.Group):
                target = target.inner
            if isinstance(target, tree.Name):
                names.add(target.text)
    return names


def _walk(root: object) -> Iterator[object]:
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, tuple | deque):
            yield node
            pending += node
