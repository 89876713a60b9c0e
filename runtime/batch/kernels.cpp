// Highway compiles this file once for each instruction set. Only its headers are used, so that no shared
// library is needed; availableKernels() takes the place of its dispatch.

#include "runtime/batch/kernels.h"

#include "runtime/bytecode/arithmetic.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/batch/kernels.cpp"
#define HWY_DISABLED_TARGETS                                                                                 \
  (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE2 | HWY_NEON_WITHOUT_AES | HWY_EMU128 | HWY_SCALAR))
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bsm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<int64_t> kInts;
constexpr hn::ScalableTag<double> kReals;
constexpr size_t kWidth = hn::MaxLanes(kInts);
using Ints = hn::Vec<decltype(kInts)>;
using Reals = hn::Vec<decltype(kReals)>;
using Bits = hn::Mask<decltype(kInts)>;

/// Adding this to a double below 2^51 rounds it to a whole number, and leaves that in the low bits.
constexpr double kRounder = 0x1.8p52;
constexpr int64_t kExactInDouble = int64_t{1} << 50;

HWY_INLINE Ints ints(int64_t value) { return hn::Set(kInts, value); }
HWY_INLINE Reals reals(double value) { return hn::Set(kReals, value); }

HWY_INLINE Reals toReals(Ints value) {
  return hn::Sub(hn::BitCast(kReals, hn::Add(value, hn::BitCast(kInts, reals(kRounder)))), reals(kRounder));
}

HWY_INLINE Ints toInts(Reals value) {
  return hn::Sub(hn::BitCast(kInts, hn::Add(value, reals(kRounder))), hn::BitCast(kInts, reals(kRounder)));
}

/// Where b or c is outside [-bound, bound), for a power of two.
HWY_INLINE Bits outside(int64_t bound, Ints b, Ints c) {
  const Ints shifted = hn::Or(hn::Add(b, ints(bound)), hn::Add(c, ints(bound)));
  return hn::Ne(hn::And(shifted, ints(-2 * bound)), hn::Zero(kInts));
}

/// fixed::scale() for a positive divisor, exact where it leaves `unsafe` alone. The estimate is at most one
/// too far from zero, and the remainder, which fused multiplies find without rounding, tells when.
template <bool byScale>
HWY_INLINE Reals scale(Reals a, Reals b, Reals divisor, Bits& unsafe) {
  const Reals high = hn::Mul(a, b);
  const Reals low = hn::MulSub(a, b, high);
  const Reals rough = byScale ? hn::Mul(high, reals(1.0 / Fixed::kScale)) : hn::Div(high, divisor);
  const Reals estimate = hn::Sub(hn::Add(rough, reals(kRounder)), reals(kRounder));
  const Reals remainder = hn::Add(hn::NegMulAdd(estimate, divisor, high), low);
  unsafe = hn::Or(unsafe, hn::RebindMask(kInts, hn::Not(hn::Lt(hn::Abs(rough), reals(0x1p49)))));
  const auto tooFar = hn::Lt(hn::Mul(remainder, high), hn::Zero(kReals));
  return hn::MaskedSubOr(estimate, tooFar, estimate, hn::CopySignToAbs(reals(1), high));
}

/// The opcodes that divide, on whole numbers held as doubles.
template <Opcode op>
HWY_INLINE Reals computeReals(Reals b, Reals c, Bits& unsafe) {
  const Reals one = reals(Fixed::kScale);
  if constexpr (op == Opcode::Multiply)
    return scale<true>(b, c, one, unsafe);
  if constexpr (op == Opcode::Divide)
    return scale<false>(b, hn::CopySignToAbs(one, c), hn::Abs(c), unsafe);
  if constexpr (op == Opcode::Modulo)
    return hn::NegMulAdd(scale<false>(b, reals(1), hn::Abs(c), unsafe), hn::Abs(c), b);
  const Reals whole = hn::Mul(scale<true>(b, reals(1), one, unsafe), one);
  const auto away = op == Opcode::Floor     ? hn::Lt(b, whole)
                    : op == Opcode::Ceiling ? hn::Gt(b, whole)
                                            : hn::Ge(hn::Abs(hn::Sub(b, whole)), reals(Fixed::kScale / 2.0));
  return op == Opcode::Truncate ? whole : hn::MaskedAddOr(whole, away, whole, hn::CopySignToAbs(one, b));
}

