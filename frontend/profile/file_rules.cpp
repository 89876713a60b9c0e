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

const FileRules::Prefix* FileRules::findPrefix(llvm::StringRef word) const {
  const auto found = std::ranges::find(prefixes, word, &Prefix::word);
  return found == prefixes.end() ? nullptr : &*found;
}

FileRules takeFileRules(EntryReader& in, KeyedBlock& keys) {
  FileRules rules{.roots = keys.texts("roots"),
                  .scripts = {keys.texts("scripts")},
                  .art = {keys.texts("art")},
                  .texts = {keys.texts("texts")},
                  .interface = {keys.texts("interface")},
                  .languages = keys.texts("languages"),
                  .engineFolders = keys.texts("engine_folders"),
                  .addOnFolders = keys.texts("add_on_folders"),
                  .takesPrefixes = {keys.texts("takes_prefixes")},
                  .replaceOnly = {keys.texts("replace_only")},
                  .firstStands = {keys.texts("first_stands")},
                  .lastStands = {keys.texts("last_stands")},
                  .addsUp = {keys.texts("adds_up")},
                  .needsMark = {keys.texts("needs_mark")},
                  .expectsMark = {keys.texts("expects_mark")},
                  .refusesMark = {keys.texts("refuses_mark")},
                  .anyMark = {keys.texts("any_mark")}};
  for (const Item& item : keys.entries("override_prefixes")) {
    KeyedBlock prefix(in, item);
    rules.prefixes.push_back({item.key.str(), prefix.flag("adds"), prefix.flag("needs_target")});
    prefix.rejectRest();
  }
  if (rules.roots.empty())
    rules.roots.emplace_back();
  return rules;
}

} // namespace bsm
