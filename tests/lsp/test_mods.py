"""The editor in a mod of an existing game."""

import pytest
import pytest_asyncio
from editor import edited
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from realm import WORDS, install, texts
from test_diagnostics import fixes
from test_features import completions, definition, hover, references, renamed

EVENTS = "events/toll.txt"
TEXTS = "localization/english/toll_l_english.yml"
MOD = {
    "common/traits/toll.txt": "# Takes tolls.\ntoll_keeper = { category = fame }\n",
    "common/script_values/toll.txt": "toll_rate = { value = 2 }\n",
    "common/scripted_effects/toll.txt": "# Pays up.\n"
    "toll_pay = { add_gold = $SUM$  set_variable = $MARK|toll_paid$ }\n"
    "toll_hold = { add_control = 1 }\n",
    EVENTS: """namespace = toll
@fee = 3
toll.1 = {
    type = character_event
    title = toll.1.t
    trigger = { has_trait = toll_keeper  has_variable = toll_seen }
    immediate = {
        primary_title = { save_scope_as = toll_road  toll_hold = yes }
        set_variable = { name = toll_seen  value = toll_rate }
        add_character_flag = toll_warned
        toll_pay = { SUM = @fee  MARK = toll_seen }
        scope:toll_road.holder = { trigger_event = toll.2 }
    }
}
toll.2 = { type = character_event  title = toll.1.t  immediate = { toll_pay = { SUM = toll_rate } } }
""",
    TEXTS: texts(
        [
            ("toll.1.t", "The toll_rate is [ROOT.ScriptValue('toll_rate')] on [toll_road.GetName]"),
            ("trait_toll_keeper", "Keeper"),
            ("trait_toll_keeper_desc", "A $trait_toll_keeper$"),
        ]
    ),
    "gui/toll.gui": "window = { name = toll_rate  text = toll.1.t  size = \"[X.Var('toll_seen')]\" }\n",
}
EVENT = "namespace = new\nnew.1 = { type = character_event  %s }"
EFFECTS = EVENT % "immediate = { %s }"


@pytest_asyncio.fixture
async def editor(unstarted):
    install(unstarted, MOD)
    await unstarted.start()
    return unstarted


PLACES = [
    (EFFECTS % "|", "add_gold toll_pay every_vassal if liege scope:", "add_control toll_hold gold"),
    (EFFECTS % "primary_title = { add_| }", "add_control", "add_gold"),
    (EFFECTS % "every_vassal = { | }", "limit add_gold", "gold"),
    (EFFECTS % "if = { limit = { | } }", "gold has_trait toll_rate OR", "tier add_gold toll_pay"),
    (EFFECTS % "add_opinion = { | }", "target years", "add_gold toll_pay"),
    (EFFECTS % "add_opinion = { years = 1  | }", "target", "years"),
    (EFFECTS % "add_trait = |", "toll_keeper bold_one", "toll_rate yes"),
    (EFFECTS % "add_trait = b|", "bold_one", "toll_keeper"),
    (EFFECTS % "add_gold = |", "toll_rate small_sum gold", "toll_keeper tier"),
    (EFFECTS % "add_gold = primary_title.|", "tier holder", "gold liege"),
    (EFFECTS % "primary_title.|", "holder", "tier liege"),
    (EFFECTS % "save_scope_as = here  scope:|", "here toll_road", "toll_seen"),
    (EFFECTS % "add_gold = var:toll|", "toll_seen", "toll_road toll_warned"),
    (EFFECTS % "change_variable = { name = | }", "toll_seen", "toll_warned"),
    (EFFECTS % "toll_pay = { | }", "SUM MARK", "add_gold"),
    (EFFECTS % "trigger_event = toll.|", "toll.1 toll.2", "toll.1.t"),
    (EFFECTS % "custom_tooltip = to|", "toll.1.t", "toll_rate"),
    (EVENT % "trigger = { has_character_flag = | }", "toll_warned", "toll_seen"),
    (EVENT % "|", "title trigger immediate", "add_gold category"),
    ("@toll = 2\n" + EFFECTS % "add_gold = @|", "@toll", "@fee"),
]


async def test_completion_fits_the_place(editor):
    wrong = {}
    for marked, offered, withheld in PLACES:
        items = set(await completions(editor, "events/new.txt", marked))
        if misfits := set(offered.split()) - items | set(withheld.split()) & items:
            wrong[marked] = misfits
    assert wrong == {}


