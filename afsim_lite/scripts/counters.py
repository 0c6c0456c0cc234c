"""Recognises a `for` loop that counts, since much can be known about its variable."""

from __future__ import annotations

from typing import NamedTuple

from afsim_lite.syntax import script_tree as tree

# The steps that lead toward the limit of each comparison.
_STEPS = dict.fromkeys(("<", "<="), ("++", "+=")) | dict.fromkeys((">", ">="), ("--", "-="))


class Counter(NamedTuple):
    """`for (int name = start; name comparison limit; name += stride)`, and nothing else sets it.

    With `>` or `>=` the stride is subtracted. `changed` are the names that the loop assigns to.
    """

    name: str
    start: tree.Expression
    comparison: str
    limit: tree.Expression
    stride: tree.Name | tree.Literal
    changed: set[str]

    @property
    def rises(self) -> bool:
        return self.comparison[0] == "<"


def counter_of(loop: tree.Loop) -> Counter | None:
    match loop.setup, loop.condition, loop.step:
        case (
            tree.Declaration(_, "", tree.TypeName(text="int"), ((name, start),)),
            tree.Chain(_, _, tree.Name(text=tested), ((comparison, limit),)),
            tree.Evaluate(_, (tree.Assignment(target=tree.Name(text=stepped)) as step,)),
        ) if start is not None and name.text == tested == stepped:
            stride = step.value or tree.Literal(step.start, step.end, "1")
            if step.operator.text not in _STEPS.get(comparison.text, ()):
                return None
            changed = _assigned_names((loop.body, limit))
            if isinstance(stride, tree.Name | tree.Literal) and tested not in changed:
                return Counter(tested, start, comparison.text, limit, stride, {tested, *changed})
    return None


def names_in_arithmetic(expression: tree.Expression) -> set[str] | None:
    """None if its value can depend on anything but those names."""
    nodes = list(tree.walk(expression))
    if any(isinstance(node, tree.Call | tree.Index | tree.Construct | tree.Cast) for node in nodes):
        return None
    return {node.text for node in nodes if isinstance(node, tree.Name) and _is_name(node.text)}


def _is_name(text: str) -> bool:
    return text[0].isalnum() or text[0] == "_"  # operators are kept in `Name` nodes too


def _assigned_names(root: object) -> set[str]:
    assignments = (node for node in tree.walk(root) if isinstance(node, tree.Assignment))
    targets = (tree.ungrouped(each.target) for each in assignments)
    return {each.text for each in targets if isinstance(each, tree.Name)}
