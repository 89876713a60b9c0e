#include "frontend/profile/file_rules.h"

#include "frontend/read/keyed_block.h"

#include <llvm/Support/Path.h>

namespace bsm {

bool isWithin(llvm::StringRef path, llvm::StringRef folder) {
  return path.consume_front_insensitive(folder) && (path.empty() || path.starts_with('/'));
}

bool PathSet::holds(llvm::StringRef path) const {
  return llvm::any_of(paths, [&](const std::string& held) { return isWithin(path, held); });
}

bool PathSet::reaches(llvm::StringRef folder) const {
  return holds(folder) ||
         llvm::any_of(paths, [&](const std::string& held) { return isWithin(held, folder); });
}

size_t FileRules::rootOf(llvm::StringRef path) const {
  return llvm::find_if(roots, [&](const std::string& root) { return path.starts_with_insensitive(root); }) -
         roots.begin();
}

llvm::StringRef FileRules::languageOf(llvm::StringRef path) const {
  const llvm::StringRef name = llvm::sys::path::filename(path);
  for (const std::string& language : languages)
    if (name.contains_insensitive("l_" + language))
      return language;
  return {};
}

FileRules takeFileRules(KeyedBlock& keys) {
  FileRules rules{.roots = keys.texts("roots"),
                  .scripts = {keys.texts("scripts")},
                  .art = {keys.texts("art")},
                  .texts = {keys.texts("texts")},
                  .interface = {keys.texts("interface")},
                  .languages = keys.texts("languages"),
                  .engineFolders = keys.texts("engine_folders"),
                  .addOnFolders = keys.texts("add_on_folders")};
  if (rules.roots.empty())
    rules.roots.emplace_back();
  return rules;
}

} // namespace bsm
