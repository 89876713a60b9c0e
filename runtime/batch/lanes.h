#pragma once

// A batch runs one instruction on many rows at a time. Each row has a *lane* in every register.

#include "runtime/world/column.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <algorithm>
#include <array>
#include <bit>

namespace bsm {

/// Enough to pay for starting an instruction, and few enough that a rule's registers stay in the cache.
inline constexpr size_t kLanes = 1024;
inline constexpr size_t kWordLanes = 64;

/// A set of lanes.
struct Mask {
  static constexpr size_t kWords = kLanes / kWordLanes;
  std::array<uint64_t, kWords> words{};

  /// The lanes [first, end).
  static Mask range(size_t first, size_t end) {
    Mask mask;
    if (first >= end)
      return mask;
    const size_t last = end - 1;
    std::fill(&mask.words[first / kWordLanes], &mask.words[last / kWordLanes] + 1, UINT64_MAX);
    mask.words[first / kWordLanes] <<= first % kWordLanes;
    mask.words[last / kWordLanes] &= UINT64_MAX >> (kWordLanes - 1 - last % kWordLanes);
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
  /// The first lane from `from` on, or kLanes.
  size_t next(size_t from) const {
    for (; from < kLanes; from = (from | (kWordLanes - 1)) + 1)
      if (const uint64_t rest = words[from / kWordLanes] >> (from % kWordLanes))
        return from + std::countr_zero(rest);
    return kLanes;
  }
  /// kLanes if it is empty.
  size_t last() const {
    for (size_t word = kWords; word-- > 0;)
      if (words[word] != 0)
        return word * kWordLanes + std::bit_width(words[word]) - 1;
    return kLanes;
  }
  /// The first lane for which `test` holds, or kLanes.
  size_t findIf(auto test) const {
    for (size_t word = 0; word < kWords; ++word)
      for (uint64_t rest = words[word]; rest != 0; rest &= rest - 1)
        if (const size_t lane = word * kWordLanes + std::countr_zero(rest); test(lane))
          return lane;
    return kLanes;
  }
  void forEach(auto visit) const {
    for (size_t first = 0; first < kLanes; first += kWordLanes) {
      uint64_t rest = words[first / kWordLanes];
      if (rest == UINT64_MAX) {
        for (size_t lane = first; lane < first + kWordLanes; ++lane)
          visit(lane);
      } else {
        for (; rest != 0; rest &= rest - 1)
          visit(first + std::countr_zero(rest));
      }
    }
  }

  /// The lanes for which `test` holds.
  Mask where(auto test) const {
    Mask result;
    for (size_t word = 0; word < kWords; ++word) {
      uint64_t found = 0;
      for (uint64_t rest = words[word]; rest != 0; rest &= rest - 1)
        found |= uint64_t{test(word * kWordLanes + std::countr_zero(rest))} << std::countr_zero(rest);
      result.words[word] = found;
    }
    return result;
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

/// A value for each lane: a cell of `size` bytes in `cells`. If that is null, every lane holds `uniform`.
struct Values {
  const void* cells = nullptr;
  int64_t uniform = 0;
  size_t size = sizeof(int64_t);

  template <typename Cell>
  const Cell* as() const {
    return static_cast<const Cell*>(cells);
  }
  template <typename Cell>
  Cell at(size_t lane) const {
    return cells ? as<Cell>()[lane] : static_cast<Cell>(uniform);
  }
  int64_t operator[](size_t lane) const { return cells ? readCell(cells, size, lane) : uniform; }
};

/// Lends out room for a cell in each lane. What came back last goes out first, since it is in the cache.
class LanePool {
  struct alignas(kCacheLine) Block {
    /// With one to spare, so that lanes can be compared with the next. That also keeps the same lane of
    /// different blocks out of one cache set.
    std::array<std::byte, (kLanes + 1) * sizeof(int64_t)> cells;
    LanePool* pool;
    unsigned owners;

    // NOLINTBEGIN(readability-identifier-naming): IntrusiveRefCntPtr calls these.
    void Retain() { ++owners; }
    void Release() {
      if (--owners == 0)
        pool->unused_.push_back(this);
    }
    // NOLINTEND(readability-identifier-naming)
  };

public:
  /// Holds whatever it held before. A copy shares its cells, and then neither may write them.
  class Buffer {
  public:
    Buffer() = default;
    explicit Buffer(Block* block) : block_(block) {}

    explicit operator bool() const { return block_ != nullptr; }
    bool isWritable() const { return block_ && block_->owners == 1; }
    void* get() const { return block_ ? block_->cells.data() : nullptr; }
    template <typename Cell = int64_t>
    Cell* as() const {
      return static_cast<Cell*>(get());
    }

  private:
    llvm::IntrusiveRefCntPtr<Block> block_;
  };

  Buffer take() {
    if (unused_.empty()) {
      unused_.push_back(blocks_.emplace_back(std::make_unique<Block>()).get());
      unused_.back()->pool = this;
    }
    return Buffer(unused_.pop_back_val());
  }

private:
  std::vector<std::unique_ptr<Block>> blocks_;
  llvm::SmallVector<Block*, 0> unused_;
};

} // namespace bsm
