#pragma once

#include "analysis/cost/components.h"
#include "analysis/cost/summary.h"

#include <llvm/ADT/DenseSet.h>

namespace bsm::cost {

/// A rule that runs without another firing it.
struct EntryPoint {
  enum class Cadence : uint8_t {
    Periodic,
    /// Its period is that of a timer that it sets for itself.
    SelfArming,
    /// Timers run it, on average once in its period.
    Delayed,
    AtStart,
    /// A `runs(once)` comment says so.
    Once,
    Unknown,
  };
  RuleId rule;
  Cadence cadence = Cadence::Unknown;
  /// The runs in one period.
  double rows = 1;
  /// In days; 0 if it has none.
  double period = 0;

  bool hasPeriod() const { return period > 0; }
};

/// How rules lead to one another by fires, and where that starts.
class RuleGraph {
public:
  explicit RuleGraph(const Summaries& all);

  /// Of the rule and all that it may fire at once.
  const Traits& atOnce(RuleId id) const { return atOnce_[id]; }
  /// The same, through timers too.
  const Traits& ever(RuleId id) const { return ever_[id]; }
  /// Whether some statement brings this flag state about.
  bool isWritten(uint64_t flagKey) const { return flagsWritten_.contains(flagKey); }
  /// Whether scripts bring it about, but only for few rows.
  bool isSeldom(uint64_t flagKey) const { return seldomFlags_.contains(flagKey); }
  bool isSelfArming(RuleId id) const { return selfArming_.contains(id); }
  /// The rules that some timer runs, in no order.
  const llvm::DenseSet<RuleId>& timerTargets() const { return timerTargets_; }
  /// In load order.
  const std::vector<EntryPoint>& entryPoints() const { return entryPoints_; }

  /// The components of the rules, by RuleId::index, along the links that `follow` accepts.
  Components components(llvm::function_ref<bool(const Link&)> follow) const;

  const Summaries& summaries;

private:
  IdVector<RuleId, Traits> spreadTraits(const Components& components, bool throughTimers) const;
  double ownTimerDays(RuleId id, const Components& cycles) const;
  std::optional<EntryPoint> entryPointOf(RuleId id, const Components& cycles) const;
  void narrowPulses(const Components& cycles);

  std::vector<uint32_t> roots_;
  IdVector<RuleId, char> isFired_;
  IdVector<RuleId, Traits> atOnce_;
  IdVector<RuleId, Traits> ever_;
  llvm::DenseSet<uint64_t> flagsWritten_;
  llvm::DenseSet<uint64_t> seldomFlags_;
  llvm::DenseSet<RuleId> timerTargets_;
  llvm::DenseSet<RuleId> selfArming_;
  std::vector<EntryPoint> entryPoints_;
};

} // namespace bsm::cost
