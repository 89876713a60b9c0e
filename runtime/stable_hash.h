#pragma once

#include <llvm/Support/xxhash.h>

namespace bsm {

/// SplitMix64's finaliser: each bit of the result depends on every bit of `value`.
constexpr uint64_t scramble(uint64_t value) {
  value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
  value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
  return value ^ (value >> 31);
}

inline constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

/// Hashes that are the same on every machine and in every run, as std::hash and llvm::hash_value are not.
constexpr uint64_t stableHash(uint64_t first, auto... rest) {
  ((first = scramble(first + kGoldenRatio) ^ static_cast<uint64_t>(rest)), ...);
  return scramble(first + kGoldenRatio);
}

inline uint64_t hashText(std::string_view text) { return llvm::xxh3_64bits(llvm::StringRef(text)); }

} // namespace bsm
