#include "frontend/syntax_check.h"

#include "frontend/profile/descriptor.h"
#include "frontend/project/manifest.h"
#include "frontend/source/listing.h"
#include "frontend/source/load.h"
#include "support/files.h"
#include "support/parallel.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace bsm {
namespace {

/// No game loads a .txt at a mod's root: it is a readme, credits or a change log.
bool isRootOfMod(const std::string& folder) {
  return hasManifest(folder) || llvm::sys::fs::exists(joinPath(folder, kModDescriptor)) ||
         llvm::sys::fs::exists(joinPath(folder, ".metadata"));
}

/// A link may leave the folder that was asked for, as long as it stays in that folder's game or mod.
std::string linkedScript(const std::string& folder, llvm::StringRef script) {
  std::string path = joinPath(folder, script);
  const std::optional<std::string> root = tryFindProjectRoot({folder});
  return root && isInside(*root, path) ? path : fileInside(folder, script);
}

} // namespace

std::vector<std::string> scriptFilesIn(std::span<const std::string> paths) {
  std::vector<std::string> files;
  for (const std::string& given : paths) {
    const std::string path = absolutePath(given);
    if (!llvm::sys::fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    const bool root = isRootOfMod(path);
    const Listing listing = listScripts(path, [](const std::string&) { return true; });
    for (const llvm::StringRef script : listing.scripts)
      if (!root || script.contains('/') || script.ends_with_insensitive(".bsm"))
        files.push_back(listing.linked.contains(script) ? linkedScript(path, script)
                                                        : joinPath(path, script));
  }
  std::ranges::sort(files);
  files.erase(llvm::unique(files), files.end());
  return files;
}

SyntaxReport checkSyntax(std::span<const std::string> paths) {
  const std::vector<std::string> files = scriptFilesIn(paths);
  SyntaxReport report;
  report.sources.files.resize(files.size());
  std::vector<Diagnostics> found(files.size());
  forEachInParallel(files.size(), [&](size_t index) {
    LoadedFile file = loadFile(FileId(index), files[index]);
    if (!file.diagnostics.empty())
      report.sources.files[FileId(index)] = std::move(file.source);
    found[index] = std::move(file.diagnostics);
  });
  for (const Diagnostics& diagnostics : found)
    llvm::append_range(report.diagnostics, diagnostics);
  return report;
}

} // namespace bsm
