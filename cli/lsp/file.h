#pragma once

#include "cli/lsp/locator.h"
#include "cli/lsp/open_project.h"
#include "frontend/read/file_store.h"

namespace bsm::lsp {

/// A file as it is now, with the project that reads it. It holds until the next edit.
class File {
  /// Holds just this file, if no project reads it.
  std::unique_ptr<FileStore> alone_;

public:
  File(const Documents& documents, OpenProject& owner, FileId file);
  /// A file that no project reads is only parsed.
  File(const Documents& documents, const std::string& path);

  const Sources& sources() const { return project ? project->workspace().sources() : alone_->sources; }
  std::string_view text() const { return sources()[id].text(); }
  const SyntaxTree& tree() const;
  const Diagnostics& syntaxErrors() const;
  /// Empty without a project.
  std::span<const Occurrence> names() const;
  std::optional<Occurrence> nameAt(uint32_t offset) const;
  /// It must have a project.
  ide::Language& language() const { return project->language(); }

  OpenProject* const project = nullptr;
  const FileId id{0};
  Locator locator;
};

} // namespace bsm::lsp
