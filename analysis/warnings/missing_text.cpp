#include "analysis/warnings/warning.h"

namespace bsm {

void checkOwnTexts(Findings& findings) {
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

} // namespace bsm
