#include "frontend/project/layout.h"

#include "frontend/project/file_names.h"
#include "frontend/project/manifest.h"
#include "frontend/source/listing.h"
#include "frontend/syntax/csv.h"
#include "support/files.h"
#include "support/suggest.h"

#include <llvm/Support/Path.h>

namespace bsm {
namespace {

constexpr std::pair<llvm::StringRef, Content> kFolders[] = {
    {"schema", Content::Schema},    {"setup", Content::Setup},    {"conditions", Content::Condition},
    {"formulas", Content::Formula}, {"effects", Content::Effect}, {"modifiers", Content::Modifier},
    {"events", Content::Event},     {"actions", Content::Action}, {"commands", Content::Command},
    {"systems", Content::System},   {"hooks", Content::Hook},     {"tests", Content::Test},
};

bool entersAllAbove(const std::string& path, PathTest enters) {
  for (size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1))
    if (!enters(path.substr(0, slash)))
      return false;
  return true;
}

constexpr llvm::StringRef kScriptExtensions[] = {".bsm", ".txt"};

bool isTextName(llvm::StringRef name) { return name.ends_with_insensitive(".yml"); }

bool mayBeMeantAsSheet(llvm::StringRef name) {
  return isSheetName(name) || !meantExtension(name, kSheetExtension).empty();
}

bool mayBeMeantAsScript(std::string_view name) {
  return isScriptName(name) || isTextName(name) || mayBeMeantAsSheet(name) ||
         !meantExtension(name, kScriptExtensions).empty();
}

class Layout {
public:
  Layout(Project& project, FileStore& store) : project_(project), store_(store) {}

  void addPackage(uint32_t package) {
    const std::string& root = project_.packages[package].root;
    const auto enters = [&](const std::string& folder) {
      return !hasManifest(joinPath(root, folder), store_);
    };
    listPackage(root, enters, mayBeMeantAsScript, project_, store_, [&](const std::string& path) {
      ProjectFile file{.package = package, .relativePath = path};
      if (!classify(file))
        return false;
      add(std::move(file));
      return true;
    });
  }

private:
  bool classify(ProjectFile& file) {
    const llvm::StringRef path = file.relativePath;
    if (!path.contains('/'))
      return false;
    if (isTextName(path))
      return classifyText(file);
    if (mayBeMeantAsSheet(path))
      return classifySheet(file);
    Suggester meant(path.split('/').first);
    for (const auto& [folder, content] : kFolders) {
      if (isWithin(path, folder)) {
        file.content = content;
        if (!isScriptName(path))
          ignoreExtension(file, meantExtension(path, kScriptExtensions));
        return true;
      }
      meant.offer(folder);
    }
    // A .txt is as likely to be notes, unless its folder's name is a near miss.
    if (!path.ends_with_insensitive(".bsm") && (meant.best().empty() || !isScriptName(path)))
      return false;
    ignore(file, "this file is in a folder that nothing loads",
           meant.best().empty()
               ? "move it to the folder for what it defines, such as `events`, or exclude it in lint.bsm"
               : formatted("did you mean the folder `{}`?", meant.best()));
    return true;
  }

  bool classifyText(ProjectFile& file) {
    if (!isInTextFolder(file.relativePath))
      return false;
    const auto [language, name] = llvm::StringRef(file.relativePath).split('/').second.split('/');
    if (name.empty()) {
      ignore(file, "this text is in no language's folder", "move it to one such as `localization/english`");
    } else {
      file.content = Content::Text;
      file.language = *project_.languages.insert(language.lower()).first;
    }
    return true;
  }

  /// Outside the setup, a sheet is as likely to be notes.
  bool classifySheet(ProjectFile& file) {
    const llvm::StringRef path = file.relativePath;
    if (isWithin(path, "setup")) {
      file.content = Content::Setup;
      if (!isSheetName(path))
        ignoreExtension(file, kSheetExtension);
      return true;
    }
    if (!isSheetName(path) || closestName(path.split('/').first, std::array{"setup"}).empty())
      return false;
    ignore(file, "this file is in a folder that nothing loads", "did you mean the folder `setup`?");
    return true;
  }

  void ignoreExtension(ProjectFile& file, llvm::StringRef meant) {
    ignore(
        file,
        formatted("nothing loads {}, because of its extension", llvm::sys::path::filename(file.relativePath)),
        formatted("did you mean `{}`?", meant));
  }

  void ignore(ProjectFile& file, std::string why, std::string advice) {
    file.content = Content::Ignored;
    project_.findings.ignoredFiles.push_back({std::move(why), std::move(advice), {idOf(file)}});
  }

  void add(ProjectFile file) {
    file.id = idOf(file);
    const bool replaces =
        file.content != Content::Schema && file.content != Content::Setup && file.content != Content::Ignored;
    if (replaces)
      if (const auto [place, isNew] = places_.try_emplace(file.relativePath, project_.files.size()); !isNew)
        remove(project_.files[std::exchange(place->second, project_.files.size())], file);
    project_.files.push_back(std::move(file));
  }

  void remove(ProjectFile& earlier, const ProjectFile& later) {
    earlier.content = Content::Ignored;
    if (later.content != Content::Test && project_.areRivals(earlier.package, later.package))
      project_.findings.conflicts.push_back({"file",
                                             later.relativePath,
                                             project_.packages[earlier.package].name,
                                             project_.packages[later.package].name,
                                             {earlier.id},
                                             {later.id}});
  }

  FileId idOf(const ProjectFile& file) {
    return store_.idOf(joinPath(project_.packages[file.package].root, file.relativePath));
  }

  Project& project_;
  FileStore& store_;
  llvm::StringMap<size_t> places_;
};

} // namespace

void listPackage(const std::string& root, PathTest enters, bool (&wanted)(std::string_view), Project& project,
                 const FileStore& store, PathTest take) {
  Listing listing = listScripts(root, enters, wanted);
  llvm::append_range(project.otherInputs, listing.folders);
  const std::string prefix = joinPath(root, "");
  for (const auto& [path, text] : store.overlays())
    if (path.starts_with(prefix) && wanted(path) && entersAllAbove(path.substr(prefix.size()), enters))
      listing.scripts.push_back(path.substr(prefix.size()));
  std::ranges::sort(listing.scripts);
  listing.scripts.erase(llvm::unique(listing.scripts), listing.scripts.end());
  for (const std::string& path : listing.scripts)
    if (take(path) && listing.linked.contains(path))
      fileInside(root, path);
}

bool isInContentFolder(llvm::StringRef relativePath) {
  return llvm::any_of(kFolders, [&](const auto& folder) { return isWithin(relativePath, folder.first); });
}

bool isInTextFolder(llvm::StringRef relativePath) {
  return isWithin(relativePath, "localization") || isWithin(relativePath, "localisation");
}

void listProjectFiles(Project& project, FileStore& store) {
  Layout layout(project, store);
  for (uint32_t package = 0; package < project.packages.size(); ++package)
    layout.addPackage(package);
}

} // namespace bsm
