"""Turns one script into one Python function."""

from __future__ import annotations

import ast
import warnings
from types import CodeType, FunctionType

from afsim_lite.models.host import Script
from afsim_lite.scripts.context import FUNCTION
from afsim_lite.scripts.expressions import TRANSLATORS
from afsim_lite.scripts.flow import can_finish, has_return
from afsim_lite.scripts.omissions import Effect
from afsim_lite.scripts.runtime import NAMESPACE
from afsim_lite.scripts.scopes import Scope
from afsim_lite.scripts.statements import Statements
from afsim_lite.scripts.types import UNKNOWN, VOID
from afsim_lite.scripts.unit import Role, Shared, Unit
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.tree import Block
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Refusal


def translate(block: Block, scope: Scope, role: Role, shared: Shared) -> Script:
    """The function takes its host's context, the script's parameters, and the depth of the call."""
    script = block.script
    assert script is not None
    unit = Unit(block, scope, role, shared, TRANSLATORS)
    unit.problems.add_syntax_errors(script)
    if unit.is_function and script.signature is None:
        unit.lost_names.add(tree.ANY_NAME)  # its parameters
    statements = Statements(unit)
    parameters = [
        statements.declare(each.name, unit.type_named(each.type)).name
        for each in (script.signature.parameters if script.signature else ())
    ]
    try:
        translate_body = statements.variables if block.rule == "variables" else statements.sequence
        body = translate_body(script.body)
        unit.line = block.opener.line
        body = _prologue(unit, statements) + body + _epilogue(unit, block)
        if unit.problems.error_count:
            return _never_run
        return _function(unit, parameters, body, block.opener.source.file.name)
    except RecursionError:
        problem = "this script is nested too deep to compile"
        raise Refusal(
            Code.LIMIT_EXCEEDED, problem, block.opener, "split it into smaller scripts"
        ) from None


def _prologue(unit: Unit, statements: Statements) -> list[ast.stmt]:
    lines = []
    if unit.is_function:
        pattern = "if depth > MOST: fail('script calls are nested too deep', HELP)"
        advice = unit.constant(unit.limits.advice("call_depth"))
        lines += unit.statements(pattern, MOST=unit.constant(unit.limits.call_depth), HELP=advice)
    if statements.loops.count:
        lines += unit.statements("turns = self.host.world.turns or fresh_turns(self.host.world)")
    return lines


def _epilogue(unit: Unit, block: Block) -> list[ast.stmt]:
    assert block.script is not None
    title, returns, _ = unit.role
    whole = tree.Braces(0, block.script.body)
    if returns != VOID and unit.dependence.has_lost_return:
        return _without_result(unit, block.script.signature)
    if returns in (VOID, UNKNOWN) or unit.is_damaged or not can_finish(whole):
        return unit.statements("pass")
    if has_return(whole):
        problem = f"`{title}` may reach its end without returning `{returns}`"
        unit.problems.report(Code.MAY_NOT_RETURN, problem, block.opener, "add a last `return`")
    else:
        problem = f"`{title}` must return `{returns}`, but has no `return`"
        unit.problems.report(Code.SCRIPT_FLOW, problem, block.opener)
    return unit.statements("fail(X)", X=unit.constant(f"`{title}` ended without returning a value"))


def _without_result(unit: Unit, signature: tree.Signature | None) -> list[ast.stmt]:
    """Scripts' calls of it are left out; a model that needs its result stops the run."""
    if signature is not None and not unit.scope.is_open:
        key = (unit.scope, FUNCTION + signature.name.text)
        unit.omissions.taint(Effect(key, unit.span(signature.name)))
    problem = f"the result of `{unit.role.title}` depends on something that is not simulated"
    return unit.statements("fail(X)", X=unit.constant(problem))


def _function(unit: Unit, parameters: list[str], body: list[ast.stmt], file: str) -> Script:
    names = [unit.node(ast.arg, name) for name in parameters]
    definition = unit.statements("def script(self, depth): BODY", BODY=body)
    assert isinstance(definition[0], ast.FunctionDef)
    definition[0].args.args[1:1] = names
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)  # Python's advice is about Python
        module = compile(ast.Module(definition, []), file, "exec", dont_inherit=True)
    code = next(each for each in module.co_consts if isinstance(each, CodeType))
    return FunctionType(code.replace(co_name=unit.role.title), NAMESPACE, argdefs=(1,))


def _never_run(*_: object) -> None:
    raise AssertionError("a scenario with errors was run")
