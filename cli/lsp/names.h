#pragma once

// Where symbols are declared and used.

#include "cli/lsp/session.h"

namespace bsm::lsp {

/// How the protocol and its users know one kind of symbol.
struct KindInfo {
  std::string_view noun;
  int symbolKind;
  int completionKind;
  std::string_view tokenType;
};

const KindInfo& infoOf(Symbol::Kind kind);

/// The key or value at or just before `offset`, unless that is a block.
std::optional<SourceRange> wordAt(const SyntaxTree& tree, uint32_t offset);

/// The name at or just before `offset`. For a word that the checker did not read, such as an argument, it is
/// a symbol that is spelled so.
std::optional<Occurrence> occurrenceAt(const File& file, uint32_t offset);

/// For a rule, the definition that is in force.
std::vector<SourceRange> declarationsOf(const Symbol& symbol, OpenProject& project);

/// Its declarations and uses in one file, each once. Where the checker did not read, spelling decides.
std::vector<Occurrence> occurrencesOf(const Symbol& symbol, OpenProject& project, FileId file);

/// Visits every rule, and all that the schema declares.
void forEachDeclaration(OpenProject& project, llvm::function_ref<void(const Symbol&, SourceRange)> visit);

/// Whether the letters of `typed` stand in `name` in order, in any case.
bool resembles(llvm::StringRef name, llvm::StringRef typed);

} // namespace bsm::lsp
