import pytest
from editor import edited
from lsprotocol import types
from pygls.exceptions import JsonRpcException

ACTION = "a = { scope = country  every = 30  effect = { %s } }"


async def completions(editor, name, marked):
    await editor.open(name, marked.replace("|", ""))
    found = await editor.client.text_document_completion_async(
        types.CompletionParams(*editor.place(name, marked))
    )
    return {item.label: item for item in getattr(found, "items", found)}


async def hover(editor, name, marked):
    found = await editor.client.text_document_hover_async(types.HoverParams(*editor.place(name, marked)))
    return found and found.contents.value


async def definition(editor, name, marked):
    params = types.DefinitionParams(*editor.place(name, marked))
    return editor.places(await editor.client.text_document_definition_async(params))


async def references(editor, name, marked):
    params = types.ReferenceParams(types.ReferenceContext(False), *editor.place(name, marked))
    return editor.places(await editor.client.text_document_references_async(params))


async def renamed(editor, name, marked, new_name):
    params = types.RenameParams(*editor.place(name, marked), new_name)
    return editor.applied(await editor.client.text_document_rename_async(params))


@pytest.mark.parametrize(
    ("marked", "offered", "withheld"),
    [
        (ACTION % "|", "add_gold pay every_owned_province if", "add_grain starve at_peace any_ally"),
        (ACTION % "capital = { add_g| }", "add_grain add_guilds", "add_gold"),
        (ACTION % "if = { limit = { | } }", "gold at_peace any_ally OR", "add_gold pay every_ally"),
        (ACTION % "every_ally = { | }", "limit max add_gold", "order_by"),
        (ACTION % "add_gold = { | }", "multiply every_ally", "add_gold random_ally"),
        (ACTION % "add_gold = |", "tax_income debt capital", "wages yes add_gold"),
        (ACTION % "add_gold = capital.|", "grain appetite owner", "debt root"),
        (ACTION % "add_gold = root.capital.owner.de|", "debt", "grain"),
        (ACTION % "if = { limit = { scope:prize.| } }", "grain port", "gold"),
        (ACTION % "set_enemy = country:|", "brevia", "brev"),
        (ACTION % "random_pop = { set_job = | }", "farmer artisan", "tax_income"),
        (ACTION % "trigger_event = war.|", "war.1 treasury.1", "famine.1 monthly_budget"),
        ("@price = 2\n" + ACTION % "add_gold = @|", "@price", "debt"),
        ("a = { scope = country  events = { | } }", "war.1", "trigger"),
        ("a = { scope = | }", "country pop", "gold"),
        ("a = { | }", "scope every effect on", "add_gold immediate"),
        (ACTION % "# add_|\n", "", "add_gold"),
        (ACTION % 'log = "add_|"', "", "add_gold"),
    ],
)
async def test_completion_knows_scope_and_role(editor, marked, offered, withheld):
    items = await completions(editor, "actions/a.bsm", marked)
    assert set(offered.split()) <= set(items)
    assert not set(withheld.split()) & set(items)


@pytest.mark.parametrize(
    ("name", "marked", "offered", "withheld"),
    [
        ("setup/a.bsm", "country = { teal = { | } }", "gold ally", "grain add_gold"),
        ("setup/a.bsm", "country = { teal = { capital = | } }", "brev", "brevia root"),
        ("tests/a.bsm", "t = { | }", "advance expect", "every"),
        ("tests/a.bsm", "t = { expect = { country:brevia = { | } } }", "at_peace", "pay"),
        ("conditions/a.bsm", "c = { scope = pop  | }", "size job", "gold"),
    ],
)
async def test_completion_in_other_folders(editor, name, marked, offered, withheld):
    items = await completions(editor, name, marked)
    assert set(offered.split()) <= set(items)
    assert not set(withheld.split()) & set(items)


async def test_completion_replaces_only_the_last_part_of_a_path(editor):
    items = await completions(editor, "actions/a.bsm", ACTION % "add_gold = capital.gr|")
    assert (
        edited(editor.text("actions/a.bsm"), [items["grain"].text_edit])
        == ACTION % "add_gold = capital.grain"
    )


