#include "support/suggest.h"

#include "support/format.h"

#include <algorithm>

namespace bsm {

void Suggester::offer(llvm::StringRef name) {
  constexpr unsigned kFarthest = 4;
  constexpr size_t kLongestName = 256;
  if (name == written_ || name.size() > kLongestName)
    return;
  unsigned distance = written_.edit_distance_insensitive(name, /*AllowReplacements=*/true, kFarthest);
  // Two letters that changed places are one slip.
  if (distance == 2 && std::ranges::is_permutation(name, written_))
    distance = 1;
  if (distance > std::min(distance_, kFarthest) || distance >= written_.size())
    return;
  if (distance < distance_ || best_.empty() || name < best_) {
    distance_ = distance;
    best_ = name;
  }
}

std::string withSuggestion(std::string_view message, std::string_view meant) {
  return meant.empty() ? std::string(message) : formatted("{}; did you mean `{}`?", message, meant);
}

} // namespace bsm
