#pragma once

#include "frontend/ide/answers.h"
#include "frontend/ide/cursor.h"
#include "frontend/workspace.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

namespace bsm {
struct Project;
class FileStore;
} // namespace bsm

namespace bsm::ide {

/// What the words of one project mean. Each product has its own answers. It holds from a check of its
/// workspace until the next edit, and asking it changes nothing that a check or a later question sees.
class Language {
public:
  /// It takes over what `earlier`, of the same workspace, has found out of the files that have not changed.
  static std::unique_ptr<Language> of(Workspace& workspace, std::unique_ptr<Language> earlier = nullptr);
  virtual ~Language() = default;

  /// In load order.
  std::vector<FileId> files() const;
  /// The folders of its game and mods, in load order.
  std::vector<std::string> roots() const;
  /// Whether the file is of the installed game, or of a mod that this one builds on.
  bool isInBase(FileId file) const;
  const SyntaxTree& tree(FileId file) const;
  const Diagnostics& syntaxErrors(FileId file) const;

  /// As messages call it: "formula", "saved name".
  virtual std::string nounOf(const Symbol& symbol) const;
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
  /// For a game built on bsm there are none, since a rule has a form for each scope that it is called in.
  virtual std::vector<Hint> scopeHints(SourceRange /*range*/) { return {}; }
  /// For the place of a `missing-text`.
  virtual std::vector<Addition> missingTextsAt(SourceRange /*range*/) { return {}; }

  virtual Renaming planRenaming(const Symbol& symbol) = 0;
  /// Why a symbol cannot be given this name; empty if it can.
  virtual std::string objectionToName(const Symbol& symbol, const std::string& name);

protected:
  Language(Workspace& workspace, const Project& project, const FileStore& store)
      : workspace_(workspace), project_(project), store_(store) {}

  /// All that fit, in any order and whatever has been typed.
  virtual Completions candidatesAt(FileId file, Cursor cursor) = 0;

  Workspace& workspace_;

private:
  const Project& project_;
  const FileStore& store_;
};

} // namespace bsm::ide