async def test_a_text_is_completed_after_the_dollar_that_opens_it(editor):
    async def offered(text):
        return set(await completions(editor, "localization/english/new_l_english.yml", texts([("a", text)])))

    assert await offered("See $trait_toll|") == {"trait_toll_keeper", "trait_toll_keeper_desc"}
    assert {"toll.1.t", "court.0.t"} <= await offered("$a$ and $|$")
    assert (
        await offered("See trait_toll|") == await offered("$a$trait|") == await offered("5$ or t|") == set()
    )


async def test_a_half_typed_word_is_not_offered_later(editor):
    await editor.open("events/new.txt", EFFECTS % "every_zeb = { }")
    assert "every_zeb" not in await completions(editor, "events/new.txt", EFFECTS % "every_|")


async def test_hover(editor):
    here = "Scope: a character, because of `character_event`"
    assert await hover(editor, "common/scripted_effects/toll.txt", "add_g|old") == (
        "effect `add_gold`\n\nadds \\*gold\\* to a character\n\nWorks in a character\n\n"
        "Scope: that of whatever runs `toll_pay`"
    )
    assert await hover(editor, EVENTS, "has_trait = toll_k|eeper") == (
        f"`toll_keeper` of `common/traits`\n\n“Keeper”\n\nTakes tolls.\n\n{here}"
    )
    assert (await hover(editor, EVENTS, "title = toll.1|.t")).startswith("text `toll.1.t`\n\n“The toll")
    assert (
        "Pays up.\n\nWorks in a character, because of `add_gold`\n\nParameters: `SUM`, `MARK` (optional)"
        in (await hover(editor, EVENTS, "toll_|pay"))
    )
    assert "saved scope `toll_road`\n\nIt is a landed\\_title" in await hover(
        editor, EVENTS, "sco|pe:toll_road"
    )
    assert "Scope: a character, where `holder` leads" in await hover(editor, EVENTS, "trigger_e|vent")
    assert "constant `fee` = `3`" in await hover(editor, EVENTS, "SUM = @f|ee")


async def test_inlay_hints_give_each_change_of_scope(editor):
    params = types.InlayHintParams(editor.document(EVENTS), editor.whole(EVENTS))
    hints = await editor.client.text_document_inlay_hint_async(params)
    assert [(hint.position.line + 1, hint.label) for hint in hints if hint.kind] == [
        (6, "character"),
        (7, "character"),
        (8, "landed_title"),
        (12, "character"),
        (15, "character"),
    ]


async def test_definition_and_references(editor):
    assert await definition(editor, EVENTS, "toll_k|eeper") == ["common/traits/toll.txt:2"]
    assert await definition(editor, EVENTS, "title = toll.|1.t") == [f"{TEXTS}:2"]
    assert await definition(editor, TEXTS, "[toll_r|oad") == [f"{EVENTS}:8"]
    assert await definition(editor, "gui/toll.gui", "toll_s|een") == [f"{EVENTS}:9", f"{EVENTS}:11"]
    assert sorted(await references(editor, "common/script_values/toll.txt", "|toll_rate")) == [
        f"{EVENTS}:15",
        f"{EVENTS}:9",
        f"{TEXTS}:2",
    ]
    await editor.open("events/new.txt", EFFECTS % "add_trait = calm_one")
    [place] = await definition(editor, "events/new.txt", "calm_|one")
    assert place.endswith("ck3/game/common/traits/00.txt:2")


async def test_rename_changes_every_use(editor):
    for name, marked, old, new, kept in [
        (EVENTS, "value = toll_|rate", "toll_rate", "road_due", ["The toll_rate", "name = toll_rate"]),
        (EVENTS, "toll_k|eeper", "toll_keeper", "warden", []),
        (EVENTS, "MARK = toll_s|een", "toll_seen", "noticed", []),
        (EVENTS, "toll_r|oad", "toll_road", "highway", []),
        (EVENTS, "toll_w|arned", "toll_warned", "told", []),
        (EVENTS, "@f|ee", "fee", "price", []),
        (EVENTS, "= toll.|2", "toll.2", "toll.7", []),
        (TEXTS, "toll.|1.t", "toll.1.t", "toll_title", []),
    ]:
        expected = {file: editor.text(file).replace(old, new) for file in MOD if old in editor.text(file)}
        for words in kept:
            expected = {file: text.replace(words.replace(old, new), words) for file, text in expected.items()}
        changed = {file: text for file, text in expected.items() if text != editor.text(file)}
        assert await renamed(editor, name, marked, new) == changed


async def test_rename_leaves_namesakes(editor):
    script = EFFECTS % (
        "set_variable = { name = toll_warned  value = toll_rate }  set_global_variable = toll_warned  "
        "add_character_flag = toll_warned  add_gold = var:toll_warned  add_gold = global_var:toll_warned"
    )
    await editor.open("events/new.txt", script)
    assert await renamed(editor, "events/new.txt", "= var:toll_|warned", "x_y") == {
        "events/new.txt": script.replace("name = toll_warned", "name = x_y").replace(
            " var:toll_warned", " var:x_y"
        )
    }


