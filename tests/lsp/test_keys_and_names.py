"""Keyed fields, `let`, formulas with arguments and commands that scripts call."""

import pytest
import pytest_asyncio
from editor import edited
from test_features import ACTION, completions, definition, hover, renamed

SCHEMA = """ware = { fields = { worth = number } }
country = { fields = {
    tariff = { type = number  per = ware  default = 2 }
    partner = { type = country  per = job }
    export = ware
} }
"""


@pytest_asyncio.fixture
async def trading(editor):
    editor.write("schema/trade.bsm", SCHEMA)
    editor.write("setup/trade.bsm", "ware = { salt = { } }\ncountry = { brevia = { tariff = { salt = 1 } } }")
    editor.write("formulas/trade.bsm", "duty = { scope = country  value = tariff($WARE$) }")
    editor.write("commands/trade.bsm", "embargo = { params = { target = country  fine = number } }")
    return editor


@pytest.mark.parametrize(
    ("statements", "offered", "withheld"),
    [
        ("|", "set_tariff let try_command", "can_command has_ally"),
        ("if = { limit = { | } }", "let can_command has_ally tariff", "try_command"),
        ("add_gold = { | }", "let pow sqrt", "try_command"),
        ("add_gold = tariff(|)", "export root", "gold farmer"),
        ("add_gold = tariff(root.ex|)", "export", "gold root"),
        ("set_tariff(ware:|) = 1", "salt", "brevia"),
        ("set_partner(|) = this", "farmer", "gold"),
        ("add_gold = partner(farmer).|", "gold tariff", "grain"),
        ("add_gold = tariff(partner(scope:a.b).|)", "export", "gold"),
        ("capital = { every_resident = { set_size = prev.prev.| } }", "gold", "grain"),
        ("let = { seat = capital }  add_gold = scope:seat.|", "grain", "gold"),
        ("try_command = { type = | }", "embargo", "gold"),
        ("try_command = { type = embargo  | }", "target fine", "gold"),
    ],
)
async def test_completion(trading, statements, offered, withheld):
    items = await completions(trading, "actions/a.bsm", ACTION % statements)
    assert set(offered.split()) <= set(items)
    assert not set(withheld.split()) & set(items)


async def test_completion_replaces_only_the_key(trading):
    items = await completions(trading, "actions/a.bsm", ACTION % "add_gold = root.tariff(ex|)")
    text = edited(trading.text("actions/a.bsm"), [items["export"].text_edit])
    assert text == ACTION % "add_gold = root.tariff(export)"


async def test_completion_of_keys_in_the_setup(trading):
    items = await completions(trading, "setup/a.bsm", "country = { teal = { tariff = { | } } }")
    assert set(items) == {"salt"}


async def test_hover_and_definition(trading):
    name = "actions/a.bsm"
    call = "try_command = { type = embargo  target = this  fine = scope:due }"
    await trading.open(name, ACTION % ("\nlet = { due = tariff(export) }\n" + call))
    assert (await hover(trading, name, "tar|iff")).startswith(
        "field `tariff` of `country`: `number`, per `ware`, default `2`"
    )
    assert await definition(trading, name, "(exp|ort)") == ["schema/trade.bsm:5"]
    assert await definition(trading, name, "scope:d|ue") == ["actions/a.bsm:2"]
    assert await definition(trading, name, "emb|argo") == ["commands/trade.bsm:1"]
    assert "commands/trade.bsm:1" in await definition(trading, name, "fi|ne")


async def test_rename_reaches_keys_and_arguments(trading):
    name = "actions/a.bsm"
    text = ACTION % "add_tariff(ware:salt) = { duty = { WARE = export } }  set_gold = tariff(export)"
    await trading.open(name, text)
    assert (await renamed(trading, name, "(exp|ort)", "staple"))[name] == text.replace("export", "staple")
    changed = await renamed(trading, name, "ware:sa|lt", "spice")
    assert changed[name] == text.replace("salt", "spice")
    assert "salt" not in changed["setup/trade.bsm"]
    changed = await renamed(trading, name, "add_tar|iff", "toll")
    assert set(changed) == {name, "schema/trade.bsm", "setup/trade.bsm", "formulas/trade.bsm"}
    assert not any("tariff" in text for text in changed.values())
