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
#include "runtime/batch/lane_loops.h"
#include "runtime/batch/vector_math.h"

HWY_BEFORE_NAMESPACE();
namespace bsm::HWY_NAMESPACE {
namespace {

/// So many vectors are tested at once, before any is stored.
template <Opcode op>
constexpr size_t kVectorsInBlock = staysWhole(op) ? 8 : 4;

/// For the lanes from `first` on whose bits are in `active`. False if it has stored nothing, for doubts. One
/// that `isFull` needs no masks.
template <Opcode op, Reach reach, bool isFull>
HWY_INLINE bool computeBlock(int64_t* out, auto loadB, auto loadC, size_t first, uint64_t active) {
  constexpr size_t kStep = hn::MaxLanes(kInts);
  Doubts doubts{hn::Not(hn::MaskFalse(kInts)), hn::Zero(kReals), hn::Zero(kInts)};
  Ints results[kVectorsInBlock<op>]; // NOLINT(modernize-avoid-c-arrays): std::array lacks the target's
                                     // attributes
  HWY_UNROLL(8)
  for (size_t vector = 0; vector < kVectorsInBlock<op>; ++vector) {
    const size_t lane = first + vector * kStep;
    if constexpr (!isFull)
      doubts.wanted = maskOf(kInts, active >> (vector * kStep));
    results[vector] = computeVector<op, reach>(loadB(lane), loadC(lane), doubts);
    if constexpr (!isFull)
      results[vector] = hn::IfThenElse(doubts.wanted, results[vector], hn::LoadU(kInts, out + lane));
  }
  if (HWY_UNLIKELY(doubts.any()))
    return false;
  HWY_UNROLL(8)
  for (size_t vector = 0; vector < kVectorsInBlock<op>; ++vector)
    hn::StoreU(results[vector], kInts, out + first + vector * kStep);
  return true;
}

/// For one word of lanes. Gives those that it has left.
template <Opcode op, Reach reach, bool isFull>
HWY_INLINE uint64_t computeWord(int64_t* out, auto loadB, auto loadC, size_t first, uint64_t active) {
  constexpr size_t kBlockLanes = kVectorsInBlock<op> * hn::MaxLanes(kInts);
  uint64_t left = 0;
  HWY_UNROLL(1)
  for (size_t offset = 0; offset < kWordLanes; offset += kBlockLanes)
    if (!computeBlock<op, reach, isFull>(out, loadB, loadC, first + offset, active >> offset))
      left |= UINT64_MAX >> (kWordLanes - kBlockLanes) << offset;
  return left & active;
}

/// Takes the lanes that it has computed out of `left`.
template <Opcode op, Reach reach>
HWY_INLINE void computeVectors(int64_t* out, const Values& b, const Values& c, Mask& left) {
  withLoaders<int64_t>(b, c, [&, out](auto loadB, auto loadC) HWY_ATTR {
    HWY_UNROLL(1)
    for (size_t word = 0; word < Mask::kWords; ++word) {
      uint64_t& lanes = left.words[word];
      if (reach == Reach::Narrow && lanes == UINT64_MAX)
        lanes = computeWord<op, reach, true>(out, loadB, loadC, word * kWordLanes, lanes);
      else if (lanes != 0)
        lanes = computeWord<op, reach, false>(out, loadB, loadC, word * kWordLanes, lanes);
      // Where many numbers are too large, so will the rest be.
      if (reach == Reach::Narrow && hwy::PopCount(lanes) > kWordLanes / 2)
        return;
    }
  });
}

/// Each way takes the lanes that the quicker one before it has left.
template <Opcode op>
HWY_NOINLINE Mask computeLanes(int64_t* out, const Values& b, const Values& c, const Mask& active) {
  constexpr size_t kFew = staysWhole(op) ? 4 : 10;
  Mask left = active;
  if constexpr (!isFunction(op))
    if (!isSparse(active, kFew))
      computeVectors<op, Reach::Narrow>(out, b, c, left);
  if (!left.any())
    return {};
  if constexpr (HWY_NATIVE_FMA && !isFunction(op) && !staysWhole(op))
    if (!isSparse(left, kFew))
      computeVectors<op, Reach::Wide>(out, b, c, left);
  Mask faults;
  forEachListed(left, count(left), [&faults, out, b, c](size_t lane) HWY_ATTR {
    if (const fixed::Result result = compute(Is<op>(), {b.at<int64_t>(lane)}, {c.at<int64_t>(lane)}))
      out[lane] = result->raw;
    else
      faults.add(lane);
  });
  return faults;
}

template <Opcode op, typename Cell>
HWY_NOINLINE Mask compareLanes(const Values& a, const Values& b, const Mask& active) {
  if (isSparse(active)) {
    Mask taken;
    forEachListed(active, count(active), [&](size_t lane) HWY_ATTR {
      taken.add(lane, holds(Is<op>(), a.at<Cell>(lane), b.at<Cell>(lane)));
    });
    return taken;
  }
  // Not every instruction set has the other two, which are the opposites of these.
  const Mask found = withLoaders<Cell>(a, b, [&](auto loadA, auto loadB) HWY_ATTR {
    return lanesWhere<Cell>(active, [=](size_t lane) HWY_ATTR {
      if constexpr (op == Opcode::IfLess)
        return hn::Lt(loadA(lane), loadB(lane));
      else if constexpr (op == Opcode::IfLessEqual)
        return hn::Gt(loadA(lane), loadB(lane));
      else
        return hn::Eq(loadA(lane), loadB(lane));
    });
  });
  return op == Opcode::IfLess || op == Opcode::IfEqual ? found : active - found;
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
    if (isSparse(active))
      return forEachListed(active, count(active),
                           [=](size_t lane) HWY_ATTR { out[lane] = from.at<Cell>(lane); });
    withLoader<Cell>(from, [&](auto load) HWY_ATTR {
      constexpr hn::ScalableTag<Cell> kTag;
      forEachVector<Cell>(active, [=](size_t lane, auto mask) HWY_ATTR {
        // Masked stores are slow before AVX-512.
        hn::StoreU(hn::IfThenElse(mask, load(lane), hn::LoadU(kTag, out + lane)), kTag, out + lane);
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
      if constexpr (!std::is_same_v<Cell, int64_t>)
        fill(memory, sizeof(Cell), 0, 0, lanes);
      return forEachListed(active, total, fetch);
    }
    HWY_UNROLL(16)
    for (size_t lane = 0; lane < lanes; ++lane)
      fetch(lane);
  });
}

void locate(Slot* out, const Values& rows, const Values& keys, uint32_t stride, Slot last, size_t lanes) {
  withLoaders<Slot>(rows, keys, [=](auto loadRows, auto loadKeys) HWY_ATTR {
    constexpr hn::ScalableTag<Slot> kTag;
    for (size_t lane = 0; lane < hwy::RoundUpTo(lanes, kWordLanes); lane += hn::MaxLanes(kTag)) {
      const auto cells = hn::MulAdd(loadKeys(lane), hn::Set(kTag, stride), loadRows(lane));
      hn::Store(hn::Min(cells, hn::Set(kTag, last)), kTag, out + lane);
    }
  });
}

uint64_t scatter(int64_t* sums, const Slot* rows, const int64_t* shares, const Mask& active) {
  Ints sizes = hn::Zero(kInts);
  forEachVector<int64_t>(active, [&](size_t lane, Bits mask) HWY_ATTR {
    // The highest bit that differs from the one below it is above the number's size.
    const Ints some = hn::LoadU(kInts, shares + lane);
    sizes = hn::Or(sizes, hn::IfThenElseZero(mask, hn::Xor(some, hn::Add(some, some))));
  });
  const auto add = [=](size_t lane)
                       HWY_ATTR { reinterpret_cast<uint64_t*>(sums)[rows[lane]] += shares[lane]; };
  if (const size_t total = count(active); total < kLanes) {
    forEachListed(active, total, add);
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
