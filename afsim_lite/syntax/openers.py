"""Works out which block was meant when its opening word or a word of its header is lost."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from afsim_lite.syntax.nesting import NOWHERE, indentation_at
from afsim_lite.syntax.outline import VERBS, Outline
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic, Mistake
from afsim_lite.text.spelling import listed, typo_of
from afsim_lite.text.words import Word

if TYPE_CHECKING:
    from afsim_lite.syntax.reader import Reader

BUILT_IN_PREFIXES = ("WSF_", "LITE_")
# Enough to show a block's layout. Every stray word has this many lines looked at.
MOST_LINES = 30


class Openers:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._words = reader.words
        self._blocks = reader.blocks
        self._ahead = reader.ahead

    def opens_part(self, word: Word) -> bool:
        """Whether `processor NAME TYPE` stands in a part, where `processor NAME` is a link."""
        third = self._words.following(self._words.following(word))
        if third.starts_line or self._reader.is_keyword(third):
            return False
        return third.text[:1].isalnum() and not third.text.islower()

    def header_names(self, slots: list[str]) -> list[Word | None]:
        """The names in the header of the block that was just opened; None for any that are lost."""
        arguments = self._reader.arguments
        opener = self._words.last
        arguments.begin(opener, " ".join(slots))
        names: list[Word | None] = []
        if slots == ["TYPE"]:
            self._drop_needless_name()
        elif not slots and opener.keyword == "route":
            self._drop_route_name()
        is_nameless = False
        try:
            for slot in slots:
                is_nameless = any(
                    name and name.text.startswith(BUILT_IN_PREFIXES) for name in names
                )
                what = "its type" if slot == "TYPE" and not is_nameless else "its name"
                if names and self._starts_body(is_nameless):
                    raise arguments.missing(what)
                read = arguments.last_name if slot == slots[-1] else arguments.name
                names.append(read(what))
            if names and (last := names[-1]):
                names[-1] = self._reader.habits.without_brace(last)
        except Mistake as mistake:
            self._reader.problems.add(self._reader.recovery.past_define(opener, mistake.diagnostic))
            self._reader.recovery.skip_arguments()
            if is_nameless:
                names.insert(0, None)
        return names + [None] * (len(slots) - len(names))

    def noun_after(self, verb: Word, outline: Outline) -> str | None:
        """Takes the kind of thing that is added or edited, or else skips the whole of it."""
        word = self._words.peek()
        if word.keyword in outline.openers:
            return self._words.take().keyword
        reader = self._reader
        nouns = sorted(outline.openers)
        guess = None if word.keyword in self._blocks[-1].commands else typo_of(word.text, nouns)
        if guess is None and reader.recovery.has_own_closer(word):
            return None  # the reader meets that block next, as if it had no verb
        problem = f"`{verb.text}` expects one of {listed(nouns)}, not `{word.text}`"
        noun = guess or self._unopened(nouns, word)
        help = f"did you mean `{verb.text} {noun}`?" if noun else ""
        reader.add_stray(Diagnostic(Code.INVALID_VALUE, problem, word, help))
        if noun is None:
            reader.recovery.skip_arguments()
        elif guess or self._stands_for(noun, word, outline):
            self._words.take()
        return noun

    def reopen(self, word: Word, is_typo: bool) -> bool:
        """If a closing word ahead has lost its opener, and this is its place, opens that block."""
        reader, outline = self._reader, self._blocks[-1].outline
        keyword = self._unopened(sorted(outline.openers.difference(VERBS)), word)
        if keyword is None or not self._reaches_closer(keyword, word, is_typo):
            return False
        closer = self._ahead.span_of(f"end_{keyword}", word)
        if self._stands_for(keyword, word, outline):
            problem = f"unknown command `{word.text}`"
            code, help = Code.MISSPELLED_WORD, f"did you mean `{keyword}`?"
            self._words.take()
        else:
            problem = f"`{keyword}` is missing before `{word.text}`"
            code, help = Code.MISSING_OPENER, f"open the block with `{keyword}`"
        diagnostic = Diagnostic(code, problem, word, help, ((closer, "the block ends here"),))
        reader.add_stray(diagnostic)
        depth = len(self._blocks)
        reader.open(keyword, word)
        if len(self._blocks) > depth:
            reader.add_stray(diagnostic)  # so that nothing is said to be missing from it
        return True

    def _starts_body(self, has_type: bool) -> bool:
        """Whether the word that should be the type is the block's first command."""
        word, outline = self._words.peek(), self._blocks[-1].outline
        if word.keyword in VERBS and word.keyword in outline.openers:
            return self._words.following(word).keyword in outline.after_word(word.keyword).openers
        return has_type and self._reader.is_keyword(word)

    def _drop_needless_name(self) -> None:
        keyword, name = self._words.last, self._words.peek()
        type = self._words.following(name)
        is_name = not name.text.isupper() and not self._reader.is_keyword(name)
        if is_name and type.text[:1].isalpha() and type.text.isupper() and not type.starts_line:
            problem = f"a platform's {keyword.text} has no name, only a type"
            help = f"remove `{name.text}`"
            self._reader.problems.report(Code.INVALID_VALUE, problem, self._words.take(), help)

    def _drop_route_name(self) -> None:
        reader, name = self._reader, self._words.peek()
        if name.starts_line or reader.recovery.may_be_command(name) or reader.habits.is_brace(name):
            return
        after = self._words.following(name)
        if after.starts_line or reader.is_keyword(after):
            problem = "a route has a name only at the top level"
            help = (
                f"remove `{name.text}`, or write `use_route {name.text}` and move the block there"
            )
            reader.problems.report(Code.INVALID_VALUE, problem, self._words.take(), help)

    def _unopened(self, keywords: list[str], word: Word) -> str | None:
        """The keyword whose closing word is the first ahead to have no opener."""
        ahead = self._ahead
        offset, keyword = min(
            (
                (ahead.find(closer, word), keyword)
                for keyword in keywords
                if ahead.is_unopened(closer := f"end_{keyword}", word)
            ),
            default=(NOWHERE, ""),
        )
        is_inside = offset < NOWHERE and ahead.comes_first(f"end_{keyword}", word, self._blocks)
        return keyword if is_inside else None

    def _reaches_closer(self, keyword: str, word: Word, is_typo: bool) -> bool:
        """Whether the layout agrees that a block runs from the word to that closing word."""
        file = word.source.file
        end = self._ahead.find(f"end_{keyword}", word)
        between = list(islice(self._ahead.line_starts_between(word, end), MOST_LINES))
        if any(typo_of(first, [keyword]) for _, first in between):
            return False
        depth = indentation_at(file, end)
        depths = [indentation_at(file, start) for start, first in between if first not in "{}"]
        if depths and all(each > depth for each in depths):
            return True
        is_flat = not any(depths) and not depth
        body = self._blocks[-1].outline.bodies_opened_by(keyword)[0]
        is_known = self._reader.is_known_in(body, word.keyword)
        return is_known or not depths or (is_flat and not is_typo)

    def _stands_for(self, keyword: str, word: Word, outline: Outline) -> bool:
        """Whether the word was written in place of the keyword, judging by what follows it."""
        header = outline.after_word(keyword)
        body = header.body()
        if word.text.startswith(BUILT_IN_PREFIXES):
            return False
        if not body.commands or self._reader.is_known_in(body, word.keyword):
            return False
        for _ in header.names():
            word = self._words.following(word)
            if word.starts_line or self._reader.is_known_in(body, word.keyword):
                return False
        return word.keyword != body.closer