/// compute(), for the lanes that it does not mark `unsafe`.
template <Opcode op>
HWY_INLINE Ints computeVector(Ints b, Ints c, Bits& unsafe) {
  if constexpr (op == Opcode::Copy) {
    return b;
  } else if constexpr (op == Opcode::Larger || op == Opcode::Smaller) {
    return op == Opcode::Larger ? hn::Max(b, c) : hn::Min(b, c);
  } else if constexpr (op == Opcode::Add || op == Opcode::Subtract || op == Opcode::Abs) {
    unsafe = outside(kSafeSum, b, c);
    return op == Opcode::Add ? hn::Add(b, c) : op == Opcode::Subtract ? hn::Sub(b, c) : hn::Abs(b);
  } else {
    unsafe = HWY_NATIVE_FMA ? outside(kExactInDouble, b, c) : hn::Eq(b, b);
    return toInts(computeReals<op>(toReals(b), toReals(c), unsafe));
  }
}

/// Where these are a column's own cells, the next batch will want those that follow. A page at a time from
/// each of several columns is too little for the processor to notice.
HWY_INLINE void prefetchNextBatch(const auto* cell) {
  __builtin_prefetch(cell + kLanes, /*write=*/0, /*locality=*/2);
}

/// Calls `use` with a function that loads a vector of `values` from a lane on.
HWY_INLINE auto withLoader(Values values, auto use) {
  if (values.cells)
    return use([cells = values.cells](size_t lane) HWY_ATTR {
      prefetchNextBatch(cells + lane);
      return hn::LoadU(kInts, cells + lane);
    });
  return use([uniform = values.uniform](size_t) HWY_ATTR { return ints(uniform); });
}

/// Gathers the bits that `run(b, c, lane, active bits)` gives for each vector of each word with an active
/// lane.
HWY_INLINE Mask forEachVector(Values b, Values c, const Mask& active, auto run) {
  return withLoader(b, [&](auto loadB) HWY_ATTR {
    return withLoader(c, [&](auto loadC) HWY_ATTR {
      Mask result;
      for (size_t word = 0; word < Mask::kWords; ++word) {
        const uint64_t bits = active.words[word];
        if (bits == 0)
          continue;
        uint64_t found = 0;
        HWY_UNROLL(8)
        for (size_t offset = 0; offset < kWordLanes; offset += kWidth) {
          const size_t lane = word * kWordLanes + offset;
          found |= run(loadB(lane), loadC(lane), lane, bits >> offset) << offset;
        }
        result.words[word] = found & bits;
      }
      return result;
    });
  });
}

template <Opcode op>
Mask computeLanes(int64_t* out, Values b, Values c, const Mask& active) {
  return forEachVector(b, c, active, [out](Ints left, Ints right, size_t lane, uint64_t bits) HWY_ATTR {
    Bits unsafe = hn::MaskFalse(kInts);
    const Ints result = computeVector<op>(left, right, unsafe);
    const Bits written = hn::AndNot(unsafe, hn::LoadMaskBits(kInts, reinterpret_cast<const uint8_t*>(&bits)));
    hn::Store(hn::IfThenElse(written, result, hn::Load(kInts, out + lane)), kInts, out + lane);
    return hn::BitsFromMask(kInts, unsafe);
  });
}

template <Opcode op>
Mask compareLanes(Values a, Values b, const Mask& active) {
  return forEachVector(a, b, active, [](Ints left, Ints right, size_t, uint64_t) HWY_ATTR {
    return hn::BitsFromMask(kInts, op == Opcode::IfEqual      ? hn::Eq(left, right)
                                   : op == Opcode::IfNotEqual ? hn::Ne(left, right)
                                   : op == Opcode::IfLess     ? hn::Lt(left, right)
                                                              : hn::Le(left, right));
  });
}

