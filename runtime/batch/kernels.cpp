// Highway compiles this file once for each instruction set. Only its headers are used, so that no shared
// library is needed; availableKernels() takes the place of its dispatch.

#include "runtime/batch/kernels.h"

#include <llvm/Support/ErrorHandling.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/batch/kernels.cpp"
#define HWY_DISABLED_TARGETS                                                                                 \
  (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE2 | HWY_NEON_WITHOUT_AES | HWY_EMU128 | HWY_SCALAR))
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "runtime/batch/vector_math.h"

HWY_BEFORE_NAMESPACE();
namespace bsm::HWY_NAMESPACE {
namespace {

size_t count(const Mask& lanes) {
  size_t total = 0;
  HWY_UNROLL(16)
  for (const uint64_t word : lanes.words)
    total += hwy::PopCount(word);
  return total;
}

/// For each four bits, four lanes of all ones or all zeros.
alignas(kCacheLine) constexpr auto kLanesOfBits = [] {
  std::array<std::array<int64_t, 4>, 16> table{};
  for (size_t bits = 0; bits < table.size(); ++bits)
    for (size_t lane = 0; lane < table[bits].size(); ++lane)
      table[bits][lane] = -static_cast<int64_t>(bits >> lane & 1);
  return table;
}();

/// For the vector that starts `offset` lanes into a word.
HWY_INLINE auto maskAt(auto tag, const uint64_t& word, size_t offset) {
  if constexpr (hn::MaxLanes(decltype(tag)()) >= 8)
    return hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&word) + offset / 8);
  const uint64_t rest = word >> offset;
  if constexpr (std::is_same_v<hn::TFromD<decltype(tag)>, int64_t> && hn::MaxLanes(decltype(tag)()) <= 4)
    return hn::MaskFromVec(hn::Load(tag, kLanesOfBits[rest % kLanesOfBits.size()].data()));
  return hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&rest));
}

