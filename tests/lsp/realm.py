"""A made-up installation of Crusader Kings III, just large enough to learn from."""

WORDS = "bold calm dour fair grim keen meek pale rash sly vain wise"
TRAITS = [f"{word}_one" for word in WORDS.split()]
RULE = "\n\n--------------------\n\n"


def log(title, *entries):
    return RULE.join([f"{title} Documentation:", *entries, ""])


def entry(name, description, scope="character", more=""):
    return f"{name} - {description}\n{more}Supported Scopes: {scope}"


def link(name, source, target):
    return f"{name} - Get the {name}\nInput Scopes: {source}\nOutput Scopes: {target}"


NUMBER = "Traits: <, <=, =, !=, >, >=\n"
ANYWHERE = "set_variable change_variable set_global_variable save_scope_as trigger_event custom_tooltip if"
LOGS = {
    "effects.log": log(
        "Effect",
        entry("add_gold", "adds *gold* to a character"),
        entry("add_trait", "adds a trait"),
        entry("add_opinion", "adds an opinion"),
        entry("add_character_flag", "adds a flag"),
        entry("every_vassal", "goes through the vassals") + "\nSupported Targets: character",
        entry("every_held_title", "goes through the titles") + "\nSupported Targets: landed_title",
        entry("add_control", "adds control", "landed_title"),
        *(entry(name, "works anywhere", "none") for name in ANYWHERE.split()),
    ),
    "triggers.log": log(
        "Trigger",
        entry("gold", "the gold", more=NUMBER),
        entry("tier", "the tier", "landed_title", NUMBER),
        entry("has_trait", "has a trait"),
        entry("has_character_flag", "has a flag"),
        entry("has_variable", "has a variable", "none"),
        entry("has_global_variable", "has a global variable", "none"),
    ),
    "event_targets.log": log(
        "Event Target",
        link("liege", "character", "character"),
        link("primary_title", "character", "landed_title"),
        link("holder", "landed_title", "character"),
    ),
}


def texts(pairs, language="english"):
    return f"\ufeffl_{language}:\n" + "".join(f' {key}:0 "{text}"\n' for key, text in pairs)


GAME = {
    "common/traits/00.txt": "".join(
        f"{trait} = {{ category = {'fame' if at % 2 else 'health'}  potential = {{ gold > {at} }} }}\n"
        for at, trait in enumerate(TRAITS)
    ),
    "common/on_action/00.txt": "yearly_global_pulse = { }\n",
    "common/landed_titles/00.txt": "k_realm = { }\n",
    "common/script_values/00.txt": "small_sum = 5\n",
    "events/court.txt": "namespace = court\n"
    + "".join(
        f"court.{at} = {{ type = character_event  title = court.{at}.t\n"
        f"  trigger = {{ has_trait = {trait}  gold > 5 }}\n"
        f"  immediate = {{ add_trait = {trait}  add_gold = {at}  save_scope_as = host_{at}\n"
        f"    custom_tooltip = court.{at}.t  add_opinion = {{ target = liege  years = {at} }} }} }}\n"
        for at, trait in enumerate(TRAITS)
    ),
    "localization/english/a_l_english.yml": texts(
        [(f"trait_{trait}{end}", f"{trait}{end}") for trait in TRAITS for end in ["", "_desc"]]
        + [(f"court.{at}.t", "At court") for at in range(len(TRAITS))]
    ),
}


def install(editor, mod):
    """Writes the game and its logs beside the editor's folder, and the mod in it."""
    for name, text in GAME.items():
        editor.write(f"../ck3/game/{name}", text)
    for name, text in LOGS.items():
        editor.write(f"../logs/{name}", text)
    editor.write("lint.bsm", 'game = ck3  base = "../ck3"  script_docs = "../logs"')
    for name, text in mod.items():
        editor.write(name, text if name.endswith(".yml") else "\ufeff" + text)
