#include "frontend/project/mod_layout.h"

#include "frontend/project/ignored_files.h"
#include "frontend/project/layout.h"
#include "frontend/project/names_file.h"
#include "frontend/source/listing.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/Support/Path.h>

namespace bsm {
namespace {

/// The games read a folder's files in the order of their bytes, and then its subfolders likewise.
struct LoadPath {
  llvm::StringRef path;

  bool operator==(const LoadPath& other) const { return path == other.path; }
  std::strong_ordering operator<=>(const LoadPath& other) const {
    const size_t same = std::ranges::mismatch(path, other.path).in1 - path.begin();
    const size_t step = path.rfind('/', same) + 1;
    const auto rest = [&](llvm::StringRef whole) {
      return std::pair(whole.find('/', step) != llvm::StringRef::npos,
                       std::string_view(whole.drop_front(step).split('/').first));
    };
    return rest(path) <=> rest(other.path);
  }
};

class ModLayout {
public:
  ModLayout(Project& project, FileStore& store)
      : project_(project), store_(store), rules_(project.profile->files) {}

  void addPackage(uint32_t index) {
    const Package& package = project_.packages[index];
    for (const std::string& folder : package.descriptor.replacedFolders)
      hideFolder(folder);
    const size_t before = project_.files.size();
    const auto enters = [&](const std::string& folder) { return mayHoldFiles(folder, package); };
    const auto take = [&](const std::string& path) {
      ProjectFile file{.package = index, .relativePath = path, .reported = !package.base};
      if (!classify(file, package))
        return false;
      add(std::move(file));
      return true;
    };
    if (project_.isOutlined(index))
      loadOutlines(take);
    else
      listPackage(package.root, enters, isGameFileName, project_, store_, take);
    if (package.isWholeGame && project_.files.size() == before)
      throw Failure("the base {} has no scripts; give the folder of the installed game, or of a mod",
                    displayPath(package.root));
  }

private:
  void loadOutlines(llvm::function_ref<bool(const std::string&)> take) {
    std::vector<std::pair<FileId, std::string>> texts;
    for (auto& [path, outline] : project_.names->outlines)
      if (take(path))
        texts.emplace_back(project_.files.back().id, std::move(outline));
    store_.loadBuiltIn(std::move(texts));
  }

  bool mayHoldFiles(const std::string& folder, const Package& package) const {
    const size_t root = rules_.rootOf(folder);
    if (root == rules_.roots.size())
      return llvm::any_of(rules_.roots, [&](const std::string& known) { return isWithin(known, folder); });
    const llvm::StringRef path = llvm::StringRef(folder).drop_front(rules_.roots[root].size());
    if (package.base && rules_.art.holds(path))
      return false;
    return rules_.scripts.reaches(path) || rules_.texts.reaches(path) || rules_.interface.reaches(path);
  }

  /// False for a file that is of no use.
  bool classify(ProjectFile& file, const Package& package) const {
    const size_t root = rules_.rootOf(file.relativePath);
    if (root == rules_.roots.size())
      return false;
    file.rootSize = rules_.roots[root].size();
    const llvm::StringRef path = file.path();
    if (isScriptName(path))
      return classifyScript(file, package);
    if (path.ends_with_insensitive(".yml")) {
      file.content = Content::Text;
      file.language = rules_.languageOf(path);
      return rules_.texts.holds(path) && !file.language.empty() &&
             (!package.base || llvm::is_contained(project_.lint.languages, file.language));
    }
    file.content = Content::Interface;
    return rules_.interface.holds(path) && (!package.base || path.ends_with_insensitive(".gfx"));
  }

  bool classifyScript(ProjectFile& file, const Package& package) const {
    if (!rules_.scripts.holds(file.path()) || (package.base && rules_.art.holds(file.path())))
      return false;
    for (const Profile::Folder& folder : project_.profile->folders) {
      if (isWithin(file.relativePath, folder.path) && folder.path.size() >= file.nameBegin) {
        file.content = folder.content;
        file.polled = folder.polled;
        file.nameBegin = folder.path.size() + 1;
      }
    }
    // What the engine polls in a base is no cost of the mod's.
    if (package.base && file.content == Content::Polled)
      file.content = Content::Other;
    return true;
  }

  void add(ProjectFile file) {
    file.id = store_.idOf(joinPath(project_.packages[file.package].root, file.relativePath));
    const std::string folded = foldedPath(file.relativePath);
    const size_t place = project_.files.size();
    if (const auto [earlier, isNew] = places_.try_emplace(folded, place); !isNew)
      if (ProjectFile& replaced = project_.files[std::exchange(earlier->second, place)];
          replaced.package != file.package)
        hide(replaced);
    byFolder_[llvm::sys::path::parent_path(folded)].push_back(place);
    project_.files.push_back(std::move(file));
  }

  /// `replace_path` hides the folder's own files, and not those of its subfolders.
  void hideFolder(const std::string& folder) {
    for (const size_t place : std::exchange(byFolder_[folder], {}))
      hide(project_.files[place]);
  }

  static void hide(ProjectFile& file) {
    file.hidden = true;
    file.reported = false;
  }

  Project& project_;
  FileStore& store_;
  const FileRules& rules_;
  /// Places in the project's files, by folded path.
  llvm::StringMap<size_t> places_;
  llvm::StringMap<std::vector<size_t>> byFolder_;
};

} // namespace

void listFilesOfExistingGame(Project& project, FileStore& store) {
  ModLayout layout(project, store);
  for (uint32_t package = 0; package < project.packages.size(); ++package)
    layout.addPackage(package);
  findIgnoredFiles(project, store);
  // Files of one path stay in the order of their packages.
  std::ranges::stable_sort(project.files, {}, [&](const ProjectFile& file) {
    const size_t root = project.profile->files.rootOf(file.relativePath);
    return std::pair(file.rootSize == 0 ? 0 : root, LoadPath{file.path()});
  });
}

} // namespace bsm
