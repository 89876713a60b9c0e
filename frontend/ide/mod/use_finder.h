#pragma once

#include "frontend/ide/mod/spellings.h"
#include "frontend/ide/mod/statement_names.h"

namespace bsm::ide {

struct Use : Occurrence {
  enum class Basis : uint8_t {
    Sure,
    /// Nothing else that could stand there is spelt so.
    Spelling,
    /// Something else is, so this is only the likeliest.
    Doubt,
    /// It is an argument, and the callee makes other names of it as well.
    Shared,
  };
  Basis basis = Basis::Sure;
};

/// Finds what the words of a mod's files stand for: by the resolver, then by following arguments into their
/// callees, and last by spelling.
class UseFinder {
public:
  explicit UseFinder(ModNames& names) : names_(names), statements_(names) {}

  /// All that the resolver is sure of, in order of place.
  std::vector<Use> sureUses(FileId file);
  /// Each place that has this very word, with its meaning, in order of place. One with no meaning is left
  /// out. `known` is a symbol of this name, which the index may lack if only arguments make it. With `near`,
  /// only that place's definition is read.
  std::vector<Use> usesOfWord(FileId file, llvm::StringRef word, const Symbol* known = nullptr,
                              std::optional<uint32_t> near = {});
  /// A call or an inline script in the file whose arguments make `word` out of pieces.
  std::optional<SourceRange> placeThatBuilds(FileId file, llvm::StringRef word);

  /// Whether the spelling is only a part of some other name, as `a.1` is of `a.1.t`.
  bool isPartOfLonger(const Spelling& spelling) const;
  /// Whether a symbol of this kind can stand there at all.
  bool fits(const Symbol& symbol, const Spelling& spelling) const;

private:
  struct Call {
    DefinitionId callee;
    std::vector<Argument> arguments;
  };
  using Wanted = llvm::function_ref<bool(llvm::StringRef text, SourceRange range)>;

  void forEachStatementIn(FileId file, Wanted wanted,
                          llvm::function_ref<void(const games::Statement&)> visit) const;
  void addSure(FileId file, Wanted wanted, llvm::StringRef word, std::vector<Use>& uses);
  void addArgument(const games::Statement& argument, llvm::StringRef word, std::vector<Use>& uses);
  bool expand(Call first, llvm::function_ref<bool(llvm::StringRef)> matters,
              llvm::function_ref<void(const games::Statement&)> visit) const;
  std::optional<Use> guess(const Spelling& spelling, std::vector<Symbol> named) const;

  ModNames& names_;
  StatementNames statements_;
};

} // namespace bsm::ide