/// Calls `visit` for each of the `total` active lanes. They are listed first, with few branches, since a loop
/// over a word's bits ends where the processor cannot foresee.
HWY_INLINE void forEachListed(const Mask& active, size_t total, auto visit) {
  constexpr hn::ScalableTag<uint32_t> kTag;
  constexpr size_t kAtOnce = 4;
  std::array<uint32_t, kLanes + kWordLanes> list;
  uint32_t* end = list.data();
  auto lanes = hn::Iota(kTag, 0);
  for (size_t word = 0; word < Mask::kWords; ++word) {
    uint64_t bits = active.words[word];
    if (total > kFewLanes && HWY_TARGET == HWY_AVX3) {
      HWY_UNROLL(4)
      for (size_t offset = 0; offset < kWordLanes; offset += hn::MaxLanes(kTag)) {
        const auto mask = maskAt(kTag, active.words[word], offset);
        hn::StoreU(hn::Compress(lanes, mask), kTag, end);
        end += hn::CountTrue(kTag, mask);
        lanes = hn::Add(lanes, hn::Set(kTag, hn::MaxLanes(kTag)));
      }
      continue;
    }
    uint32_t* to = std::exchange(end, end + hwy::PopCount(bits));
    do {
      HWY_UNROLL(4)
      for (size_t each = 0; each < kAtOnce; ++each, bits &= bits - 1)
        *to++ = word * kWordLanes + std::countr_zero(bits);
    } while (bits != 0);
  }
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

/// Gives the active lanes in the masks that `run(lane, active)` gives, for each vector of each word that has
/// an active lane.
template <typename Cell>
HWY_INLINE Mask forEachVector(const Mask& active, auto run) {
  constexpr hn::ScalableTag<Cell> kTag;
  Mask result;
  for (size_t word = 0; word < Mask::kWords; ++word) {
    if (active.words[word] == 0)
      continue;
    HWY_UNROLL(8)
    for (size_t offset = 0; offset < kWordLanes; offset += hn::MaxLanes(kTag)) {
      const size_t lane = word * kWordLanes + offset;
      const auto mask = maskAt(kTag, active.words[word], offset);
      const auto found = hn::And(mask, run(lane, mask));
      if constexpr (hn::MaxLanes(kTag) >= 8)
        hn::StoreMaskBits(kTag, found, reinterpret_cast<uint8_t*>(&result.words[word]) + offset / 8);
      else
        result.words[word] |= hn::BitsFromMask(kTag, found) << offset;
    }
  }
  return result;
}

/// The same, for `run(lane, active, vector of a, vector of b)`.
template <typename Cell>
HWY_INLINE Mask forEachVector(const Values& a, const Values& b, const Mask& active, auto run) {
  return withLoader<Cell>(a, [&](auto loadA) HWY_ATTR {
    return withLoader<Cell>(b, [&](auto loadB) HWY_ATTR {
      return forEachVector<Cell>(active, [=](size_t lane, auto mask)
                                             HWY_ATTR { return run(lane, mask, loadA(lane), loadB(lane)); });
    });
  });
}

/// Masked stores are slow before AVX-512.
template <typename Cell>
HWY_INLINE void storeWhere(auto mask, auto values, Cell* out) {
  constexpr hn::ScalableTag<Cell> kTag;
  if constexpr (HWY_TARGET == HWY_AVX3)
    hn::BlendedStore(values, mask, kTag, out);
  else
    hn::StoreU(hn::IfThenElse(mask, values, hn::LoadU(kTag, out)), kTag, out);
}

/// For one word of lanes, from `first` on. Gives those that it has left. One that `isFull` needs no masks.
template <Opcode op, Reach reach, bool isFull>
HWY_INLINE uint64_t computeWord(int64_t* out, auto loadB, auto loadC, size_t first, const uint64_t active) {
  uint64_t left = 0;
  HWY_UNROLL(4)
  for (size_t offset = 0; offset < kWordLanes; offset += hn::MaxLanes(kInts)) {
    const size_t lane = first + offset;
    const Bits wanted = isFull ? hn::Not(hn::MaskFalse(kInts)) : maskAt(kInts, active, offset);
    Bits exact = wanted;
    const Ints result = computeVector<op, reach>(loadB(lane), loadC(lane), exact);
    if (isFull && HWY_LIKELY(hn::AllTrue(kInts, exact))) {
      hn::StoreU(result, kInts, out + lane);
      continue;
    }
    storeWhere(exact, result, out + lane);
    left |= hn::BitsFromMask(kInts, hn::AndNot(exact, wanted)) << offset;
  }
  return left;
}

/// Gives the lanes that it has left.
template <Opcode op, Reach reach>
HWY_INLINE Mask computeVectors(int64_t* out, const Values& b, const Values& c, const Mask& active) {
  return withLoader<int64_t>(b, [&](auto loadB) HWY_ATTR {
    return withLoader<int64_t>(c, [&](auto loadC) HWY_ATTR {
      Mask left;
      for (size_t word = 0; word < Mask::kWords; ++word) {
        const uint64_t lanes = active.words[word];
        if (reach == Reach::Narrow && lanes == UINT64_MAX)
          left.words[word] = computeWord<op, reach, true>(out, loadB, loadC, word * kWordLanes, lanes);
        else if (lanes != 0)
          left.words[word] = computeWord<op, reach, false>(out, loadB, loadC, word * kWordLanes, lanes);
      }
      return left;
    });
  });
}

/// Each way takes the lanes that the quicker one before it has left.
template <Opcode op>
HWY_NOINLINE Mask computeLanes(int64_t* out, const Values& b, const Values& c, const Mask& active) {
  using enum Opcode;
  Mask left = active;
  if constexpr (!isFunction(op))
    if (count(active) > kFewLanes)
      left = computeVectors<op, Reach::Narrow>(out, b, c, active);
  if (!left.any())
    return left;
  if constexpr (!isFunction(op) && !Among<Add, Subtract, Larger, Smaller>::has(op))
    if (count(left) > kFewLanes)
      left = computeVectors<op, Reach::Wide>(out, b, c, left);
  Mask faults;
  forEachListed(left, count(left), [&](size_t lane) HWY_ATTR {
    if (const fixed::Result result = compute(Is<op>(), {b.at<int64_t>(lane)}, {c.at<int64_t>(lane)}))
      out[lane] = result->raw;
    else
      faults.add(lane);
  });
  return faults;
}

template <Opcode op, typename Cell>
HWY_NOINLINE Mask compareLanes(const Values& a, const Values& b, const Mask& active) {
  if (const size_t total = count(active); total <= kFewLanes) {
    Mask taken;
    forEachListed(active, total, [&](size_t lane) HWY_ATTR {
      taken.add(lane, holds(Is<op>(), a.at<Cell>(lane), b.at<Cell>(lane)));
    });
    return taken;
  }
  return forEachVector<Cell>(a, b, active, [](size_t, auto, auto left, auto right) HWY_ATTR {
    if constexpr (op == Opcode::IfEqual) {
      return hn::Eq(left, right);
    } else if constexpr (op == Opcode::IfNotEqual) {
      return hn::Ne(left, right);
    } else if constexpr (op == Opcode::IfLess) {
      return hn::Lt(left, right);
    } else {
      static_assert(op == Opcode::IfLessEqual);
      return hn::Le(left, right);
    }
  });
}

template <Opcode op>
HWY_INLINE Mask dispatch(int64_t* out, const Values& b, const Values& c, const Mask& active) {
  if constexpr (isArithmetic(op))
    return computeLanes<op>(out, b, c, active);
  else if constexpr (op == Opcode::IfEqual || op == Opcode::IfNotEqual)
    return withCellType((b.cells ? b : c).size,
                        [&]<typename Cell>(Cell) { return compareLanes<op, Cell>(b, c, active); });
  else if constexpr (isComparison(op))
    return compareLanes<op, int64_t>(b, c, active);
  llvm_unreachable("no kernel has this opcode");
}

Mask computeAny(Opcode any, int64_t* out, const Values& b, const Values& c, const Mask& active) {
  return visitOpcode(any, [&]<Opcode op>(Is<op>) HWY_ATTR { return dispatch<op>(out, b, c, active); });
}

Mask compareAny(Opcode op, const Values& a, const Values& b, const Mask& active) {
  return computeAny(op, nullptr, a, b, active);
}

void blend(void* memory, const Values& from, const Mask& active) {
  withCellType(from.size, [&]<typename Cell>(Cell) HWY_ATTR {
    auto* out = static_cast<Cell*>(memory);
    if (const size_t total = count(active); total <= kFewLanes)
      return forEachListed(active, total, [=](size_t lane) HWY_ATTR { out[lane] = from.at<Cell>(lane); });
    withLoader<Cell>(from, [&](auto load) HWY_ATTR {
      forEachVector<Cell>(active, [=](size_t lane, auto mask) HWY_ATTR {
        storeWhere(mask, load(lane), out + lane);
        return mask;
      });
    });
  });
}

void fill(void* out, size_t size, int64_t first, int64_t step, size_t lanes) {
  withCellType(size, [=]<typename Cell>(Cell) HWY_ATTR {
    constexpr hn::ScalableTag<Cell> kTag;
    auto values = step == 0 ? hn::Set(kTag, first) : hn::Iota(kTag, first);
    HWY_UNROLL(4)
    for (size_t lane = 0; lane < hwy::RoundUpTo(lanes, kWordLanes); lane += hn::MaxLanes(kTag)) {
      hn::Store(values, kTag, static_cast<Cell*>(out) + lane);
      values = hn::Add(values, hn::Set(kTag, step * hn::MaxLanes(kTag)));
    }
  });
}

void gather(void* memory, const Values& from, const Slot* rows, const Mask& active, size_t lanes) {
  withCellType(from.size, [&]<typename Cell>(Cell) HWY_ATTR {
    // Plain loads outrun the gather instructions of most processors.
    const auto fetch = [=, cells = from.as<Cell>()](size_t lane)
                           HWY_ATTR { static_cast<volatile Cell*>(memory)[lane] = cells[rows[lane]]; };
    if (const size_t total = count(active); total < lanes / 4 * 3) {
      fill(memory, sizeof(Cell), 0, 0, lanes);
      return forEachListed(active, total, fetch);
    }
    HWY_UNROLL(16)
    for (size_t lane = 0; lane < lanes; ++lane)
      fetch(lane);
  });
}

void locate(Slot* out, const Values& rows, const Values& keys, uint32_t stride, Slot last, size_t lanes) {
  withLoader<Slot>(rows, [&](auto loadRows) HWY_ATTR {
    withLoader<Slot>(keys, [&](auto loadKeys) HWY_ATTR {
      constexpr hn::ScalableTag<Slot> kTag;
      for (size_t lane = 0; lane < hwy::RoundUpTo(lanes, kWordLanes); lane += hn::MaxLanes(kTag)) {
        const auto cells = hn::MulAdd(loadKeys(lane), hn::Set(kTag, stride), loadRows(lane));
        hn::Store(hn::Min(cells, hn::Set(kTag, last)), kTag, out + lane);
      }
    });
  });
}

uint64_t scatter(int64_t* sums, const Slot* rows, const int64_t* shares, const Mask& active) {
  Ints sizes = hn::Zero(kInts);
  const Mask wanted = forEachVector<int64_t>(active, [&](size_t lane, Bits mask) HWY_ATTR {
    const Ints some = hn::IfThenElseZero(mask, hn::LoadU(kInts, shares + lane));
    sizes = hn::Or(sizes, hn::Abs(some));
    return hn::Ne(some, hn::Zero(kInts));
  });
  const auto add = [=](size_t lane)
                       HWY_ATTR { reinterpret_cast<uint64_t*>(sums)[rows[lane]] += shares[lane]; };
  if (const size_t total = count(wanted); total < kLanes / 4 * 3 || count(active) < kLanes) {
    forEachListed(wanted, total, add);
  } else {
    HWY_UNROLL(8)
    for (size_t lane = 0; lane < kLanes; ++lane)
      add(lane);
  }
  constexpr hn::ScalableTag<uint64_t> kUnsigned;
  return hn::ReduceMax(kUnsigned, hn::BitCast(kUnsigned, sizes));
}

/// Calls `visit` for the active lanes, in a loop that is vectorised where 64-bit lanes can be multiplied.
HWY_INLINE void forEachLane(const Mask& active, auto visit) {
  if (const size_t total = count(active); total < kLanes / 4 || HWY_TARGET != HWY_AVX3)
    return forEachListed(active, total, visit);
  for (size_t word = 0; word < Mask::kWords; ++word) {
    const uint64_t bits = active.words[word];
#pragma omp simd simdlen(8)
    for (size_t bit = 0; bit < kWordLanes; ++bit)
      if (bits >> bit & 1)
        visit(word * kWordLanes + bit);
  }
}

void startDraws(Draws* draws, uint64_t source, const uint64_t* serials, const Mask& active) {
  forEachLane(active, [=](size_t lane) HWY_ATTR { draws[lane] = Draws(source, serials[lane]); });
}

void drawPercentiles(int64_t* out, Draws* draws, const Mask& active) {
  forEachLane(active, [=](size_t lane) HWY_ATTR { out[lane] = draws[lane].percentile().raw; });
}

constexpr std::string_view kName = HWY_TARGET == HWY_AVX3   ? "avx512"
                                   : HWY_TARGET == HWY_AVX2 ? "avx2"
                                                            : "baseline";

} // namespace

constexpr Kernels kKernels{kName,  count,   computeAny, compareAny, blend,          gather,
                           locate, scatter, fill,       startDraws, drawPercentiles};

} // namespace bsm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bsm {

std::span<const Kernels* const> availableKernels() {
  static const std::vector<const Kernels*> kAvailable = [] {
    std::vector<const Kernels*> found;
#if (HWY_TARGETS & HWY_AVX3) && HWY_STATIC_TARGET != HWY_AVX3
    if (__builtin_cpu_supports("x86-64-v4"))
      found.push_back(&N_AVX3::kKernels);
#endif
#if (HWY_TARGETS & HWY_AVX2) && HWY_STATIC_TARGET != HWY_AVX2
    if (__builtin_cpu_supports("x86-64-v3"))
      found.push_back(&N_AVX2::kKernels);
#endif
    found.push_back(&HWY_NAMESPACE::kKernels);
    return found;
  }();
  return kAvailable;
}

} // namespace bsm
#endif