async def test_hover(editor):
    assert await hover(editor, "actions/economy.bsm", "tax_|income") == (
        "formula `tax_income`: `number`, on `country`\n\nWhat a country collects in a month.\n\n"
        "Cost: 525 members a run\n\nScope: this is `country`, root is `country`"
    )
    assert await hover(editor, "effects/war.bsm", "{ se|t_enemy = prev") == (
        "field `enemy` of `country`: `country`\n\nempty in peace\n\n"
        "Scope: this is `country`, root is `country`, prev is `country`\n\n"
        "Scope: this is `country`, root is `world`, prev is `country`"
    )
    assert "every 30 days: 105,200 members a run, 3,507 a day" in await hover(
        editor, "hooks/census.bsm", "|census ="
    )
    assert "constant `road_cost` = `50`" in await hover(editor, "commands/rule.bsm", "COST = @ro|ad_cost")
    assert await hover(editor, "hooks/census.bsm", "Hooks r|un") is None


async def test_an_authors_text_stays_text_in_a_hover(editor):
    comment = "# # `![a](http://b)` <i>_c_ &lt; www.d\n# 1. e\n"
    await editor.open("effects/e.bsm", comment + 'a`b`*c* = { }\n@text = "`\n\n<b>"')
    assert (await hover(editor, "effects/e.bsm", "a`|b")).startswith(
        "effect ``` a`b`*c* ```, on `world`\n\n"
        r"\# \`!\[a](http\://b)\` \<i>\_c\_ \&lt; www\.d"
        "\n1\\. e\n\n"
    )
    assert "\n" not in await hover(editor, "effects/e.bsm", "@t|ext")


async def test_inlay_hints_give_each_entry_points_cost(editor):
    name = "systems/migration.bsm"
    await editor.open(name)
    await editor.replace(name, "every = 10", "every = 20")
    params = types.InlayHintParams(editor.document(name), editor.whole(name))
    hints = await editor.client.text_document_inlay_hint_async(params)
    assert [(hint.position.line + 1, hint.label) for hint in hints[:2]] == [
        (3, "every day: no scans"),
        (9, "5,000 runs every 20 days: 8 members a run, 2,000 a day"),
    ]


async def test_definition(editor):
    assert await definition(editor, "formulas/economy.bsm", "add = trade_|bonus") == [
        "mods/guilds/formulas/guilds.bsm:2"
    ]
    assert await definition(editor, "mods/guilds/events/guilds.bsm", "{ monthly_|budget }\n") == [
        "actions/economy.bsm:2"
    ]
    assert await definition(editor, "mods/guilds/events/guilds.bsm", "|add_guilds") == [
        "mods/guilds/schema/guilds.bsm:2"
    ]
    assert await definition(editor, "actions/economy.bsm", "AMOUNT = army_|upkeep") == [
        "formulas/economy.bsm:22"
    ]
    assert await definition(editor, "setup/countries.bsm", "capital = d|un") == ["setup/provinces.bsm:16"]
    assert await definition(editor, "events/famine.bsm", "COST = @relief|_cost") == ["events/famine.bsm:3"]


async def test_references_cross_mods_and_tell_tables_apart(editor):
    await editor.open("mods/careless/actions/crown.bsm")
    found = await references(editor, "schema/world.bsm", "|debt = number")
    assert {"effects/economy.bsm:7", "setup/countries.bsm:11", "mods/careless/actions/crown.bsm:19"} <= set(
        found
    )
    assert await references(editor, "schema/world.bsm", "|people = int\n        capital") == [
        "effects/people.bsm:6",
        "effects/people.bsm:9",
        "effects/people.bsm:11",
    ]


@pytest.mark.parametrize(
    ("name", "marked", "old"),
    [
        ("schema/world.bsm", "|tax_rate", "tax_rate"),
        ("schema/world.bsm", "|owned_province", "owned_province"),
        ("formulas/economy.bsm", "|army_upkeep", "army_upkeep"),
        ("formulas/economy.bsm", "add = |trade_bonus", "trade_bonus"),
        ("setup/countries.bsm", "|brevia =", "brevia"),
        ("events/war.bsm", "id = |war.2", "war.2"),
        ("commands/rule.bsm", "@|regiment_cost", "regiment_cost"),
    ],
)
async def test_rename_leaves_no_trace_of_the_old_name(editor, name, marked, old):
    await editor.open("mods/careless/mod.bsm")
    scripts = [str(path.relative_to(editor.root)) for path in editor.root.rglob("*.bsm")]
    expected = {name: editor.text(name).replace(old, "fresh") for name in scripts if old in editor.text(name)}
    expected = {name: text.replace("old_fresh", "old_trade_bonus") for name, text in expected.items()}
    assert await renamed(editor, name, marked, "fresh") == expected


