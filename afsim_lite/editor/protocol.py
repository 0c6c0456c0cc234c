"""Translates places, diagnostics and symbols into the protocol's terms."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types as lsp
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from afsim_lite.editor.symbols import Choices, Sort, Symbol
from afsim_lite.text.codes import ERROR, NOTE, WARNING
from afsim_lite.text.diagnostics import Diagnostic
from afsim_lite.text.sources import File, Span

SEVERITIES = {
    ERROR: lsp.DiagnosticSeverity.Error,
    WARNING: lsp.DiagnosticSeverity.Warning,
    NOTE: lsp.DiagnosticSeverity.Information,
}
MOST_ITEMS = 1_000
MOST_MEANINGS = 8


def path_of(uri: str) -> str:
    """A buffer that is no file gets a name in the working directory, for its includes' sake."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.realpath(path or uri.replace("/", "_"))


class Translator:
    """`uris` are those of the open files by real path, as the editor spells them.

    Lines are counted here because pygls also ends one at a form feed, which editors do not.
    """

    def __init__(self, codec: PositionCodec, uris: Mapping[str, str]) -> None:
        self._codec = codec
        self._uris = uris

    def uri(self, path: str) -> str:
        return self._uris.get(path) or Path(path).as_uri()

    def offset(self, file: File, position: lsp.Position) -> int:
        if position.line >= len(file.line_starts):
            return len(file.text)
        offset, left = file.line_starts[position.line], position.character
        for character in file.line_text(position.line + 1):
            left -= self._codec.client_num_units(character)
            if left < 0:
                break
            offset += 1
        return offset

    def range(self, span: Span) -> lsp.Range:
        file = span.source.file
        return lsp.Range(self._position(file, span.start), self._position(file, span.end))

    def location(self, span: Span) -> lsp.Location:
        return lsp.Location(self.uri(span.source.file.path), self.range(span))

    def diagnostic(self, diagnostic: Diagnostic) -> lsp.Diagnostic:
        span, start = diagnostic.span, lsp.Position(0, 0)
        chain = span.source.include_chain() if span else []
        related = [*diagnostic.related, *((at, "included from here") for at in chain)]
        return lsp.Diagnostic(
            range=self.range(span) if span else lsp.Range(start, start),
            message=diagnostic.message + (f"\nhelp: {diagnostic.help}" if diagnostic.help else ""),
            severity=SEVERITIES[diagnostic.severity],
            code=diagnostic.code.label,
            source="afsim-lite",
            related_information=[
                lsp.DiagnosticRelatedInformation(self.location(at), label) for at, label in related
            ],
        )

    def completions(self, choices: Choices, offset: int) -> lsp.CompletionList:
        by_name: dict[str, list[Symbol]] = {}
        for symbol in choices.symbols:
            by_name.setdefault(symbol.entry.name, []).append(symbol)
        names, word = list(by_name), choices.word
        is_long = len(names) > MOST_ITEMS
        if is_long:
            typed = word.source.text[word.start : offset].lower()
            names = [name for name in names if name.lower().startswith(typed)][:MOST_ITEMS]
        replaced = self.range(word)
        is_quoted = word.source.text[word.start - 1 : word.start] == '"'
        items = [
            lsp.CompletionItem(
                label=name,
                kind=lsp.CompletionItemKind[by_name[name][0].sort.name],
                detail=by_name[name][0].entry.usage,
                documentation=help_for(by_name[name]),
                text_edit=lsp.TextEdit(
                    replaced, f'"{name}"' if " " in name and not is_quoted else name
                ),
            )
            for name in names
        ]
        has_paths = any(each.sort is Sort.Folder for each in choices.symbols)
        return lsp.CompletionList(is_incomplete=is_long or has_paths, items=items)

    def _position(self, file: File, offset: int) -> lsp.Position:
        line, column = file.place(offset)
        before = file.text[offset - column + 1 : offset]
        units = len(before) if before.isascii() else self._codec.client_num_units(before)
        return lsp.Position(line - 1, units)


def help_for(symbols: list[Symbol]) -> lsp.MarkupContent:
    texts = dict.fromkeys(each.entry.as_help() for each in symbols[:MOST_MEANINGS])
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, "\n\n---\n\n".join(texts))
