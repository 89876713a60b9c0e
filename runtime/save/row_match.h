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

  /// Gives the world's table its rows. `saved` is null for a new table. Names are matched only if the content
  /// has changed.
  RowMatch(GameState& state, TableId table, const SaveFile::Table* saved, bool hasChanged, Losses& losses);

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
  struct Serials {
    std::vector<uint64_t> live;
    uint64_t next = 0;
  };

  /// Takes the lost rows out, and adds the new ones.
  SetupRows matchNames(Serials& serials, const SetupRows& before, const std::vector<std::string>& names,
                       Losses& losses);
  void dropLost(std::vector<uint64_t>& live);
  void findSetupRows(size_t count, bool isDefinition);

  const Rows& rows_;
  const std::string& name_;
  /// Ascending.
  std::vector<uint64_t> lost_;
  /// Empty if none is lost.
  std::vector<Slot> slots_;
  std::vector<bool> takesSetup_;
};

/// The live rows of a saved table, ascending. Throws Failure if they are not sound.
std::vector<uint64_t> serialsOf(const SaveFile::Table& table, std::string_view name);

} // namespace bsm
