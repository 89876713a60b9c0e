#pragma once

#include "frontend/model/cell_reader.h"
#include "frontend/project/project.h"

#include <map>

namespace bsm {

/// Checks and stores rows and their cells, from whichever kind of setup file. Every row must be named before
/// any cell is stored, so that a link may point at a later one. Of two values for one cell, the later stands.
class SetupBuilder {
public:
  /// Rows that are written together, among which a name may stand once.
  struct Block {
    TableId table;
    /// "block" or "sheet".
    std::string_view noun;
    size_t firstNew = 0;
    llvm::DenseSet<uint32_t> reopened;
  };
  /// What a key gives: a field, a list, or after an error neither.
  struct Target {
    FieldId field;
    CollectionId list;
  };

  SetupBuilder(Model& model, const Limits& limits);

  Block beginBlock(TableId table, std::string_view noun) const {
    return {table, noun, setup_.rowNames[table].size()};
  }
  /// The position of the row that the item's key names, which may be new.
  uint32_t nameRow(EntryReader& in, const Item& item, Block& block);
  /// A name may be both a field's and a list's, and then a block gives the list.
  Target findTarget(EntryReader& in, const Item& item, TableId table) const;

  void store(EntryReader& in, const Item& item, FieldId field, uint32_t row, int64_t value);
  void storeKeyed(EntryReader& in, const Item& item, FieldId field, Setup::KeyedCell cell);
  /// In place of the members that the row had. Each item's value names one.
  void storeList(EntryReader& in, llvm::ArrayRef<Item> members, CollectionId list, uint32_t row);
  void finish();

  Model& model;
  CellReader cells;

private:
  /// A list as it has been given, some rows of it more than once.
  struct GivenList {
    std::vector<uint32_t> members;
    /// For each row, its part of `members`.
    std::vector<std::pair<uint32_t, uint32_t>> parts;
  };

  /// False once the setup is too large, which is reported once.
  bool takeBytes(EntryReader& in, const Item& item, uint64_t bytes);

  const Schema& schema_;
  Setup& setup_;
  const Limits& limits_;
  uint64_t bytes_ = 0;
  std::map<CollectionId, GivenList> lists_;
};

} // namespace bsm
