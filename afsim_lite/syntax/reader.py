"""Reads words into the scenario grammar's tokens, and has Lark build the tree from them."""

from __future__ import annotations

from functools import cached_property

from lark import Token

from afsim_lite.limits import Limits
from afsim_lite.syntax.arguments import Arguments
from afsim_lite.syntax.closers import Closers
from afsim_lite.syntax.directives import DIRECTIVES
from afsim_lite.syntax.habits import Habits
from afsim_lite.syntax.nesting import Lookahead, OpenBlock
from afsim_lite.syntax.openers import Openers
from afsim_lite.syntax.outline import VERBS, Outline, scenario_grammar
from afsim_lite.syntax.recovery import Recovery
from afsim_lite.syntax.script_bounds import ScriptBounds
from afsim_lite.syntax.script_parser import ScriptParser
from afsim_lite.syntax.swaps import Swaps
from afsim_lite.syntax.tree import Block, Stray, Use
from afsim_lite.syntax.vocabulary import Command, Support, Vocabulary
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic, Mistake, Problems, Refusal
from afsim_lite.text.files import Files
from afsim_lite.text.words import Frame, Word, Words

# A point between two steps: the place in the text, the open blocks, and how many tokens, problems
# and definitions there were. A plain tuple, since every command makes one.
Mark = tuple[Frame, int, Word, list[OpenBlock], int, int, int]


