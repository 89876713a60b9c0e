#include "runtime/state/additions.h"

#include "support/format.h"

#include <llvm/Support/MathExtras.h>

#include <cstring>
#include <numeric>

namespace bsm {
namespace {

/// Adds a block of sums to as many cells. False, with nothing added, if one would overflow.
bool addBlockTo(int64_t* cells, Totals::Block sums) {
  std::array<uint64_t, Totals::kBlock> added;
  uint64_t wrongSigns = 0;
  for (size_t cell = 0; cell < added.size(); ++cell) {
    added[cell] = static_cast<uint64_t>(cells[cell]) + sums[cell];
    wrongSigns |= (added[cell] ^ cells[cell]) & (added[cell] ^ sums[cell]);
  }
  if (wrongSigns >> 63 != 0)
    return false;
  std::ranges::copy(added, cells);
  return true;
}

std::pair<Slot, uint32_t> rowAndKeyOf(const Column& column, size_t cell) {
  return {column.isKeyed() ? cell % column.stride : cell, column.isKeyed() ? cell / column.stride : 0};
}

/// Whether the cells of a block are those of live rows, at one live key.
bool isAllLive(const Column& column, size_t first) {
  const auto [row, key] = rowAndKeyOf(column, first);
  return (!column.isKeyed() || row + Totals::kBlock <= column.stride) && column.hasCell(row, key) &&
         !std::memchr(column.live + row, 0, Totals::kBlock);
}

} // namespace

void Totals::resize(size_t cells, size_t additions) {
  placeOf_.resize(llvm::divideCeil(cells, kBlock));
  hasAllBlocks_ = additions >= cells;
  for (size_t block = 0; hasAllBlocks_ && block < placeOf_.size(); ++block)
    addBlock(block);
}

size_t Totals::addBlock(size_t block) {
  blocks_.push_back(block);
  sums_.resize(sums_.size() + kBlock);
  return placeOf_[block] = blocks_.size();
}

void Totals::carry(size_t cell, int64_t wraps) { carries_[cell] += wraps; }

void Totals::take(Totals& other) {
  other.forEachBlock([&](size_t first, Block sums) {
    if (!addBlockTo(sumsOf(first / kBlock), sums))
      for (size_t offset = 0; offset < kBlock; ++offset)
        add(first + offset, sums[offset]);
  });
  for (const auto& [cell, wraps] : other.carries_)
    carry(cell, wraps);
  other.clear();
}

void Totals::clear() {
  for (const size_t block : blocks_)
    placeOf_[block] = 0;
  blocks_.clear();
  sums_.clear();
  carries_.clear();
  hasAllBlocks_ = false;
}

void Additions::begin(const World& world, llvm::ArrayRef<FieldId> fields, size_t rows) {
  if (byField_.empty())
    byField_ = IdVector<FieldId, Totals*>(world.schema().fields.size());
  for (const FieldId field : fields_)
    byField_[field] = nullptr;
  fields_ = fields;
  totals_.resize(std::max(totals_.size(), fields.size()));
  for (const auto& [field, totals] : llvm::zip(fields, totals_)) {
    const Column& column = world.column(field);
    totals.resize(column.isKeyed() ? column.cellOf(0, world.keySlots(field)) : world.rows(column.table).slots,
                  rows);
    byField_[field] = &totals;
  }
}

void Additions::take(Additions& other) {
  for (const FieldId field : fields_)
    of(field)->take(*other.of(field));
}

void Additions::clear() {
  for (const FieldId field : fields_)
    of(field)->clear();
}

void Additions::land(World& world, Journal& journal, SiteId site) {
  for (const FieldId field : fields_) {
    const Column& column = world.column(field);
    Slot firstFault = UINT32_MAX;
    uint64_t faults = 0;
    const auto landOne = [&](size_t cell, fixed::Wide total) {
      const auto [row, key] = rowAndKeyOf(column, cell);
      if (!column.hasCell(row, key))
        return;
      if (const fixed::Result sum = fixed::narrow(total + column.cells<int64_t>()[cell])) {
        if (column.isKey)
          world.set(field, row, sum->raw);
        else
          world.open(field).cells<int64_t>()[cell] = sum->raw;
      } else {
        firstFault = std::min(firstFault, row);
        ++faults;
      }
    };
    const Totals& totals = *of(field);
    totals.forEachBlock([&](size_t first, Totals::Block sums) {
      if (!totals.hasWrapped() && std::reduce(sums.begin(), sums.end(), int64_t{0}, std::bit_or()) == 0)
        return;
      if (!totals.hasWrapped() && !column.isKey && isAllLive(column, first) &&
          addBlockTo(world.open(field).cells<int64_t>() + first, sums))
        return;
      for (size_t offset = 0; offset < sums.size(); ++offset)
        if (const fixed::Wide total = totals.totalOf(first + offset, sums[offset]); total != 0)
          landOne(first + offset, total);
    });
    if (faults > 0)
      journal.error(ErrorKind::Arithmetic, site, {column.table, world.rows(column.table).serials[firstFault]},
                    formatted("the total added to `{}` is too large for a number, so it keeps its value",
                              qualifiedName(world.schema(), field)),
                    faults);
  }
  clear();
}

} // namespace bsm
