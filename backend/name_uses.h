#pragma once

#include "frontend/rules/program.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace bsm {

/// Whether all that the node itself does with names is kept within its rule by a `let`.
bool keepsToLet(const Node& node);

/// Finds what a rule, with all that it calls, would do with a name that its caller's `let` gives.
class NameUses {
public:
  /// Each covers those before it. Whatever is fired may save any name.
  enum class Use : uint8_t { None, Reads, Saves };

  explicit NameUses(const Program& program) : program_(program) {}

  Use of(RuleId id, SavedNameId name);

private:
  /// Notes the uses in the rule's own statements.
  void search(RuleId rule);

  const Program& program_;
  llvm::DenseSet<RuleId> searched_;
  llvm::DenseMap<std::pair<RuleId, SavedNameId>, Use> own_;
  llvm::DenseMap<std::pair<RuleId, SavedNameId>, Use> withCalls_;
};

} // namespace bsm
