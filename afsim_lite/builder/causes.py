"""Traces names that refer to nothing back to their cause, so that each cause makes one error."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from string import digits

from afsim_lite.syntax.tree import Block, Stray
from afsim_lite.text.codes import Code
from afsim_lite.text.defines import Defines
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.sources import File, Span
from afsim_lite.text.spelling import MOST_SUGGESTIONS, typo_of
from afsim_lite.text.words import Word

_UNDEFINED = (Code.UNDEFINED_NAME, Code.UNDEFINED_VARIABLE)
_TYPES = ("platform_type", "part_type")
_WRONG_VALUE = (Code.INVALID_VALUE, Code.INVALID_UNIT, Code.MISSING_ARGUMENT)
_NAME = re.compile(r"\w[\w-]*")
_NUMBER = re.compile(r"[-+.]?[0-9]")
_VARIABLE = re.compile(r"\$<([^\s:>]+)[^>\n]*>\$")
SHORTEST_MISSPELT = 4
MOST_OTHER_USES = 3
# Thousands of platforms may each have a part of one name.
MOST_DEFINITIONS = 50

Replacements = dict[Diagnostic, Diagnostic | None]


class Causes:
    def __init__(self, tree: Block, defines: Defines, files: Iterable[File]) -> None:
        self._files = files
        self._defines = defines
        self._definitions: dict[str, list[Block]] = {}
        self._scripts: dict[str, Span] = {}
        self._strays: list[Stray] = []
        self._mentions_on = cache(_mentions_on)  # a generated file may be one line
        for block in [tree, *tree.descendants()]:
            if block.name is not None and block.verb != "edit":
                self._definitions.setdefault(block.name.text, []).append(block)
            if block.script is not None and block.script.signature is not None:
                name = block.script.signature.name
                self._scripts[name.text] = block.script.passage.span(name.start, name.end)
            self._strays += (item for item in block.items if isinstance(item, Stray))

    def reduce(self, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
        """Takes and gives diagnostics in reading order."""
        groups: dict[tuple[Code, str], list[Diagnostic]] = {}
        for each in diagnostics:
            if each.code in _UNDEFINED and (name := _subject(each)):
                groups.setdefault((each.code, name), []).append(each)
        replaced: Replacements = {}
        lost_names, lost_files = self._losses(set(diagnostics))
        for count, ((code, name), uses) in enumerate(groups.items()):
            is_hidden = name in lost_names or (lost_files and _may_be_in_any_file(uses[0]))
            is_traced = count < MOST_SUGGESTIONS
            if is_hidden and lost_files.isdisjoint(uses):
                replaced |= dict.fromkeys(uses)
            elif is_traced and (cause := self._misspelt_definition(code, name, uses)):
                replaced |= {**dict.fromkeys(uses), uses[0]: cause}
            else:
                replaced |= self._merged(name, uses)
        undefined = {name for _, name in groups}
        seen: set[object] = set()
        kept = (
            replaced[each] if each in replaced else self._traced_to_variable(each, seen)
            for each in diagnostics
            if not _is_swallowed(each, undefined)
        )
        return [each for each in kept if each is not None]

    def _losses(self, reported: set[Diagnostic]) -> tuple[set[str], set[Diagnostic]]:
        """The names in text that was skipped, and the errors that lost a whole file."""
        # Only an error that is kept may stand for others, or a wrong file could pass.
        strays = [each for each in self._strays if each.problem in reported]
        skipped = (each for each in strays if each.problem.code not in _UNDEFINED)
        losses = (each.problem for each in strays if each.is_loss)
        return (
            {name for each in skipped for name in each.names},
            {each for each in losses if each.code is not Code.UNCLOSED_BLOCK},
        )

    def _misspelt_definition(
        self, code: Code, name: str, uses: list[Diagnostic]
    ) -> Diagnostic | None:
        """A spelling that the file repeats outvotes a similar definition that nothing mentions."""
        spans = [each.span for each in uses if each.span]
        is_variable = code is Code.UNDEFINED_VARIABLE
        orphans = self._unused_variables if is_variable else self._unmentioned
        match = typo_of(name, (each for each in orphans if _may_be_slip(each, name)), 1)
        if match is not None and (len(spans) > 1 or self._is_repeated(name, spans[0])):
            help = f"did you mean `{name}`?"
        elif is_variable and (match := next(filter(_NUMBER.match, orphans), None)):
            help = f"the name comes first: `$define {name} {match}`"
        else:
            return None
        problem = f"this defines `{match}`, which nothing uses, and `{name}` is not defined"
        related = tuple((span, f"`{name}` is used here") for span in spans[:MOST_OTHER_USES])
        return Diagnostic(code, problem, orphans[match], help, related)

    def _is_repeated(self, name: str, use: Span) -> bool:
        return self._mentions[name] > self._mentions_on(use.source.file, use.line)[name]

    def _traced_to_variable(self, error: Diagnostic, seen: set[object]) -> Diagnostic | None:
        """Shows where a wrong value was defined; None if that has been reported."""
        span = error.span
        if error.code not in _WRONG_VALUE or span is None:
            return error
        text = span.source.text
        for use in _VARIABLE.finditer(text, max(0, span.start - 80), span.end + 80):
            name = use[1]
            gap = text[min(use.end(), span.end) : max(use.start(), span.start)]
            is_inside = use.start() < span.end and span.start < use.end()
            is_cause = is_inside or (not gap.strip() and self._defines.is_empty(name))
            if name in self._defines.given and is_cause:
                origin = f"the value comes from `-D {name}`, or from `--vary` in a study"
                error = error._replace(help="; ".join(filter(None, (origin, error.help))))
            elif name in self._defines.places and is_cause:
                error = error._replace(related=((self._defines.places[name], "defined here"),))
            else:
                continue
            is_new = (name, error.code) not in seen
            seen.add((name, error.code))
            return error if is_new else None
        return error

    def _merged(self, name: str, uses: list[Diagnostic]) -> Replacements:
        """Uses with one message in one scope lack the same thing."""
        alike: dict[object, list[Diagnostic]] = {}
        for each in uses:
            alike.setdefault(each.message if each.subject else each, []).append(each)
        replaced: Replacements = {}
        for first, *others in alike.values():
            also = [(each.span, "also used here") for each in others[:MOST_OTHER_USES] if each.span]
            merged = self._explained(first, name)
            if others:
                merged = merged._replace(
                    message=f"{merged.message} (used in {len(others) + 1:,} places)",
                    related=(*merged.related, *also),
                )
            replaced |= {**dict.fromkeys(others), first: merged}
        return replaced

    def _explained(self, error: Diagnostic, name: str) -> Diagnostic:
        """Shows what the name stands for instead, or the definition that the help suggests."""
        suggested = re.fullmatch(r"did you mean `(.*)`\?", error.help)
        if error.code is Code.UNDEFINED_VARIABLE:
            place = self._defines.places.get(suggested[1] if suggested else name)
            return error._replace(related=((place, "defined here"),) if place else ())
        for block in self._definitions.get(name, [])[:MOST_DEFINITIONS]:
            kind = block.keyword.removesuffix("_type")
            is_type, wants_type = block.rule in _TYPES, " type `" in error.message
            if block.name and is_type != wants_type and f" {kind} " in error.message:
                help = f"`{name}` is a {kind} type; name a {kind} of that type instead"
                help = help if is_type else f"`{name}` is one {kind}, not a type"
                help = error.help if "is a type" in error.help else help
                return error._replace(help=help, related=((block.name, "defined here"),))
        blocks = self._definitions.get(suggested[1], []) if suggested else []
        places = [block.name for block in blocks[:MOST_OTHER_USES] if block.name]
        return error._replace(related=tuple((place, "defined here") for place in places))

    @cached_property
    def _mentions(self) -> Counter[str]:
        """Comments count too, since they show which spelling was meant."""
        return Counter(name for file in self._files for name in _NAME.findall(file.text))

    @cached_property
    def _unmentioned(self) -> Mapping[str, Span]:
        blocks = self._definitions.items()
        places = self._scripts | {name: each[0].name for name, each in blocks if each[0].name}
        return {name: span for name, span in places.items() if self._mentions[name] == 1}

    @cached_property
    def _unused_variables(self) -> Mapping[str, Span]:
        places = self._defines.places
        return {name: word for name, word in places.items() if name not in self._defines.used}


def _mentions_on(file: File, line: int) -> Counter[str]:
    return Counter(_NAME.findall(file.line_text(line)))


def _may_be_slip(defined: str, used: str) -> bool:
    """Short names are all alike, and `relay-1` is no slip for `relay-2`."""
    is_long = max(len(defined), len(used)) >= SHORTEST_MISSPELT
    return is_long and defined.rstrip(digits) != used.rstrip(digits)


def _may_be_in_any_file(error: Diagnostic) -> bool:
    return bool(error.subject) and not error.help.startswith("did you mean")


def _subject(error: Diagnostic) -> str:
    return error.subject or (error.span.text if isinstance(error.span, Word) else "")


def _is_swallowed(error: Diagnostic, undefined: set[str]) -> bool:
    """Whether a command is said to be missing only because it was taken for a name."""
    if error.code is not Code.MISSING_COMMAND:
        return False
    return any(name in undefined for name in re.findall("`([^`]*)`", error.message)[1:])
