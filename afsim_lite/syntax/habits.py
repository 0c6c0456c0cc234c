"""Script syntax outside scripts: braces, semicolons and bare statements."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from afsim_lite.syntax.arguments import SEMICOLON_ADVICE
from afsim_lite.syntax.tree import Stray
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.sources import Source
from afsim_lite.text.words import Word

if TYPE_CHECKING:
    from afsim_lite.syntax.reader import Reader

_STATEMENT = re.compile(
    r"(?P<declaration>(?:int|double|bool|string|Wsf\w+|(?:Array|Map|Set)<.*>) +\w+ *[=;])"
    r"|(?:if|for|foreach|while) *\("
    r"|(?P<name>[^\W0-9]\w*+)[\w.\[\]]*+(?:\(| *(?:[-+*/]?=.*|\+\+|--);)"
)
_LONGEST_STATEMENT = 400
COMMENT_ADVICE = "remove it; a comment starts with `#` or `//`"


class Habits:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._words = reader.words
        self._blocks = reader.blocks
        self._braced: set[tuple[Source, int]] = set()
        self._first_brace: dict[Source, Diagnostic] = {}

    def is_brace(self, word: Word) -> bool:
        return bool(self._blocks[-1].closer) and (word.keyword in ("{", "{}") or self.closes(word))

    def closes(self, word: Word) -> bool:
        opener = self._blocks[-1].opener
        return word.keyword in ("}", "};") and (opener.source, opener.start) in self._braced

    def without_brace(self, name: Word) -> Word:
        """Gives back a `{` that touches the last word of a header, to be read next."""
        if len(name.keyword) < 2 or not name.keyword.endswith("{"):
            return name
        end = name.after - 1
        self._words.move_to(name.frame, end)
        return Word(name.frame, name.after - len(name.keyword), end, name.starts_line)

    def skip_brace(self, word: Word) -> None:
        """All the braces of a file are one mistake, so each repeats the first one's error."""
        block = self._blocks[-1]
        if "{" in word.text:
            self._braced.add((block.opener.source, block.opener.start))
            help = f"remove each `{{` and `}}`; this block ends with `{block.closer}`"
            error = Diagnostic(Code.FOREIGN_SYNTAX, "blocks take no braces", word, help)
            self._reader.add_stray(self._first_brace.setdefault(word.source, error))
        if "}" in word.text and not self._reader.closers.is_closed_later(word):
            self._reader.close(word)

    def check_semicolon(self, name: Word) -> None:
        """Follows a name that ends its command."""
        if not name.keyword.endswith(";"):
            return
        after = self._words.peek()
        if after.starts_line or self._reader.is_keyword(after):
            return self.warn_of_semicolon(name)
        problem = "`;` does not start a comment or end a command"
        self._reader.add_stray(Diagnostic(Code.FOREIGN_SYNTAX, problem, name, COMMENT_ADVICE))
        self._reader.recovery.skip_line()

    def warn_of_semicolon(self, name: Word) -> None:
        if name.keyword.endswith(";"):
            problem = f"the `;` is part of the name `{name.text}`"
            help = f"{SEMICOLON_ADVICE}; to keep it, quote the name"
            self._reader.problems.report(Code.TRAILING_SEMICOLON, problem, name, help)

    def skip_statements(self, word: Word) -> bool:
        """Passes over the script statements that start at the word, if any do."""
        block, frame = self._blocks[-1], word.frame.outside_substitutions()
        match = _STATEMENT.match(frame.text, word.start, word.start + _LONGEST_STATEMENT)
        if match is None or block.knows(match["name"]):
            return False
        openers = block.outline.openers
        if block.closer == "end_on_message":
            help = "wrap them in `default script ... end_script`"
        elif match["declaration"] and "script_variables" in openers:
            help = "put them in `script_variables ... end_script_variables`, or in a script"
        elif "on_initialize" in openers:
            help = "wrap them in a hook, such as `on_initialize ... end_on_initialize`"
        elif "execute" in openers:
            help = "wrap them in `execute at_time TIME ... end_execute`"
        elif "script" in openers:
            help = "wrap them in `script ... end_script`"
        else:
            help = "move them to a hook of the platform or of a processor"
        problem = f"script statements cannot stand directly {block.place}"
        error = Diagnostic(Code.MISPLACED_COMMAND, problem, self._words.take(), help)
        self._reader.add(Stray(error, is_loss=bool(match["declaration"])))
        self._words.skip_to(frame, self._reader.bounds.end_of_statements(frame.text, word.start))
        return True
