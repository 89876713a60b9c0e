#pragma once

#include "frontend/ide/language.h"
#include "frontend/ide/mod/use_finder.h"

namespace bsm::ide {

/// For a mod of an existing game. It resolves only the definitions that a question is about.
class ModLanguage final : public Language {
public:
  ModLanguage(Workspace& workspace, SetNameCache earlier)
      : Language(workspace, workspace.mod()->project, workspace.mod()->store),
        names_(*workspace.mod(), std::move(earlier)) {}

  SetNameCache takeCache() { return std::move(names_.setNames); }

  std::string nounOf(const Symbol& symbol) const override;
  std::span<const Occurrence> occurrencesIn(FileId file) override;
  std::optional<Occurrence> occurrenceAt(FileId file, uint32_t offset) override;
  std::vector<Occurrence> occurrencesOf(const Symbol& symbol, FileId file) override;
  std::vector<SourceRange> declarationsOf(const Symbol& symbol) override;
  void forEachDeclaration(llvm::function_ref<void(const Symbol&, SourceRange)> visit) override;
  std::optional<Hover> hover(FileId file, uint32_t offset) override;
  std::vector<Hint> scopeHints(SourceRange range) override;
  Renaming planRenaming(const Symbol& symbol) override;
  std::string objectionToName(const Symbol& symbol, const std::string& name) override;
  std::vector<Addition> missingTextsAt(SourceRange range) override;

private:
  Completions candidatesAt(FileId file, Cursor cursor) override;
  /// Visits the definition that holds `offset`, if it is one that can be resolved.
  void withDefinitionAt(FileId file, uint32_t offset,
                        llvm::function_ref<void(const games::Statement&)> visit) const;

  ModNames names_;
  UseFinder uses_{names_};
  std::map<FileId, std::vector<Occurrence>> occurrences_;
};

} // namespace bsm::ide
