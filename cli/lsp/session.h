#pragma once

#include "cli/lsp/file.h"

#include <functional>
#include <list>
#include <set>

namespace bsm::lsp {

/// The open documents and folders, and the projects that they belong to. A project that none of them belongs
/// to any more is dropped.
class Session {
public:
  /// Opens or changes a document; nothing closes it.
  void setDocument(const std::string& path, std::optional<Document> document);
  void addFolder(const std::string& path);
  void removeFolder(const std::string& path);
  void changedOnDisk(const std::string& path);
  /// Finds the changes on disk that the editor does not report, and says whether there were any. One that
  /// `watchesFolders` reports those in its open folders.
  bool lookAtDisk(bool watchesFolders);

  /// The project that a file or folder is in, which is loaded if need be. Null if there is none.
  OpenProject* projectAt(const std::string& path);
  File file(const std::string& path);
  const Documents& documents() const { return documents_; }

  /// Makes all projects read `texts` while `look` runs, in place of what those files hold.
  void suppose(const std::map<std::string, std::string>& texts, llvm::function_ref<void()> look);

  /// For every project, but for their path.
  ProjectOptions options;
  /// Makes a project's first check, so that the editor can be told of the wait.
  std::function<void(OpenProject&)> load;
  std::list<OpenProject> projects;

private:
  OpenProject* projectWithRoot(const std::string& root);
  void dropUnusedProjects();
  void setText(const std::string& path, const std::optional<std::string>& text);
  std::optional<std::string> textOf(const std::string& path) const;

  Documents documents_;
  std::set<std::string> folders_;
};

} // namespace bsm::lsp
