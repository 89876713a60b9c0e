#include "frontend/games/learn/lessons.h"

namespace bsm::games {

void learnScopes(const Evidence& evidence, Knowledge& knowledge) {
  if (knowledge.fromGame)
    for (const auto& [key, kinds] : evidence.undocumentedScopes)
      key->scopes |= kinds;

  struct Votes {
    uint32_t all = 0;
    std::array<uint32_t, Scopes().size()> byKind{};
  };
  llvm::DenseMap<Key*, Votes> blocks;
  for (const auto& [demand, count] : evidence.demands) {
    Votes& votes = blocks[demand.first];
    votes.all += count;
    for (const auto [kind, votesFor] : llvm::enumerate(votes.byKind))
      votesFor += demand.second->scopes[kind] ? count : 0;
  }
  // The game is always right. A mod may be wrong now and then, so it must be more sure.
  const uint32_t least = knowledge.fromGame ? 8 : 30;
  const double share = knowledge.fromGame ? 1 : 0.97;
  for (const auto& [key, votes] : blocks) {
    Scopes kinds;
    for (const auto [kind, votesFor] : llvm::enumerate(votes.byKind))
      kinds[kind] = votesFor >= share * votes.all;
    if (votes.all >= least && kinds.any())
      key->targets = kinds;
  }
}

} // namespace bsm::games
