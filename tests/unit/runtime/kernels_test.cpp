#include "runtime/batch/kernels.h"
#include "runtime/bytecode/arithmetic.h"

#include <doctest/doctest.h>

#include <random>

using namespace bsm;

namespace {

/// Of any size, and often at or beside a multiple of a half, where cutting and rounding turn.
int64_t awkwardNumber(std::mt19937_64& random) {
  const int64_t any = static_cast<int64_t>(random()) >> (random() % 64);
  const int64_t half = Fixed::kScale / 2;
  return random() % 2 == 0 ? any : any / 2 / half * half + static_cast<int64_t>(random() % 3) - 1;
}

} // namespace

TEST_CASE("runtime: a kernel gives what compute() does, or leaves the lane alone") {
  constexpr int64_t kUntouched = 77;
  std::mt19937_64 random(1);
  LanePool pool;
  const LanePool::Buffer b = pool.take();
  const LanePool::Buffer c = pool.take();
  const LanePool::Buffer out = pool.take();
  size_t computed = 0;
  size_t wrong = 0;
  for (int round = 0; round < 200; ++round) {
    Mask active;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      c[lane] = awkwardNumber(random);
      b[lane] = awkwardNumber(random);
      // Quotients that are whole, or nearly.
      if (const fixed::Result product = fixed::multiply({b[lane]}, {c[lane]}); product && lane % 4 == 0)
        b[lane] = product->raw;
      active.add(lane, random() % 8 != 0);
    }
    for (const Kernels* kernels : availableKernels()) {
      for (auto op = Opcode::Add; isArithmetic(op); op = static_cast<Opcode>(static_cast<int>(op) + 1)) {
        std::fill_n(out.get(), kLanes, kUntouched);
        const Mask done = active - kernels->compute(op, out.get(), {b.get()}, {c.get()}, active);
        for (size_t lane = 0; lane < kLanes; ++lane)
          wrong +=
              Fixed{out[lane]} != (done.has(lane) ? compute(op, {b[lane]}, {c[lane]}) : Fixed{kUntouched});
        computed += done.count();
      }
    }
  }
  CHECK(wrong == 0);
  CHECK(computed > 100'000);
}
