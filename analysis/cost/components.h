#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <span>
#include <vector>

namespace bsm::cost {

/// The strongly connected components of what a graph's roots reach. Found without recursion, since chains of
/// fires can be of any length, and in an order that depends only on that of the roots and the edges.
class Components {
public:
  using Targets = llvm::SmallVectorImpl<uint32_t>;
  /// Appends the nodes that a node has an edge to.
  using Edges = llvm::function_ref<void(uint32_t node, Targets& targets)>;

  Components() = default;
  Components(size_t nodeCount, std::span<const uint32_t> roots, Edges edges);

  /// Components are numbered so that each comes after all that it reaches.
  size_t count() const { return cyclic_.size(); }
  std::span<const uint32_t> members(size_t component) const {
    return std::span(order_).subspan(starts_[component], starts_[component + 1] - starts_[component]);
  }
  bool isCyclic(size_t component) const { return cyclic_[component]; }
  uint32_t of(uint32_t node) const { return components_[node]; }

  /// Every node reached, each after its targets, but for the edges that close a cycle.
  std::span<const uint32_t> targetsFirst() const { return order_; }

private:
  class Search;

  std::vector<uint32_t> components_;
  std::vector<uint32_t> order_;
  std::vector<uint32_t> starts_{0};
  std::vector<bool> cyclic_;
};

} // namespace bsm::cost
