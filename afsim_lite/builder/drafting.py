"""Applies a block's commands to a draft: a setting replaces, and a repeatable command appends."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.language import commands_in
from afsim_lite.builder.part_types import PART_TYPES
from afsim_lite.builder.unsimulated import Triage
from afsim_lite.scripts.compiler import function_name
from afsim_lite.syntax.script_tree import Declaration
from afsim_lite.syntax.tree import Block, Stray, Use
from afsim_lite.syntax.vocabulary import Support
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.sources import Span
from afsim_lite.text.spelling import Hints, listed, suggestion
from afsim_lite.text.words import Word


class Drafting:
    """`rules` say how each kind of inner block joins a draft; any other kind is appended."""

    def __init__(self, triage: Triage) -> None:
        self.triage = triage
        self.problems = triage.problems
        self.rules: dict[str, Callable[[Draft, Block], None]] = {
            **dict.fromkeys(
                ("hook", "platform_hook", "fuel_hook", "on_message", "bare_script"), self._replace
            ),
            **dict.fromkeys(("container", "transactor", "mode"), self._name_or_edit),
            "function": self._define_function,
            "variables": self._declare_variables,
            "default_process": self.apply,
            **dict.fromkeys(("default_routing", "message_table", "event_output"), self._merge),
        }
        self.actions: dict[str, Callable[[Draft, Use], None]] = {}
        # The kinds of thing of which one lost its name, so that any name could be that one's.
        self.nameless: set[str] = set()
        self.hints = Hints()

    def draft_of(self, block: Block) -> Draft:
        draft = Draft(block, commands_in(block.keyword))
        self.apply(draft, block)
        return draft

    def apply(self, draft: Draft, block: Block) -> None:
        if draft.is_left_out:
            return
        draft.add_block(block)
        for item in block.items:
            if isinstance(item, Stray):
                self.triage.stray(item)
                draft.has_strays |= not item.is_excused
                draft.is_incomplete |= item.is_loss
            elif isinstance(item, Use):
                self._use(draft, item)
            elif item.rule == "named_route" and item.name is None:
                self.nameless.add("route")
                self.draft_of(item)
            elif (
                draft.part_type is None
                or block.rule == "default_process"
                or draft.part_type.takes(item.rule)
            ):
                self.rules.get(item.rule, self._append)(draft, item)
            else:
                self._report_wrong_type(draft, item.keyword, item.opener, item.rule)

    def report_duplicate(self, what: str, again: Span, first: Span, help: str = "") -> None:
        related = (
            ((first, "first defined here"),)
            if first.origin != again.origin or first.start != again.start
            else ()
        )
        help = help if related else "its file is read twice; use `include_once`"
        self.problems.report(
            Code.DUPLICATE_NAME, f"{what} is already defined", again, help, related
        )

    def report_undefined(self, what: str, name: Word, known: Iterable[str], help: str = "") -> None:
        is_global = what in ("platform", "route", "command chain") or what.endswith(" type")
        if what in self.nameless:
            return
        problem = f"there is no {what} `{name.text}`"
        help = help or self.advice(name, what, known, problem if is_global else None)
        subject = name.text if is_global else ""
        self.problems.add(Diagnostic(Code.UNDEFINED_NAME, problem, name, help, subject=subject))

    def advice(self, name: Word, what: str, known: Iterable[str], key: object = None) -> str:
        """Help for an undefined name. Names with one `key` get the same."""
        return self.hints.get(key or name, suggestion, name.text, known, f"{what}s")

    def _use(self, draft: Draft, use: Use) -> None:
        command = use.command
        if command.support is not Support.SIMULATED:
            self.triage.command(use)
        elif command.name not in draft.commands:
            self._report_wrong_type(draft, command.name, use.word, "")
        elif command.name in self.actions:
            self.actions[command.name](draft, use)
        elif command.clears:
            draft.lists.pop(command.clears, None)
        elif command.repeatable:
            draft.add_use(use)
        else:
            draft.settings[command.key] = use

    def _report_wrong_type(self, draft: Draft, keyword: str, at: Word, rule: str) -> None:
        assert draft.part_type is not None
        owners = [
            each.name
            for each in PART_TYPES[draft.part_type.kind].values()
            if keyword in each.commands or rule in each.blocks
        ]
        problem = f"a {draft.part_type.name} has no `{keyword}`"
        self.problems.report(Code.MISPLACED_COMMAND, problem, at, f"it belongs to {listed(owners)}")
        draft.is_incomplete = True

    def _append(self, draft: Draft, block: Block) -> None:
        draft.children[block] = self.draft_of(block)

    def _merge(self, draft: Draft, block: Block) -> None:
        earlier = draft.child(block.keyword)
        merged = Draft(block, commands_in(block.keyword)) if earlier is None else earlier.derive()
        self.apply(merged, block)
        draft.children[block.keyword, ""] = merged

    def _replace(self, draft: Draft, block: Block) -> None:
        if draft.definition.rule == "on_message":  # each of its scripts is an entry of its own
            return self._append(draft, block)
        earlier = draft.child(block.keyword)
        if earlier is not None and earlier.definition.parent is block.parent:
            self.problems.report(
                Code.NEVER_USED,
                f"this `{block.keyword}` never runs: a later one in the same block replaces it",
                earlier.definition.opener,
                "join the two",
                ((block.opener, "replaced by this one"),),
            )
        draft.children[block.keyword, ""] = self.draft_of(block)

    def _declare_variables(self, draft: Draft, block: Block) -> None:
        assert block.script is not None
        declarations = (each for each in block.script.body if isinstance(each, Declaration))
        own = (each for each in declarations if each.modifier != "extern")
        draft.add_variables(block, (name.text for each in own for name, _ in each.variables))
        self._append(draft, block)

    def _define_function(self, draft: Draft, block: Block) -> None:
        name = function_name(block)
        earlier = draft.child("function", name)
        if (
            earlier
            and earlier.definition.opener.source is block.opener.source
            and earlier.definition.parent is block.parent
        ):
            help = "scripts cannot be overloaded; give it another name"
            self.report_duplicate(
                f"the script `{name}`", block.opener, earlier.definition.opener, help
            )
        draft.children[("function", name) if name else block] = self.draft_of(block)

    def _name_or_edit(self, draft: Draft, block: Block) -> None:
        name = block.name
        earlier = None if name is None else draft.child(block.keyword, name.text)
        if name is not None and block.verb == "edit" and earlier is not None:
            edited = draft.children[block.keyword, name.text] = earlier.derive()
            self.apply(edited, block)
            return
        made = self.draft_of(block)
        if name is None:
            draft.is_incomplete = True
        elif block.verb == "edit":
            if not draft.is_incomplete:
                self.report_undefined(block.keyword, name, draft.child_names(block.keyword))
        elif earlier is not None and earlier.definition.parent is block.parent:
            help = f"to change it, write `edit {block.keyword} {name.text}`"
            self.report_duplicate(f"the {block.keyword} `{name.text}`", name, earlier.place, help)
        else:
            draft.children[block.keyword, name.text] = made
