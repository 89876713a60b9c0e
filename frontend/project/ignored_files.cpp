#include "frontend/project/ignored_files.h"

#include "frontend/project/file_names.h"
#include "frontend/source/listing.h"
#include "support/files.h"

#include <llvm/Support/Path.h>

namespace bsm {
namespace {

constexpr llvm::StringRef kTextExtension = ".yml";
constexpr llvm::StringRef kScriptExtension = ".txt";

/// Two slips are allowed in a long name: `scripted_values` for `script_values`.
bool resemblesFolder(llvm::StringRef written, llvm::StringRef known) {
  constexpr size_t kLongName = 13;
  return isOneSlipFrom(written, known) ||
         (known.size() >= kLongName && written.edit_distance_insensitive(known) == 2);
}

class IgnoredFileFinder {
public:
  IgnoredFileFinder(Project& project, FileStore& store, uint32_t package)
      : project_(project), store_(store), rules_(project.profile->files), disk_(*project.disk),
        package_(package), root_(project.packages[package].root) {}

  void run() {
    for (const std::string& root : rules_.roots) {
      checkFoldersIn(root, "");
      for (const std::string& scripts : rules_.scripts.paths)
        checkFoldersIn(root, scripts + '/');
      for (const std::string& scripts : rules_.scripts.paths)
        checkNames(root + scripts, kScriptExtension);
      for (const std::string& texts : rules_.texts.paths)
        checkNames(root + texts, kTextExtension);
    }
    if (rules_.roots.back().empty())
      return;
    for (const std::string& name : disk_.entries(root_))
      if (rules_.scripts.holds(name) || rules_.texts.holds(name))
        ignoreFolder(name, rules_.roots.back() + name);
  }

private:
  /// The names of the folders in `parent`, which is empty or ends in a slash, that the game is known to read.
  std::vector<std::string> knownFoldersIn(const std::string& root, const std::string& parent) const {
    std::vector<std::string> known;
    const auto offer = [&](llvm::StringRef path) {
      if (path.consume_front_insensitive(parent))
        known.push_back(path.split('/').first.lower());
    };
    for (const PathSet* set : {&rules_.scripts, &rules_.texts})
      llvm::for_each(set->paths, offer);
    for (const Profile::Folder& folder : project_.profile->folders)
      if (llvm::StringRef path = folder.path; path.consume_front(root))
        offer(path);
    for (const Package& game : project_.packages)
      if (const auto folder =
              game.isGame && !parent.empty() ? disk_.find(game.root, root + parent) : std::nullopt)
        for (const std::string& path : disk_.subfolders(*folder))
          known.push_back(llvm::sys::path::filename(path).lower());
    return known;
  }

  void checkFoldersIn(const std::string& root, const std::string& parent) {
    const std::optional<std::string> folder =
        (root + parent).empty() ? root_ : disk_.find(root_, root + parent);
    // Events may be sorted into folders of any name.
    const bool isOfOneKind = llvm::any_of(project_.profile->folders, [&](const Profile::Folder& meaningful) {
      return isWithin(root + parent, meaningful.path);
    });
    if (!folder || isOfOneKind)
      return;
    const std::vector<std::string> known = knownFoldersIn(root, parent);
    for (const std::string& path : disk_.subfolders(*folder)) {
      const std::string name = llvm::sys::path::filename(path).lower();
      const auto meant =
          llvm::find_if(known, [&](const std::string& one) { return resemblesFolder(name, one); });
      if (meant != known.end() && !llvm::is_contained(known, name))
        ignoreFolder(relative(path), formatted("{}{}{}", root, parent, *meant));
    }
  }

  void ignoreFolder(const std::string& folder, const std::string& meant) {
    const Listing listing = list(joinPath(root_, folder), isGameFileName);
    if (listing.scripts.empty())
      return;
    for (ProjectFile& file : project_.files)
      if (file.package == package_ && isWithin(file.relativePath, folder))
        file.content = Content::Ignored;
    ignore(joinPath(folder, listing.scripts.front()), formatted("the game reads nothing in {}", folder),
           formatted("did you mean the folder `{}`?", meant));
  }

  void checkNames(const std::string& folder, llvm::StringRef extension) {
    const std::optional<std::string> found = disk_.find(root_, folder);
    if (!found || !llvm::is_contained(disk_.subfolders(llvm::sys::path::parent_path(*found).str()), *found))
      return;
    const auto isMisnamed = [&](llvm::StringRef name) {
      if (extension == kTextExtension && name.ends_with_insensitive(extension))
        return lacksLanguage(name);
      return !meantExtension(name, extension).empty() ||
             (extension == kTextExtension && name.ends_with_insensitive(".yml.txt"));
    };
    for (const std::string& path : list(*found, isMisnamed).scripts) {
      const bool rightExtension = llvm::StringRef(path).ends_with_insensitive(extension);
      ignore(joinPath(relative(*found), path),
             formatted("the game does not read {}, because of its name", llvm::sys::path::filename(path)),
             rightExtension ? "its name must end with its language, as in `_l_english.yml`"
                            : formatted("its name must end with `{}`", extension));
    }
  }

  /// A language that is unlike any of the game's may be one that another mod adds.
  bool lacksLanguage(llvm::StringRef name) const {
    if (!rules_.languageOf(name).empty() || name.equals_insensitive("languages.yml"))
      return false;
    const llvm::StringRef written = llvm::sys::path::stem(name).rsplit("_l_").second;
    return written.empty() || llvm::any_of(rules_.languages, [&](llvm::StringRef known) {
             return isOneSlipFrom(written, known);
           });
  }

  static Listing list(const std::string& folder, llvm::function_ref<bool(std::string_view)> wanted) {
    return listScripts(folder, [](const std::string&) { return true; }, wanted);
  }

  void ignore(const std::string& path, std::string why, std::string advice) {
    const FileId id = store_.idOf(fileInside(root_, path));
    if (!llvm::is_contained(llvm::map_range(project_.files, std::mem_fn(&ProjectFile::id)), id))
      project_.files.push_back(
          {.id = id, .package = package_, .relativePath = path, .content = Content::Ignored});
    project_.findings.ignoredFiles.push_back({std::move(why), std::move(advice), {id}});
  }

  std::string relative(const std::string& path) const { return path.substr(joinPath(root_, "").size()); }

  Project& project_;
  FileStore& store_;
  const FileRules& rules_;
  const FolderIndex& disk_;
  uint32_t package_;
  const std::string& root_;
};

} // namespace

void findIgnoredFiles(Project& project, FileStore& store) {
  for (const auto [index, package] : llvm::enumerate(project.packages))
    if (!package.base)
      IgnoredFileFinder(project, store, index).run();
}

bool hasForeignHeader(const ProjectFile& file, const SyntaxTree& tree) {
  llvm::StringRef header = tree.key(tree.root());
  return header.consume_front("l_") && !header.equals_insensitive(file.language);
}

void findForeignHeaders(const Project& project, const FileStore& store, LoadFindings& findings) {
  for (const ProjectFile& file : project.files) {
    const SyntaxTree& tree = store[file.id].tree;
    if (file.content == Content::Text && file.reported && tree.nodes.size() > 1 &&
        hasForeignHeader(file, tree))
      findings.ignoredFiles.push_back(
          {formatted("the game reads no {} text here, because of the header", file.language),
           formatted("write `l_{}:`", file.language), tree.keyRange(tree.root())});
  }
}

} // namespace bsm
