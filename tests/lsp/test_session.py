"""Which projects the server keeps, and what it does for an editor that can do little."""

import asyncio

from editor import until
from lsprotocol import types
from test_features import hover

FAULTY = "h = { oops = 1 }"


def write_game(editor, folder):
    editor.write(f"{folder}/project.bsm", 'name = "g"')
    editor.write(f"{folder}/hooks/h.bsm", FAULTY)


async def change_folders(editor, added=(), removed=()):
    folders = (
        [types.WorkspaceFolder(editor.uri(name), name) for name in names] for names in (added, removed)
    )
    editor.client.workspace_did_change_workspace_folders(
        types.DidChangeWorkspaceFoldersParams(types.WorkspaceFoldersChangeEvent(*folders))
    )
    await editor.settle()


async def test_a_project_lasts_while_a_document_or_folder_of_it_is_open(unstarted):
    editor = unstarted
    write_game(editor, "a")
    write_game(editor, "b")
    await editor.start()
    await editor.open("a/project.bsm")
    await change_folders(editor, added=["a", "b"])
    assert list(editor.problems()) == ["a/hooks/h.bsm", "b/hooks/h.bsm"]
    await change_folders(editor, removed=["a", "b"])
    assert list(editor.problems()) == ["a/hooks/h.bsm"]
    await editor.close("a/project.bsm")
    assert editor.problems() == {}
    assert not await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams(""))


async def test_a_project_takes_the_unsaved_text_of_a_mod_that_it_starts_to_load(unstarted):
    editor = unstarted
    editor.write("game/project.bsm", 'name = "g"')
    editor.write("game/hooks/h.bsm", "h = { effect = { greet = yes } }")
    editor.write("extra/mod.bsm", 'name = "extra"  game = "../game"')
    await editor.start()
    await editor.open("game/project.bsm")
    await editor.open("extra/effects/e.bsm", 'greet = { log = "hello" }')
    assert editor.problems() == {"game/hooks/h.bsm": [("unknown-name", "greet")]}
    await editor.replace("game/project.bsm", '"g"', '"g"  mods = { "../extra" }')
    assert editor.problems() == {}


async def test_without_a_watcher_changes_on_disk_are_found(unstarted):
    editor = unstarted
    write_game(editor, ".")
    await editor.start(capabilities=types.ClientCapabilities())
    editor.write("hooks/h.bsm", "h = { wrong = 1 }")
    await until(lambda: editor.codes() == {"hooks/h.bsm": ["unknown-name"]} and "wrong" in editor.messages())
    editor.write("events/new/e.bsm", "e.1 = {")
    (editor.root / "hooks/h.bsm").unlink()
    await until(lambda: editor.codes() == {"events/new/e.bsm": ["syntax"]})
    (editor.root / "project.bsm").rename(editor.root / "away")
    await until(lambda: editor.codes() == {})
    (editor.root / "away").rename(editor.root / "project.bsm")
    await until(lambda: editor.codes() == {"events/new/e.bsm": ["syntax"]})


async def test_changes_outside_the_watched_folders_are_found(unstarted):
    editor = unstarted
    editor.write("../game/project.bsm", 'name = "g"')
    editor.write("mod.bsm", 'name = "m"  game = "../game"')
    editor.write("hooks/h.bsm", "h = { effect = { greet = yes } }")
    await editor.start()
    assert editor.codes() == {"hooks/h.bsm": ["unknown-name"]}
    await asyncio.sleep(0.05)
    editor.write("../game/effects/e.bsm", 'greet = { log = "hello" }')
    await until(lambda: editor.codes() == {})


async def test_an_editor_gets_only_what_it_can_show(unstarted):
    editor = unstarted
    editor.write("project.bsm", 'name = "g"')
    editor.write("schema/s.bsm", "country = { fields = {\n  # [Gold](a)\n  gold = number\n} }")
    await editor.start(capabilities=types.ClientCapabilities())
    assert editor.server.capabilities.rename_provider is True
    assert await hover(editor, "schema/s.bsm", "|gold") == "field gold of country: number\n\n[Gold](a)"
    symbols = await editor.client.text_document_document_symbol_async(
        types.DocumentSymbolParams(editor.document("schema/s.bsm"))
    )
    assert [(symbol.container_name, symbol.name) for symbol in symbols] == [
        ("", "country"),
        ("country", "gold"),
    ]
