#pragma once

#include "frontend/language/instances.h"

#include <llvm/ADT/BitVector.h>

namespace bsm {

/// Gathers the errors of checked rules, each with notes that lead back through the calls to an entry.
class ErrorCollector {
public:
  ErrorCollector(const CheckContext& context, const Instances& instances, Diagnostics& diagnostics)
      : context_(context), instances_(instances), diagnostics_(diagnostics), collected_(instances.size()),
        called_(context.definitions.size()) {}

  /// Takes the errors of a rule and of all that it calls.
  void collect(RuleId id);
  /// Whether a rule that was collected calls it.
  bool isCalled(DefinitionId id) const { return called_.test(id.index); }

private:
  void add(const RuleRecord& record, size_t position);
  void addCallNotes(Diagnostic& diagnostic) const;
  std::string suggestionFor(const RuleRecord::Misspelling& misspelling) const;

  const CheckContext& context_;
  const Instances& instances_;
  Diagnostics& diagnostics_;
  llvm::BitVector collected_;
  llvm::BitVector called_;
  std::vector<const RuleRecord::Call*> calls_;
  std::set<SourceRange> reported_;
  bool reportedTooLarge_ = false;
  size_t suggestions_ = 0;
};

} // namespace bsm
