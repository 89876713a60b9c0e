#pragma once

#include "frontend/rules/program.h"

#include <llvm/ADT/DenseMap.h>

#include <functional>

namespace bsm {

/// Decides where rules count their statements toward `steps`. It sees only the source, so the optimiser
/// cannot change a count. A short rule, loop or iterator counts nothing, since its rows, rounds and members
/// do.
class Charges {
public:
  /// `termsOf` gives how many additions it takes to read a modifier's key.
  Charges(const Program& program, std::function<size_t(const node::ReadModifier&)> termsOf)
      : program_(program), termsOf_(std::move(termsOf)) {}

  /// Must come before the rule, or one that it calls, is asked about.
  void plan(RuleId id);
  /// The steps to charge before a statement or value runs. For most it is 0.
  uint64_t before(const Node& node) const { return charges_.lookup(&node); }
  /// Those to charge for going through an event's options.
  uint64_t forOptions(RuleId event) const { return forOptions_.lookup(event); }

private:
  /// Of the node itself, with what it calls.
  uint64_t ownSteps(const Node& node) const;
  /// Whether the statements, loops aside, fit in `room`, from which it takes them.
  bool fits(Body body, int64_t& room) const;
  /// Each of these places charges, and gives the steps that it leaves to what stands around. A body that is
  /// longer than `free` leaves none.
  uint64_t place(Body body, int64_t free);
  uint64_t place(const Node& node, bool inLongBody);

  const Program& program_;
  const std::function<size_t(const node::ReadModifier&)> termsOf_;
  llvm::DenseMap<const Node*, uint64_t> charges_;
  /// For each rule that has been planned, what it leaves to its callers.
  llvm::DenseMap<RuleId, uint64_t> leftToCallers_;
  llvm::DenseMap<RuleId, uint64_t> forOptions_;
};

} // namespace bsm