@pytest.mark.parametrize(
    ("name", "text", "marked", "reason"),
    [
        (
            "events/b.txt",
            EFFECTS % "set_variable = toll_rate",
            "value = toll_|rate",
            "several things are called",
        ),
        ("events/b.txt", EFFECTS % "add_gold = Toll_Rate", "value = toll_|rate", "Toll_Rate"),
        ("events/b.txt", EFFECTS % "toll_pay = { SUM = toll_keeper_sum }", "toll_k|eeper", "may make"),
        (
            "common/scripted_effects/b.txt",
            "b = { add_gold = toll_$WHAT$ }  c = { b = { WHAT = rate } }",
            "value = toll_|rate",
            "put together from arguments at common/scripted_effects/b.txt:1",
        ),
        (
            "common/scripted_effects/b.txt",
            "b = { add_trait = $T$  set_variable = had_$T$ }  c = { b = { T = toll_keeper } }",
            "toll_k|eeper",
            "makes other names",
        ),
        ("gui/b.gui", "a = { b = \"[V(Concatenate('toll_', X))]\" }", "toll_s|een", "may be put together"),
        ("gfx/icons/toll_keeper.dds", "", "toll_k|eeper", "may find .*toll_keeper.dds"),
        ("music/b.asset", "when = toll_pay", "toll_|pay", "which bsm does not read"),
        ("events/b.txt", "", "has_t|rait", "not a name that this project gives"),
    ],
)
async def test_a_rename_that_could_be_wrong_is_refused(unstarted, name, text, marked, reason):
    install(unstarted, MOD | {name: text})
    await unstarted.start()
    with pytest.raises(JsonRpcException, match=reason):
        await renamed(unstarted, EVENTS, marked, "fresh_name")


async def test_names_that_the_game_knows_or_needs_are_kept(editor):
    await editor.open("events/new.txt", EFFECTS % "save_scope_as = host_1  add_trait = calm_one")
    for name, marked, new, reason in [
        ("events/new.txt", "ho|st", "guest", "game's own files have the word"),
        ("events/new.txt", "calm_|one", "still", "not a name that this project gives"),
        (TEXTS, "trait_toll_k|eeper", "other", "rename that, and its texts go with it"),
        (TEXTS, "trait_toll_keeper_d|esc", "other", "nothing names the text"),
        (EVENTS, "= toll.|2", "road.2", "must be `toll.` and a number"),
        (EVENTS, "toll_s|een", "toll_road", "already has the word"),
    ]:
        with pytest.raises(JsonRpcException, match=reason):
            await renamed(editor, name, marked, new)


MODIFIERS = [f"{word}_gain" for word in ["gold", "fame", "piety", "dread", "levy", "tax"]]


@pytest.mark.parametrize(
    ("files", "name", "marked"),
    [
        (
            {"gui/toll.gfx": "GFX_toll_keeper_icon = { frames = 1 }"},
            "gui/toll.gfx",
            "GFX_toll_k|eeper_icon",
        ),
        (
            {
                "../ck3/game/common/modifier_definition_formats/00.txt": "".join(
                    f"{modifier} = {{ decimals = 1 }}\n" for modifier in MODIFIERS
                ),
                "../logs/modifiers.log": "".join(
                    f"Tag: {name}\nUse areas: character\n\n" for name in MODIFIERS
                ),
                "common/modifier_definition_formats/toll.txt": "toll_keeper_gain = { decimals = 1 }",
            },
            "common/modifier_definition_formats/toll.txt",
            "toll_keeper_g|ain",
        ),
    ],
    ids=["sprite", "modifier"],
)
async def test_a_name_that_the_game_makes_of_a_key_is_kept(unstarted, files, name, marked):
    install(unstarted, MOD | files)
    await unstarted.start()
    with pytest.raises(JsonRpcException, match="may make this name of `toll_keeper` of common/traits"):
        await renamed(unstarted, name, marked, "fresh_name")


