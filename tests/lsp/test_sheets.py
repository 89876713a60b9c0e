from lsprotocol import types
from test_features import definition, renamed

SHEET = "setup/more/town.csv"
RULES = "actions/a.bsm"


async def started(editor):
    editor.write("project.bsm", "name = Towns")
    editor.write(
        "schema/s.bsm", "enums = { land = { plain hill } } town = { fields = { land = land  road = town } }"
    )
    editor.write(SHEET, 'ID;Land;Road\r\nash;HILL;"elm"\r\nelm;;\r\n')
    editor.write(RULES, "a = { every = 1  effect = { town:elm = { set_land = hill } } }")
    await editor.start()
    return editor


async def test_a_row_is_found_in_its_sheet(unstarted):
    editor = await started(unstarted)
    assert await definition(editor, RULES, "town:e|lm") == [f"{SHEET}:3"]
    await editor.open(SHEET)
    assert await definition(editor, SHEET, '"e|lm"') == [f"{SHEET}:3"]
    assert await definition(editor, SHEET, "La|nd") == ["schema/s.bsm:1"]


async def test_a_rename_reaches_cells_in_any_case(unstarted):
    editor = await started(unstarted)
    assert (await renamed(editor, RULES, "= hi|ll", "fell"))[SHEET].split()[1] == 'ash;fell;"elm"'


async def test_a_saved_sheet_is_checked_and_never_formatted(unstarted):
    editor = await started(unstarted)
    editor.write(SHEET, "id,  road\nelm,ekm\n")
    await editor.changed_on_disk(SHEET, types.FileChangeType.Changed)
    assert editor.problems() == {SHEET: [("unknown-name", "ekm")]}
    await editor.open(SHEET)
    params = types.DocumentFormattingParams(editor.document(SHEET), types.FormattingOptions(4, True))
    assert not await editor.client.text_document_formatting_async(params)
