"""An editor: pygls's client, talking to `afsim-lite lsp` on its stdin and stdout."""

import asyncio
import os
import sys

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

CURSOR = "‸"
PATIENCE = 30


class Editor:
    def __init__(self, folder, *options, encodings=None):
        self.folder = folder
        self.published = []
        self.complaints = []
        self.versions = {}
        self._loop = asyncio.new_event_loop()
        self._client = client = LanguageClient("test", "1")
        self._news = asyncio.Event()

        @client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published.append(params)
            self._news.set()

        @client.feature(lsp.WINDOW_SHOW_MESSAGE)
        def complained(params):
            self.complaints.append(params.message)

        self._wait(client.start_io, sys.executable, "-m", "afsim_lite", "lsp", "--stdio", *options)
        general = lsp.GeneralClientCapabilities(position_encodings=encodings)
        start = lsp.InitializeParams(
            lsp.ClientCapabilities(general=general), os.getpid(), root_uri=folder.as_uri()
        )
        self.capabilities = self._wait(client.initialize_async, start).capabilities
        self._notify(client.initialized, lsp.InitializedParams())

    def quit(self):
        try:
            self._wait(self._client.shutdown_async, None)
            self._notify(self._client.exit, None)
            self._wait(self._client.stop)
        except TimeoutError:
            self._client._server.kill()  # a server that hangs must not outlive the tests
            raise
        self._loop.close()

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def save(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")

    def type(self, name, text):
        """Opens a file with this text, or replaces the text of an open one."""
        uri = self.uri(name)
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if version == 1:
            item = lsp.TextDocumentItem(uri, "afsim", version, text)
            self._notify(self._client.text_document_did_open, lsp.DidOpenTextDocumentParams(item))
        else:
            change = lsp.DidChangeTextDocumentParams(
                lsp.VersionedTextDocumentIdentifier(version, uri),
                [lsp.TextDocumentContentChangeWholeDocument(text)],
            )
            self._notify(self._client.text_document_did_change, change)

    def close(self, name):
        del self.versions[self.uri(name)]
        params = lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(self.uri(name)))
        self._notify(self._client.text_document_did_close, params)

    def diagnostics(self, name):
        """Waits for the next diagnostics of a file as it now stands."""
        uri = self.uri(name)

        async def arrival():
            while True:
                for each in self.published:
                    if (each.uri, each.version) == (uri, self.versions.get(uri)):
                        self.published.remove(each)
                        return list(each.diagnostics)
                self._news.clear()
                await self._news.wait()

        return self._wait(arrival)

    def completions(self, text, name="main.txt"):
        found = self._ask("completion", lsp.CompletionParams, name, text)
        return {item.label: item for item in found.items} if found else {}

    def hover(self, text, name="main.txt"):
        found = self._ask("hover", lsp.HoverParams, name, text)
        return found and found.contents.value

    def definitions(self, text, name="main.txt"):
        """Each as its file's name, line and column, from 0."""
        found = self._ask("definition", lsp.DefinitionParams, name, text)
        prefix = self.folder.as_uri() + "/"
        return [
            (each.uri.removeprefix(prefix), each.range.start.line, each.range.start.character)
            for each in found
        ]

    def _ask(self, request, params, name, text):
        self.type(name, text.replace(CURSOR, ""))
        lines = text[: text.index(CURSOR)].split("\n")
        position = lsp.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        send = getattr(self._client, f"text_document_{request}_async")
        return self._wait(send, params(lsp.TextDocumentIdentifier(self.uri(name)), position))

    def _notify(self, send, params):
        async def notify():
            send(params)
            await asyncio.sleep(0)

        self._wait(notify)

    def _wait(self, function, *arguments):
        async def call():
            return await asyncio.wait_for(function(*arguments), PATIENCE)

        return self._loop.run_until_complete(call())


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("work space é").resolve())
    yield editor, editor.folder
    editor.quit()


@pytest.fixture
def editor(workspace, tmp_path):
    """One server for all the tests, each in a folder of its own."""
    editor, root = workspace
    editor.folder = root / tmp_path.name
    editor.folder.mkdir()
    yield editor
    for uri in list(editor.versions):
        editor.close(uri)
    assert editor.complaints == []


@pytest.fixture
def start_editor(tmp_path):
    started = []

    def start(*options, **settings):
        started.append(Editor(tmp_path.resolve(), *options, **settings))
        return started[-1]

    yield start
    for editor in started:
        editor.quit()
