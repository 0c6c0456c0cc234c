"""Works out what an unexpected word was meant to be, so that one slip makes one error."""

from __future__ import annotations

from typing import TYPE_CHECKING

from afsim_lite.syntax.directives import DIRECTIVES
from afsim_lite.syntax.nesting import Lookahead, OpenBlock, indentation
from afsim_lite.syntax.outline import VERBS, Outline
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic, Mistake
from afsim_lite.text.spelling import listed, nearest, typo_of
from afsim_lite.text.words import Word

if TYPE_CHECKING:
    from afsim_lite.syntax.reader import Reader


class Recovery:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._words = reader.words
        self._blocks = reader.blocks
        self._ahead = Lookahead()
        self._guesses: dict[tuple[str, Outline], tuple[str | None, str]] = {}

    def recover(self, word: Word) -> None:
        """Gets past a word that the innermost block does not know, or closes that block."""
        if word.flaw is not None:
            self._words.take()
            self._skip(word.flaw)
        elif word.keyword.lower().startswith("end_") and self._is_meant_as_closer(word):
            self._recover_from_closer(word)
        elif self._belongs_outside(word):
            self.abandon(word)
        else:
            self._recover_from_unknown(self._words.take())

    def abandon(self, at: Word) -> None:
        """Closes the innermost block, whose closing word is missing or wrong."""
        self.report_unclosed(self._blocks[-1], at)
        self._reader.close(at)

    def report_unclosed(self, block: OpenBlock, at: Word) -> None:
        is_wrong = at is self._words.last
        found = "the end of the input" if at.is_end else f"`{at.text}`"
        self._reader.problems.report(
            Code.UNCLOSED_BLOCK,
            f"`{block.title}` is not closed: expected `{block.closer}`, found {found}",
            block.opener,
            f"write `{block.closer}` {'instead of' if is_wrong else 'before'} {found}",
            ((self._words.last if at.is_end else at, "the block seems to end here"),),
        )

    def opens_sibling(self, word: Word) -> bool:
        """Whether `processor NAME TYPE` stands in a processor, where `processor NAME` is a link."""
        if self._blocks[-1].closer != f"end_{word.keyword}":
            return False
        third = self._words.following(self._words.following(word))
        return not third.starts_line and not self._reader.is_keyword(third)

    def header_names(self, opener: Word, slots: list[str]) -> list[Word | None]:
        """The names in the header of the block that was just opened; None for any that are lost."""
        arguments = self._reader.arguments
        arguments.begin(self._words.last, " ".join(slots))
        names: list[Word | None] = []
        try:
            for slot in slots:
                read = arguments.last_name if slot == slots[-1] else arguments.name
                names.append(read("its type" if slot == "TYPE" else "its name"))
        except Mistake as mistake:
            self._reader.problems.add(mistake.diagnostic)
            self.skip_arguments()
        return names + [None] * (len(slots) - len(names))

    def noun_after(self, verb: Word, outline: Outline) -> str | None:
        """Takes the kind of thing that is added or edited, or else skips the whole of it."""
        word = self._words.peek()
        if word.keyword in outline.openers:
            return self._words.take().keyword
        command = self._blocks[-1].commands.get(word.keyword)
        guess = None if command else typo_of(word.text, sorted(outline.openers))
        if guess is None and self._has_own_closer(word):
            return None  # the reader meets that block next, as if it had no verb
        problem = (
            f"`{verb.text}` expects one of {listed(sorted(outline.openers))}, not `{word.text}`"
        )
        help = f"did you mean `{guess}`?" if guess else ""
        self._reader.add_stray(Diagnostic(Code.INVALID_VALUE, problem, word, help))
        if guess is not None:
            self._words.take()
            return guess
        closers = {f"end_{noun}": noun for noun in outline.openers}
        first = min(sorted(closers), key=lambda closer: self._ahead.find(closer, word))
        if self._ahead.comes_first(first, word, self._blocks):
            self._words.move_to(*self._ahead.end_of(first, word))
        else:
            self.skip_arguments()
        return None

    def skip_own_block(self, word: Word) -> bool:
        """Passes over a block that is closed by `end_` and its own first word, if this is one."""
        if not self._has_own_closer(word):
            return False
        self._words.move_to(*self._ahead.end_of(f"end_{word.keyword}", word))
        return True

    def skip_arguments(self) -> None:
        while not (word := self._words.peek()).starts_line and not self._reader.is_keyword(word):
            self._words.take()

    def _has_own_closer(self, word: Word) -> bool:
        closer = f"end_{word.keyword}"
        is_open = any(block.closer == closer for block in self._blocks)
        return not is_open and self._ahead.comes_first(closer, word, self._blocks)

    def _is_meant_as_closer(self, word: Word) -> bool:
        if word.keyword in self._reader.grammar.closers:
            return True
        if any(block.knows(word.keyword) for block in self._blocks):
            return False
        closer = self._blocks[-1].closer
        if not closer:
            return False
        return typo_of(word.text, [closer]) is not None or not self._ahead.comes_first(
            closer, word, self._blocks
        )

    def _recover_from_closer(self, word: Word) -> None:
        block = self._blocks[-1]
        outer = next((each for each in self._blocks[::-1] if each.closer == word.keyword), None)
        is_aligned = word.starts_line and indentation(word) == indentation(block.opener)
        if outer is not None:
            if is_aligned and indentation(word) > indentation(outer.opener):
                self._words.take()
            self.abandon(word)
        elif block.closer and (
            typo_of(word.text, [block.closer])
            or (is_aligned and word.line != block.opener.line and self._is_indented(block))
            or not self._ahead.comes_first(block.closer, word, self._blocks)
        ):
            self.abandon(self._words.take())
        else:
            opener = word.text.removeprefix("end_")
            problem = f"`{word.text}` closes nothing: no `{opener}` block is open here"
            self._reader.add_stray(
                Diagnostic(Code.STRAY_CLOSER, problem, self._words.take(), "remove it")
            )

    def _belongs_outside(self, word: Word) -> bool:
        """Whether the word is valid in an outer block, and the inner one seems to have ended."""
        block = self._blocks[-1]
        outer = next((each for each in self._blocks[-2::-1] if each.knows(word.keyword)), None)
        if outer is None:
            return False
        if not self._ahead.comes_first(block.closer, word, self._blocks):
            return True
        if word.starts_line and self._is_indented(block):
            return indentation(word) <= indentation(block.opener)
        if word.keyword not in outer.outline.openers:
            return False
        closers = [body.closer for body in outer.outline.bodies_opened_by(word.keyword)]
        return any(each.closer in closers for each in self._blocks)

    def _is_indented(self, block: OpenBlock) -> bool:
        """Whether the file shows this block's extent by indenting what it holds."""
        last = self._words.last
        return last.source is block.opener.source and indentation(last) > indentation(block.opener)

    def _recover_from_unknown(self, word: Word) -> None:
        block = self._blocks[-1]
        place = f"in `{block.title}`" if block.closer else "at the top level"
        homes = self._homes_of(word.keyword)
        guess, help = self._guess(word, block)
        if homes:
            problem = f"`{word.text}` cannot stand {place}"
            self._skip(Diagnostic(Code.MISPLACED_COMMAND, problem, word, f"it belongs {homes}"))
        elif guess is not None:
            problem = f"unknown command `{word.text}` {place}"
            self._reader.add_stray(Diagnostic(Code.MISSPELLED_WORD, problem, word, help))
            self._read_as(guess, word)
        elif self.skip_own_block(word):
            self._reader.add_stray(
                Diagnostic(Code.NOT_SIMULATED, f"`{word.text}` is not simulated", word)
            )
        else:
            self._skip(
                Diagnostic(
                    Code.UNKNOWN_COMMAND, f"unknown command `{word.text}` {place}", word, help
                )
            )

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
        elif self.skip_own_block(word):
            return
        elif keyword in block.commands:
            self._reader.read_command(block.commands[keyword], word, is_guess=True)
        elif self._is_closed_ahead(keyword, word):
            self._reader.open(keyword, word)
        else:
            self._skip_line()

    def _is_closed_ahead(self, keyword: str, word: Word) -> bool:
        outline = self._blocks[-1].outline
        if keyword in VERBS:
            return self._words.following(word).keyword in outline.after_word(keyword).openers
        return self._ahead.comes_first(f"end_{keyword}", word, self._blocks)

    def _homes_of(self, keyword: str) -> str:
        reader = self._reader
        homes = [
            f"in `{name}`" if name else "at the top level"
            for name, body in reader.grammar.bodies.items()
            if keyword in body.openers
            or keyword in reader.vocabulary.commands.get(body.commands, ())
        ]
        return " or ".join(homes)

    def _skip(self, problem: Diagnostic) -> None:
        """Skips the command or block whose first word was just taken."""
        self._reader.add_stray(problem)
        if self._words.last.keyword in VERBS and not self._words.peek().starts_line:
            self._words.take()
        if not self.skip_own_block(self._words.last):
            self._skip_line()

    def _skip_line(self) -> None:
        """Skips to the line's end, but not past a word that opens or closes a block."""
        openers = self._blocks[-1].outline.openers
        while not (word := self._words.peek()).starts_line:
            if word.keyword in self._reader.grammar.closers:
                return
            if word.keyword in openers and self._is_closed_ahead(word.keyword, word):
                return
            self._words.take()
