#pragma once

// A batch runs one instruction on many rows at a time. Each row has a *lane* in every register.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

namespace bsm {

/// Few enough that a rule's registers stay in the first-level cache.
inline constexpr size_t kLanes = 512;
inline constexpr size_t kWordLanes = 64;

/// A set of lanes.
struct Mask {
  static constexpr size_t kWords = kLanes / kWordLanes;
  std::array<uint64_t, kWords> words{};

  /// The lanes [first, end).
  static Mask range(size_t first, size_t end) {
    const auto below = [](size_t lane, size_t start) {
      return lane <= start                ? 0
             : lane - start >= kWordLanes ? ~uint64_t{0}
                                          : (uint64_t{1} << (lane - start)) - 1;
    };
    Mask mask;
    for (size_t word = 0; word < kWords; ++word)
      mask.words[word] = below(end, word * kWordLanes) & ~below(first, word * kWordLanes);
    return mask;
  }

  bool has(size_t lane) const { return (words[lane / kWordLanes] >> (lane % kWordLanes) & 1) != 0; }
  void add(size_t lane, bool wanted = true) {
    words[lane / kWordLanes] |= uint64_t{wanted} << (lane % kWordLanes);
  }

  bool any() const {
    uint64_t all = 0;
    for (const uint64_t word : words)
      all |= word;
    return all != 0;
  }
  size_t count() const {
    size_t total = 0;
    for (const uint64_t word : words)
      total += std::popcount(word);
    return total;
  }
  /// The first lane from `from` on, or kLanes.
  size_t next(size_t from) const {
    for (; from < kLanes; from = (from | (kWordLanes - 1)) + 1)
      if (const uint64_t rest = words[from / kWordLanes] >> (from % kWordLanes))
        return from + std::countr_zero(rest);
    return kLanes;
  }
  void forEach(auto visit) const {
    for (size_t word = 0; word < kWords; ++word)
      for (uint64_t rest = words[word]; rest != 0; rest &= rest - 1)
        visit(word * kWordLanes + std::countr_zero(rest));
  }

  Mask with(const Mask& other, auto combine) const {
    Mask result;
    std::ranges::transform(words, other.words, result.words.begin(), combine);
    return result;
  }
  Mask operator&(const Mask& other) const { return with(other, std::bit_and()); }
  Mask operator|(const Mask& other) const { return with(other, std::bit_or()); }
  Mask operator-(const Mask& other) const {
    return with(other, [](uint64_t a, uint64_t b) { return a & ~b; });
  }
  void operator|=(const Mask& other) { *this = *this | other; }
  void operator-=(const Mask& other) { *this = *this - other; }
  bool operator==(const Mask&) const = default;
};

/// A value for each lane: those of `cells`, or without any, `uniform` in all.
struct Values {
  const int64_t* cells = nullptr;
  int64_t uniform = 0;

  int64_t operator[](size_t lane) const { return cells ? cells[lane] : uniform; }
};

/// Lends out room for a value in each lane. What came back last goes out first, since it is in the cache.
class LanePool {
public:
  struct alignas(64) Block {
    std::array<int64_t, kLanes> cells;
    /// Keeps the same lane of different blocks out of one cache set.
    std::array<char, 64> stagger;
  };
  struct GiveBack {
    LanePool* pool;
    void operator()(int64_t* cells) const { pool->unused_.push_back(cells); }
  };
  /// Holds whatever it held before.
  using Buffer = std::unique_ptr<int64_t[], GiveBack>;

  Buffer take() {
    if (unused_.empty())
      unused_.push_back(blocks_.emplace_back(std::make_unique<Block>())->cells.data());
    Buffer buffer(unused_.back(), GiveBack{this});
    unused_.pop_back();
    return buffer;
  }

private:
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<int64_t*> unused_;
};

} // namespace bsm
