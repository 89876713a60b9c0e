#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bsm {

/// What came of carrying a save into a bundle. All is empty if the save was made with the same mod set.
struct Migration {
  /// Something in the save that the new content has no place for.
  struct Loss {
    /// One of the words that docs/saves.md lists, such as `field`.
    std::string kind;
    /// As the old content spelt it, such as `country.spies`.
    std::string name;
    /// Of the rows, cells, entries or timers that had it.
    uint64_t count = 0;
    std::string reason;
  };

  /// How the mod set differs, in words.
  std::vector<std::string> changes;
  /// By kind and name.
  std::vector<Loss> losses;
  /// The `on_migrate` actions that were new to the save, and so have run, in load order.
  std::vector<std::string> actions;
};

} // namespace bsm
