import asyncio

from lsprotocol import types

ECONOMY = "actions/economy.bsm"


class Watched(dict):
    """A client's diagnostics, which puts each report on one file in a queue."""

    def __init__(self, known, uri, queue):
        super().__init__(known)
        self.uri, self.queue = uri, queue

    def __setitem__(self, uri, diagnostics):
        super().__setitem__(uri, diagnostics)
        if uri == self.uri:
            self.queue.put_nowait(diagnostics)


async def fixes(editor, name, only=None, changed=None):
    actions = await editor.client.text_document_code_action_async(
        types.CodeActionParams(editor.document(name), editor.whole(name), types.CodeActionContext([], only))
    )
    return {action.title: editor.applied(action.edit).get(changed or name) for action in actions}


async def test_loading_is_shown_and_files_are_watched(editor):
    [progress] = editor.client.progress_reports.values()
    assert [report.kind for report in progress] == ["begin", "end"]
    assert editor.requests[0].registrations[0].method == "workspace/didChangeWatchedFiles"
    assert editor.problems() == {}


async def test_unsaved_text_is_checked_at_utf16_positions(editor):
    await editor.open(ECONOMY)
    await editor.replace(ECONOMY, "add_gold =", 'log = "é😀"  add_gold =')
    await editor.replace(ECONOMY, "add_gold", "add_glod")
    assert editor.problems() == {ECONOMY: [("unknown-name", "add_glod")]}
    await editor.close(ECONOMY)
    assert editor.problems() == {}


async def test_an_edit_is_reported_in_other_files(editor):
    editor.write("hooks/bom.bsm", "\ufeffh = { every = 30  effect = { count_people = yes } }")
    await editor.changed_on_disk("hooks/bom.bsm", types.FileChangeType.Created)
    await editor.open("effects/people.bsm")
    await editor.replace("effects/people.bsm", "count_people", "count_heads")
    assert editor.problems() == {
        "actions/land.bsm": [("unknown-name", "count_people")],
        "hooks/bom.bsm": [("unknown-name", "count_people")],
        "hooks/census.bsm": [("unknown-name", "count_people")],
    }
    await editor.replace("effects/people.bsm", "count_heads", "count_people")
    assert editor.problems() == {}


async def test_files_that_come_change_and_go_on_disk(editor):
    editor.write("hooks/new.bsm", "h = { effect = { every_pop = { add_savings = 1 } } }")
    await editor.changed_on_disk("hooks/new.bsm", types.FileChangeType.Created)
    assert editor.problems() == {"hooks/new.bsm": [("step-scan", "every_pop")]}
    editor.write("hooks/new.bsm", "h = { oops = 1 }")
    await editor.changed_on_disk("hooks/new.bsm", types.FileChangeType.Changed)
    assert editor.problems() == {"hooks/new.bsm": [("unknown-name", "oops")]}
    (editor.root / "hooks/new.bsm").unlink()
    await editor.changed_on_disk("hooks/new.bsm", types.FileChangeType.Deleted)
    assert editor.problems() == {}


async def test_lint_bsm_is_read(editor):
    await editor.open("hooks/new.bsm", "h = { effect = { every_pop = { add_savings = 1 } } }")
    editor.write("lint.bsm", "rules = { step-scan = error }")
    await editor.changed_on_disk("lint.bsm", types.FileChangeType.Created)
    [found] = editor.client.diagnostics[editor.uri("hooks/new.bsm")]
    assert (found.code, found.severity) == ("step-scan", types.DiagnosticSeverity.Error)


async def test_a_mod_that_the_game_does_not_load_is_checked_with_the_game(editor):
    await editor.open("mods/careless/actions/crown.bsm")
    assert ("step-scan", "every_pop") in editor.problems()["mods/careless/hooks/statistics.bsm"]
    await editor.open(ECONOMY)
    await editor.replace(ECONOMY, "add_gold", "add_glod")
    assert editor.problems()[ECONOMY] == [("unknown-name", "add_glod")]


async def test_quick_fixes(editor):
    text = "a = {\r\n    scope = country  every = 360  effect = {\r\n        %s\r\n    }\r\n}\r\n"
    scan = "every_province = { limit = { owner = root  port = yes }  add_grain = 1 }"
    await editor.open("actions/a.bsm", text % "add_glod = 1")
    assert await fixes(editor, "actions/a.bsm") == {"Change to `add_gold`": text % "add_gold = 1"}
    assert await fixes(editor, "actions/a.bsm", only=["source.organizeImports"]) == {}
    assert await fixes(editor, "actions/a.bsm", only=["refactor", "quickfix"]) != {}
    await editor.replace("actions/a.bsm", "add_glod = 1", scan)
    assert await fixes(editor, "actions/a.bsm") == {
        "Fix this narrower-collection": text
        % "every_owned_province = { limit = { port = yes }  add_grain = 1 }",
        "Allow narrower-collection here": text % f"# bsm: allow(narrower-collection)\r\n        {scan}",
    }


async def test_a_mod_of_an_existing_game(unstarted):
    editor = unstarted
    editor.write("common/on_actions/a.txt", "on_monthly_pulse_state = { effect = { survey = yes } }")
    editor.write("common/scripted_effects/e.txt", "survey = { every_state = { set_variable = seen } }")
    await editor.start(game="vic3")
    assert editor.problems() == {"common/scripted_effects/e.txt": [("repeated-scan", "every_state")]}
    [found] = editor.client.diagnostics[editor.uri("common/scripted_effects/e.txt")]
    assert "common/on_actions/a.txt:1" in editor.places(note.location for note in found.related_information)


async def test_a_project_that_cannot_load_says_why_once_and_recovers(unstarted):
    editor = unstarted
    editor.write("mod.bsm", 'name = "lost"')
    await editor.start()
    await editor.open("hooks/h.bsm", "h = { oops = 1")
    assert ["does not say where its game is" in shown.message for shown in editor.client.messages] == [True]
    assert editor.problems() == {"hooks/h.bsm": [("syntax", "{")]}
    await editor.replace("hooks/h.bsm", "1", "1 }")
    editor.write("../project.bsm", 'name = "found"')
    await editor.changed_on_disk("../project.bsm", types.FileChangeType.Created)
    assert editor.problems() == {"hooks/h.bsm": [("unknown-name", "oops")]}


async def test_in_a_large_project_errors_come_first_and_earlier_warnings_follow_their_text(editor):
    name = "hooks/new.bsm"
    reports = asyncio.Queue()
    editor.client.diagnostics = Watched(editor.client.diagnostics, editor.uri(name), reports)

    async def until_marked(expected):
        while [editor.text_at(name, found.range) for found in await reports.get()] != expected:
            pass

    editor.write("actions/many.bsm", "".join(f"a{n} = {{ }}\n" for n in range(5001)))
    await editor.changed_on_disk("actions/many.bsm", types.FileChangeType.Created)
    await editor.open(name, "h = { effect = { every_pop = { add_savings = 1 } } }")
    await asyncio.wait_for(until_marked(["every_pop"]), 60)
    await editor.replace(name, "h = {", "# Slower.\nh = { every = 30  oops = 1\n")
    assert [editor.text_at(name, found.range) for found in await reports.get()] == ["oops", "every_pop"]
    await asyncio.wait_for(until_marked(["oops"]), 60)