class Reader:
    """Handles what is right; its helpers steer it past what is not, so Lark never sees an error.

    While it `is_trying`, what it reads will be taken back, so no file is opened.
    """

    def __init__(
        self, words: Words, files: Files, vocabulary: Vocabulary, problems: Problems, limits: Limits
    ) -> None:
        self.words = words
        self.vocabulary = vocabulary
        self.problems = problems
        self.grammar = scenario_grammar()
        self.arguments = Arguments(words, files, self.grammar.closers, self.is_keyword)
        self.blocks: list[OpenBlock] = []
        self.is_trying = False
        self.ahead = Lookahead()
        self.closers = Closers(self)
        self.openers = Openers(self)
        self.recovery = Recovery(self)
        self.habits = Habits(self)
        self._tokens: list[tuple[str, object]] = []
        self._has_stumbled = False
        self._scripts = ScriptParser(vocabulary.classes, limits)
        self.bounds = ScriptBounds(self)
        self._swaps = Swaps(self)

    def read(self) -> Block:
        words, problems, marks = self.words, self.problems, self._swaps.marks
        self._push(words.last, "", self.grammar.top)
        self._feed(self.grammar.top.commands, None)  # so that even an empty file has a token
        if (word := words.peek()).is_end:
            problems.report(Code.EMPTY_INPUT, "this input holds no commands", word)
        while not (word := words.peek()).is_end:
            marks.append(self.mark())
            errors = problems.error_count
            self.step()
            if self._has_stumbled or problems.error_count > errors:
                self._swaps.reconsider(word)
                self._has_stumbled = False
        while len(self.blocks) > 1:
            self.closers.abandon(word)
        return self._tree()

    def step(self) -> None:
        """Reads one command, header, script or closing word, and always gets past its first word.

        Recovery may stay at that word to close blocks, and once to do anything else. Whatever it
        does, then, reading comes to an end.
        """
        words = self.words
        first = word = words.peek()
        has_stayed = False
        while True:
            depth = len(self.blocks)
            self._read_at(word, may_reopen=not has_stayed)
            if (word := words.peek()).is_after(first):
                return
            if len(self.blocks) >= depth:
                if has_stayed:
                    return self.recovery.give_up_on(first)
                has_stayed = True

    def mark(self) -> Mark:
        words = self.words
        counts = len(self._tokens), self.problems.count(), len(words.defines.history)
        return words.frame, words.offset, words.last, self.blocks.copy(), *counts

    def rewind(self, mark: Mark) -> None:
        frame, offset, self.words.last, self.blocks[:], tokens, problems, definitions = mark
        self.words.move_to(frame, offset)
        del self._tokens[tokens:]
        self.problems.rewind(problems)
        self.words.defines.rewind(definitions)

    def tokens_since(self, mark: Mark) -> list[tuple[str, object]]:
        return self._tokens[mark[4] :]

    def problems_since(self, mark: Mark) -> list[Diagnostic]:
        return self.problems.since(mark[5])

    @cached_property
    def homes(self) -> dict[str, list[str]]:
        """Where each keyword may stand, in words."""
        homes: dict[str, list[str]] = {}
        for name, body in self.grammar.bodies.items():
            for keyword in {*body.openers, *self.vocabulary.commands.get(body.commands, ())}:
                homes.setdefault(keyword, []).append(f"in `{name}`" if name else "at the top level")
        return homes

    def is_known_in(self, body: Outline, keyword: str) -> bool:
        return keyword in body.openers or keyword in self.vocabulary.commands.get(body.commands, ())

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
        if command.support is not Support.SIMULATED and not is_guess:
            self.recovery.skip_unclosed_body(word)
        elif isinstance(item, Use) and not is_guess:
            self.habits.check_semicolon(item.last)

    def follow(self, directive: Command, word: Word) -> None:
        if directive.name != "$define":  # only that can be taken back
            if self.is_trying:
                return self.recovery.skip_arguments()
            self._swaps.marks.clear()
        item = self._read_use(directive, word)
        if isinstance(item, Stray):
            self.problems.add(item.problem)
            self.recovery.skip_arguments()
            self.add(Stray(item.problem, is_loss=directive.name.startswith("include")))

    def define(self, word: Word) -> None:
        """Follows a `$define` that stands where the grammar takes no command."""
        if isinstance(item := self._read_use(DIRECTIVES["$define"], word), Stray):
            self.problems.add(item.problem)

    def add(self, item: Use | Stray) -> None:
        self._tokens.append((self.blocks[-1].outline.commands, item))
        if isinstance(item, Stray):
            self._has_stumbled = True

    def add_stray(self, problem: Diagnostic) -> None:
        self.add(Stray(problem))

    def open(self, keyword: str, word: Word) -> None:
        """Reads a block's header and, if it holds a script, the rest of it too."""
        outline = self.blocks[-1].outline.after_word(keyword)
        title = keyword
        if keyword in VERBS:
            noun = self.openers.noun_after(word, outline)
            if noun is None:
                return
            self._feed_keyword(keyword, word)
            outline, keyword, title = outline.after_word(noun), noun, f"{keyword} {noun}"
        self._feed_keyword(keyword, word)
        self._read_header(word, title, outline)

    def close(self, word: Word) -> None:
        self._feed_keyword(self.blocks.pop().closer, word)

    def _read_at(self, word: Word, may_reopen: bool) -> None:
        words, block, keyword = self.words, self.blocks[-1], word.keyword
        command = block.commands.get(keyword)
        if command is not None and not (keyword == "processor" and self.openers.opens_part(word)):
            self.read_command(command, words.take())
        elif keyword in block.outline.openers:
            if self.closers.is_back_at_top(word):
                self.closers.abandon(word)
            else:
                self.open(keyword, words.take())
        elif keyword and keyword == block.closer:
            self.close(words.take())
        elif keyword in DIRECTIVES:
            self.follow(DIRECTIVES[keyword], words.take())
        else:
            self.recovery.recover(word, may_reopen)

    def _read_header(self, opener: Word, title: str, outline: Outline) -> None:
        names = outline.names()
        for slot in names:
            outline = outline.after(slot)
        self._push(opener, title, outline.body())
        block = self.blocks[-1]
        for slot, name in zip(names, self.openers.header_names(names), strict=True):
            self._feed(slot, name)
            if slot == "NAME" and name is not None:
                block.title = f"{title} {name.text}"
                self.habits.warn_of_semicolon(name)
        if not outline.closer and outline.commands:
            self._feed(outline.commands, self._read_header_command(opener, outline))
            outline = outline.after(outline.commands)
        if outline.slot:
            passage, closer = self.bounds.take_script(block)
            script = self._scripts.parse(passage, outline.slot.lower(), opener)
            self._has_stumbled |= bool(script.problems)
            self._feed(outline.slot, script)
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
            self._has_stumbled = True
            self.bounds.skip_to_script()
        return item

    def _read_use(self, command: Command, word: Word) -> Use | Stray:
        self.arguments.begin(word, command.kind.usage)
        try:
            value = command.kind.read(self.arguments)
        except Refusal:
            raise
        except Mistake as mistake:
            return Stray(self.recovery.past_define(word, mistake.diagnostic))
        return Use(command, word, self.words.last, value)

    def _push(self, opener: Word, title: str, body: Outline) -> None:
        commands = self.vocabulary.commands[body.commands] if body.commands else {}
        self.blocks.append(OpenBlock(opener, title, body, commands))

    def _feed_keyword(self, keyword: str, word: Word) -> None:
        self._feed(self.grammar.terminals[keyword], word)

    def _feed(self, terminal: str, node: object) -> None:
        self._tokens.append((terminal, node))

    def _tree(self) -> Block:
        parser = self.grammar.parser.parse_interactive("")
        for terminal, node in self._tokens:
            token = Token(terminal, "")
            token.value = node
            parser.feed_token(token)
        tree: Block = parser.feed_token(Token("$END", ""))
        return tree
