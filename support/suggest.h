#pragma once

#include "support/diagnostic.h"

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

/// The one of `names` that was probably meant, or empty.
template <typename Names>
std::string closestName(llvm::StringRef written, const Names& names) {
  Suggester suggester(written);
  for (const llvm::StringRef name : names)
    suggester.offer(name);
  return suggester.best();
}

/// Sets the suggestion of an error, if one was made.
template <typename Names>
void suggestAmong(Diagnostic* error, llvm::StringRef written, const Names& names) {
  if (error)
    error->suggestion = closestName(written, names);
}

/// The message, with "did you mean" unless `meant` is empty.
std::string withSuggestion(std::string_view message, std::string_view meant);

} // namespace bsm
