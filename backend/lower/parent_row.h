#pragma once

#include "frontend/rules/program.h"

namespace bsm {

/// The one parent row, a link of `this`, on which some pure statements depend. Many rows share a parent, so a
/// batch can run the statements once for each parent. This only finds candidates: the runtime proves each for
/// itself.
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
  /// `depth` counts the scopes that have been entered.
  bool visit(const Node& node, unsigned depth);
  bool visit(const Path& path, unsigned depth);
  bool visitCall(const Rule& callee, unsigned depth);

  const Program* program_;
  bool rootIsThis_;
  unsigned nodes_ = 0;
  unsigned instructions_ = 0;
  bool scans_ = false;
};

} // namespace bsm
