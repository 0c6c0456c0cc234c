"""Answers an editor's requests, and keeps its diagnostics up to date."""

from __future__ import annotations

import asyncio
import sys

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from afsim_lite import __version__
from afsim_lite.builder.loading import Options
from afsim_lite.editor.choices import choices_at
from afsim_lite.editor.project import Project
from afsim_lite.editor.protocol import Translator, help_for, path_of
from afsim_lite.editor.symbols import Choices
from afsim_lite.text.codes import Code

PAUSE = 0.25  # seconds without typing before a check
MOST_DIAGNOSTICS = 1_000

Request = lsp.CompletionParams | lsp.HoverParams | lsp.DefinitionParams


class Server(LanguageServer):
    def __init__(self, options: Options) -> None:
        # Whole texts, since pygls applies a partial change by its own idea of a line.
        super().__init__("afsim-lite", __version__, lsp.TextDocumentSyncKind.Full)
        self.options = options
        self.project = Project(options)
        self.uris: dict[str, str] = {}
        self._shown: dict[str, list[lsp.Diagnostic]] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._changed: set[str] = set()

    @property
    def translator(self) -> Translator:
        return Translator(self.workspace.position_codec, self.uris)

    def note_text(self, uri: str) -> None:
        path = path_of(uri)
        self.uris[path] = uri
        self.project.texts[path] = self.workspace.get_text_document(uri).source
        self._changed.add(uri)
        self.check_soon()

    def check_soon(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(PAUSE, self._publish)

    def choices(self, request: Request) -> tuple[Choices | None, int]:
        """What could stand at a request's position, and that position as an offset."""
        path = path_of(request.text_document.uri)
        reading = self.project.scenario_of(path)
        if path not in reading.survey.sources:
            return None, 0
        offset = self.translator.offset(reading.survey.sources[path].file, request.position)
        return choices_at(reading, path, offset), offset

    def _publish(self) -> None:
        try:
            found = self._diagnostics()
        except Exception as error:  # pygls guards its own handlers, but not a timer's
            problem = f"a fault in afsim-lite itself: {error!r}"
            self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Error, problem))
            return
        for uri in dict.fromkeys([*found, *self._shown]):
            diagnostics = found.get(uri, [])
            if uri in self._changed or diagnostics != self._shown.get(uri, []):
                version = self.workspace.get_text_document(uri).version
                self.text_document_publish_diagnostics(
                    lsp.PublishDiagnosticsParams(uri, diagnostics, version)
                )
        self._shown = found
        self._changed.clear()

    def _diagnostics(self) -> dict[str, list[lsp.Diagnostic]]:
        translator = self.translator
        found: dict[str, list[lsp.Diagnostic]] = {uri: [] for uri in self.uris.values()}
        seen = set()
        for reading in dict.fromkeys(map(self.project.scenario_of, self.uris)):
            for each in reading.checked.diagnostics:
                path = each.span.source.file.path if each.span else reading.root
                key = (path, each.span and each.span.start, each.message)
                shown = found.setdefault(translator.uri(path), [])
                # One set of `-D` values serves every scenario, so most leave some unused.
                is_wanted = each.code is not Code.UNUSED_DEFINE and key not in seen
                if is_wanted and len(shown) < MOST_DIAGNOSTICS:
                    seen.add(key)
                    shown.append(translator.diagnostic(each))
        return found


def _initialized(ls: Server, _: lsp.InitializedParams) -> None:
    folders = [path_of(uri) for uri in ls.workspace.folders]
    root = ls.workspace.root_path
    ls.project = Project(ls.options, folders or ([root] if root else []))


def _opened(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.project.forget()
    ls.note_text(params.text_document.uri)


def _changed(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    ls.note_text(params.text_document.uri)


def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    path = path_of(params.text_document.uri)
    ls.uris.pop(path, None)
    ls.project.texts.pop(path, None)
    _disk_changed(ls, params)


def _disk_changed(ls: Server, _: object) -> None:
    ls.project.forget()
    ls.check_soon()


def _complete(ls: Server, params: lsp.CompletionParams) -> lsp.CompletionList | None:
    choices, offset = ls.choices(params)
    return None if choices is None else ls.translator.completions(choices, offset)


def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    choices, _ = ls.choices(params)
    meant = choices.meant() if choices else []
    telling = [each for each in meant if each.entry.description or each.definition]
    if choices is None or not telling:
        return None
    return lsp.Hover(help_for(telling), ls.translator.range(choices.word))


def _define(ls: Server, params: lsp.DefinitionParams) -> list[lsp.Location]:
    choices, _ = ls.choices(params)
    meant = choices.meant() if choices else []
    return [ls.translator.location(each.definition) for each in meant if each.definition]


def serve(options: Options) -> None:
    server = Server(options)
    server.feature(lsp.INITIALIZED)(_initialized)
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)(_disk_changed)
    server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_disk_changed)
    triggers = lsp.CompletionOptions(trigger_characters=["."])
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION, triggers)(_complete)
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(lsp.TEXT_DOCUMENT_DEFINITION)(_define)
    # pygls closes the stream that it is given, and `sys.stdout` is still flushed on the way out.
    with open(sys.stdout.fileno(), "wb", closefd=False) as replies:
        server.start_io(stdout=replies)
