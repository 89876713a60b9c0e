#pragma once

#include "runtime/bundle/bundle.h"
#include "runtime/world/world.h"

namespace bsm {

/// A bundle's code tied to one world: constants that name rows hold their slots. It is made anew when slots
/// change.
struct Linkage {
  struct Frame {
    /// The registers at the start of a call.
    std::vector<int64_t> registers;
    /// How deep its scans nest.
    uint32_t scans = 0;
  };

  Linkage(const Bundle& bundle, const World& world);

  IdVector<ConstantId, int64_t> constants;
  IdVector<FunctionId, Frame> frames;
  IdVector<EntryId, uint64_t> entryHashes;
};

} // namespace bsm
