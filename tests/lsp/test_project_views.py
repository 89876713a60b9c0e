"""bsm's own requests, which the VS Code extension sends."""

import pytest
from pygls.exceptions import JsonRpcException


async def ask(editor, method, name=""):
    return await editor.client.protocol.send_request_async(
        method, {"textDocument": {"uri": editor.uri(name)}}
    )


async def test_only_what_a_project_reads_is_in_it(editor):
    for name in ["README.txt", "events/new.txt", "../common/notes.txt"]:
        editor.write(name, "")
    assert await ask(editor, "bsm/isInProject", "events/new.txt") is True
    assert await ask(editor, "bsm/isInProject", "README.txt") is False
    assert await ask(editor, "bsm/isInProject", "../common/notes.txt") is False
    assert await ask(editor, "bsm/status", "../common/notes.txt") is None


async def test_the_status_of_a_mod_with_no_game(unstarted):
    unstarted.write("lint.bsm", "game = ck3")
    unstarted.write("events/a.txt", "namespace = a")
    await unstarted.start()
    mod = (await ask(unstarted, "bsm/status", "events/a.txt")).mod
    assert (mod.game, mod.hasGame, mod.hasLogs) == ("Crusader Kings III", False, False)
    assert mod.checkedAgainst.startswith("Not checked against Crusader Kings III")


async def test_the_cost_page_shows_unsaved_text(editor):
    system = "unsaved_sweep = { scope = country  effect = { every_province = { } } }"
    await editor.open("systems/new.bsm", system)
    assert "unsaved_sweep" in (await ask(editor, "bsm/costPage")).html
    await editor.replace("systems/new.bsm", "country", "countries")
    with pytest.raises(JsonRpcException, match="until its errors are mended"):
        await ask(editor, "bsm/costPage")


async def test_a_file_opened_in_another_letter_case_is_the_same_file(editor, on_windows):
    if not on_windows:
        pytest.skip("needs --windows")
    editor.write("events/toll.bsm", "")
    await editor.open("EVENTS/Toll.bsm", "toll = { no_such_key = yes }")
    assert list(editor.codes()) == ["EVENTS/Toll.bsm"]
