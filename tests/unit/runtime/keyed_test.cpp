#include "runtime/state/additions.h"
#include "runtime/world/portions.h"

#include <doctest/doctest.h>

#include <map>
#include <random>

using namespace bsm;

namespace {

constexpr TableId kFirms{1};
constexpr TableId kGoods{2};

/// Keyed by another table, by its own and by an enum, with and without defaults, and of each size of cell.
Schema keyedSchema() {
  Schema schema;
  const Type grade = Type::enumeration(schema.enums.add({"grade", {"low", "fair", "high"}}));
  for (const char* name : {"world", "firm", "good"})
    schema.tables.add({name});
  for (const Field& field : {Field{"price", kFirms, {}, 7, Type::link(kGoods)},
                             Field{"trusts", kFirms, {Type::Kind::Bool}, 1, Type::link(kFirms)},
                             Field{"buys", kFirms, Type::link(kGoods), 0, grade},
                             Field{"seller", kGoods, Type::link(kFirms), 0, Type::link(kGoods)}})
    schema.tables[field.table].fields.push_back(schema.fields.add(field));
  return schema;
}

std::vector<Slot> liveSlots(const World& world, TableId table) {
  std::vector<Slot> slots;
  world.rows(table).forEach([&](Slot row) { slots.push_back(row); });
  return slots;
}

/// Logical values, by field, serial and logical key.
using CellsSet = std::map<std::tuple<FieldId, int64_t, int64_t>, int64_t>;

void requireCells(const World& world, const CellsSet& cells) {
  const Schema& schema = world.schema();
  for (const FieldId id : schema.fields.ids()) {
    const Field& field = schema.fields[id];
    for (Slot row = 0; row < world.rows(field.table).slots; ++row) {
      for (uint32_t key = 0; key < world.keySlots(id); ++key) {
        const auto found =
            cells.find({id, world.toLogical(Type::link(field.table), row), world.toLogical(*field.key, key)});
        const int64_t set =
            found == cells.end() ? field.initial : world.fromLogical(field.type, found->second);
        if (world.get(id, row, key) != (world.column(id).hasCell(row, key) ? set : 0))
          FAIL("a wrong cell of ", field.name);
      }
    }
  }
}

/// As a save would load it.
void restoreInto(World& copy, const World& world) {
  const Schema& schema = world.schema();
  for (const TableId table : schema.tables.ids()) {
    std::vector<uint64_t> serials;
    world.rows(table).forEach([&](Slot row) { serials.push_back(world.rows(table).serials[row]); });
    copy.restoreRows(table, serials, world.rows(table).nextSerial);
  }
  const auto carry = [&](Type type, int64_t value) {
    return copy.fromLogical(type, world.toLogical(type, value));
  };
  for (const FieldId id : schema.fields.ids()) {
    const Field& field = schema.fields[id];
    world.forEachKeyed(id, [&](Slot row, uint32_t key, int64_t value) {
      copy.set(id, carry(Type::link(field.table), row), carry(*field.key, key), carry(field.type, value));
    });
  }
}

} // namespace

TEST_CASE("runtime: keyed cells keep their values, hash and size while rows and keys come and go") {
  const Schema schema = keyedSchema();
  World world(schema);
  CellsSet cells;
  std::mt19937_64 random(1);
  for (int round = 0; round < 1500; ++round) {
    const TableId table = random() % 2 == 0 ? kFirms : kGoods;
    const std::vector<Slot> live = liveSlots(world, table);
    if (random() % 16 == 0)
      world.compact(table);
    else if (random() % 24 >= live.size())
      world.create(table);
    else
      world.destroy(table, live[random() % live.size()]);

    for (const FieldId id : schema.fields.ids()) {
      const Field& field = schema.fields[id];
      const Slot row = random() % world.rows(field.table).slots;
      const uint32_t key = random() % world.keySlots(id);
      const int64_t value = random() % (field.type.isLink() ? world.rows(field.type.table()).slots : 2);
      world.set(id, row, key, value);
      cells[{id, world.toLogical(Type::link(field.table), row), world.toLogical(*field.key, key)}] =
          world.toLogical(field.type, value);
    }
    if (round % 10 != 0)
      continue;
    requireCells(world, cells);
    World copy(schema);
    restoreInto(copy, world);
    REQUIRE(copy.bytes() == world.bytes());
    for (const FieldId id : schema.fields.ids())
      REQUIRE(copy.hash(id) == world.hash(id));
  }
}

TEST_CASE("runtime: the rows of a spread rule are those whose serial leaves the remainder") {
  const Schema schema = keyedSchema();
  World world(schema);
  std::mt19937_64 random(1);
  std::vector<Slot> found;
  for (int round = 0; round < 600; ++round) {
    const Rows& rows = world.rows(kGoods);
    world.create(kGoods);
    for (int tries = 0; tries < 2; ++tries)
      if (const Slot row = random() % rows.slots; rows.isLive(row))
        world.destroy(kGoods, row);
    if (random() % 20 == 0)
      world.compact(kGoods);
    const uint64_t period = 1 + random() % 40;
    const uint64_t remainder = random() % period;
    const Slot first = 1 + random() % rows.slots;
    std::vector<Slot> expected = liveSlots(world, kGoods);
    std::erase_if(expected, [&](Slot row) { return row < first || rows.serials[row] % period != remainder; });
    findSpreadRows(rows, {first, rows.slots}, period, remainder, found);
    REQUIRE(found == expected);
  }
}

TEST_CASE("runtime: totals are exact, however they are shared out") {
  std::mt19937_64 random(1);
  std::array<Totals, 3> shares;
  for (size_t share = 0; share < shares.size(); ++share)
    shares[share].resize(1000, /*additions=*/share % 2 * 1000);
  std::map<size_t, fixed::Wide> expected;
  for (int round = 0; round < 3000; ++round) {
    const size_t cell = random() % 100 * 10;
    const auto amount = static_cast<int64_t>(random());
    shares[random() % shares.size()].add(cell, amount);
    expected[cell] += amount;
  }
  shares[1].take(shares[2]);
  shares[0].take(shares[1]);
  std::map<size_t, fixed::Wide> found;
  for (const Totals& share : shares) {
    share.forEachBlock([&](size_t first, Totals::Block sums) {
      for (size_t offset = 0; offset < sums.size(); ++offset)
        if (const fixed::Wide total = share.totalOf(first + offset, sums[offset]); total != 0)
          found[first + offset] += total;
    });
  }
  CHECK((found == expected));
}
