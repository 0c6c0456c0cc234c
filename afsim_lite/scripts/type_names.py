"""Finds the type that a script names."""

from __future__ import annotations

from afsim_lite.limits import Limits
from afsim_lite.scripts.classes import CLASSES
from afsim_lite.scripts.omissions import Omissions
from afsim_lite.scripts.types import COLLECTIONS, PRIMITIVES, UNKNOWN, VOID, Type
from afsim_lite.syntax import script_tree as tree
from afsim_lite.syntax.script_parser import SIMULATOR_CLASS, too_deep
from afsim_lite.text.codes import Code
from afsim_lite.text.sources import Passage, Span
from afsim_lite.text.spelling import nearest, typo_of

TYPE_NAMES = [*(each.name for each in PRIMITIVES), VOID.name]
_FOREIGN_TYPES = {"float": "double", "long": "int", "str": "string", "boolean": "bool"}
_FOREIGN_TYPES |= {"vector": "Array", "list": "Array", "dict": "Map", "char": "string"}


class TypeResolver:
    def __init__(self, omissions: Omissions, limits: Limits) -> None:
        self._omissions = omissions
        self._limits = limits
        self.known = dict.fromkeys(TYPE_NAMES)
        self.known |= {name: None for name, each in CLASSES.items() if not each.is_global}

    def resolve(self, name: tree.TypeName, passage: Passage, depth: int = 0) -> Type:
        """The type, or UNKNOWN after reporting why there is none."""
        if depth > self._limits.nesting:
            raise too_deep(passage.span(name.start, name.end), self._limits)
        if name.text not in self.known:
            self._report_unknown(name.text, passage.span(name.start, name.end))
            return UNKNOWN
        arguments = tuple([self.resolve(each, passage, depth + 1) for each in name.arguments])
        if UNKNOWN in arguments:
            return UNKNOWN
        wanted = COLLECTIONS.get(name.text, ())
        if len(arguments) != len(wanted):
            problem = f"this type is written `{Type(name.text, tuple(map(Type, wanted)))}`"
        elif VOID in arguments:
            problem = "a collection cannot hold `void`"
        elif name.text in ("Map", "Set") and arguments[0].is_collection:
            problem = f"the keys of a `{name.text}` cannot be collections"
        else:
            return Type(name.text, arguments)
        span = passage.span(name.start, name.end)
        self._omissions.problems.report(Code.SCRIPT_TYPE, problem, span)
        return UNKNOWN

    def _report_unknown(self, name: str, span: Span) -> None:
        if SIMULATOR_CLASS.match(name) and not typo_of(name, self.known):
            self._omissions.report(name, span)
            return
        match = _FOREIGN_TYPES.get(name.lower()) or nearest(name, self.known)
        help = f"did you mean `{match}`?" if match else ""
        if name in ("var", "let", "auto"):
            help = "name the type, such as `int`, `double` or `string`"
        self._omissions.problems.report(Code.SCRIPT_NAME, f"unknown type `{name}`", span, help)
