#pragma once

#include "frontend/ide/language.h"
#include "frontend/language/context.h"

namespace bsm::ide {

/// For a game built on bsm. It watches the strict checker go over a file again. Where that does not read, as
/// in arguments, spelling decides.
class OwnLanguage final : public Language {
public:
  explicit OwnLanguage(Workspace& workspace)
      : Language(workspace, workspace.context().project, workspace.context().store),
        context_(workspace.context()) {}

  std::span<const Occurrence> occurrencesIn(FileId file) override { return inspect(file).occurrences; }
  std::optional<Occurrence> occurrenceAt(FileId file, uint32_t offset) override;
  std::vector<Occurrence> occurrencesOf(const Symbol& symbol, FileId file) override;
  std::vector<SourceRange> declarationsOf(const Symbol& symbol) override;
  void forEachDeclaration(llvm::function_ref<void(const Symbol&, SourceRange)> visit) override;
  std::optional<Hover> hover(FileId file, uint32_t offset) override;
  Renaming planRenaming(const Symbol& symbol) override;

private:
  Completions candidatesAt(FileId file, Cursor cursor) override;
  Content contentOfFile(FileId file) const;
  /// With the file's constants, and with its occurrences in order of place.
  const Inspection& inspect(FileId file);

  const CheckContext& context_;
  std::map<FileId, Inspection> inspections_;
};

} // namespace bsm::ide
