#pragma once

// How a cost warning shows its working.

#include "analysis/warnings/warning.h"

#include <llvm/ADT/MapVector.h>

namespace bsm {

/// "200 countries x 27,357 provinces, every day: 5.5M members a day", for a visited scan's own members, or
/// for all that a visited trigger costs.
std::string arithmeticOf(const Findings& findings, cost::VisitId id);

/// The way from the entry point to the visit. The middle of a very long one is left out.
std::vector<Note> pathTo(const Findings& findings, cost::VisitId id);

/// "the action `audit` runs every 30 days for 200 countries".
Note noteOf(const Program& program, const cost::EntryPoint& entry);

/// Keeps, for each key, the visit that costs most; the later of equals, which is the inner one.
template <typename Key>
class DearestVisits {
public:
  void offer(Key key, cost::VisitId id, double members) {
    auto& best = best_[key];
    if (members >= best.second)
      best = {id, members};
  }
  cost::VisitId find(Key key) const { return best_.lookup(key).first; }
  /// In the order that their keys were first offered.
  auto visits() const { return llvm::make_first_range(llvm::make_second_range(best_)); }

private:
  llvm::MapVector<Key, std::pair<cost::VisitId, double>> best_;
};

} // namespace bsm
