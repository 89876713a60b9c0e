#include "frontend/project/layout.h"

#include "frontend/profile/descriptor.h"
#include "frontend/project/manifest.h"
#include "frontend/source/listing.h"
#include "support/files.h"
#include "support/suggest.h"

namespace bsm {
namespace {

constexpr std::pair<llvm::StringRef, Content> kFolders[] = {
    {"schema", Content::Schema},    {"setup", Content::Setup},    {"conditions", Content::Condition},
    {"formulas", Content::Formula}, {"effects", Content::Effect}, {"modifiers", Content::Modifier},
    {"events", Content::Event},     {"actions", Content::Action}, {"commands", Content::Command},
    {"systems", Content::System},   {"hooks", Content::Hook},     {"tests", Content::Test},
};

/// Letter case aside, since folders that were made on Windows have any.
bool isBeneath(llvm::StringRef path, llvm::StringRef folder) {
  return path.consume_front_insensitive(folder) && path.starts_with("/");
}

class Layout {
public:
  Layout(Project& project, FileStore& store) : project_(project), store_(store) {}

  void addPackage(uint32_t package) {
    const std::string& root = project_.packages[package].root;
    if (project_.profile)
      for (const std::string& folder : readDescriptor(root).replacedFolders)
        hideFolder(folder);
    Listing listing = scriptsOf(root);
    for (std::string& path : listing.scripts) {
      ProjectFile file{
          .package = package, .relativePath = std::move(path), .reported = !project_.packages[package].base};
      if (!(project_.profile ? classifyByProfile(file) : classify(file)))
        continue;
      if (listing.linked.contains(file.relativePath))
        fileInside(root, file.relativePath);
      add(std::move(file));
    }
  }

private:
  Listing scriptsOf(const std::string& root) {
    Listing listing = listScripts(root, [&](const std::string& folder) { return enters(root, folder); });
    llvm::append_range(project_.otherInputs, listing.folders);
    const std::string prefix = joinPath(root, "");
    for (const auto& [path, text] : store_.overlays())
      if (path.starts_with(prefix) && isScriptName(path) && entersAllAbove(root, path.substr(prefix.size())))
        listing.scripts.push_back(path.substr(prefix.size()));
    std::ranges::sort(listing.scripts);
    listing.scripts.erase(llvm::unique(listing.scripts), listing.scripts.end());
    return listing;
  }

  bool enters(const std::string& root, const std::string& folder) const {
    if (project_.profile)
      return llvm::any_of(project_.profile->scriptFolders, [&](const std::string& scripts) {
        return isBeneath(folder + '/', scripts) || isBeneath(scripts, folder);
      });
    return !hasManifest(joinPath(root, folder), store_);
  }

  bool entersAllAbove(const std::string& root, const std::string& path) const {
    for (size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1))
      if (!enters(root, path.substr(0, slash)))
        return false;
    return true;
  }

  bool classify(ProjectFile& file) {
    const llvm::StringRef path = file.relativePath;
    if (!path.contains('/'))
      return false;
    Suggester meant(path.split('/').first);
    for (const auto& [folder, content] : kFolders) {
      if (isBeneath(path, folder)) {
        file.content = content;
        return true;
      }
      meant.offer(folder);
    }
    // A .txt is as likely to be notes, unless its folder's name is a near miss.
    if (path.ends_with_insensitive(".txt") && meant.best().empty())
      return false;
    file.content = Content::Ignored;
    project_.findings.ignoredFiles.push_back({meant.best(), {idOf(file)}});
    return true;
  }

  bool classifyByProfile(ProjectFile& file) const {
    const Profile& profile = *project_.profile;
    const llvm::StringRef path = file.relativePath;
    if (llvm::none_of(profile.scriptFolders,
                      [&](const std::string& folder) { return isBeneath(path, folder); }))
      return false;
    for (const Profile::Folder& folder : profile.folders) {
      if (isBeneath(path, folder.path) && folder.path.size() >= file.nameBegin) {
        file.content = folder.content;
        file.polled = folder.polled;
        file.nameBegin = folder.path.size() + 1;
      }
    }
    return file.reported || (file.content != Content::Other && file.content != Content::Polled);
  }

  void add(ProjectFile file) {
    file.id = idOf(file);
    const bool replaces =
        file.content != Content::Schema && file.content != Content::Setup && file.content != Content::Ignored;
    if (replaces) {
      const std::string key =
          project_.profile ? llvm::StringRef(file.relativePath).lower() : file.relativePath;
      if (const auto [place, isNew] = places_.try_emplace(key, project_.files.size()); !isNew)
        remove(project_.files[std::exchange(place->second, project_.files.size())], file);
    }
    project_.files.push_back(std::move(file));
  }

  void remove(ProjectFile& earlier, const ProjectFile& later) {
    if (earlier.package == later.package)
      return;
    earlier.content = Content::Ignored;
    if (later.content != Content::Test && project_.areRivals(earlier.package, later.package))
      project_.findings.conflicts.push_back({"file",
                                             later.relativePath,
                                             project_.packages[earlier.package].name,
                                             project_.packages[later.package].name,
                                             {earlier.id},
                                             {later.id}});
  }

  /// `replace_path` hides the folder's own files, and not those of its subfolders.
  void hideFolder(llvm::StringRef folder) {
    for (ProjectFile& file : project_.files)
      if (llvm::StringRef(file.relativePath).rsplit('/').first.equals_insensitive(folder.rtrim('/')))
        file.content = Content::Ignored;
  }

  FileId idOf(const ProjectFile& file) {
    return store_.idOf(joinPath(project_.packages[file.package].root, file.relativePath));
  }

  Project& project_;
  FileStore& store_;
  llvm::StringMap<size_t> places_;
};

} // namespace

void listProjectFiles(Project& project, FileStore& store) {
  Layout layout(project, store);
  for (uint32_t package = 0; package < project.packages.size(); ++package)
    layout.addPackage(package);
}

} // namespace bsm
