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

/// Among them quotients that are whole or nearly, and products just within what one double holds.
std::pair<int64_t, int64_t> awkwardPair(std::mt19937_64& random) {
  const int64_t b = awkwardNumber(random);
  const int64_t c = awkwardNumber(random);
  switch (random() % 4) {
  case 0: return {fixed::multiply({b}, {c}).value_or(Fixed()).raw, c};
  case 1: return {((int64_t{1} << 51) / Fixed::kScale - random() % 1000) * Fixed::kScale - random() % 2, 1};
  default: return {b, c};
  }
}

} // namespace

TEST_CASE("runtime: a kernel gives what compute() does in the active lanes, and leaves the rest alone") {
  constexpr int64_t kUntouched = 77;
  std::mt19937_64 random(1);
  std::array<int64_t, kLanes> b{};
  std::array<int64_t, kLanes> c{};
  std::array<int64_t, kLanes> out{};
  size_t faults = 0;
  size_t wrong = 0;
  for (int round = 0; round < 600; ++round) {
    Mask active;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      std::tie(b[lane], c[lane]) = awkwardPair(random);
      // Small ones, as most are, so that whole vectors are exact.
      if (round % 3 == 1 && random() % 64 != 0)
        std::tie(b[lane], c[lane]) = std::pair(b[lane] % 10'000'000, c[lane] % 10'000'000);
      // Or of sizes that need two doubles.
      if (round % 3 == 2 && random() % 64 != 0)
        std::tie(b[lane], c[lane]) = std::pair(b[lane] % 100'000'000'000, c[lane] % 100'000'000);
      active.add(lane, random() % 32 < (round % 8 == 0 ? 1U : round % 2 == 0 ? 28U : 32U));
    }
    for (const Kernels* kernels : availableKernels()) {
      for (auto op = Opcode::Add; isArithmetic(op); op = static_cast<Opcode>(static_cast<int>(op) + 1)) {
        out.fill(kUntouched);
        const Mask faulted = kernels->compute(op, out.data(), {b.data()}, {c.data()}, active);
        for (size_t lane = 0; lane < kLanes; ++lane) {
          const fixed::Result expected =
              active.has(lane) ? compute(op, {b[lane]}, {c[lane]}) : Fixed{kUntouched};
          wrong += expected != (faulted.has(lane) ? fixed::Result() : Fixed{out[lane]});
        }
        faults += kernels->count(faulted);
      }
    }
  }
  CHECK(wrong == 0);
  CHECK(faults > 1000);
}
