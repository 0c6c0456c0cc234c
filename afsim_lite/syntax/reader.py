"""Reads words into the scenario grammar's tokens, and has Lark build the tree from them."""

from __future__ import annotations

from lark import Token

from afsim_lite.limits import Limits
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.directives import DIRECTIVES
from afsim_lite.syntax.nesting import OpenBlock
from afsim_lite.syntax.outline import NAME_SLOTS, VERBS, Outline, scenario_grammar
from afsim_lite.syntax.recovery import Recovery
from afsim_lite.syntax.script_bounds import ScriptBounds
from afsim_lite.syntax.script_parser import ScriptParser
from afsim_lite.syntax.tree import Block, Stray, Use
from afsim_lite.syntax.vocabulary import Command, Support, Vocabulary
from afsim_lite.text.diagnostics import Diagnostic, Mistake, Problems, Refusal
from afsim_lite.text.files import Files
from afsim_lite.text.words import Word, Words


class Reader:
    """Handles what is right; `Recovery` steers it past what is not, so Lark never sees an error."""

    def __init__(
        self, words: Words, files: Files, vocabulary: Vocabulary, problems: Problems, limits: Limits
    ) -> None:
        self.words = words
        self.vocabulary = vocabulary
        self.problems = problems
        self.grammar = scenario_grammar()
        self.arguments = Arguments(words, files, self.grammar.closers, self.is_keyword)
        self.blocks: list[OpenBlock] = []
        self._parser = self.grammar.parser.parse_interactive("")
        self._scripts = ScriptParser(vocabulary.classes, limits)
        self._bounds = ScriptBounds(self)
        self.recovery = Recovery(self)

    def read(self) -> Block:
        words = self.words
        self._push(words.last, "", self.grammar.top)
        self._feed(self.grammar.top.commands, None)  # so that even an empty file has a token
        while not (word := words.peek()).is_end:
            block = self.blocks[-1]
            keyword = word.keyword
            command = block.commands.get(keyword)
            if command is not None and not self.recovery.opens_sibling(word):
                self.read_command(command, words.take())
            elif keyword in block.outline.openers:
                self.open(keyword, words.take())
            elif keyword and keyword == block.closer:
                self.close(words.take())
            elif keyword in DIRECTIVES:
                self.follow(DIRECTIVES[keyword], words.take())
            else:
                self.recovery.recover(word)
        while len(self.blocks) > 1:
            self.recovery.abandon(word)
        tree: Block = self._parser.feed_token(Token("$END", ""))
        return tree

    def is_keyword(self, word: Word) -> bool:
        keyword = word.keyword
        if keyword in self.grammar.closers or keyword in DIRECTIVES:
            return True
        return self.blocks[-1].knows(keyword) or (
            word.starts_line and any(block.knows(keyword) for block in self.blocks)
        )

    def read_command(self, command: Command, word: Word, is_guess: bool = False) -> None:
        """With `is_guess` the word is a typo, so that the arguments add no error of their own."""
        if command.support is not Support.SIMULATED and self.recovery.skip_own_block(word):
            self.add(Use(command, word, word, None))
            return
        item = self._read_use(command, word)
        if isinstance(item, Stray) or is_guess:
            self.recovery.skip_arguments()
        if isinstance(item, Use) or not is_guess:
            self.add(item)

    def follow(self, directive: Command, word: Word) -> None:
        item = self._read_use(directive, word)
        if isinstance(item, Stray):
            self.problems.add(item.problem)
            self.recovery.skip_arguments()
            self.add(item)

    def add(self, item: Use | Stray) -> None:
        self._feed(self.blocks[-1].outline.commands, item)

    def add_stray(self, problem: Diagnostic) -> None:
        self.add(Stray(problem))

    def open(self, keyword: str, word: Word) -> None:
        """Reads a block's header and, if it holds a script, the rest of it too."""
        outline = self.blocks[-1].outline.after_word(keyword)
        title = keyword
        if keyword in VERBS:
            noun = self.recovery.noun_after(word, outline)
            if noun is None:
                return
            self._feed_keyword(keyword, word)
            outline, keyword, title = outline.after_word(noun), noun, f"{keyword} {noun}"
        self._feed_keyword(keyword, word)
        self._read_header(word, title, outline)

    def close(self, word: Word) -> None:
        self._feed_keyword(self.blocks.pop().closer, word)

    def _read_header(self, opener: Word, title: str, outline: Outline) -> None:
        names = []
        while outline.slot in NAME_SLOTS:
            names.append(outline.slot)
            outline = outline.after(outline.slot)
        self._push(opener, title, outline.body())
        block = self.blocks[-1]
        for slot, name in zip(names, self.recovery.header_names(opener, names), strict=True):
            self._feed(slot, name)
            if slot == "NAME" and name is not None:
                block.title = f"{title} {name.text}"
        if not outline.closer and outline.commands:
            self._feed(outline.commands, self._read_header_command(opener, outline))
            outline = outline.after(outline.commands)
        if outline.slot:
            passage, closer = self._bounds.take_script(block)
            self._feed(outline.slot, self._scripts.parse(passage, outline.slot.lower(), opener))
            self.close(closer)

    def _read_header_command(self, opener: Word, outline: Outline) -> Use | Stray:
        commands = self.vocabulary.commands[outline.commands]
        self.arguments.begin(opener, "")
        item: Use | Stray
        try:
            item = self._read_use(commands[self.arguments.choice(commands)], self.words.last)
        except Refusal:
            raise
        except Mistake as mistake:
            item = Stray(mistake.diagnostic)
        if isinstance(item, Stray):
            self._bounds.skip_to_script()
        return item

    def _read_use(self, command: Command, word: Word) -> Use | Stray:
        self.arguments.begin(word, command.kind.usage)
        try:
            value = command.kind.read(self.arguments)
        except Refusal:
            raise
        except Mistake as mistake:
            return Stray(mistake.diagnostic)
        return Use(command, word, self.words.last, value)

    def _push(self, opener: Word, title: str, body: Outline) -> None:
        commands = self.vocabulary.commands[body.commands] if body.commands else {}
        self.blocks.append(OpenBlock(opener, title, body, commands))

    def _feed_keyword(self, keyword: str, word: Word) -> None:
        self._feed(self.grammar.terminals[keyword], word)

    def _feed(self, terminal: str, node: object) -> None:
        token = Token(terminal, "")
        token.value = node
        self._parser.feed_token(token)
