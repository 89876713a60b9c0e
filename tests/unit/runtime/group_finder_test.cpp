#include "runtime/state/group_finder.h"

#include <doctest/doctest.h>

#include <random>

using namespace bsm;

namespace {

/// Groups in a few places, with a number and a link as traits, which rules and moves change at random.
class Town {
public:
  explicit Town(uint64_t seed) : random_(seed) {
    for (int row = 0; row < 4; ++row) {
      world_.create(kPlaces);
      world_.create(kFaiths);
    }
    for (size_t left = below(2000); left > 0; --left)
      create(anyOf(kPlaces), anyTraits());
  }

  void letRulesRun() {
    switch (below(6)) {
    case 0: return world_.set(kPlace, anyOf(kGroups), anyOf(kPlaces));
    case 1: return world_.set(kRank, anyOf(kGroups), anyTraits()[0]);
    case 2: return destroy(kGroups, anyOf(kGroups));
    case 3: world_.create(kFaiths); return destroy(kFaiths, anyOf(kFaiths));
    case 4: world_.compact(TableId(1 + below(3))); return;
    default: world_.hash(kRank);
    }
  }

  /// Gives whether the group was remembered.
  bool move() {
    finder_.catchUp();
    const Slot place = anyOf(kPlaces);
    const std::array traits = anyTraits();
    Slot expected = kNoRow;
    world_.rows(kGroups).forEach([&](Slot group) {
      if (!expected && world_.get(kPlace, group) == place && world_.get(kRank, group) == traits[0] &&
          world_.get(kFaith, group) == traits[1])
        expected = group;
    });
    Slot recalled = kNoRow;
    finder_.recall({&place, 1}, traits, &recalled);
    const bool remembered = finder_.groups.has(recalled);
    REQUIRE((!remembered || recalled == expected));
    REQUIRE(finder_.find(place, traits) == expected);
    if (expected == kNoRow) {
      finder_.noteCreated(create(place, traits));
    } else if (below(2) == 0) {
      destroy(kGroups, expected);
      finder_.catchUp();
    }
    return remembered;
  }

  size_t below(size_t count) { return random_() % count; }

private:
  static constexpr TableId kPlaces{1}, kFaiths{2}, kGroups{3};
  static constexpr FieldId kSize{0}, kPlace{1}, kRank{2}, kFaith{3};

  static Schema makeSchema() {
    Schema schema;
    for (const char* name : {"world", "place", "faith", "group"})
      schema.tables.push_back({name});
    for (const Type type : {Type{}, Type::link(kPlaces), Type{}, Type::link(kFaiths)})
      schema.fields.push_back({"", kGroups, type});
    schema.tables[kGroups].population = Population{kSize, kPlace, {kRank, kFaith}};
    return schema;
  }

  /// kNoRow unless the slot that is drawn is live.
  Slot anyOf(TableId table) {
    const Slot slot = 1 + below(std::max<size_t>(world_.rows(table).slots, 2) - 1);
    return world_.rows(table).isLive(slot) ? slot : kNoRow;
  }
  std::array<int64_t, 2> anyTraits() { return {static_cast<int64_t>(below(6)), anyOf(kFaiths)}; }

  Slot create(Slot place, std::array<int64_t, 2> traits) {
    const Slot group = world_.create(kGroups);
    world_.set(kPlace, group, place);
    world_.set(kRank, group, traits[0]);
    world_.set(kFaith, group, traits[1]);
    return group;
  }
  void destroy(TableId table, Slot row) {
    if (row != kNoRow)
      world_.destroy(table, row);
  }

  std::mt19937_64 random_;
  const Schema schema_ = makeSchema();
  World world_{schema_};
  GroupFinder finder_{world_, kGroups};
};

} // namespace

TEST_CASE("runtime: movers find the first group of their kind, whatever has happened since the last move") {
  size_t remembered = 0;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    Town town(seed);
    const size_t movesForARule = seed % 2 == 0 ? 60 : 2;
    for (int round = 0; round < 1000; ++round) {
      if (town.below(movesForARule) == 0)
        town.letRulesRun();
      remembered += town.move();
    }
  }
  CHECK(remembered > 500);
}
