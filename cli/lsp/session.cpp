#include "cli/lsp/session.h"

#include "frontend/project/manifest.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace bsm::lsp {
namespace {

/// `options.path` may be a new file, in a folder that is also new.
std::optional<std::string> rootOf(ProjectOptions options) {
  while (!options.path.empty() && !llvm::sys::fs::exists(options.path))
    options.path = llvm::sys::path::parent_path(options.path).str();
  return tryFindProjectRoot(options);
}

/// An editor's choice of an existing game is for all that it opens, and must not claim a game built on bsm.
std::optional<ProjectOptions> optionsAt(const std::string& path, ProjectOptions given) {
  const std::optional<std::string> nearest = rootOf({path});
  if (nearest && hasManifest(*nearest))
    return ProjectOptions{.path = *nearest, .scenarios = true};
  given.path = path;
  const std::optional<std::string> root = rootOf(given);
  given.path = root.value_or("");
  return root ? std::optional(given) : std::nullopt;
}

} // namespace

void Session::setDocument(const std::string& path, std::optional<Document> document) {
  if (document)
    documents_[path] = std::move(*document);
  else
    documents_.erase(path);
  setText(path, textOf(path));
  if (!documents_.contains(path))
    dropUnusedProjects();
}

void Session::addFolder(const std::string& path) {
  folders_.insert(path);
  projectAt(path);
}

void Session::removeFolder(const std::string& path) {
  folders_.erase(path);
  dropUnusedProjects();
}

void Session::dropUnusedProjects() {
  std::set<const OpenProject*> used;
  const auto keepProjectOf = [&](const std::string& path) {
    const std::optional<ProjectOptions> own = isLocalPath(path) ? optionsAt(path, options) : std::nullopt;
    const OpenProject* project = own ? projectWithRoot(own->path) : nullptr;
    used.insert(project);
    return project != nullptr;
  };
  for (const std::string& folder : folders_)
    keepProjectOf(folder);
  // A game's file may be open only through one of its mods.
  for (const auto& [path, document] : documents_)
    if (!keepProjectOf(path))
      used.insert(projectAt(path));
  projects.remove_if([&](const OpenProject& project) { return !used.contains(&project); });
}

bool Session::lookAtDisk(bool watchesFolders) {
  const auto isWatched = [&](const std::string& path) {
    return watchesFolders &&
           llvm::any_of(folders_, [&](const std::string& folder) { return isAtOrBeneath(path, folder); });
  };
  bool changed = false;
  for (OpenProject& project : projects)
    changed |= project.lookAtDisk(isWatched);
  return changed;
}

std::optional<std::string> Session::textOf(const std::string& path) const {
  const auto open = documents_.find(path);
  return open != documents_.end() ? std::optional(open->second.bytes()) : std::nullopt;
}

void Session::setText(const std::string& path, const std::optional<std::string>& text) {
  if (isLocalPath(path))
    for (OpenProject& project : projects)
      project.setText(path, text);
}

void Session::changedOnDisk(const std::string& path) {
  if (isLocalPath(path))
    for (OpenProject& project : projects)
      project.changedOnDisk(path);
}

OpenProject* Session::projectWithRoot(const std::string& root) {
  const auto known = std::ranges::find(projects, root, &OpenProject::root);
  return known != projects.end() ? &*known : nullptr;
}

OpenProject* Session::projectAt(const std::string& path) {
  if (!isLocalPath(path))
    return nullptr;
  for (OpenProject& project : projects)
    if (project.findFile(path))
      return &project;
  const std::optional<ProjectOptions> found = optionsAt(path, options);
  if (!found)
    return nullptr;
  if (OpenProject* known = projectWithRoot(found->path))
    return known;
  OpenProject& project = projects.emplace_back(*found, documents_);
  load(project);
  return &project;
}

File Session::file(const std::string& path) {
  OpenProject* project = projectAt(path);
  const FileId id = project ? project->findFile(path) : FileId();
  return id ? File(documents_, *project, id) : File(documents_, path);
}

void Session::suppose(const std::map<std::string, std::string>& texts, llvm::function_ref<void()> look) {
  const llvm::scope_exit restore([&] {
    for (const auto& [path, text] : texts)
      setText(path, textOf(path));
  });
  for (const auto& [path, text] : texts)
    setText(path, text);
  look();
}

} // namespace bsm::lsp
