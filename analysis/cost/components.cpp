#include "analysis/cost/components.h"

#include <algorithm>

namespace bsm::cost {
namespace {
constexpr uint32_t kUnset = UINT32_MAX;
}

/// Tarjan's algorithm. LLVM's own does not keep a component's members in the order that they were finished.
class Components::Search {
public:
  Search(Components& result, Edges edges)
      : result_(result), edges_(edges), numbers_(result.components_.size(), kUnset) {}

  void from(uint32_t root) {
    if (numbers_[root] == kUnset)
      enter(root);
    while (!path_.empty()) {
      if (targets_.size() == path_.back().firstTarget) {
        leave();
        continue;
      }
      const uint32_t target = targets_.pop_back_val();
      if (numbers_[target] == kUnset)
        enter(target);
      else if (result_.components_[target] == kUnset)
        path_.back().lowest = std::min(path_.back().lowest, numbers_[target]);
    }
  }

private:
  struct Frame {
    uint32_t node;
    /// The lowest number of an open node that it reaches by one edge or more.
    uint32_t lowest;
    size_t firstTarget;
    size_t firstFinished;
  };

  void enter(uint32_t node) {
    numbers_[node] = nextNumber_++;
    path_.push_back({node, kUnset, targets_.size(), finished_.size()});
    edges_(node, targets_);
    std::reverse(targets_.begin() + path_.back().firstTarget, targets_.end());
  }

  void leave() {
    const Frame frame = path_.pop_back_val();
    finished_.push_back(frame.node);
    if (frame.lowest < numbers_[frame.node]) {
      path_.back().lowest = std::min(path_.back().lowest, frame.lowest);
      return;
    }
    for (const uint32_t member : std::span(finished_).subspan(frame.firstFinished)) {
      result_.components_[member] = result_.count();
      result_.order_.push_back(member);
    }
    finished_.resize(frame.firstFinished);
    result_.starts_.push_back(result_.order_.size());
    result_.cyclic_.push_back(frame.lowest != kUnset);
  }

  Components& result_;
  Edges edges_;
  std::vector<uint32_t> numbers_;
  uint32_t nextNumber_ = 0;
  llvm::SmallVector<Frame> path_;
  llvm::SmallVector<uint32_t> targets_;
  std::vector<uint32_t> finished_;
};

Components::Components(size_t nodeCount, std::span<const uint32_t> roots, Edges edges)
    : components_(nodeCount, kUnset) {
  Search search(*this, edges);
  for (const uint32_t root : roots)
    search.from(root);
}

} // namespace bsm::cost
