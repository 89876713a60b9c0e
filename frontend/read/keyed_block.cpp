#include "frontend/read/keyed_block.h"

#include "support/suggest.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace bsm {

KeyedBlock::~KeyedBlock() {
  if (Inspection* inspection = in_.inspection(); inspection && block_.isBlock())
    inspection->keyedBlocks.push_back({in_.valueRange(block_), {known_.begin(), known_.end()}});
}

Items KeyedBlock::takeAll(llvm::StringRef key) {
  known_.push_back(key);
  Items taken;
  llvm::erase_if(items_, [&](const Item& item) {
    if (item.key.size() != key.size() || !item.key.equals_insensitive(key))
      return false;
    in_.mention(item.key, Symbol::Kind::Keyword);
    taken.push_back(item);
    return true;
  });
  return taken;
}

std::optional<Item> KeyedBlock::take(llvm::StringRef key) {
  const Items taken = takeAll(key);
  if (taken.empty())
    return std::nullopt;
  for (const Item& again : llvm::drop_begin(taken))
    if (Diagnostic* error = in_.keyError(error::kDuplicate, again, "`{}` may stand only once here", key))
      error->notes.push_back({"it first stands here", in_.keyRange(taken.front())});
  return taken.front();
}

std::optional<Item> KeyedBlock::require(llvm::StringRef key) {
  std::optional<Item> item = take(key);
  if (!item && block_.isBlock())
    missing_.push_back(key);
  return item;
}

bool KeyedBlock::flag(llvm::StringRef key) {
  const std::optional<Item> item = take(key);
  return item && in_.flag(*item).value_or(false);
}

std::optional<uint64_t> KeyedBlock::count(llvm::StringRef key, uint64_t least, uint64_t most) {
  const std::optional<Item> item = take(key);
  return item ? in_.count(*item, least, most) : std::nullopt;
}

std::optional<Fixed> KeyedBlock::number(llvm::StringRef key) {
  const std::optional<Item> item = take(key);
  return item ? in_.number(*item) : std::nullopt;
}

std::string KeyedBlock::text(llvm::StringRef key) {
  const std::optional<Item> item = take(key);
  return item ? in_.text(*item).value_or("") : "";
}

Items KeyedBlock::words(llvm::StringRef key) {
  Items words;
  for (const Item& item : takeAll(key))
    words.append(in_.words(item));
  return words;
}

std::vector<std::string> KeyedBlock::texts(llvm::StringRef key) {
  std::vector<std::string> texts;
  for (const Item& word : words(key))
    texts.push_back(in_.text(word).value_or(""));
  return texts;
}

Items KeyedBlock::entries(llvm::StringRef key) {
  Items entries;
  for (const Item& item : takeAll(key))
    entries.append(in_.block(item));
  return entries;
}

void KeyedBlock::rejectRest() {
  // A key that is missing beside an unknown one was misspelt, which is one mistake.
  if (items_.empty() && !missing_.empty()) {
    const DiagnosticKind& kind = in_.onlyKind ? *in_.onlyKind : error::kSyntax;
    in_.keyError(kind, block_, "this {} needs `{}`", block_.node->isBare() ? "file" : "block",
                 llvm::join(missing_, "` and `"));
  }
  for (const Item& item : items_) {
    Diagnostic* error = in_.keyError(error::kUnknownName, item, "`{}` is not a key here", item.key);
    suggestAmong(error, item.key, known_);
    if (error && error->suggestion.empty())
      error->notes.push_back({formatted("the keys are `{}`", llvm::join(known_, "`, `"))});
  }
}

} // namespace bsm
