#include "analysis/warnings/warning.h"

namespace bsm {
namespace {

void check(Findings& findings) {
  const Program& program = findings.program;
  if (program.languages.empty())
    return;
  for (const RuleId id : program.allRules())
    for (const TextUse* use : program.rule(id).texts)
      for (const auto [position, language] : llvm::enumerate(program.languages)) {
        const bool isWanted = position == 0 || llvm::is_contained(program.wantedLanguages, language);
        if (isWanted && (!use->text || !program.rule(use->text).body[position].as<node::Log>())) {
          findings.warn(use->range, use->key, formatted("there is no {} text `{}`", language, use->key));
          break;
        }
      }
}

} // namespace

const Warning warning::kMissingText{
    {"missing-text", Severity::Warning, "A localisation key has no text.",
     R"(The player would see the key. bsm looks in English, and in each of `languages = { ... }` in `lint.bsm`.

In a game built on bsm that has a `localization` folder, the keys are each `title` and `desc`, and each option's
`name`. In a mod of an existing game, bsm learns from the game which keys name a text, and which texts a definition
implies, such as `NAME` and `NAME_desc`.

Needs: the game; without it, the key must be a near miss or start with one of the mod's `prefixes`.)"},
    check};

} // namespace bsm
