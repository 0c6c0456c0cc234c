"""Works out what an unexpected word was meant to be, so that one slip makes one error."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from afsim_lite.syntax.directives import DIRECTIVES
from afsim_lite.syntax.habits import COMMENT_ADVICE
from afsim_lite.syntax.nesting import OpenBlock, indentation
from afsim_lite.syntax.outline import VERBS, Outline
from afsim_lite.syntax.tree import Stray
from afsim_lite.syntax.values import is_number_or_unit
from afsim_lite.syntax.vocabulary import Support
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.sources import Source
from afsim_lite.text.spelling import nearest, typo_of
from afsim_lite.text.words import Word

if TYPE_CHECKING:
    from afsim_lite.syntax.reader import Reader

_PATH = re.compile(r"\S*\w\.txt", re.IGNORECASE)
FENCES = ("```", "~~~")
FOREIGN_COMMENTS = (";", "--", "%", "!", "'", "<!--")


class Recovery:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._words = reader.words
        self._blocks = reader.blocks
        self._ahead = reader.ahead
        self._guesses: dict[tuple[str, Outline], tuple[str | None, str]] = {}
        self._fences: dict[Source, Diagnostic] = {}

    def recover(self, word: Word, may_reopen: bool) -> None:
        """Gets past a word that the innermost block does not know, or closes that block."""
        reader = self._reader
        if word.flaw is not None:
            self._words.take()
            self._skip(word.flaw)
        elif "\x1b" in word.text:
            problem = "this is a terminal's colour code, which is no part of a scenario"
            self._skip(Diagnostic(Code.FOREIGN_SYNTAX, problem, self._words.take(), "remove it"))
        elif word.keyword.startswith(FENCES):
            self._skip_fence(self._words.take())
        elif word.keyword.startswith(FOREIGN_COMMENTS):
            self._skip_foreign_comment(self._words.take())
        elif reader.habits.is_brace(word):
            reader.habits.skip_brace(self._words.take())
        elif self._is_verb_of_foreign_block(word):
            self._words.take()  # the reader meets that block next, as if it had no verb
        elif reader.closers.is_meant(word):
            reader.closers.recover(word)
        elif reader.closers.has_ended(word):
            reader.closers.abandon(word)
        else:
            self._recover_from_unknown(word, may_reopen)

    def give_up_on(self, word: Word) -> None:
        """Passes a word that no other way of recovering got past."""
        self._words.move_to(word.frame, word.after)
        problem = f"`{word.text}` cannot stand {self._blocks[-1].place}"
        self._reader.add_stray(Diagnostic(Code.MISPLACED_COMMAND, problem, word))

    def has_own_closer(self, word: Word) -> bool:
        """Whether the word opens a block that is closed by `end_` and that word."""
        closer = f"end_{word.keyword}"
        is_open = any(block.closer == closer for block in self._blocks)
        return not is_open and self._ahead.comes_first(closer, word, self._blocks)

    def may_be_command(self, word: Word) -> bool:
        reader = self._reader
        return (
            reader.is_keyword(word)
            or word.keyword in reader.homes
            or word.keyword.startswith((*FENCES, *FOREIGN_COMMENTS, "end_", "}"))
            or self.has_own_closer(word)
            or self._is_likely_typo(word)
        )

    def skip_own_block(self, word: Word) -> bool:
        if not self.has_own_closer(word):
            return False
        self._words.skip_to(*self._ahead.end_of(f"end_{word.keyword}", word))
        return True

    def skip_unclosed_body(self, opener: Word) -> None:
        """Passes over what is indented below a foreign command, if it makes no sense here."""
        first = self._words.peek()
        if not opener.starts_line or not _is_below(first, opener) or self._reader.is_keyword(first):
            return
        while _is_below(self._words.peek(), opener):
            self._words.take()
            self._words.skip_line()
        closer = f"end_{opener.text}"
        if typo_of(self._words.peek().text, [closer]):
            self._words.take()
        problem = f"`{opener.text}` is not closed: expected `{closer}`"
        related = ((self._words.last, "the block seems to end here"),)
        help = f"write `{closer}` after what it holds"
        self._reader.add_stray(Diagnostic(Code.UNCLOSED_BLOCK, problem, opener, help, related))

    def skip_arguments(self) -> None:
        while not (word := self._words.peek()).starts_line and not self._reader.is_keyword(word):
            if word.keyword.startswith(";"):
                return
            self._words.take()

    def skip_line(self) -> None:
        """Skips to the line's end, but not past a word that opens or closes a block."""
        openers = self._blocks[-1].outline.openers
        while not (word := self._words.peek()).starts_line:
            if word.keyword in self._reader.grammar.closers or self._reader.habits.closes(word):
                return
            if word.keyword in openers and self._is_closed_ahead(word.keyword, word):
                return
            self._words.take()

    def past_define(self, command: Word, problem: Diagnostic) -> Diagnostic:
        """The error for a command that broke off, perhaps at a `$define` among its words."""
        define = self._words.peek()
        if define.keyword != "$define" or command.keyword == "$define":
            return problem
        self._reader.define(self._words.take())
        word = self._words.peek()
        if word.is_end or self.may_be_command(word):
            return problem
        self._words.take()
        message = f"`$define` cannot stand between the words of `{command.text}`"
        return Diagnostic(Code.MISPLACED_COMMAND, message, define, "move it above that command")

    def _is_verb_of_foreign_block(self, word: Word) -> bool:
        if word.keyword not in VERBS:
            return False
        noun = self._words.following(word)
        is_ours = noun.keyword in self._reader.homes and not self._blocks[-1].knows(noun.keyword)
        is_ours = is_ours or noun.keyword in self._reader.grammar.terminals
        return not is_ours and self.has_own_closer(noun)

    def _is_likely_typo(self, word: Word) -> bool:
        """A lone word such as `air` is near some keyword, but lacks what would follow that."""
        guess = None if is_number_or_unit(word) else self._guess(word, self._blocks[-1])[0]
        if guess is None:
            return False
        if guess in self._blocks[-1].outline.openers:
            return self._is_closed_ahead(guess, word)
        return not self._words.following(word).starts_line

    def _skip_continuation(self, command: Word) -> None:
        """Passes over the lines that hold more of an unknown command's arguments."""
        while (word := self._words.peek()).starts_line and not word.is_end:
            is_indented = command.starts_line and _is_below(word, command)
            if not (is_indented or is_number_or_unit(word)) or self.may_be_command(word):
                return
            self._words.take()
            self.skip_arguments()

    def _skip_fence(self, word: Word) -> None:
        """All the fences of a file are one mistake, so each repeats the first one's error."""
        problem = "this is a Markdown fence, which is no part of a scenario"
        help = "remove every fence, and any prose around them"
        error = Diagnostic(Code.FOREIGN_SYNTAX, problem, word, help)
        self._reader.add_stray(self._fences.setdefault(word.source, error))
        self._words.skip_line()

    def _skip_foreign_comment(self, word: Word) -> None:
        mark = next(each for each in FOREIGN_COMMENTS if word.keyword.startswith(each))
        problem = f"`{mark}` does not start a comment" + " or end a command" * (mark == ";")
        self._reader.add_stray(Diagnostic(Code.FOREIGN_SYNTAX, problem, word, COMMENT_ADVICE))
        closer = self._blocks[-1].closer
        is_in_one_line_block = closer and self._blocks[-1].opener.line == word.line
        if (
            not is_in_one_line_block
            or word.text != ";"
            or not self._reader.is_keyword(self._words.peek())
        ):
            self._words.skip_line()

    def _recover_from_unknown(self, word: Word, may_reopen: bool) -> None:
        block = self._blocks[-1]
        homes = self._reader.homes.get(word.keyword)
        guess, help = self._guess(word, block)
        is_opener = guess in block.outline.openers and self._is_closed_ahead(guess or "", word)
        may_lack_opener = may_reopen and not is_opener and (homes or not self.has_own_closer(word))
        if may_lack_opener and self._reader.openers.reopen(word, bool(guess and not homes)):
            return
        if self._reader.habits.skip_statements(word):
            return
        self._words.take()
        unknown = f"unknown command `{word.text}` {block.place}"
        if word.starts_line and self._words.peek().starts_line and _PATH.fullmatch(word.text):
            help = f"to read this file, write `include {word.text}`"
            error = Diagnostic(Code.MISSING_OPENER, unknown, word, help)
            self._reader.add(Stray(error, is_loss=True))
        elif homes and not is_opener:
            problem = f"`{word.text}` cannot stand {block.place}"
            help = f"it belongs {' or '.join(homes)}" + (f"; {help}" if guess else "")
            self._skip(Diagnostic(Code.MISPLACED_COMMAND, problem, word, help))
        elif guess is not None:
            error = Diagnostic(Code.MISSPELLED_WORD, unknown, word, help)
            self._reader.add(Stray(error, (word.text,)))
            self._read_as(guess, word)
        elif self.skip_own_block(word):
            self._reader.add_stray(
                Diagnostic(Code.NOT_SIMULATED, f"`{word.text}` is not simulated", word)
            )
        else:
            self._skip(Diagnostic(Code.UNKNOWN_COMMAND, unknown, word, help))
            self._skip_continuation(word)

    def _guess(self, word: Word, block: OpenBlock) -> tuple[str | None, str]:
        """The keyword that the word is a typo of, if any, and help either way."""
        key = (word.text, block.outline)
        if key not in self._guesses:
            keywords = [*block.keywords(), *DIRECTIVES]
            guess = typo_of(word.text, keywords)
            match = guess or nearest(word.text, keywords)
            self._guesses[key] = guess, f"did you mean `{match}`?" if match else ""
        return self._guesses[key]

    def _read_as(self, keyword: str, word: Word) -> None:
        block = self._blocks[-1]
        if keyword in DIRECTIVES:
            self._reader.follow(DIRECTIVES[keyword], word)
        elif self._is_closed_ahead(keyword, word) and keyword in block.outline.openers:
            self._reader.open(keyword, word)
        elif self.skip_own_block(word):
            return
        elif keyword in block.commands:
            self._reader.read_command(block.commands[keyword], word, is_guess=True)
            is_foreign = block.commands[keyword].support is not Support.SIMULATED
            if is_foreign and self._is_closed_ahead(keyword, word):
                self._words.skip_to(*self._ahead.end_of(f"end_{keyword}", word))
        else:
            self.skip_line()

    def _is_closed_ahead(self, keyword: str, word: Word) -> bool:
        outline = self._blocks[-1].outline
        if keyword in VERBS:
            return self._words.following(word).keyword in outline.after_word(keyword).openers
        closer = f"end_{keyword}"
        is_ahead = self._ahead.comes_first(closer, word, self._blocks)
        return is_ahead and self._ahead.is_unopened(closer, self._words.following(word))

    def _skip(self, problem: Diagnostic) -> None:
        """Skips the command or block whose first word was just taken."""
        first = self._words.last
        if first.keyword in VERBS and not self._words.peek().starts_line:
            self._words.take()
        name = self._words.peek()
        is_block = self.skip_own_block(self._words.last)
        self._reader.add(Stray(problem, (name.text if is_block else first.text,)))
        if not is_block:
            self.skip_line()


def _is_below(word: Word, opener: Word) -> bool:
    is_line = word.starts_line and not word.is_end and word.source is opener.source
    return is_line and indentation(word) > indentation(opener)
