"""Makes tree nodes as Lark reduces the rules of the script grammar. Nothing here recurses."""

from __future__ import annotations

from collections import deque
from typing import Any

from lark import Token, Transformer

from afsim_lite.syntax import script_tree as tree

Parts = list[Any]


def _name(token: Any) -> tree.Name:
    return tree.Name(token.start_pos, token.end_pos, str(token))


def _nodes(parts: Parts) -> tuple[Any, ...]:
    return tuple(part for part in parts if not isinstance(part, Token))


def _extent(parts: Parts) -> tuple[int, int]:
    first, last = parts[0], parts[-1]
    start: Any = first.start_pos if isinstance(first, Token) else first[0]
    end: Any = last.end_pos if isinstance(last, Token) else last[1]
    return start, end


class NodeMaker(Transformer[Token, Any]):
    def function(self, parts: Parts) -> Any:
        return parts[0], tuple(parts[1:])

    def statements(self, parts: Parts) -> Any:
        return None, tuple(parts)

    def signature(self, parts: Parts) -> tree.Signature:
        return tree.Signature(parts[0], _name(parts[1]), _nodes(parts[2:]))

    def parameter(self, parts: Parts) -> tree.Parameter:
        return tree.Parameter(parts[0], _name(parts[1]))

    def class_type(self, parts: Parts) -> tree.TypeName:
        return tree.TypeName(*_extent(parts), str(parts[0]), _nodes(parts))

    unknown_type = class_type

    def first(self, parts: Parts) -> Any:
        return parts[0]

    def evaluate(self, parts: Parts) -> tree.Evaluate:
        return tree.Evaluate(parts[0].start, _nodes(parts))

    effects = evaluate

    def block(self, parts: Parts) -> tree.Braces:
        return tree.Braces(parts[0].start_pos, _nodes(parts))

    def condition(self, parts: Parts) -> Any:
        return parts[0].start_pos, parts[2]

    def if_statement(self, parts: Parts) -> tree.If:
        (start, condition), body = parts[:2]
        otherwise = parts[3] if len(parts) > 2 else None
        if isinstance(otherwise, tree.If):
            otherwise.branches.appendleft((condition, body))
            return otherwise._replace(start=start)
        return tree.If(start, deque([(condition, body)]), otherwise)

    def loop(self, parts: Parts) -> Any:
        return parts[0]._replace(body=parts[1])

    def while_head(self, parts: Parts) -> tree.Loop:
        return tree.Loop(parts[0].start_pos, None, parts[2], None, None, False)

    def for_head(self, parts: Parts) -> tree.Loop:
        return tree.Loop(parts[0].start_pos, parts[2], parts[4], parts[6], None, False)

    def do_while(self, parts: Parts) -> tree.Loop:
        return tree.Loop(parts[0].start_pos, None, parts[4], None, parts[1], True)

    def foreach_head(self, parts: Parts) -> tree.Foreach:
        *variables, collection = _nodes(parts)
        return tree.Foreach(parts[0].start_pos, tuple(variables), collection, None)

    def return_statement(self, parts: Parts) -> tree.Return:
        return tree.Return(parts[0].start_pos, parts[1] if len(parts) > 2 else None)

    def jump(self, parts: Parts) -> tree.Jump:
        return tree.Jump(parts[0].start_pos, str(parts[0]))

    def extern_function(self, parts: Parts) -> tree.ExternFunction:
        return tree.ExternFunction(parts[0].start_pos, _name(parts[2]))

    def skipped(self, parts: Parts) -> tree.Skipped:
        return tree.Skipped(parts[0].start_pos, tuple(parts[0].split()))

    def declaration(self, parts: Parts) -> tree.Declaration:
        modifier = str(parts[0]) if isinstance(parts[0], Token) else ""
        type, *variables = _nodes(parts)
        return tree.Declaration(type.start, modifier, type, tuple(variables))

    def declarator(self, parts: Parts) -> Any:
        return _name(parts[0]), parts[2] if len(parts) > 1 else None

    def initializer(self, parts: Parts) -> tree.Initializer:
        return tree.Initializer(*_extent(parts), None, _nodes(parts))

    def map_initializer(self, parts: Parts) -> tree.Initializer:
        keys, values = zip(*_nodes(parts), strict=True)
        return tree.Initializer(*_extent(parts), keys, values)

    def entry(self, parts: Parts) -> Any:
        return parts[0], parts[2]

    def assignment(self, parts: Parts) -> tree.Assignment:
        return tree.Assignment(*_extent(parts), parts[0], _name(parts[1]), parts[2], False)

    def step_before(self, parts: Parts) -> tree.Assignment:
        return tree.Assignment(*_extent(parts), parts[1], _name(parts[0]), None, False)

    def step_after(self, parts: Parts) -> tree.Assignment:
        return tree.Assignment(*_extent(parts), parts[0], _name(parts[1]), None, True)

    def choice(self, parts: Parts) -> tree.Choice:
        return tree.Choice(*_extent(parts), parts[0], parts[2], parts[4])

    def sum(self, parts: Parts) -> tree.Chain:
        rest = zip(map(_name, parts[1::2]), parts[2::2], strict=True)
        return tree.Chain(*_extent(parts), parts[0], tuple(rest))

    either = both = equality = comparison = product = sum

    def prefix(self, parts: Parts) -> tree.Prefix:
        return tree.Prefix(*_extent(parts), str(parts[0]), parts[1])

    def cast(self, parts: Parts) -> tree.Cast:
        return tree.Cast(*_extent(parts), parts[1], parts[3])

    def index(self, parts: Parts) -> tree.Index:
        return tree.Index(*_extent(parts), parts[0], parts[2])

    def method_call(self, parts: Parts) -> tree.Call:
        arguments = parts[3][2] if len(parts) > 3 else None
        return tree.Call(*_extent(parts), parts[0], _name(parts[2]), arguments)

    def call(self, parts: Parts) -> tree.Call:
        return tree.Call(*_extent(parts), None, _name(parts[0]), parts[1][2])

    def construct(self, parts: Parts) -> tree.Construct:
        return tree.Construct(*_extent(parts), parts[0], parts[1][2])

    def arguments(self, parts: Parts) -> Any:
        return *_extent(parts), _nodes(parts)

    def literal(self, parts: Parts) -> tree.Literal:
        return tree.Literal(*_name(parts[0]))

    def name(self, parts: Parts) -> tree.Name:
        return _name(parts[0])

    def group(self, parts: Parts) -> tree.Group:
        return tree.Group(*_extent(parts), parts[1])
