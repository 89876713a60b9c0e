#include "runtime/world/row_set.h"

#include <doctest/doctest.h>

#include <random>
#include <set>

using namespace bsm;

TEST_CASE("runtime: a row set keeps its order as it grows past a chunk and empties again") {
  std::mt19937 random(1);
  RowSet rows;
  std::set<Slot> expected;
  for (const bool growing : {true, false, true}) {
    for (int round = 0; round < 40'000; ++round) {
      const Slot slot = random() % 5'000;
      if (growing && round % 5 != 0)
        REQUIRE(rows.insert(slot) == expected.insert(slot).second);
      else
        REQUIRE(rows.erase(slot) == (expected.erase(slot) == 1));
      REQUIRE(rows.contains(slot + 1) == expected.contains(slot + 1));
    }
    std::vector<Slot> walked;
    rows.forEach([&](Slot slot) { walked.push_back(slot); });
    CHECK(std::ranges::equal(walked, expected));
    CHECK(rows.size() == expected.size());
  }
}
