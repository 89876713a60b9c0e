#include "frontend/project/names_base.h"

#include "frontend/project/names_file.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/Support/FileSystem.h>

namespace bsm {
namespace {

std::shared_ptr<NamesFile> readAsInput(const std::string& path, Project& project) {
  return std::make_shared<NamesFile>(readNamesFile(project.otherInputs.emplace_back(absolutePath(path))));
}

void refuseOtherGame(const NamesFile& names, const std::string& path, const Project& project) {
  if (project.game && !names.game.empty() && names.game != project.game->name)
    throw Failure("the names file {} is for {}, and the mod is for {}", displayPath(absolutePath(path)),
                  names.game, project.game->name);
}

} // namespace

bool isNamesFile(const std::string& base) {
  return llvm::sys::fs::is_regular_file(base) && !llvm::StringRef(base).ends_with_insensitive(".mod");
}

void readNamesFiles(const ProjectOptions& options, Project& project) {
  for (const std::string& base : llvm::make_filter_range(options.bases, isNamesFile)) {
    if (options.gameAlone)
      throw Failure("{} is a file; only the folder of the game itself can be learnt", base);
    if (project.names)
      throw Failure("{} is a second names file; give that of an earlier patch with --previous", base);
    project.names = readAsInput(base, project);
  }
  if (!options.previous.empty())
    project.previous = readAsInput(options.previous, project);
}

void adoptNamesFiles(const ProjectOptions& options, Project& project) {
  if (project.previous)
    refuseOtherGame(*project.previous, options.previous, project);
  if (!project.names)
    return;
  const std::string& path = *llvm::find_if(options.bases, isNamesFile);
  refuseOtherGame(*project.names, path, project);
  for (const std::string& language : project.lint.languages)
    if (!llvm::is_contained(project.names->languages, language))
      throw Failure(
          "the names file {} has no texts in {}; run `bsm learn` in the mod's folder, where it goes by the "
          "`languages` of lint.bsm",
          displayPath(absolutePath(path)), language);
  if (project.names->logs && options.scriptDocs.empty())
    applyScriptDocs(*project.names->logs, *project.profile);
}

} // namespace bsm
