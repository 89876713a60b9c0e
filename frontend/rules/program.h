#pragma once

#include "frontend/rules/cost_policy.h"
#include "frontend/rules/rule.h"
#include "frontend/rules/wasm.h"
#include "support/model/settings.h"
#include "support/model/setup.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm {

/// What loading noticed that is no error. Analysis turns these into warnings.
struct LoadFindings {
  struct Named {
    std::string name;
    SourceRange range;
  };
  /// Two mods, neither depending on the other, give the same file or name.
  struct Conflict {
    /// "file", or the kind of definition.
    std::string_view kind;
    std::string name;
    std::string earlierMod;
    std::string laterMod;
    SourceRange earlier;
    SourceRange later;
  };
  std::vector<Conflict> conflicts;
  /// Keys of a mod.bsm that only project.bsm may set.
  std::vector<Named> settingsInMods;
  /// A file that was meant to be loaded, and is not.
  struct IgnoredFile {
    std::string why;
    std::string advice;
    SourceRange range;
  };
  std::vector<IgnoredFile> ignoredFiles;
  /// Named conditions, formulas and effects that nothing calls.
  std::vector<Named> uncalledRules;
  /// Events that nothing starts, and modifier keys that nothing reads.
  std::vector<Named> unfiredEvents;
  std::vector<Named> unreadModifierKeys;
};

/// A game and its mods, or a mod for an existing game, after type checking.
struct Program {
  Settings settings;
  CostPolicy policy;
  Schema schema;
  /// Where each keyed field is first declared.
  std::map<FieldId, SourceRange> keyedFields;
  Setup setup;
  Modifiers modifiers;
  IdVector<SavedNameId, std::string> savedNames;
  /// Of a game built on bsm: those that it has text in, `english` first and the rest by name.
  std::vector<std::string> languages;
  /// Those in which, like the first, it means to have every text.
  std::vector<std::string> wantedLanguages;
  /// The texts that no rule names and that show no value, which an engine may still ask for.
  std::vector<RuleId> plainTexts;

  /// Ids depend on the order of a workspace's edits, so no output may. One that is not in use has no stamp.
  IdVector<RuleId, Rule> rules;
  /// Every rule that has an Entry, in load order.
  std::vector<RuleId> entries;
  /// The conditions, formulas and effects that tools run by themselves; see Declaration::probe.
  std::vector<RuleId> probes;
  /// The entries, the probes and every rule that they call, each after all that it calls. Calls never form a
  /// cycle and are at most 256 deep; fires may form one.
  std::vector<RuleId> calleesFirst;
  /// Named rules that no entry reaches, each after all that it calls. They may hold Unknown in any program.
  std::vector<RuleId> unreached;
  /// In load order.
  std::vector<WasmBlock> wasm;
  LoadFindings findings;

  const Rule& rule(RuleId id) const { return rules[id]; }
  /// Reached or not, each after all that it calls.
  auto allRules() const { return llvm::concat<const RuleId>(calleesFirst, unreached); }
};

/// The program of a game built on bsm that checked without errors: no rule in `calleesFirst` holds an
/// Unknown, NamesRows or Flag node, and every table is known. Only a Workspace makes one.
class CompleteProgram {
public:
  const Program& operator*() const { return *program_; }
  const Program* operator->() const { return program_; }

private:
  friend class Workspace;
  explicit CompleteProgram(const Program& program) : program_(&program) {}

  const Program* program_;
};

} // namespace bsm
