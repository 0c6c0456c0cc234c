"""The surroundings in which a draft is frozen into a model's settings."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.links import LinkResolver
from afsim_lite.builder.random_values import Reference
from afsim_lite.models.host import Script, Variable
from afsim_lite.scripts.compiler import ScriptCompiler
from afsim_lite.scripts.context import VARIABLE
from afsim_lite.scripts.scopes import Scope
from afsim_lite.scripts.types import UNKNOWN
from afsim_lite.scripts.unit import Role
from afsim_lite.syntax.tree import Block
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Problems

if TYPE_CHECKING:
    from afsim_lite.builder.drafting import Drafting

Settings = TypeVar("Settings")


class Site(NamedTuple):
    """`scope` is that of the host being frozen; `platform` is the one it is or belongs to."""

    drafting: Drafting
    compiler: ScriptCompiler
    scope: Scope
    platform: Draft
    links: LinkResolver

    @property
    def problems(self) -> Problems:
        return self.drafting.problems

    def fill(self, settings: Callable[..., Settings], draft: Draft, **given: Any) -> Settings:
        """Makes a named tuple, taking each field that is not given from the command of its name."""
        for field in settings._fields:  # type: ignore[attr-defined]
            if field not in given:
                given[field] = self.resolved(draft.value(field))
        return settings(**given)

    def script(self, block: Block, role: Role) -> Script:
        return self.compiler.script(block, self.scope, role)

    def require(self, draft: Draft, key: str) -> bool:
        """Whether a command was given; reports it if it was not."""
        is_given = key in draft.settings
        if not is_given:
            self.report_missing(draft, f"`{key}`", f"add `{key} {draft.commands[key].kind.usage}`")
        return is_given

    def report_missing(self, draft: Draft, what: str, help: str = "") -> None:
        if not draft.has_mistakes():
            block = draft.definition
            title = f"{block.keyword} {draft.name}" if block.name else block.keyword
            self.problems.report(Code.MISSING_COMMAND, f"`{title}` needs {what}", draft.place, help)

    def resolved(self, value: Any) -> Any:
        """The value, with a reference to a script variable made ready for the run."""
        if not isinstance(value, Reference):
            return value
        name = value.name.text
        found = self.scope.find_variable(name)
        if found is None:
            if value.default is None and not self.scope.may_hide(name):
                known = self.scope.variable_names()
                self.drafting.report_undefined("script variable", value.name, known)
            return value.default
        distance, type = found
        if not type.is_number and type != UNKNOWN:
            self.problems.report(
                Code.SCRIPT_TYPE, f"`{name}` is `{type}`, but a number is needed", value.name
            )
        return Variable(
            name, attrgetter("outer." * distance + VARIABLE + name), value.least, value.name.origin
        )
