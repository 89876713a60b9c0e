#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace bsm {

using Digest = std::array<uint8_t, 16>;

/// The game or one mod, with a digest of the tokens that it defines. Comments and layout do not count.
struct ContentDigest {
  std::string name;
  Digest digest{};

  bool operator==(const ContentDigest&) const = default;
};

/// The game, then its mods in load order.
using ContentDigests = std::vector<ContentDigest>;

} // namespace bsm
