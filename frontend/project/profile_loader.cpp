#include "frontend/project/profile_loader.h"

#include "frontend/profile/descriptor.h"
#include "frontend/profile/profile_reader.h"
#include "frontend/profile/script_docs.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

struct BuiltInProfile {
  std::string_view name;
  std::initializer_list<unsigned char> bytes;
};

const BuiltInProfile kBuiltInProfiles[] = {
#include "generated/profiles.inc"
};

const ParsedFile& parseBuiltIn(const BuiltInProfile& profile, FileStore& store) {
  return store.loadBuiltIn(formatted("<profile {}>", profile.name),
                           llvm::toStringRef(llvm::ArrayRef(profile.bytes)));
}

std::string builtInNames() {
  return llvm::join(
      llvm::map_range(kBuiltInProfiles, [](auto& profile) { return llvm::StringRef(profile.name); }), ", ");
}

const BuiltInProfile& findBuiltIn(const std::string& name) {
  for (const BuiltInProfile& profile : kBuiltInProfiles)
    if (llvm::StringRef(name).equals_insensitive(profile.name))
      return profile;
  throw Failure("there is no profile for the game `{}`; there is one for {}", name, builtInNames());
}

/// By the game's id in the descriptor, or else by a folder that only one game has.
const BuiltInProfile& recogniseGame(const std::string& root, FileStore& store) {
  const Descriptor descriptor = readDescriptor(root, store);
  std::vector<const BuiltInProfile*> byFolder;
  for (const BuiltInProfile& profile : kBuiltInProfiles) {
    const GameSigns signs = readGameSigns(parseBuiltIn(profile, store));
    if (llvm::is_contained(signs.ids, descriptor.gameId))
      return profile;
    if (llvm::any_of(signs.folders,
                     [&](const std::string& folder) { return store.exists(joinPath(root, folder)); }))
      byFolder.push_back(&profile);
  }
  if (byFolder.size() != 1 && descriptor.damage)
    throw Failure("{}: {}", displayPath(store.path(descriptor.damage->range.file)),
                  descriptor.damage->message);
  if (byFolder.size() != 1)
    throw Failure("cannot tell which game the mod in {} is for; give --game with one of {}",
                  displayPath(root), builtInNames());
  return *byFolder.front();
}

} // namespace

void loadProfile(const std::string& root, const ProjectOptions& options, FileStore& store, Project& project) {
  const ParsedFile& file =
      !options.profile.empty()
          ? store.load(absolutePath(options.profile))
          : parseBuiltIn(options.game.empty() ? recogniseGame(root, store) : findBuiltIn(options.game),
                         store);
  project.files.push_back({.id = file.tree.file});
  project.profile = readProfile(file, project.diagnostics);
  for (const std::string& language : project.lint.languages)
    if (const std::vector<std::string>& known = project.profile->files.languages;
        !known.empty() && !llvm::is_contained(known, language))
      throw Failure("lint.bsm names the language `{}`, but the game has only {}", language,
                    llvm::join(known, ", "));
  if (options.scriptDocs.empty())
    return;
  const ScriptDocs docs = readScriptDocs(absolutePath(options.scriptDocs));
  llvm::append_range(project.otherInputs, docs.files);
  applyScriptDocs(docs, *project.profile);
}

} // namespace bsm
