#pragma once

#include "runtime/bundle/bundle.h"

#include <llvm/ADT/BitVector.h>

#include <memory>

namespace bsm {

/// A bundle that is proved safe to run: whatever its bytes were, it touches only its own world, every
/// evaluation ends within the limits, and its systems cannot race. Any number of games may share one.
class VerifiedBundle {
public:
  /// Throws Failure, which names the first fault.
  explicit VerifiedBundle(Bundle bundle);

  const Bundle& operator*() const { return bundle_; }
  const Bundle* operator->() const { return &bundle_; }

  /// Whether the scan that starts at this position can see a collection change, and so must walk a copy.
  bool scanNeedsCopy(size_t position) const { return scansToCopy_[position]; }

  /// Worked out once for all its games: hashEntry() of each entry point, and hashText() of each saved name.
  IdVector<EntryId, uint64_t> entryHashes;
  std::vector<uint64_t> nameHashes;
  /// Those that run when a country is chosen, in load order.
  std::vector<EntryId> welcomes;

private:
  Bundle bundle_;
  llvm::BitVector scansToCopy_;
};

using SharedBundle = std::shared_ptr<const VerifiedBundle>;

/// Decodes and verifies the bytes of a .bsmb file. Throws Failure.
SharedBundle loadBundle(std::string_view bytes);

} // namespace bsm
