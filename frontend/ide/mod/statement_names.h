#pragma once

#include "frontend/ide/mod/mod_names.h"

namespace bsm::ide {

/// A word of a statement, after arguments are put in, that surely stands for a symbol.
struct NamedWord {
  llvm::StringRef word;
  Symbol symbol;
  bool declares = false;
};

/// Turns what the resolver says of a statement into symbols. It leaves out each word that it is not sure of.
class StatementNames {
public:
  explicit StatementNames(const ModNames& names) : names_(names), setNames_(names.knowledge) {}

  /// Of the statement alone. They last until the next call.
  const std::vector<NamedWord>& of(const games::Statement& statement);

private:
  void add(llvm::StringRef word, std::optional<Symbol> symbol, bool declares = false);
  void addDefinition(const games::Statement& statement);
  void addKey(const games::Statement& statement);
  void addFired(const games::Statement& statement);
  void addLearnt(llvm::StringRef word, const games::Values* values);
  void addSteps(std::span<const games::Step> path);

  const ModNames& names_;
  SetNameReader setNames_;
  FileId file_;
  std::vector<NamedWord> found_;
};

} // namespace bsm::ide
