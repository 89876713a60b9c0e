#pragma once

#include "support/id.h"

#include <optional>
#include <string>
#include <vector>

namespace bsm {

using TableId = Id<struct TableTag>;
using FieldId = Id<struct FieldTag>;
using EnumId = Id<struct EnumTag>;
using CollectionId = Id<struct CollectionTag>;

/// The table of the single global row.
inline constexpr TableId kWorld{0};

struct Type {
  enum class Kind : uint8_t { Number, Int, Bool, Enum, Link };
  Kind kind = Kind::Number;
  /// The enum, or the linked table.
  uint32_t index = 0;

  static constexpr Type link(TableId table) { return {Kind::Link, table.index}; }
  static constexpr Type enumeration(EnumId id) { return {Kind::Enum, id.index}; }

  bool isNumeric() const { return kind == Kind::Number || kind == Kind::Int; }
  bool isLink() const { return kind == Kind::Link; }
  TableId table() const { return TableId(index); }
  EnumId enumId() const { return EnumId(index); }
  friend auto operator<=>(Type, Type) = default;
};

struct Enum {
  std::string name;
  std::vector<std::string> values;
};

struct Field {
  std::string name;
  TableId table;
  Type type;
  /// What a row starts with, as Setup holds a value, except that a link's is always empty and stands as 0.
  int64_t initial = 0;
  /// A *keyed field* has one cell for each row of this link's table, or for each value of this enum.
  std::optional<Type> key;
  /// Only the host writes it.
  bool isWrittenByEngine = false;
};

/// What an iterator walks.
struct Collection {
  enum class Kind : uint8_t {
    /// Every row of `members`, from any scope.
    Table,
    /// The rows of `members` whose `link` points at the current row.
    Linked,
    /// A set of rows kept by scripts; in a game profile, any group that does not partition its table.
    List,
  };
  std::string name;
  Kind kind = Kind::Table;
  /// None for a whole table, and in a profile where it is not known.
  TableId owner;
  TableId members;
  /// None in a profile that does not name it.
  FieldId link;
  /// A profile's figure, which stands in place of the average that the tables' sizes give.
  std::optional<double> typicalSize;
};

/// What lets a table's rows be split and merged by moves.
struct Population {
  FieldId size;
  FieldId place;
  std::vector<FieldId> traits;
  std::vector<FieldId> sums;
  std::vector<FieldId> averages;
};

struct Table {
  std::string name;
  /// The expected size, for analysis.
  uint64_t rows = 0;
  /// In order of declaration.
  std::vector<FieldId> fields;
  /// The table as a collection; none for the world.
  CollectionId all;
  std::optional<Population> population;
  /// Its rows are content, such as goods or techs: a migration takes their values from the new setup.
  bool isDefinition = false;
};

struct Schema {
  IdVector<EnumId, Enum> enums;
  /// Starts with the world.
  IdVector<TableId, Table> tables;
  IdVector<FieldId, Field> fields;
  IdVector<CollectionId, Collection> collections;
  /// The table whose rows players control, if any.
  TableId playable;
};

} // namespace bsm
