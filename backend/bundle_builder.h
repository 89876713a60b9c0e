#pragma once

#include "backend/charges.h"
#include "backend/compilation.h"
#include "backend/name_uses.h"
#include "frontend/source/sources.h"

#include <llvm/ADT/DenseMap.h>

#include <map>

namespace bsm {

/// The tables that all of a bundle's functions share. Things are numbered as they are first used, so that
/// no id of the front end's reaches the bundle.
class BundleBuilder {
public:
  /// Where a modifier key's sum is on the rows of one table.
  struct KeySum {
    FieldId field;
    /// The end field and the amount of each modifier that counts.
    std::vector<std::pair<FieldId, Fixed>> terms;
    bool canOverflow = false;
  };

  /// A rule as a function of its own.
  struct Callee {
    RuleId rule;
    /// Its `this` is the root row, so a system may use it on its own row.
    bool onRoot = false;
    bool traced = false;
    /// The system that it runs for, if that has summed fields.
    RuleId system;

    friend auto operator<=>(Callee, Callee) = default;
  };

  BundleBuilder(const Program& program, const Sources& sources, const CompileOptions& options);

  /// Adds a hidden field.
  FieldId addField(TableId table, std::string name, Type type = {});
  /// Null if no modifier of the table has the key.
  const KeySum* keySum(TableId table, ModifierKeyId key) const;

  /// Gives the modifier a field for its multiplier, unless it has one.
  void allowMultiplier(ModifierId id);
  /// See findSummedFields(). Empty for a rule that is no system.
  const llvm::DenseSet<FieldId>& summedBy(RuleId rule);

  ConstantId constant(TypedValue value);
  uint32_t savedName(SavedNameId name);
  uint32_t text(std::string_view text);
  WordingId wording(std::string_view key, RuleId text);
  /// None for null.
  WordingId wording(const TextUse* use) { return use ? wording(use->key, use->text) : WordingId(); }
  SiteId site(SourceRange range);
  /// Gives it the site and the text of `range`.
  PointId tracePoint(SourceRange range, TracePoint point);

  FunctionId functionOf(Callee callee);
  /// One whose function has been named and is not yet lowered.
  std::optional<std::pair<Callee, FunctionId>> takeCallee();

  /// Whether a call to the rule is to be written out. Each yes is paid for from a budget that grows with the
  /// program, so that the bundle stays linear in its size.
  bool takeInline(RuleId rule);
  /// Whether the rule, or anything that it calls or fires, could destroy a row.
  bool mayDestroy(RuleId rule) { return summaryOf(rule).mayDestroy; }
  /// Whether the rule, or one that it calls, names `root`.
  bool usesRoot(RuleId rule) { return summaryOf(rule).usesRoot; }

  const Program& program;
  const CompileOptions& options;
  Compilation output;
  Bundle& bundle = output.bundle;
  llvm::DenseMap<RuleId, EntryId> entryOf;
  IdVector<WordingId, RuleId> textOf;
  /// By the field of a KeySum that can overflow, once it has been read.
  llvm::DenseMap<FieldId, FunctionId> overflowTests;
  Charges charges;
  NameUses nameUses{program};

private:
  struct Summary {
    /// Nodes, with calls written out, as far as that matters to inlining.
    uint32_t size = 0;
    bool mayDestroy = false;
    bool usesRoot = false;
  };

  void addModifierFields();
  Summary summaryOf(RuleId id);
  std::string fileName(const SourceFile& file) const;

  const Sources& sources_;
  std::map<std::pair<TableId, ModifierKeyId>, KeySum> keySums_;
  std::map<TypedValue, uint32_t> constants_;
  llvm::DenseMap<SavedNameId, uint32_t> savedNames_;
  std::map<std::string_view, uint32_t> texts_;
  std::map<std::pair<std::string_view, RuleId>, uint32_t> wordings_;
  llvm::DenseMap<FileId, uint32_t> files_;
  llvm::DenseMap<std::pair<FileId, uint32_t>, uint32_t> sites_;
  std::map<std::tuple<SourceRange, TracePoint::Role, WordingId, FieldId>, uint32_t> points_;
  std::map<Callee, FunctionId> functions_;
  std::vector<std::pair<Callee, FunctionId>> pending_;
  llvm::DenseMap<RuleId, Summary> summaries_;
  std::map<RuleId, llvm::DenseSet<FieldId>> summed_;
  uint64_t inlineBudget_ = 100'000;
};

} // namespace bsm
