#pragma once

#include "frontend/errors.h"
#include "frontend/read/constants.h"
#include "frontend/symbols.h"
#include "support/fixed.h"
#include "support/format.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Allocator.h>

namespace bsm {

struct Argument {
  std::string name;
  std::string value;
  /// The caller's own word had no value.
  bool unresolved = false;

  bool operator==(const Argument&) const = default;
};

/// An entry or bare value, with arguments and constants put in.
struct Item {
  const SyntaxNode* node = nullptr;
  /// Empty for a bare value.
  llvm::StringRef key;
  /// Empty for a block.
  llvm::StringRef value;
  /// The cause has been reported elsewhere, so nothing more is said of this item.
  bool keyUnresolved = false;
  bool valueUnresolved = false;

  bool isBlock() const { return node->isBlock(); }
  bool assigns() const { return node->op == Operator::Equal; }
  bool unresolved() const { return keyUnresolved || valueUnresolved; }
};

using Items = llvm::SmallVector<Item, 8>;

/// Reads a file's entries as blocks, words and numbers, and reports those of another shape. Whatever gives
/// nothing has reported why. Everything that gives meaning to a syntax tree reads it through this.
class EntryReader {
public:
  EntryReader(const SyntaxTree& tree, const Constants& constants, Diagnostics& diagnostics)
      : tree_(tree), constants_(constants), diagnostics_(diagnostics) {}

  /// An Item for a node that was found by other means.
  Item read(const SyntaxNode& node);
  /// Entries and bare values alike. An optional part is put in or left out, as the arguments say.
  Items children(const SyntaxNode& block);
  /// Appends what one of a block's nodes comes to in children().
  void appendChild(const SyntaxNode& node, Items& items);
  /// The entries of a block; bare values are reported.
  Items entries(const SyntaxNode& block);
  Items fileEntries() { return entries(tree_.root()); }

  bool expectAssignment(const Item& item);
  bool expectBlock(const Item& item);
  /// The entries of `key = { ... }`.
  Items block(const Item& item) { return expectBlock(item) ? entries(*item.node) : Items(); }
  /// The words of `key = { a b }`, or the one of `key = a`.
  Items words(const Item& item);
  std::optional<llvm::StringRef> word(const Item& item);
  /// A word or string, with its escapes read.
  std::optional<std::string> text(const Item& item);
  std::optional<Fixed> number(const Item& item);
  /// A number cut toward zero, from `least` to `most`.
  std::optional<uint64_t> count(const Item& item, uint64_t least, uint64_t most);
  std::optional<bool> flag(const Item& item);

  SourceRange keyRange(const Item& item) const { return tree_.keyRange(*item.node); }
  SourceRange valueRange(const Item& item) const { return tree_.valueRange(*item.node); }
  SourceRange wholeRange(const Item& item) const { return tree_.wholeRange(*item.node); }
  const SyntaxTree& tree() const { return tree_; }

  /// Gives the diagnostic, for notes and a suggestion, or null if none was made.
  template <typename... Args>
  Diagnostic* error(const DiagnosticKind& kind, const Item& item, SourceRange range,
                    std::format_string<const Args&...> text, const Args&... args) {
    return muted || item.unresolved() ? nullptr : report(kind, range, formatted(text, args...));
  }
  template <typename... Args>
  Diagnostic* keyError(const DiagnosticKind& kind, const Item& item, std::format_string<const Args&...> text,
                       const Args&... args) {
    return error(kind, item, keyRange(item), text, args...);
  }
  template <typename... Args>
  Diagnostic* valueError(const DiagnosticKind& kind, const Item& item,
                         std::format_string<const Args&...> text, const Args&... args) {
    return error(kind, item, valueRange(item), text, args...);
  }
  /// Reports even when muted.
  Diagnostic* report(const DiagnosticKind& kind, SourceRange range, std::string message);

  /// Null unless an editor is asking about this file.
  Inspection* inspection() const {
    return inspecting && inspecting->file == tree_.file ? inspecting : nullptr;
  }
  /// Tells an editor that `name`, if it is written in this file, stands for a symbol.
  void mention(llvm::StringRef name, Symbol::Kind kind, llvm::StringRef owner = {},
               std::optional<Type> type = {}) {
    if (inspection())
      record(name, kind, owner, type, /*declares=*/false);
  }
  void declare(llvm::StringRef name, Symbol::Kind kind, llvm::StringRef owner = {},
               std::optional<Type> type = {}) {
    if (inspection())
      record(name, kind, owner, type, /*declares=*/true);
  }
  void expect(const Item& item, std::variant<Type, Symbol::Kind> expected) const {
    if (inspection())
      inspecting->expectations.push_back({valueRange(item), expected});
  }

  /// Sorted by name. Null outside a named rule, where `$` is an ordinary character.
  const std::vector<Argument>* arguments = nullptr;
  /// The parameters that were used with no argument and no default, each once.
  std::vector<std::string> missingParameters;
  bool muted = false;
  /// If set, the kind of every error but `syntax`.
  const DiagnosticKind* onlyKind = nullptr;
  Inspection* inspecting = nullptr;

private:
  void readInto(Item& item, const SyntaxNode& node);
  void appendChildren(const SyntaxNode& block, Items& items);
  bool includesOptional(const SyntaxNode& optional) const;
  const Argument* findArgument(llvm::StringRef name) const;
  bool substituteArguments(llvm::StringRef& word);
  bool substituteConstant(llvm::StringRef& word, SourceRange range);
  bool expand(llvm::StringRef& word, SyntaxKind kind, SourceRange range);
  void record(llvm::StringRef name, Symbol::Kind kind, llvm::StringRef owner, std::optional<Type> type,
              bool declares);

  const SyntaxTree& tree_;
  const Constants& constants_;
  Diagnostics& diagnostics_;
  llvm::BumpPtrAllocator expansions_;
};

/// `yes` or `no`, in any letter case.
std::optional<bool> parseFlag(llvm::StringRef word);

} // namespace bsm
