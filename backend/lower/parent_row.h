#pragma once

#include "frontend/rules/program.h"

namespace bsm {

/// Finds statements that give the same result on all rows that link to one *parent*, so that a batch can run
/// them once for each parent. On a pop, the first two do, with `location` as the link, and the third does
/// not:
///   value = location.dev
///   location = { every_resident = { add = size } }
///   multiply = wealth
/// These are only candidates: the runtime proves each for itself.
class ParentRow {
public:
  ParentRow(const Program& program, bool rootIsThis) : program_(&program), rootIsThis_(rootIsThis) {}

  /// Takes in as many of the leading nodes as keep to one parent, and gives their number.
  size_t extend(Body nodes);
  /// Whether they cost more than looking their result up.
  bool isWorthHoisting() const;

  /// None if they depend on no row but those that they name.
  FieldId link;

private:
  /// Each gives whether it keeps to one parent. `depth` counts the scopes that have been entered, so at 0
  /// `this` is the child row, and at 1 `prev` is.
  bool visit(const Node& node, unsigned depth);
  bool visit(const Path& path, unsigned depth);
  bool visitCall(const Rule& callee, unsigned depth);

  const Program* program_;
  bool rootIsThis_;
  /// There the names of a `let` begin and end within what is hoisted.
  bool inCallee_ = false;
  unsigned nodes_ = 0;
  unsigned instructions_ = 0;
  bool scans_ = false;
};

} // namespace bsm
