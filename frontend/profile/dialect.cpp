#include "frontend/profile/dialect.h"

#include "frontend/read/keyed_block.h"

namespace bsm {

Dialect readDialect(EntryReader& in, KeyedBlock& keys) {
  using enum Dialect::Trait;
  constexpr std::pair<const char*, Dialect::Trait> kTraits[] = {
      {"effect_blocks", EffectBlock},
      {"option_blocks", OptionBlock},
      {"value_keys", ValueKey},
      {"id_keys", IdKey},
      {"scope_keys", ScopeKey},
      {"scope_tests", ScopeTest},
      {"other_scopes", OtherScope},
      {"saved_prefix", SavedPrefix},
      {"variable_prefix", VariablePrefix},
      {"value_prefix", ValuePrefix},
      {"reads", Reads},
      {"templates", Template},
      {"name_keys", NameKey},
      {"text_keys", TextKey},
      {"hidden_keys", HiddenKey},
      {"local_trigger", LocalTrigger},
      {"local_effect", LocalEffect},
  };
  Dialect dialect;
  for (const auto& [key, trait] : kTraits)
    for (std::string& word : keys.texts(key))
      dialect.words.emplace_back(std::move(word), trait);
  dialect.sharedConstants = keys.text("shared_constants");
  dialect.eventNamespace = keys.text("namespace");
  dialect.numberScope = keys.text("number_scope");
  dialect.tagScope = keys.text("tag_scope");
  for (const Item& item : keys.entries("second_scope"))
    dialect.secondScopes.emplace(item.key, item.value);
  dialect.elseInsideIf = keys.flag("else_inside_if");
  dialect.misleadingNot = keys.flag("misleading_not");
  dialect.bareVariables = keys.flag("bare_variables");
  for (const Item& sort : keys.entries("set_names")) {
    std::vector<std::string>& words =
        dialect.setNames.emplace_back(sort.key, std::vector<std::string>()).second;
    for (const Item& word : in.words(sort))
      words.push_back(word.value.str());
  }
  dialect.setters = keys.texts("setters");
  dialect.keyNamesVariable = keys.flag("key_names_variable");
  keys.rejectRest();
  return dialect;
}

} // namespace bsm
