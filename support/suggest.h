#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace bsm {

/// Finds the "did you mean" for a misspelt name. The order in which names are offered does not matter.
class Suggester {
public:
  explicit Suggester(llvm::StringRef written) : written_(written), distance_((written.size() + 2) / 3) {}

  void offer(llvm::StringRef name);
  /// Empty if nothing was near enough.
  const std::string& best() const { return best_; }

private:
  llvm::StringRef written_;
  unsigned distance_;
  std::string best_;
};

} // namespace bsm
