#pragma once

#include "frontend/language/instances.h"

namespace bsm {

/// Checks all the rules of a project against one model, and keeps the program up to date across edits.
class Checker {
public:
  explicit Checker(CheckContext& context) : context_(context), instances_(context) {}

  /// `changedNames` are the fingerprints that Definitions::update() gave.
  void check(std::vector<uint32_t> changedNames, Diagnostics& diagnostics);

  /// Checks the rules of one file again, telling `inspection` what is found.
  void inspect(Inspection& inspection);

private:
  void takePasses(std::vector<uint32_t> changedNames);
  void visitEntries();
  void visitUnreached();
  RuleId fitToSomeTable(DefinitionId id);
  void listRules();
  void findUnfiredEvents();
  void findUnreadModifierKeys();

  CheckContext& context_;
  Instances instances_;
  /// The named rules that no entry reaches, each in the scope that suits it best.
  std::vector<RuleId> detached_;
};

} // namespace bsm
