#pragma once

#include "tests/unit/dice.h"
#include "tests/unit/game_folder.h"

namespace bsm::test {

/// A game whose schema is as random as its setup, and that can be patched. Its rules only stir the world:
/// they set every field, create and destroy rows, and add modifiers and timers that outlast a test.
struct RandomContent {
  /// Package 0 is the game, and the others are mods.
  struct Part {
    std::string name;
    size_t package = 0;
  };
  struct Field : Part {
    std::string type;
    /// Empty unless it is keyed.
    std::string key;
    /// As a script spells it.
    std::string initial;
  };
  /// A list and its members' table, or a modifier or a timed action and its scope.
  struct OfTable : Part {
    std::string table;
    int amount = 0;
  };
  struct Table {
    std::string name;
    bool isDefinition = false;
    std::vector<Field> fields;
    std::vector<OfTable> lists;
    std::vector<Part> rows;
  };

  explicit RandomContent(Dice& dice);
  /// Adds, removes, changes and reorders parts of every kind.
  void patch(Dice& dice);
  /// With new values in its setup and rules each time. Each of `mods` has a folder of its name.
  GameFiles files(Dice& dice) const;

  std::map<std::string, Words> enums;
  std::vector<Table> tables;
  std::vector<OfTable> modifiers;
  std::vector<OfTable> actions;
  /// Packages, in load order.
  std::vector<size_t> mods;
};

/// What every modifier is added with.
inline constexpr int kMultiplier = 2;

/// Null if there is none.
template <typename Named>
const Named* findNamed(const std::vector<Named>& items, const std::string& name) {
  for (const Named& item : items)
    if (item.name == name)
      return &item;
  return nullptr;
}

} // namespace bsm::test