async def test_a_text_with_a_usual_ending_goes_with_its_key_though_a_script_names_it(unstarted):
    more = "localization/english/more_l_english.yml"
    script = EFFECTS % "custom_tooltip = toll_keeper_desc  custom_tooltip = toll_keeper_hint"
    words = texts([("toll_keeper_desc", "Keeps"), ("toll_keeper_hint", "Pay")])
    perks = [f"{word}_perk" for word in WORDS.split()]
    game = {
        "../ck3/game/common/perks/00.txt": "".join(f"{perk} = {{ }}\n" for perk in perks),
        "../ck3/game/localization/english/b_l_english.yml": texts([(f"{perk}_desc", "A") for perk in perks]),
    }
    install(unstarted, MOD | game | {"events/new.txt": script, more: words})
    await unstarted.start()
    changed = await renamed(unstarted, EVENTS, "toll_k|eeper", "warden")
    for name in ["events/new.txt", more]:
        assert changed[name] == unstarted.text(name).replace("toll_keeper_desc", "warden_desc")


async def test_the_server_keeps_what_it_learns_in_the_cache(editor, tmp_path):
    assert len(list((tmp_path / "home" / "cache").glob("*.learnt"))) == 1


async def test_a_constant_that_all_files_share_is_renamed_in_all(unstarted):
    editor = unstarted
    files = {
        "common/scripted_variables/a.txt": "@toll = 5",
        "common/buildings/a.txt": "hut = { cost = @toll  upkeep = @[ toll / 2 ] }",
        "localisation/english/a_l_english.yml": texts([("hut", "Costs $@toll$")]),
    }
    for name, text in (files | {"common/buildings/b.txt": "@toll = 1\nshed = { cost = @toll }"}).items():
        editor.write(name, text)
    await editor.start(game="stellaris")
    assert await renamed(editor, "common/buildings/a.txt", "@to|ll", "due") == {
        name: editor.text(name).replace("toll", "due") for name in files
    }


@pytest.mark.parametrize(
    ("name", "text"), [("lint.bsm", "game = vic3"), (".metadata/metadata.json", '{"game_id": "victoria3"}')]
)
async def test_a_mods_own_game_beats_the_editors_setting(unstarted, name, text):
    editor = unstarted
    editor.write(name, text)
    editor.write(
        "common/on_actions/a.txt", "\ufeffon_monthly_pulse_state = { effect = { every_state = { } } }"
    )
    await editor.start(game="ck3")
    assert editor.codes() == {"common/on_actions/a.txt": ["repeated-scan"]}


async def test_texts_and_the_interface_get_diagnostics_and_no_formatting(editor):
    assert editor.problems() == {}
    await editor.open(TEXTS)
    await editor.replace(TEXTS, '"Keeper"', '"Keeper')
    await editor.open("gui/toll.gui")
    await editor.replace("gui/toll.gui", " }", "")
    assert editor.codes() == {TEXTS: ["syntax"], "gui/toll.gui": ["syntax"]}
    await editor.replace(TEXTS, '"Keeper', '"Keeper"')
    await editor.open("../loose_l_english.yml", texts([("a", "b {")]))
    assert list(editor.codes()) == ["gui/toll.gui"]
    params = types.DocumentFormattingParams(editor.document(TEXTS), types.FormattingOptions(4, True))
    assert not await editor.client.text_document_formatting_async(params)


async def test_a_finding_is_shown_at_each_of_its_places_and_a_missing_text_can_be_added(editor):
    await editor.open(
        "events/a.txt", "\ufeffnamespace = a\na.1 = { type = character_event  title = toll.3.name }"
    )
    await editor.open("events/new.txt", "\ufeff" + EVENT % "title = toll.3.name")
    assert editor.problems() == {
        name: [("missing-text", "toll.3.name")] for name in ["events/a.txt", "events/new.txt"]
    }
    offered = await fixes(editor, "events/new.txt", changed=TEXTS)
    lines = editor.text(TEXTS).split("\n")
    assert offered["Add the english text `toll.3.name`"].split("\n") == [
        *lines[:2],
        ' toll.3.name: ""',
        *lines[2:],
    ]


async def test_a_byte_order_mark_that_the_editor_hides_is_neither_missed_nor_doubled(editor):
    name = "common/script_values/toll.txt"
    await editor.open(name, "toll_rate={value=toll_rtae}")
    assert editor.problems() == {name: [("unknown-name", "toll_rtae")]}
    params = types.DocumentFormattingParams(editor.document(name), types.FormattingOptions(4, True))
    edits = await editor.client.text_document_formatting_async(params)
    assert edited(editor.text(name), edits) == "toll_rate = { value = toll_rtae }\n"


async def test_each_of_a_files_many_missing_texts_is_marked(editor):
    keys = [f"toll.{word}.title" for word in ["north", "south", "east", "west", "middle"]]
    await editor.open(
        "events/new.txt", "\ufeff" + EFFECTS % " ".join(f"custom_tooltip = {key}" for key in keys)
    )
    assert editor.problems() == {"events/new.txt": [("missing-text", key) for key in keys]}
