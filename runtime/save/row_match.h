#pragma once

#include "runtime/save/losses.h"
#include "runtime/save/save_file.h"
#include "runtime/state/game_state.h"

namespace bsm {

/// What has become of a saved table's rows. Those that are carried keep their serials and come first; the
/// setup's new rows follow them.
class RowMatch {
public:
  /// A live row whose values come from the setup: a new one, or one of a `definition` table.
  struct SetupRow {
    uint32_t position = 0;
    Slot slot = kNoRow;
  };

  /// `saved` is null for a new table. Names are matched only if the content has changed.
  RowMatch(const GameState& state, TableId table, const SaveFile::Table* saved, bool hasChanged,
           Losses& losses);
  /// How many rows install() will give the world's table. All else needs that done.
  size_t liveCount() const { return live_.size(); }
  void install(World& world);

  /// Whether the row was live in the save, and has left the setup.
  bool isLost(uint64_t serial) const { return std::ranges::binary_search(lost_, serial); }
  /// kNoRow if it is lost. Throws Failure unless it was live in the save.
  Slot find(uint64_t serial) const;
  /// For the nth live row of the save, kNoRow if it is lost.
  Slot slotOfSaved(size_t position) const { return slots_.empty() ? position + 1 : slots_[position]; }
  bool takesSetup(Slot row) const { return !setupRows.empty() && takesSetup_[row]; }

  const SaveFile::Table* saved;
  /// The live rows of the save, and how many of them are carried.
  size_t savedCount = 0;
  Slot carriedCount = 0;
  std::vector<SetupRow> setupRows;

private:
  /// Takes the lost rows out, and adds the new ones.
  void matchNames(Losses& losses);
  void dropLost();
  void findSetupRows(bool isDefinition);

  const TableId table_;
  const Rows& rows_;
  const std::string& name_;
  const std::vector<std::string>& setupNames_;
  const bool hasChanged_;
  /// What is to be installed.
  std::vector<uint64_t> live_;
  uint64_t nextSerial_ = 0;
  SetupRows setup_;
  /// Ascending.
  std::vector<uint64_t> lost_;
  /// Empty if none is lost.
  std::vector<Slot> slots_;
  std::vector<bool> takesSetup_;
};

/// The live rows of a saved table, ascending. Throws Failure if they are not sound.
std::vector<uint64_t> serialsOf(const SaveFile::Table& table, std::string_view name);

} // namespace bsm