@pytest.mark.parametrize(
    ("marked", "new_name", "reason"),
    [
        ("|wages", "two words", "not a name"),
        ("|wages", "tax_income", "already a formula"),
        ("|wages", "savings", "would cause an error"),
        ("|multiply", "times", "not a name that this project gives"),
    ],
)
async def test_a_rename_that_would_break_something_is_refused(editor, marked, new_name, reason):
    with pytest.raises(JsonRpcException, match=reason):
        await renamed(editor, "formulas/economy.bsm", marked, new_name)
    await editor.settle()
    assert editor.problems() == {}


async def test_symbols(editor):
    params = types.DocumentSymbolParams(editor.document("schema/world.bsm"))
    outline = {
        symbol.name: symbol for symbol in await editor.client.text_document_document_symbol_async(params)
    }
    assert list(outline) == ["enums", "world", "country", "province", "pop"]
    assert [field.name for field in outline["world"].children] == [
        "weather",
        "people",
        "famine_deaths",
        "conquests",
    ]
    found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("GUILD"))
    assert {symbol.name for symbol in found} == {"guilds", "guilds.1", "wants_guild"}


async def test_formatting(editor):
    async def formatted(text):
        await editor.open("hooks/h.bsm", text)
        params = types.DocumentFormattingParams(
            editor.document("hooks/h.bsm"), types.FormattingOptions(4, True)
        )
        return edited(text, await editor.client.text_document_formatting_async(params))

    assert await formatted("\ufeffh={#😀\r\nevery=2}") == "\ufeffh = { #😀\r\n    every = 2\r\n}\r\n"
    assert await formatted("h={") == "h={"


async def test_semantic_tokens(editor):
    await editor.open(
        "effects/e.bsm", '@n = 1 # é\ne = { scope = country  log = "a\n😀"  add_gold = capital.grain }'
    )
    params = types.SemanticTokensParams(editor.document("effects/e.bsm"))
    data = (await editor.client.text_document_semantic_tokens_full_async(params)).data
    legend = editor.server.capabilities.semantic_tokens_provider.legend.token_types
    line, column, tokens = 0, 0, []
    for down, right, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, right + (0 if down else column)
        span = types.Range(types.Position(line, column), types.Position(line, column + length))
        tokens.append(f"{editor.text_at('effects/e.bsm', span)}/{legend[kind]}")
    assert " ".join(token for token in tokens if token != "=/operator") == (
        '@n/macro 1/number # é/comment e/function country/type log/keyword "a/string 😀"/string '
        "add_/keyword gold/property capital/property grain/property"
    )


async def test_features_in_a_mod_of_an_existing_game(unstarted):
    editor = unstarted
    editor.write("common/scripted_effects/e.txt", "# Pays up.\nmy_pay = { add_gold = 1 }")
    editor.write("common/traits/t.txt", "odd = { on_gain = { my_pay = yes } }")
    editor.write("common/on_action/a.txt", "yearly_global_pulse = { effect = { my_pay = yes } }")
    await editor.start(game="ck3")
    assert "my_pay" in await completions(editor, "events/e.txt", "my.1 = { immediate = { my_| } }")
    assert "Pays up." in await hover(editor, "common/traits/t.txt", "my_|pay")
    assert await definition(editor, "common/on_action/a.txt", "my_|pay") == [
        "common/scripted_effects/e.txt:2"
    ]
    assert len(await renamed(editor, "common/on_action/a.txt", "my_|pay", "my_fee")) == 3
    with pytest.raises(JsonRpcException, match="not a name that this project gives"):
        await renamed(editor, "common/on_action/a.txt", "|yearly", "mine")
