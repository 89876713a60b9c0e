#pragma once

#include "runtime/save/row_match.h"

namespace bsm {

/// Turns the values of one type of a save into those of a type of the bundle.
class ValueMatch {
public:
  /// Nothing if the value is lost, which is then counted for so many cells. Throws Failure if it is not of
  /// its type.
  std::optional<int64_t> operator()(int64_t value, uint64_t cells = 1) const {
    if (kind_ == Kind::Same || (kind_ == Kind::Link && !rows_->isLost(value)))
      return value;
    return convert(value, cells);
  }
  /// Whether the value is carried as it is. Nothing is counted.
  bool keeps(int64_t value) const;

private:
  friend class Restoration;

  enum class Kind : uint8_t { Same, Whole, Marker, Enum, Link };
  /// What has become of an enum's value: its new position, or else the count of its losses.
  struct EnumValue {
    int64_t position = 0;
    uint64_t* lost = nullptr;
  };

  std::optional<int64_t> convert(int64_t value, uint64_t cells) const;

  Kind kind_ = Kind::Same;
  const RowMatch* rows_ = nullptr;
  std::span<const EnumValue> values_;
  /// Of fractions or links.
  uint64_t* lost_ = nullptr;
};

/// A save on its way into a game. Loading is a migration in which nothing has changed, and nothing may be
/// lost.
class Restoration {
public:
  /// Gives the world its rows. Throws Failure if they would take too much memory.
  Restoration(GameState& state, SaveFile file, bool hasChanged);

  /// None if the bundle has none of that name.
  TableId findTable(std::string_view name) const { return tablesByName_.lookup(name); }
  std::optional<Type> findType(const NamedType& type) const;
  /// Nothing if no value of the one can stand for a value of the other. Losses are put down to `holder`.
  std::optional<ValueMatch> match(const NamedType& from, Type to, const std::string& holder);
  /// The count of the rows that `holder` named, and that are lost.
  uint64_t& lostLinks(const std::string& holder) {
    return losses.count("link", holder, "the row that it names is lost");
  }

  GameState& state;
  World& world;
  const Schema& schema;
  SaveFile save;
  Losses losses;
  IdVector<TableId, RowMatch> rows;

private:
  std::span<const ValueMatch::EnumValue> matchEnum(const std::string& from, EnumId to);

  llvm::StringMap<TableId> tablesByName_;
  llvm::StringMap<EnumId> enumsByName_;
  std::map<std::pair<std::string, EnumId>, std::vector<ValueMatch::EnumValue>> enumValues_;
};

/// Fields and lists.
void restoreCells(Restoration& restoration);
/// Modifiers, cooldowns, events that have fired once, and stopped mods.
void restoreHiddenFields(Restoration& restoration);
/// Timers and waiting events.
void restoreTimers(Restoration& restoration);

} // namespace bsm
