"""Renames every name of random mods, whose generator knows what each word stands for."""

import random
import re

import pytest
from editor import position_at
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from realm import install

KINDS = ["trait", "value", "effect", "trigger", "variable", "global", "flag", "scope", "text"]
STATEMENTS = [
    "add_trait = <trait>",
    "add_gold = <value>",
    "add_gold = liege.<value>",
    "add_gold = @<constant>",
    "add_gold = @[ <constant> * 2 ]",
    "<effect> = yes",
    "if = { limit = { <trigger> = yes  has_trait = <trait> }  add_gold = var:<variable> }",
    "if = { limit = { <value> > global_var:<global>  has_character_flag = <flag> }  add_gold = 1 }",
    "if = { limit = { has_variable = <variable> }  scope:<scope> = { add_gold = 1 } }",
    "change_variable = { name = <variable>  add = 1 }",
    'custom_tooltip = "<text>"',
    "trigger_event = <event>",
    "trigger_event = { id = <event>  days = 1 }",
    "pass_on = { TRAIT = <trait>  MARK = <variable> }",
    "add_trait = no_such_trait",
    "add_control = 1",
]
CODE = [
    "[X.ScriptValue('<value>')]",
    "[X.Var('<variable>').GetValue]",
    "[<scope>.GetName]",
    "[GetTrait('<trait>')]",
]
MARK = re.compile("«(\\w+):([^»]*)»")


def generate(dice):
    """Each file's text, with every name as `«kind:word»`. A word may be of several kinds."""
    words = [f"w{at}_{dice.choice(['ash', 'elm', 'oak'])}" for at in range(60)]
    names = {kind: dice.sample(words, 2) for kind in KINDS} | {
        "event": ["mine.1", "mine.12"],
        "constant": [words[0]],
    }

    def filled(template):
        return re.sub(r"<(\w+)>", lambda hole: f"«{hole[1]}:{dice.choice(names[hole[1]])}»", template)

    def each(kind, template):
        return "".join(filled(template.replace("%", f"«{kind}:{word}»")) + "\n" for word in names[kind])

    def some(templates, count):
        return " ".join(dice.choices(templates, k=count))

    sets = (
        each("variable", "set_variable = { name = %  value = 1 }")
        + each("global", "set_global_variable = %")
        + each("flag", "add_character_flag = %")
        + each("scope", "save_scope_as = %")
        + each("text", "custom_tooltip = %")
    )
    prose = " ".join(dice.sample(words, 20))
    return {
        "common/traits/m.txt": f"# {prose}\n" + each("trait", "% = { category = fame }"),
        "common/script_values/m.txt": each("value", "% = { value = 1 }"),
        "common/scripted_triggers/m.txt": each("trigger", "% = { gold > <value> }"),
        "common/scripted_effects/m.txt": each("effect", "% = { add_trait = <trait> }")
        + "pass_on = { take_in = { A = $TRAIT$  B = $MARK$ } }\n"
        + "take_in = { add_trait = $A$  set_variable = $B$ }",
        "events/m.txt": "namespace = mine\n"
        + each("constant", "@% = 2")
        + each("event", f"% = {{ type = character_event  immediate = {{\n{sets}{some(STATEMENTS, 14)} }} }}"),
        "gui/m.gui": filled(f'window = {{ visible = "{some(CODE, 1)}" }}'),
        "localization/english/m_l_english.yml": "\ufeffl_english:\n"
        + each("text", f' %: "{prose} {some(CODE, 1)}"')
        + each("trait", ' trait_%: "$<text>$"\n trait_%_desc: "$trait_%$"'),
    }


def written(marked, renamed=None):
    return MARK.sub(lambda name: fresh(name[1]) if name.groups() == renamed else name[2], marked)


def fresh(kind):
    return "mine.77" if kind == "event" else "fresh_word"


@pytest.mark.parametrize("seed", range(6))
async def test_a_rename_changes_every_use_and_no_namesake_or_is_refused(unstarted, seed):
    editor, dice = unstarted, random.Random(seed)
    mod = generate(dice)
    install(editor, {name: written(text) for name, text in mod.items()})
    await editor.start()
    before = editor.codes()
    assert "unknown-name" in before.get("events/m.txt", []) or "no_such_trait" not in mod["events/m.txt"]
    places = {}
    for name, text in mod.items():
        for found in MARK.finditer(text):
            start = written(text[: found.start()]).removeprefix("\ufeff")
            if not start.endswith("trait_"):
                places.setdefault(found.groups(), []).append((name, position_at(start, len(start))))

    for symbol, spots in places.items():
        name, position = dice.choice(spots)
        params = types.RenameParams(editor.document(name), position, fresh(symbol[0]))
        has_namesake = sum(word == symbol[1] for _, word in places) > 1
        try:
            changed = editor.applied(await editor.client.text_document_rename_async(params))
        except JsonRpcException as refusal:
            assert has_namesake, (symbol, refusal)
            continue
        assert changed == {
            name: written(text, symbol).removeprefix("\ufeff")
            for name, text in mod.items()
            if written(text, symbol) != written(text)
        }, symbol
        for name, text in changed.items():
            await editor.open(name, text)
        assert editor.codes() == before, symbol
        for name in changed:
            await editor.close(name)
