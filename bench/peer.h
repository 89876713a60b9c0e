#pragma once

// What the C++ peers share: bsm's arithmetic with no overflow checks, and the form of their output.

#include <chrono>
#include <cstdint>
#include <iostream>

namespace peer {

inline constexpr int64_t kOne = 100'000;

inline int64_t multiply(int64_t a, int64_t b) { return a * b / kOne; }
inline int64_t divide(int64_t a, int64_t b) { return a * kOne / b; }

/// Prints the milliseconds of each run, on a line of its own.
void timeEach(int runs, auto run) {
  for (; runs > 0; --runs) {
    const auto start = std::chrono::steady_clock::now();
    run();
    std::cout << std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count()
              << '\n';
  }
}

} // namespace peer
