#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>

#include <array>
#include <concepts>

namespace bsm {

/// A hash that takes the same few steps for any name, and ignores letter case. It reads only a name's ends
/// and middle, so it suits a NameFilter and not a table.
inline uint32_t fingerprintOf(llvm::StringRef name) {
  using namespace llvm::support::endian;
  const size_t size = name.size();
  uint64_t hash = size;
  const auto mix = [&](uint64_t bytes) {
    constexpr uint64_t kLowerCase = 0x2020202020202020;
    constexpr uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
    hash = (hash ^ (hash >> 32) ^ (bytes | kLowerCase)) * kOddMultiplier;
  };
  const uint8_t* const at = name.bytes_begin();
  if (size >= 8) {
    mix(read64le(at));
    mix(read64le(at + (size - 8) / 2));
    mix(read64le(at + size - 8));
  } else if (size >= 4) {
    mix(uint64_t{read32le(at)} << 32 | read32le(at + size - 4));
  } else if (size > 0) {
    mix(at[0] << 16 | at[size / 2] << 8 | at[size - 1]);
  }
  mix(0);
  return hash >> 32;
}

/// A name with its fingerprint, which several searches can share.
struct SoughtName {
  SoughtName(const std::convertible_to<llvm::StringRef> auto& name)
      : text(name), fingerprint(fingerprintOf(text)) {}

  llvm::StringRef text;
  uint32_t fingerprint;
};

/// A set of fingerprints that may hold a few more than were added. Most words of a real mod name nothing that
/// bsm knows, and one of these says so without a search.
template <size_t Bytes>
class NameFilter {
public:
  void add(uint32_t fingerprint) { words_[fingerprint % kWords] |= bitsOf(fingerprint); }
  bool mayHold(uint32_t fingerprint) const {
    return (~words_[fingerprint % kWords] & bitsOf(fingerprint)) == 0;
  }

private:
  static constexpr size_t kWords = Bytes / sizeof(uint64_t);

  static uint64_t bitsOf(uint32_t fingerprint) {
    return uint64_t{1} << (fingerprint >> 26) | uint64_t{1} << (fingerprint >> 20) % 64;
  }

  std::array<uint64_t, kWords> words_{};
};

} // namespace bsm
