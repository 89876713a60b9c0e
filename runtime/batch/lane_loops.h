// The ways to go over the lanes of a Mask. Like kernels.cpp, which includes it, this is compiled once for
// each instruction set.

#if defined(BSM_LANE_LOOPS) == defined(HWY_TARGET_TOGGLE)
#ifdef BSM_LANE_LOOPS
#undef BSM_LANE_LOOPS
#else
#define BSM_LANE_LOOPS
#endif

#include "runtime/batch/kernels.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bsm::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline size_t count(const Mask& lanes) {
  size_t total = 0;
  HWY_UNROLL(16)
  for (const uint64_t word : lanes.words)
    total += hwy::PopCount(word);
  return total;
}

/// Whether the words that have any lanes have at most `few` on average. Vectors take as long for those as for
/// all, so they are quicker one by one.
inline bool isSparse(const Mask& lanes, size_t few = kFewLanes / Mask::kWords) {
  size_t words = 0;
  HWY_UNROLL(16)
  for (const uint64_t word : lanes.words)
    words += word != 0;
  return count(lanes) <= few * words;
}

/// For each four bits, four lanes of all ones or all zeros.
alignas(kCacheLine) inline constexpr auto kLanesOfBits = [] {
  std::array<std::array<int64_t, 4>, 16> table{};
  for (size_t bits = 0; bits < table.size(); ++bits)
    for (size_t lane = 0; lane < table[bits].size(); ++lane)
      table[bits][lane] = -static_cast<int64_t>(bits >> lane & 1);
  return table;
}();

/// For each byte, the positions of its bits that are set.
alignas(kCacheLine) inline constexpr auto kPositionsOfBits = [] {
  std::array<std::array<uint16_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte)
    for (unsigned bits = byte, found = 0; bits != 0; bits &= bits - 1)
      table[byte][found++] = std::countr_zero(bits);
  return table;
}();

/// For a vector whose lanes have the lowest of these bits.
HWY_INLINE auto maskOf(auto tag, uint64_t bits) {
  if constexpr (std::is_same_v<hn::TFromD<decltype(tag)>, int64_t> && hn::MaxLanes(decltype(tag)()) <= 4)
    return hn::MaskFromVec(hn::Load(tag, kLanesOfBits[bits % kLanesOfBits.size()].data()));
  else
    return hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&bits));
}

/// Has room for what listLanes() writes past its end.
using LaneList = std::array<uint16_t, kLanes + kWordLanes>;

/// It has few branches, since a loop over a word's bits ends where the processor cannot foresee.
HWY_NOINLINE inline void listLanes(const Mask& active, size_t total, LaneList& list) {
  constexpr hn::CappedTag<uint16_t, 8> kTag;
  constexpr size_t kAtOnce = 4;
  uint16_t* end = list.data();
  for (size_t word = 0; word < Mask::kWords; ++word) {
    uint64_t bits = active.words[word];
    if (total > kFewLanes && hn::MaxLanes(kTag) == 8) {
      if (bits == 0)
        continue;
      auto first = hn::Set(kTag, word * kWordLanes);
      HWY_UNROLL(8)
      for (size_t offset = 0; offset < kWordLanes; offset += 8) {
        const uint8_t byte = bits >> offset;
        hn::StoreU(hn::Add(first, hn::Load(kTag, kPositionsOfBits[byte].data())), kTag, end);
        end += hwy::PopCount(byte);
        first = hn::Add(first, hn::Set(kTag, 8));
      }
      continue;
    }
    uint16_t* to = std::exchange(end, end + hwy::PopCount(bits));
    do {
      HWY_UNROLL(4)
      for (size_t each = 0; each < kAtOnce; ++each, bits &= bits - 1)
        *to++ = word * kWordLanes + std::countr_zero(bits);
    } while (bits != 0);
  }
}

/// Calls `visit` for each of the `total` active lanes, in order.
HWY_INLINE void forEachListed(const Mask& active, size_t total, auto visit) {
  LaneList list;
  listLanes(active, total, list);
  HWY_UNROLL(4)
  for (size_t position = 0; position < total; ++position)
    visit(list[position]);
}

/// Calls `use` with a function that loads a vector of `values` from a lane on.
template <typename Cell>
HWY_INLINE auto withLoader(const Values& values, auto use) {
  using Tag = hn::ScalableTag<Cell>;
  if (values.cells)
    return use([cells = values.as<Cell>()](size_t lane) HWY_ATTR { return hn::LoadU(Tag(), cells + lane); });
  return use([uniform = static_cast<Cell>(values.uniform)](size_t)
                 HWY_ATTR { return hn::Set(Tag(), uniform); });
}

template <typename Cell>
HWY_INLINE auto withLoaders(const Values& a, const Values& b, auto use) {
  return withLoader<Cell>(a, [&](auto loadA) HWY_ATTR {
    return withLoader<Cell>(b, [&](auto loadB) HWY_ATTR { return use(loadA, loadB); });
  });
}

/// Calls `run(lane, active)` for each vector of each word that has an active lane.
template <typename Cell>
HWY_INLINE void forEachVector(const Mask& active, auto run) {
  constexpr hn::ScalableTag<Cell> kTag;
  for (size_t first = 0; first < kLanes; first += kWordLanes) {
    const uint64_t bits = active.words[first / kWordLanes];
    if (bits == UINT64_MAX) {
      HWY_UNROLL(16)
      for (size_t offset = 0; offset < kWordLanes; offset += hn::MaxLanes(kTag))
        run(first + offset, hn::Not(hn::MaskFalse(kTag)));
    } else if (bits != 0) {
      HWY_UNROLL(16)
      for (size_t offset = 0; offset < kWordLanes; offset += hn::MaxLanes(kTag))
        run(first + offset, maskOf(kTag, bits >> offset));
    }
  }
}

/// The active lanes that are in the mask that `test(lane)` gives for their vector.
template <typename Cell>
HWY_INLINE Mask lanesWhere(const Mask& active, auto test) {
  constexpr hn::ScalableTag<Cell> kTag;
  Mask result;
  for (size_t word = 0; word < Mask::kWords; ++word) {
    if (active.words[word] == 0)
      continue;
    uint64_t bits = 0;
    HWY_UNROLL(16)
    for (size_t offset = 0; offset < kWordLanes; offset += hn::MaxLanes(kTag))
      bits |= hn::BitsFromMask(kTag, test(word * kWordLanes + offset)) << offset;
    result.words[word] = bits & active.words[word];
  }
  return result;
}

} // namespace bsm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
