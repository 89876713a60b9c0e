#include "support/failure.h"
#include "support/parallel.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <vector>

using namespace bsm;

TEST_CASE("support: a team runs every job once, and then throws for the lowest that failed") {
  ThreadTeam team(4);
  for (size_t count = 0; count < 50; ++count) {
    std::vector<std::atomic<int>> runs(count);
    team.run(count, [&](size_t job, unsigned thread) { runs[job] += thread < 4; });
    CHECK(std::ranges::all_of(runs, [](int each) { return each == 1; }));
  }
  std::atomic<int> ran = 0;
  const auto failFromThree = [&](size_t job, unsigned) {
    ++ran;
    if (job >= 3)
      throw Failure("job {}", job);
  };
  CHECK_THROWS_WITH(team.run(20, failFromThree), "job 3");
  CHECK(ran == 20);
}

TEST_CASE("support: a thread that cannot start is a failure, and no job runs") {
  bool ran = false;
  CHECK_THROWS_WITH_AS(forEachOnNewStacks(3, 2, size_t{1} << 60, [&](size_t) { ran = true; }),
                       doctest::Contains("cannot start a thread"), Failure);
  CHECK_FALSE(ran);
}
