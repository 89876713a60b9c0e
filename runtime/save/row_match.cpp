#include "runtime/save/row_match.h"

#include <llvm/ADT/StringMap.h>

namespace bsm {

std::vector<uint64_t> serialsOf(const SaveFile::Table& table, std::string_view name) {
  requireSound(table.nextSerial < kLargestSavedCount, "table", name);
  std::vector<uint64_t> serials;
  serials.reserve(table.gaps.size());
  uint64_t next = 0;
  unpack<1>(table.gaps, [&](uint64_t gap) {
    requireSound(gap < table.nextSerial - next, "table", name);
    serials.push_back(next + gap);
    next += gap + 1;
  });
  return serials;
}

RowMatch::RowMatch(const GameState& state, TableId table, const SaveFile::Table* saved, bool hasChanged,
                   Losses& losses)
    : saved(saved), table_(table), rows_(state.world.rows(table)),
      name_(state.bundle.schema.tables[table].name), setupNames_(state.bundle.setup.rowNames[table]),
      hasChanged_(hasChanged) {
  requireSound(saved || (hasChanged && table != kWorld), "table", name_);
  if (saved) {
    live_ = serialsOf(*saved, name_);
    nextSerial_ = saved->nextSerial;
    setup_ = SetupRows(saved->setupSerials, saved->gone);
    requireSound(setup_.areDistinct(), "table", name_);
  }
  carriedCount = savedCount = live_.size();
  if (hasChanged)
    matchNames(losses);
  const auto isGiven = [&](uint64_t serial) { return serial < nextSerial_; };
  requireSound(setupNames_.size() <= nextSerial_ && llvm::all_of(setup_.serials(), isGiven) &&
                   (setup_.serials().empty() || setup_.serials().size() == setupNames_.size()) &&
                   (table != kWorld || (live_.size() == 1 && nextSerial_ == 1)),
               "table", name_);
}

void RowMatch::install(World& world) {
  world.restoreRows(table_, std::exchange(live_, {}), nextSerial_);
  world.nameRows(table_, std::move(setup_));
  if (hasChanged_)
    findSetupRows(world.schema().tables[table_].isDefinition);
}

void RowMatch::matchNames(Losses& losses) {
  std::vector<std::string> oldNames;
  if (saved)
    ArchiveReader::ofPart(kSaveFormat, saved->setupNames)(oldNames);
  if (oldNames == setupNames_)
    return;
  // What is still here once the new setup's names have been taken out has left the setup.
  llvm::StringMap<uint64_t> left(oldNames.size());
  for (const std::string& name : setup_.gone())
    left[name] = SetupRows::kNone;
  for (const auto& [position, name] : llvm::enumerate(oldNames)) {
    requireSound(setup_.serialAt(position) < nextSerial_, "table", name_);
    left[name] = setup_.serialAt(position);
  }

  std::vector<uint64_t> byPosition;
  std::vector<uint64_t> added;
  for (const std::string& name : setupNames_) {
    const auto found = left.find(name);
    const bool isNew = found == left.end();
    byPosition.push_back(isNew || found->second == SetupRows::kNone ? nextSerial_++ : found->second);
    if (isNew)
      added.push_back(byPosition.back());
    else
      left.erase(found);
  }

  std::vector<std::string> gone;
  for (const auto& [name, serial] : left) {
    if (std::ranges::binary_search(live_, serial)) {
      lost_.push_back(serial);
      ++losses.count("row", name_ + ':' + name.str(), kRemoved);
    } else {
      gone.push_back(name.str());
    }
  }
  std::ranges::sort(gone);
  std::ranges::sort(lost_);
  dropLost();
  llvm::append_range(live_, added);
  setup_ = SetupRows(std::move(byPosition), std::move(gone));
}

void RowMatch::dropLost() {
  if (lost_.empty())
    return;
  carriedCount = 0;
  for (const uint64_t serial : live_) {
    slots_.push_back(isLost(serial) ? kNoRow : ++carriedCount);
    if (slots_.back() != kNoRow)
      live_[carriedCount - 1] = serial;
  }
  live_.resize(carriedCount);
}

void RowMatch::findSetupRows(bool isDefinition) {
  takesSetup_.resize(rows_.slots);
  for (uint32_t position = 0; position < setupNames_.size(); ++position) {
    const Slot row = rows_.find(rows_.setup.serialAt(position));
    if (row != kNoRow && (isDefinition || row > carriedCount)) {
      setupRows.push_back({position, row});
      takesSetup_[row] = true;
    }
  }
}

Slot RowMatch::find(uint64_t serial) const {
  const Slot row = rows_.find(serial);
  requireSound(row == kNoRow ? isLost(serial) : row <= carriedCount, "a reference to a row");
  return row;
}

} // namespace bsm
