#pragma once

#include "frontend/rules/program.h"
#include "frontend/rules/touch.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SparseBitVector.h>

namespace bsm {

/// Parts of a game's state: fields, lists, modifiers, saved names, and which rows a table has.
class StateSet {
public:
  void add(FieldId field) { add(Part::Field, field.index); }
  void add(CollectionId list) { add(Part::List, list.index); }
  void add(ModifierId modifier) { add(Part::Modifier, modifier.index); }
  void add(SavedNameId name) { add(Part::SavedName, name.index); }
  /// Whether the table's present rows are live.
  void addLiveness(TableId table) { add(Part::Liveness, table.index); }
  /// Whether the table has more rows.
  void addGrowth(TableId table) { add(Part::Growth, table.index); }
  void addEverything() { everything_ = true; }
  void add(const StateSet& other);

  bool mayOverlap(const StateSet& other) const;

private:
  enum class Part : uint8_t { Field, List, Modifier, SavedName, Liveness, Growth, Count };

  void add(Part part, uint32_t index);

  llvm::SparseBitVector<> parts_;
  bool everything_ = false;
};

/// What some statements may read and write, on any row.
struct Access {
  StateSet reads;
  StateSet writes;
};

/// Finds what statements read and write, with all that they call or may fire at once. It remembers each rule.
class AccessFinder {
public:
  explicit AccessFinder(const Program& program) : program_(program) {}

  /// `scope` is the table of the row that the statements run on.
  Access of(Body body, TableId scope);
  Access of(const Node& node, TableId scope) { return of(Body{&node, 1}, scope); }

private:
  /// The access of statements and their calls, and the rules that those fire.
  struct Direct {
    Access access;
    llvm::SparseBitVector<> fires;
  };

  const Direct& direct(RuleId id);
  void collect(const Node& node, TableId scope, Direct& into);

  const Program& program_;
  llvm::DenseMap<RuleId, std::unique_ptr<Direct>> rules_;
};

} // namespace bsm