template <Opcode op>
HWY_INLINE Mask dispatch(int64_t* out, Values b, Values c, const Mask& active) {
  if constexpr (isComparison(op))
    return compareLanes<op>(b, c, active);
  else if constexpr (isArithmetic(op) || op == Opcode::Copy)
    return computeLanes<op>(out, b, c, active);
  return active;
}

Mask computeAny(Opcode op, int64_t* out, Values b, Values c, const Mask& active) {
  switch (op) {
#define BSM_OPCODE(name, ...)                                                                                \
  case Opcode::name: return dispatch<Opcode::name>(out, b, c, active);
#include "runtime/bytecode/opcodes.def" // NOLINT(bugprone-branch-clone)
#undef BSM_OPCODE
  }
  return active;
}

Mask compareAny(Opcode op, Values a, Values b, const Mask& active) {
  return computeAny(op, nullptr, a, b, active);
}

HWY_INLINE void withCellType(size_t size, auto use) {
  size == 8 ? use(int64_t{}) : size == 4 ? use(uint32_t{}) : use(uint8_t{});
}

void gather(int64_t* HWY_RESTRICT out, const void* memory, size_t size, const int64_t* rows,
            const Mask& active, size_t count) {
  // Plain loads outrun the gather instructions of most processors.
  constexpr int kSparse = 20;
  withCellType(size, [&]<typename Cell>(Cell) HWY_ATTR {
    const auto* cells = static_cast<const Cell*>(memory);
    for (size_t first = 0; first < count; first += kWordLanes) {
      uint64_t bits = active.words[first / kWordLanes];
      if (std::popcount(bits) >= kSparse) {
        HWY_UNROLL(16)
        for (size_t lane = first; lane < first + kWordLanes; ++lane)
          static_cast<volatile int64_t*>(out)[lane] = cells[rows[lane]];
        continue;
      }
      for (size_t offset = 0; offset < kWordLanes; offset += kWidth)
        hn::Store(hn::Zero(kInts), kInts, out + first + offset);
      for (; bits != 0; bits &= bits - 1)
        out[first + std::countr_zero(bits)] = cells[rows[first + std::countr_zero(bits)]];
    }
  });
}

void widen(int64_t* HWY_RESTRICT out, const void* memory, size_t size, size_t count) {
  withCellType(size, [&]<typename Cell>(Cell) HWY_ATTR {
    const auto* cells = static_cast<const Cell*>(memory);
    constexpr size_t kLine = 64 / sizeof(Cell);
    size_t lane = 0;
    for (; lane + kLine <= count; lane += kLine) {
      prefetchNextBatch(cells + lane);
      std::copy_n(cells + lane, kLine, out + lane);
    }
    std::copy(cells + lane, cells + count, out + lane);
  });
  std::fill_n(out + count, -count % kWordLanes, 0);
}

void narrow(void* memory, size_t size, const int64_t* HWY_RESTRICT values, size_t count) {
  withCellType(size, [&]<typename Cell>(Cell) HWY_ATTR {
    auto* cells = static_cast<Cell*>(memory);
    for (size_t lane = 0; lane < count; ++lane)
      cells[lane] = static_cast<Cell>(values[lane]);
  });
}

void fill(int64_t* out, int64_t first, int64_t step, size_t count) {
  Ints values = hn::Add(ints(first), hn::Mul(hn::Iota(kInts, 0), ints(step)));
  for (size_t lane = 0; lane < hwy::RoundUpTo(count, kWordLanes); lane += kWidth) {
    hn::Store(values, kInts, out + lane);
    values = hn::Add(values, ints(step * kWidth));
  }
}

constexpr std::string_view kName = HWY_TARGET == HWY_AVX3   ? "avx512"
                                   : HWY_TARGET == HWY_AVX2 ? "avx2"
                                                            : "baseline";

} // namespace

constexpr Kernels kKernels{kName, computeAny, compareAny, gather, widen, narrow, fill};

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
