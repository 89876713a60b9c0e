"""An editor for tests: pytest-lsp's client, with files addressed by name and places by the text at them."""

import asyncio

from lsprotocol import types


def units(text):
    return len(text.encode("utf-16-le")) // 2


def position_at(text, offset):
    return types.Position(text.count("\n", 0, offset), units(text[text.rfind("\n", 0, offset) + 1 : offset]))


def offset_at(text, position):
    lines = text.split("\n")
    start = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: position.line]) + len(start)


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        text = (
            text[: offset_at(text, edit.range.start)]
            + edit.new_text
            + text[offset_at(text, edit.range.end) :]
        )
    return text


async def until(holds):
    async with asyncio.timeout(60):
        while not holds():
            await asyncio.sleep(0.01)


class Editor:
    def __init__(self, client, root, drive=""):
        self.drive = drive
        self.client = client
        self.root = root
        self.texts = {}
        self.version = 0

    def uri(self, name):
        return self.uri_of(self.root / name)

    def uri_of(self, path):
        return path.as_uri().replace("file:///", f"file:///{self.drive}/") if self.drive else path.as_uri()

    def name(self, uri):
        return uri.removeprefix(self.uri("") + "/")

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def text(self, name):
        return self.texts[name] if name in self.texts else (self.root / name).read_text("utf-8-sig")

    def text_at(self, name, span):
        text = self.text(name)
        return text[offset_at(text, span.start) : offset_at(text, span.end)]

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def place(self, name, marked):
        """The document and the position of the `|` in `marked`, which is looked for in the file."""
        text = self.text(name)
        return self.document(name), position_at(text, text.index(marked.replace("|", "")) + marked.index("|"))

    def whole(self, name):
        return types.Range(types.Position(0, 0), position_at(self.text(name), len(self.text(name))))

    async def open(self, name, text=None):
        self.texts[name] = self.text(name) if text is None else text
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(
                types.TextDocumentItem(self.uri(name), "bsm", 0, self.texts[name])
            )
        )
        await self.settle()

    async def replace(self, name, old, new):
        text = self.texts[name]
        at = text.index(old)
        change = types.TextDocumentContentChangePartial(
            types.Range(position_at(text, at), position_at(text, at + len(old))), new
        )
        self.texts[name] = text.replace(old, new, 1)
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri(name))
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        await self.settle()

    async def close(self, name):
        del self.texts[name]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(name)))
        await self.settle()

    async def changed_on_disk(self, name, kind):
        event = types.FileEvent(self.uri(name), kind)
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
        await self.settle()

    async def settle(self):
        """The server publishes after the first of two round trips at the latest."""
        for _ in range(2):
            await asyncio.wait_for(self.client.workspace_symbol_async(types.WorkspaceSymbolParams("#")), 60)

    def problems(self):
        """For each file that has any, its diagnostics' codes and the text that they mark."""
        return {
            self.name(uri): [(found.code, self.text_at(self.name(uri), found.range)) for found in diagnostics]
            for uri, diagnostics in self.client.diagnostics.items()
            if diagnostics
        }

    def codes(self):
        reports = self.client.diagnostics.items()
        return {self.name(uri): [found.code for found in report] for uri, report in reports if report}

    def messages(self):
        return "\n".join(found.message for report in self.client.diagnostics.values() for found in report)

    def places(self, locations):
        return [f"{self.name(at.uri)}:{at.range.start.line + 1}" for at in locations]

    def applied(self, workspace_edit):
        """The new text of each file that it changes."""
        return {
            self.name(uri): edited(self.text(self.name(uri)), edits)
            for uri, edits in workspace_edit.changes.items()
        }
