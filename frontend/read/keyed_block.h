#pragma once

#include "frontend/read/entry_reader.h"

namespace bsm {

/// A block whose keys are the language's own, such as an event's. Its reader takes each key that it knows,
/// and then either reads the rest as statements or rejects it.
class KeyedBlock {
public:
  KeyedBlock(EntryReader& in, const Item& block) : in_(in), block_(block), items_(in.block(block)) {}
  /// The whole file.
  explicit KeyedBlock(EntryReader& in)
      : in_(in), block_{&in.tree().root(), "file"}, items_(in.fileEntries()) {}
  KeyedBlock(const KeyedBlock&) = delete;
  ~KeyedBlock();

  /// A key that may stand once.
  std::optional<Item> take(llvm::StringRef key);
  /// A key that must stand once.
  std::optional<Item> require(llvm::StringRef key);
  Items takeAll(llvm::StringRef key);

  bool flag(llvm::StringRef key);
  std::optional<uint64_t> count(llvm::StringRef key, uint64_t least, uint64_t most);
  std::optional<Fixed> number(llvm::StringRef key);
  std::string text(llvm::StringRef key);
  /// The words or entries under every `key`.
  Items words(llvm::StringRef key);
  std::vector<std::string> texts(llvm::StringRef key);
  Items entries(llvm::StringRef key);

  /// What has not been taken.
  const Items& rest() const { return items_; }
  /// Reports the rest as unknown keys, and then the required keys that are missing.
  void rejectRest();

private:
  EntryReader& in_;
  Item block_;
  Items items_;
  llvm::SmallVector<llvm::StringRef, 8> known_;
  llvm::SmallVector<llvm::StringRef, 2> missing_;
};

} // namespace bsm
