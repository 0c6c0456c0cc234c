"""What the scenario grammar allows at each point, read from its parse table."""

from __future__ import annotations

from functools import cache, cached_property
from typing import Any

from lark import Lark, Token, Transformer, Tree
from lark.parsers.lalr_analysis import Shift

from afsim_lite.syntax.grammar import load_grammar
from afsim_lite.syntax.tree import Block, ScriptText
from afsim_lite.text.words import Word

VERBS = ("add", "edit")
NAME_SLOTS = ("NAME", "TYPE")
SCRIPT_SLOTS = ("FUNCTION", "STATEMENTS")


class Outline:
    """One point in the grammar: in a block's header, or at the start of its body."""

    def __init__(self, grammar: ScenarioGrammar, state: int) -> None:
        self._grammar = grammar
        self._moves = {
            terminal: target
            for terminal, (action, target) in grammar.states[state].items()
            if action is Shift and terminal.isupper()
        }
        words = [grammar.words[terminal] for terminal in self._moves if terminal in grammar.words]
        self.closer = next((word for word in words if word.startswith("end_")), "")
        self.openers = frozenset(words) - {self.closer}
        # The terminal that stands for this block's commands, and the one that must come next.
        self.commands = next((each for each in self._moves if each.endswith("_COMMAND")), "")
        self.slot = next((each for each in (*NAME_SLOTS, *SCRIPT_SLOTS) if each in self._moves), "")

    def after(self, terminal: str) -> Outline:
        return self._grammar.outline(self._moves[terminal])

    def after_word(self, keyword: str) -> Outline:
        return self.after(self._grammar.terminals[keyword])

    def names(self) -> list[str]:
        """The slots for names that come next in a header."""
        return [self.slot, *self.after(self.slot).names()] if self.slot in NAME_SLOTS else []

    def body(self) -> Outline:
        """The end of the header that this point is in."""
        outline = self
        while not outline.closer:
            outline = outline.after(outline.slot or outline.commands)
        return outline

    def bodies_opened_by(self, keyword: str) -> list[Outline]:
        header = self.after_word(keyword)
        if keyword not in VERBS:
            return [header.body()]
        return [header.after_word(word).body() for word in sorted(header.openers)]


class ScenarioGrammar:
    def __init__(self, parser: Lark) -> None:
        self.parser = parser
        self.words = {terminal.name: terminal.pattern.value for terminal in parser.terminals}
        self.terminals = {word: name for name, word in self.words.items()}
        self.closers = frozenset(word for word in self.terminals if word.startswith("end_"))
        configuration = parser.parse_interactive("").parser_state.parse_conf
        self.states = configuration.states
        self._outlines: dict[int, Outline] = {}
        self.top = self.outline(configuration.start_state)

    def outline(self, state: int) -> Outline:
        if state not in self._outlines:
            self._outlines[state] = Outline(self, state)
        return self._outlines[state]

    @cached_property
    def bodies(self) -> dict[str, Outline]:
        """Each kind of block by its keyword, with the empty string for the top level."""
        found = {"": self.top}
        pending = [self.top]
        while pending:
            outline = pending.pop(0)
            for keyword in sorted(outline.openers):
                for body in outline.bodies_opened_by(keyword):
                    name = body.closer.removeprefix("end_")
                    if name not in found:
                        found[name] = body
                        pending.append(body)
        return found


class BlockMaker(Transformer[Token, Block]):
    """Turns each rule into a `Block`. The tokens' values are what the reader put there."""

    def __default__(self, data: str, children: list[Any], meta: Any) -> Any:
        if data.startswith("_"):  # Lark splices these into their parents
            return Tree(data, children)
        block = Block(str(data), children[0].value)
        for child in children:
            node = child if isinstance(child, Block) else child.value
            if isinstance(node, ScriptText):
                block.script = node
            elif isinstance(node, Word):
                _place_word(block, child.type, node)
            elif node is not None:
                node.parent = block
                block.items.append(node)
        return block


def _place_word(block: Block, terminal: str, word: Word) -> None:
    if terminal == "NAME":
        block.name = word
    elif terminal == "TYPE":
        block.type = word
    elif terminal.startswith("END_"):
        block.closer = word
    elif terminal.lower() in VERBS:
        block.verb = terminal.lower()
    else:
        block.keyword = terminal.lower()


@cache
def scenario_grammar() -> ScenarioGrammar:
    return ScenarioGrammar(load_grammar("scenario", lexer="basic", transformer=BlockMaker()))
