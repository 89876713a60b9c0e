#pragma once

#include "frontend/model/cell_reader.h"

#include <map>

namespace bsm {

/// Finds names in any letter case.
class AnyCase {
public:
  template <typename Names>
  explicit AnyCase(const Names& names) {
    for (const llvm::StringRef name : names)
      if (const auto [entry, isNew] = byLowerCase_.try_emplace(name.lower(), name);
          !isNew && entry->second != name)
        entry->second = {};
  }

  /// The one name that differs from this in case alone. Failing that, as it is written.
  llvm::StringRef spell(llvm::StringRef written) const {
    const llvm::StringRef name = byLowerCase_.lookup(written.lower());
    return name.empty() || name == written ? written : name;
  }

private:
  llvm::StringMap<llvm::StringRef> byLowerCase_;
};

/// Turns one sheet's cells, as spreadsheets write them, into what a CellReader takes.
class SheetCells {
public:
  SheetCells(const Model& model, CellReader& cells, EntryReader& in, char separator)
      : model_(model), cells_(cells), in_(in), separator_(separator) {}

  /// With its quotes, as a word of a script has them.
  static SourceRange rangeOf(const SyntaxTree& tree, llvm::StringRef cell);
  /// An entry with no syntax tree. Both texts point into the sheet. It lasts as long as `node`.
  Item itemOf(SyntaxNode& node, llvm::StringRef key, llvm::StringRef value);
  /// Gives nothing once it has reported why. It leaves the item's value as the schema spells it.
  std::optional<int64_t> value(Item& item, Type type);
  /// The item's key as a row or an enum's value, in any letter case, and likewise.
  std::optional<uint32_t> key(Item& item, Type type);
  /// Reports a number that was read by its separator, in a sheet whose other numbers speak against that.
  void finish();

private:
  llvm::StringRef asUtf8(llvm::StringRef text);
  std::optional<Fixed> number(const Item& item);
  void reportAmbiguous(SourceRange range, llvm::StringRef written);
  llvm::StringRef spell(llvm::StringRef written, SourceRange range, Type type);

  const Model& model_;
  CellReader& cells_;
  EntryReader& in_;
  const char separator_;
  std::map<Type, AnyCase> spellings_;
  llvm::BumpPtrAllocator converted_;
  /// The first number that needed the separator to be read, and whether one has the other decimal mark.
  std::optional<std::pair<SourceRange, llvm::StringRef>> firstAssumed_;
  bool hasOtherMark_ = false;
};

} // namespace bsm
