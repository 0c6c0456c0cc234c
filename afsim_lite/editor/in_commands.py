"""What may stand at a place outside scripts: a keyword, a name in a header, or an argument."""

from __future__ import annotations

import re

from afsim_lite.builder.inheritance import kind_of
from afsim_lite.editor import names
from afsim_lite.editor.cursor import Cursor, Level
from afsim_lite.editor.in_arguments import argument_symbols
from afsim_lite.editor.symbols import Choices, Sort, Symbol, built_in
from afsim_lite.reference.blocks import VERB_DESCRIPTIONS, may_hold
from afsim_lite.reference.entries import Entry, block_entry, command_entries
from afsim_lite.reference.trial import trial
from afsim_lite.syntax.directives import DIRECTIVES
from afsim_lite.syntax.outline import VERBS, Outline
from afsim_lite.syntax.tree import Block, Use
from afsim_lite.text.sources import Span

_WORD = re.compile(r'(?P<comment>(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z))|"[^"\n]*"?|\S+')
# No command has this many words, so the one at the cursor starts within them.
MOST_WORDS = 40


def command_choices(cursor: Cursor) -> Choices | None:
    anchor = _anchor(cursor)
    before: list[re.Match[str]] = []
    start = end = cursor.offset
    for match in _WORD.finditer(cursor.text, anchor):
        if match.start() > cursor.offset or (match["comment"] and match.start() == cursor.offset):
            break
        if match.end() >= cursor.offset:
            if match["comment"]:
                return None
            start, end = match.span()
            break
        if not match["comment"]:
            before.append(match)
    line_start = cursor.text.rfind("\n", 0, start) + 1
    # A variable's value is not worked out here; a number fits wherever a name does too.
    texts = ["1" if "$<" in each[0] else each[0] for each in before]
    line = [text for text, each in zip(texts, before, strict=True) if each.start() >= line_start]
    word = _unquoted(Span(cursor.source, start, end), cursor.offset)

    block = cursor.block
    if block.keyword and cursor.is_here(block.opener) and anchor == block.opener.start:
        title, header = _header(cursor.levels[-2], block)
        slots = [*title.split(), *header.names()]
        if not texts or (len(texts) < len(slots) and line):
            return Choices(word, _in_header(cursor, slots[len(texts)], texts))
        texts = texts[len(slots) :]
        line = line[len(line) - len(texts) :] if len(texts) < len(line) else line
    directive = next((each for each in line if each in DIRECTIVES), None)
    if directive is not None:
        is_path = line[-1] == directive and DIRECTIVES[directive].kind.usage in ("PATH", "FOLDER")
        return names.paths(cursor, word) if is_path else Choices(word, [])
    return Choices(word, _in_body(cursor, texts[-MOST_WORDS:], starts_line=not line))


def _anchor(cursor: Cursor) -> int:
    """The nearest offset before the cursor at which the reader was between two commands."""
    block = cursor.block
    offsets = [block.opener.start] if block.keyword and cursor.is_here(block.opener) else [0]
    for item in block.items:
        if isinstance(item, Use) and cursor.is_here(item.word):
            offsets.append(item.word.start)
        elif isinstance(item, Block) and cursor.is_here(item.closer):
            is_closed = item.closer.text.startswith("end")
            offsets.append(item.closer.end if is_closed else item.closer.start)
    return max((each for each in offsets if each <= cursor.offset), default=0)


def _unquoted(word: Span, offset: int) -> Span:
    text = word.written
    if not text.startswith('"') or offset == word.start:
        return word
    is_closed = len(text) > 1 and text.endswith('"') and offset < word.end
    return Span(word.source, word.start + 1, word.end - is_closed)


def _header(outer: Level, block: Block) -> tuple[str, Outline]:
    outline = outer.outline.after_word(block.verb) if block.verb else outer.outline
    return f"{block.verb} {block.keyword}".strip(), outline.after_word(block.keyword)


def _in_header(cursor: Cursor, slot: str, before: list[str]) -> list[Symbol]:
    block, outer = cursor.block, cursor.levels[-2]
    if slot == "TYPE":
        return names.types_of(cursor, kind_of(block))
    if slot == "NAME":
        return names.instances_of(cursor, block.keyword) if block.verb == "edit" else []
    return _openers(outer, block.verb) if before else _keywords(cursor.levels[:-1])


def _in_body(cursor: Cursor, texts: list[str], starts_line: bool) -> list[Symbol]:
    level = cursor.levels[-1]
    if texts and texts[-1] in VERBS and texts[-1] in level.outline.openers:
        return _openers(level, texts[-1])
    while texts:
        command, texts = level.commands.get(texts[0]), texts[1:]
        if command is None:
            continue
        taken, is_complete = trial(command.kind, texts, level.commands)
        if taken == len(texts):
            if starts_line and is_complete:
                break
            arguments = argument_symbols(cursor, command, texts)
            may_end = is_complete or starts_line
            return [*arguments, *(_keywords(cursor.levels) if may_end else [])]
        texts = texts[taken:]
    return _keywords(cursor.levels)


def _keywords(levels: list[Level]) -> list[Symbol]:
    level = levels[-1]
    symbols = built_in(Sort.Property, command_entries(level.commands.values()))
    if level.block.script is not None:
        return symbols
    symbols += _openers(level, "")
    symbols += built_in(Sort.Keyword, command_entries(DIRECTIVES.values()))
    if len(levels) > 1:
        symbols.append(closer_of(levels))
    return symbols


def closer_of(levels: list[Level]) -> Symbol:
    block = levels[-1].block
    entry = block_entry(*_header(levels[-2], block))
    return Symbol(Sort.Keyword, entry._replace(name=levels[-1].outline.closer), block.opener)


def _openers(level: Level, verb: str) -> list[Symbol]:
    outline = level.outline.after_word(verb) if verb else level.outline
    return built_in(
        Sort.Keyword,
        (
            Entry(keyword, f"{keyword} BLOCK", VERB_DESCRIPTIONS[keyword])
            if keyword in VERBS
            else block_entry(f"{verb} {keyword}".strip(), outline.after_word(keyword))
            for keyword in sorted(outline.openers)
            if level.part_type is None or may_hold(level.part_type, keyword)
        ),
    )
