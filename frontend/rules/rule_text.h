#pragma once

#include "frontend/rules/program.h"

#include <llvm/ADT/DenseMap.h>

namespace bsm {

/// Writes typed rules as text, for tests and for people who work on a pass. It shows all that a rule holds
/// but its source ranges, and no id, so the same scripts always give the same text. Nothing reads it back.
class RuleText {
public:
  explicit RuleText(const Program& program);

  /// Whole lines. It works on a program with errors too, where `?` stands for what is not known.
  std::string of(RuleId rule) const;

private:
  class Writer;

  const Program& program_;
  /// Rules can share a name, as those of one definition in several scopes do. The second is `name#2`.
  llvm::DenseMap<RuleId, std::string> names_;
};

} // namespace bsm
