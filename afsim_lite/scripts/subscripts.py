"""Elements are reached by Python's own subscripts, whose test of the range costs nothing.

Python's error does not give the index, so a subscript's column number leads back to its operands.
"""

from __future__ import annotations

import ast
from itertools import islice
from types import TracebackType
from typing import Any

from afsim_lite.scripts.templates import Emitter, Held
from afsim_lite.scripts.values import Value

# The column for each pair of operands: the name of a local, and another or a constant index.
_COLUMNS: dict[tuple[str, object], int] = {}


def subscript(
    emitter: Emitter, items: Held, index: Held, may_be_negative: bool, usage: ast.expr_context
) -> ast.expr:
    position = index.first
    if may_be_negative:
        pattern = "K if FIRST >= 0 else out_of_range(C, K)"
        position = emitter.expression(pattern, FIRST=index.first, K=index.again, C=items.again)
    column = _COLUMNS.setdefault((_operand(items), _operand(index)), len(_COLUMNS) + 1)
    return ast.Subscript(items.first, position, usage, lineno=emitter.line, col_offset=column)


def element(emitter: Emitter, items: ast.expr, index: Value) -> ast.expr:
    held = emitter.hold(items, as_name=True), emitter.hold(index.code)
    return subscript(emitter, *held, index.bounds[0] < 0, ast.Load())


def failed_operands(trace: TracebackType) -> tuple[Any, Any] | None:
    """The sequence and the index; None where Python was told to keep no columns."""
    frame = trace.tb_frame
    column = next(islice(frame.f_code.co_positions(), trace.tb_lasti // 2, None))[2]
    for (items, index), each in _COLUMNS.items():
        if each == column:
            return frame.f_locals[items], frame.f_locals[index] if isinstance(index, str) else index
    return None


def _operand(held: Held) -> Any:
    return held.again.id if isinstance(held.again, ast.Name) else ast.literal_eval(held.again)
