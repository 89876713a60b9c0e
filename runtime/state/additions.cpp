#include "runtime/state/additions.h"

#include "support/format.h"

namespace bsm {

size_t Totals::addBlock(size_t block) {
  blocks_.push_back(block);
  sums_.resize(sums_.size() + kBlock);
  return placeOf_[block] = blocks_.size();
}

void Totals::carry(size_t cell, int64_t wraps) { carries_[cell] += wraps; }

void Totals::take(Totals& other) {
  for (size_t place = 0; place < other.sums_.size(); ++place)
    add(other.blocks_[place / kBlock] * kBlock + place % kBlock, other.sums_[place]);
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
}

void Additions::begin(const World& world, llvm::ArrayRef<FieldId> fields) {
  if (byField_.empty())
    byField_ = IdVector<FieldId, Totals*>(world.schema().fields.size());
  for (const FieldId field : fields_)
    byField_[field] = nullptr;
  fields_ = fields;
  totals_.resize(std::max(totals_.size(), fields.size()));
  for (const auto& [field, totals] : llvm::zip(fields, totals_)) {
    const Column& column = world.column(field);
    totals.resize(column.isKeyed() ? column.cellOf(0, world.keySlots(field))
                                   : world.rows(column.table).slots);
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
    of(field)->forEach([&](size_t cell, fixed::Wide total) {
      const Slot row = column.isKeyed() ? cell % column.stride : cell;
      const uint32_t key = column.isKeyed() ? cell / column.stride : 0;
      if (!column.hasCell(row, key))
        return;
      if (const fixed::Result sum = fixed::narrow(total + column.get(cell))) {
        column.isKey ? world.set(field, row, sum->raw) : world.open(field).put(cell, sum->raw);
      } else {
        firstFault = std::min(firstFault, row);
        ++faults;
      }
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
