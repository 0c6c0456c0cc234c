"""Whether control can reach the end of a statement."""

from __future__ import annotations

from collections.abc import Iterator

from afsim_lite.syntax import script_tree as tree


def can_finish(statement: tree.Statement | None) -> bool:
    match statement:
        case tree.Return():
            return False
        case tree.Braces():
            return all(map(can_finish, statement.body))
        case tree.If():
            return any(map(can_finish, _inner(statement))) or statement.otherwise is None
        case tree.Loop():
            test = statement.condition
            is_endless = test is None or (
                isinstance(test, tree.Literal) and test.text in ("true", "1")
            )
            if _jumps(statement.body, "break"):
                return True
            if statement.tests_last and not _jumps(statement.body, "continue"):
                return can_finish(statement.body) and not is_endless
            return not is_endless
    return True


def has_return(statement: tree.Statement) -> bool:
    return not can_finish(statement) or any(map(has_return, _inner(statement)))


def _jumps(statement: tree.Statement | None, keyword: str) -> bool:
    if isinstance(statement, tree.Jump):
        return statement.keyword == keyword
    if statement is None or isinstance(statement, tree.Loop | tree.Foreach):
        return False
    return any(_jumps(each, keyword) for each in _inner(statement))


def _inner(statement: tree.Statement) -> Iterator[tree.Statement]:
    match statement:
        case tree.Braces():
            yield from statement.body
        case tree.If():
            yield from (body for _, body in statement.branches)
            if statement.otherwise is not None:
                yield statement.otherwise
        case tree.Loop() | tree.Foreach() if statement.body is not None:
            yield statement.body
