#pragma once

#include "frontend/ide/answers.h"
#include "frontend/ide/cursor.h"
#include "frontend/workspace.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

namespace bsm::ide {

/// What the words of one project mean. Each product has its own answers. It holds from a check of its
/// workspace until the next edit, and asking it changes nothing that a check or a later question sees.
class Language {
public:
  static std::unique_ptr<Language> of(Workspace& workspace);
  virtual ~Language() = default;

  /// In load order.
  std::vector<FileId> files() const;
  /// The folders of its game and mods, in load order.
  std::vector<std::string> roots() const;
  /// Whether the file is of the installed game, or of a mod that this one builds on.
  bool isInBase(FileId file) const;
  const SyntaxTree& tree(FileId file) const;
  const Diagnostics& syntaxErrors(FileId file) const;

  /// The names in a file, in order of place.
  virtual std::span<const Occurrence> occurrencesIn(FileId file) = 0;
  /// The name at or just before `offset`.
  virtual std::optional<Occurrence> occurrenceAt(FileId file, uint32_t offset) = 0;
  /// Its declarations and uses in one file, each once.
  virtual std::vector<Occurrence> occurrencesOf(const Symbol& symbol, FileId file) = 0;
  /// For a rule, the definition that is in force.
  virtual std::vector<SourceRange> declarationsOf(const Symbol& symbol) = 0;
  /// Visits what a search of the workspace can find.
  virtual void forEachDeclaration(llvm::function_ref<void(const Symbol&, SourceRange)> visit) = 0;

  Completions complete(FileId file, uint32_t offset);
  virtual std::optional<Hover> hover(FileId file, uint32_t offset) = 0;

  /// Why occurrencesOf() cannot be trusted to rename it; empty if it can.
  virtual std::string objectionToRenaming(const Symbol& symbol) = 0;
  /// Why a symbol cannot be given this name; empty if it can.
  std::string objectionToName(const Symbol& renamed);

protected:
  explicit Language(Workspace& workspace) : workspace_(workspace) {}

  /// All that fit, in any order and whatever has been typed.
  virtual Completions candidatesAt(FileId file, Cursor cursor) = 0;

  Workspace& workspace_;
};

} // namespace bsm::ide
