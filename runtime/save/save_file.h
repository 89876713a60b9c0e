#pragma once

#include "runtime/bundle/mod_set.h"
#include "runtime/state/players.h"
#include "runtime/state/timers.h"
#include "support/archive.h"

namespace bsm {

/// A type as a save spells it.
struct NamedType {
  Type::Kind kind = Type::Kind::Number;
  /// The enum, or the linked table.
  std::string name;
};

/// A save, as plain data. It can be understood without its bundle: a row is its serial, and any other
/// position is one in a list of the save's own. What follows from the content, such as the sums of modifiers,
/// is left out. A change here needs a new kSaveFormat.version.
struct SaveFile {
  /// What an ArchiveWriter made of a long run of values. As a vector, a column would take eight bytes a cell.
  using Packed = std::string;
  template <typename T>
  using ByName = std::map<std::string, T, std::less<>>;

  struct Field {
    NamedType type;
    std::optional<NamedType> key;
    /// The value of each cell that `cells` leaves out.
    int64_t usual = 0;
    /// A value for each live row, or for none. Of a keyed field: the row, key and value of some cells.
    Packed cells;
  };
  struct List {
    std::string members;
    /// The owner and member of each.
    Packed entries;
  };
  struct Modifier {
    /// A row, and the day at whose start it ends there.
    Packed ends;
    /// A row, and its multiplier less 1.
    Packed multipliers;
  };
  struct Table {
    /// For each live row in order, how many serials are skipped before it.
    Packed gaps;
    uint64_t nextSerial = 0;
    /// Every row of the setup, live or not. Only a migration reads them.
    Packed setupNames;
    /// As in SetupRows.
    std::vector<uint64_t> setupSerials;
    std::vector<std::string> gone;
    ByName<Field> fields;
    ByName<List> lists;
    ByName<Modifier> modifiers;
    /// By event: a row, and the day from which it may run there again, as a number.
    ByName<Packed> cooldowns;
  };
  struct Rule {
    EntryPoint::Kind kind = EntryPoint::Kind::Action;
    std::string name;
    std::string table;
  };
  struct SavedName {
    std::string name;
    NamedType type;
  };

  ModSet modSet;
  uint64_t seed = 0;
  int64_t day = 0;
  ByName<std::vector<std::string>> enums;
  ByName<Table> tables;

  /// A timer's `entry` indexes `rules`. Its saved values index `savedNames`, which gives their types.
  std::vector<Timer> timers;
  std::vector<Rule> rules;
  std::vector<SavedName> savedNames;
  uint64_t nextTimer = 0;
  uint64_t nextWaitingId = 1;

  /// The table of the players' countries.
  std::string playable;
  Players players;
  std::vector<Command> commands;
  uint64_t appliedToday = 0;

  /// Events with `fire_once` that have run.
  std::vector<std::string> firedOnce;
  std::vector<std::string> stoppedMods;
  /// The `on_migrate` actions of its content.
  std::vector<std::string> migrationActions;
};

std::string encodeSaveFile(const SaveFile& save);
/// Of format 2. Whether its values make sense is for the caller to check.
SaveFile decodeSaveFile(ArchiveReader& reader);
/// Format 1 holds positions in its content, so only the mod set is read unless the bundle has the same.
SaveFile decodeFirstFormat(ArchiveReader& reader, const Bundle& bundle);

/// Throws Failure unless it holds.
void requireSound(bool holds, std::string_view part, std::string_view name = {});
/// Far beyond any real day, serial or sequence number, and far from overflow.
inline constexpr int64_t kLargestSavedCount = int64_t{1} << 46;

/// Calls `visit` with each group of `Width` integers.
template <size_t Width>
void unpack(const SaveFile::Packed& packed, auto visit) {
  std::array<int64_t, Width> values{};
  for (ArchiveReader reader = ArchiveReader::ofPart(kSaveFormat, packed); !reader.atEnd();) {
    reader(values);
    std::apply(visit, values);
  }
}

template <size_t Width>
uint64_t countOf(const SaveFile::Packed& packed) {
  uint64_t count = 0;
  unpack<Width>(packed, [&](auto...) { ++count; });
  return count;
}

/// Null if there is none.
template <typename T>
const T* findIn(const SaveFile::ByName<T>& items, std::string_view name) {
  const auto found = items.find(name);
  return found == items.end() ? nullptr : &found->second;
}

/// Packs ascending serials as SaveFile::Table::gaps.
class SerialPacker {
public:
  void add(uint64_t serial) { writer_.integer(serial - std::exchange(next_, serial + 1)); }
  SaveFile::Packed finish() && { return std::move(writer_).finish(); }

private:
  ArchiveWriter writer_;
  uint64_t next_ = 0;
};

} // namespace bsm
