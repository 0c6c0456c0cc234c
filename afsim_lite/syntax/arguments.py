"""The words after a command's name, as value readers see them."""

from __future__ import annotations

from collections.abc import Callable, Collection

from afsim_lite.syntax.outline import VERBS
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Mistake
from afsim_lite.text.files import Files
from afsim_lite.text.sources import Span
from afsim_lite.text.spelling import listed, typo_of
from afsim_lite.text.words import Word, Words

SEMICOLON_ADVICE = "remove the `;`: only scripts use it, and a comment starts with `#`"


class Arguments:
    """A reader takes a word only once it has accepted it, so that recovery starts at a bad one.

    `is_keyword` says whether a word could begin the next command or close a block.
    """

    def __init__(
        self,
        words: Words,
        files: Files,
        closers: Collection[str],
        is_keyword: Callable[[Word], bool],
    ) -> None:
        self.words = words
        self.files = files
        self.is_keyword = is_keyword
        self.command = words.last
        self.usage = ""
        self._closers = closers

    def begin(self, command: Word, usage: str) -> None:
        self.command = command
        self.usage = usage

    def upcoming(self, what: str) -> Word:
        """The next word, which is meant to be `what`."""
        word = self.words.peek()
        if word.keyword in self._closers or word.is_end:
            raise self.missing(what)
        if word.flaw is not None:
            raise Mistake(
                word.flaw.code, word.flaw.message, word, word.flaw.help, word.flaw.subject
            )
        return word

    def take(self) -> Word:
        return self.words.take()

    def take_if(self, *keywords: str) -> Word | None:
        return self.words.take() if self.words.peek().keyword in keywords else None

    def name(self, what: str = "a name") -> Word:
        self.upcoming(what)
        return self.take()

    def last_name(self, what: str = "a name") -> Word:
        """A name that ends its command; never a keyword that has arguments of its own."""
        word = self.upcoming(what)
        if self.is_keyword(word):
            after = self.words.following(word)
            is_verb = (
                word.starts_line and word.keyword in VERBS and after.keyword not in self._closers
            )
            if not after.starts_line and (is_verb or not self.is_keyword(after)):
                raise self.missing(what)
        return self.take()

    def choice(self, choices: Collection[str]) -> str:
        if self.words.peek().text in choices:
            return self.take().text
        what = f"one of {listed(choices)}" if len(choices) > 1 else listed(choices)
        word = self.upcoming(what)
        match = typo_of(word.text, choices)
        raise self.unexpected(word, what, f"did you mean `{match}`?" if match else "")

    def missing(self, what: str, code: Code = Code.MISSING_ARGUMENT, help: str = "") -> Mistake:
        found = self.words.peek()
        ending = f" before `{found.text}`" if found.keyword in self._closers else ""
        problem = f"`{self.command.text}` is missing {what}{ending}"
        return Mistake(code, problem, self.command.through(self.words.last), help or self._form())

    def unexpected(
        self, word: Word, what: str, help: str = "", code: Code = Code.INVALID_VALUE
    ) -> Mistake:
        if word.starts_line and self.is_keyword(word):
            return self.missing(what)
        problem = f"`{self.command.text}` expects {what}, not `{word.text}`"
        if word.text.startswith(("=", ":")):
            help = f"a value follows its command with no `{word.text[0]}`"
        elif ";" in word.text:
            help = SEMICOLON_ADVICE
        return Mistake(code, problem, word, help or self._form())

    def invalid(self, span: Span, problem: str, help: str = "") -> Mistake:
        return Mistake(Code.INVALID_VALUE, f"`{self.command.text}` {problem}", span, help)

    def _form(self) -> str:
        return f"write `{self.command.text} {self.usage}`" if self.usage else ""
