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

RowMatch::RowMatch(GameState& state, TableId table, const SaveFile::Table* saved, bool hasChanged,
                   Losses& losses)
    : saved(saved), rows_(state.world.rows(table)), name_(state.bundle.schema.tables[table].name) {
  const std::vector<std::string>& names = state.bundle.setup.rowNames[table];
  requireSound(saved || (hasChanged && table != kWorld), "table", name_);
  Serials serials;
  SetupRows setup;
  if (saved) {
    serials = {serialsOf(*saved, name_), saved->nextSerial};
    setup = SetupRows(saved->setupSerials, saved->gone);
    requireSound(setup.areDistinct(), "table", name_);
  }
  carriedCount = savedCount = serials.live.size();
  if (hasChanged)
    setup = matchNames(serials, setup, names, losses);
  const auto isGiven = [&](uint64_t serial) { return serial < serials.next; };
  requireSound(names.size() <= serials.next && llvm::all_of(setup.serials(), isGiven) &&
                   (setup.serials().empty() || setup.serials().size() == names.size()) &&
                   (table != kWorld || (serials.live.size() == 1 && serials.next == 1)),
               "table", name_);
  state.world.restoreRows(table, serials.live, serials.next);
  state.world.nameRows(table, std::move(setup));
  if (hasChanged)
    findSetupRows(names.size(), state.bundle.schema.tables[table].isDefinition);
}

SetupRows RowMatch::matchNames(Serials& serials, const SetupRows& before,
                               const std::vector<std::string>& names, Losses& losses) {
  std::vector<std::string> oldNames;
  if (saved)
    ArchiveReader::ofPart(kSaveFormat, saved->setupNames)(oldNames);
  if (oldNames == names && before.gone().empty())
    return before;
  // What is still here once the new setup's names have been taken out has left the setup.
  llvm::StringMap<uint64_t> left(oldNames.size());
  for (const std::string& name : before.gone())
    left[name] = SetupRows::kNone;
  for (const auto& [position, name] : llvm::enumerate(oldNames)) {
    requireSound(before.serialAt(position) < serials.next, "table", name_);
    left[name] = before.serialAt(position);
  }

  std::vector<uint64_t> byPosition;
  std::vector<uint64_t> added;
  for (const std::string& name : names) {
    const auto found = left.find(name);
    const bool isNew = found == left.end();
    byPosition.push_back(isNew || found->second == SetupRows::kNone ? serials.next++ : found->second);
    if (isNew)
      added.push_back(byPosition.back());
    else
      left.erase(found);
  }

  std::vector<std::string> gone;
  for (const auto& [name, serial] : left) {
    if (std::ranges::binary_search(serials.live, serial)) {
      lost_.push_back(serial);
      ++losses.count("row", name_ + ':' + name.str(), kRemoved);
    } else {
      gone.push_back(name.str());
    }
  }
  std::ranges::sort(gone);
  std::ranges::sort(lost_);
  dropLost(serials.live);
  llvm::append_range(serials.live, added);
  return {std::move(byPosition), std::move(gone)};
}

void RowMatch::dropLost(std::vector<uint64_t>& live) {
  if (lost_.empty())
    return;
  carriedCount = 0;
  for (const uint64_t serial : live) {
    slots_.push_back(isLost(serial) ? kNoRow : ++carriedCount);
    if (slots_.back() != kNoRow)
      live[carriedCount - 1] = serial;
  }
  live.resize(carriedCount);
}

void RowMatch::findSetupRows(size_t count, bool isDefinition) {
  takesSetup_.resize(rows_.slots);
  for (uint32_t position = 0; position < count; ++position) {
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
