#pragma once

#include "frontend/content.h"
#include "frontend/profile/built_in.h"
#include "frontend/profile/descriptor.h"
#include "frontend/profile/profile.h"
#include "frontend/project/options.h"
#include "frontend/project/root.h"
#include "frontend/read/folder_index.h"
#include "frontend/rules/program.h"

#include <set>

namespace bsm {

/// A game or a mod.
struct Package {
  std::string name;
  /// Absolute.
  std::string root;
  /// None for a mod of an existing game.
  FileId manifest;
  /// Given by `--base`: nothing is reported in it.
  bool base = false;
  /// A base that has no descriptor: an existing game, its engine's files, or one of its add-ons.
  bool isGame = false;
  /// Of those, the game itself.
  bool isWholeGame = false;
  Descriptor descriptor;
  /// The packages that it depends on, directly or not, by their place in load order.
  std::set<uint32_t> dependencies;
};

struct ProjectFile {
  FileId id;
  uint32_t package = 0;
  std::string relativePath;
  Content content = Content::Other;
  bool reported = true;
  /// For Polled and Category.
  const Profile::Polled* polled = nullptr;
  /// For Include: where in `relativePath` its name starts.
  size_t nameBegin = 0;
  /// For a Test that is one expression: the table that it runs on.
  std::string expressionTable;
  /// In an existing game, a later file of the same path or a `replace_path` hides it. It defines nothing and
  /// is not reported, but it is parsed, since it shows how the game is written.
  bool hidden = false;
  /// For Text: `english`.
  llvm::StringRef language;
  /// The length of the profile's root, such as `in_game/`, that `relativePath` starts with.
  size_t rootSize = 0;

  llvm::StringRef path() const { return llvm::StringRef(relativePath).drop_front(rootSize); }
};

/// Which files make up a project, and what its manifests say. It knows nothing of what scripts hold.
struct Project {
  /// In load order. The first is the game, unless there is a profile.
  std::vector<Package> packages;
  /// In load order.
  std::vector<ProjectFile> files;
  /// Of a game built on bsm: those that have a folder in localization/.
  std::set<std::string> languages;
  Settings settings;
  LintSettings lint;
  /// From lint.bsm: tables' expected sizes.
  std::vector<LintSettings::Threshold> tableSizes;
  /// Null for a game built on bsm.
  std::unique_ptr<Profile> profile;
  /// Null unless the profile is a built-in one.
  const BuiltInGame* game = nullptr;
  /// Null unless a names file stands in for the game, which is then one package with that file as its root.
  std::shared_ptr<struct NamesFile> names;
  /// That of an earlier patch, or null.
  std::shared_ptr<const NamesFile> previous;
  /// Where the game's logs were read; empty if there are none.
  std::string logsFolder;
  /// Folders that were listed, and files other than scripts that were read.
  std::vector<std::string> otherInputs;
  LoadFindings findings;
  Diagnostics diagnostics;
  /// The mods that descriptors say are needed, and that are not loaded.
  std::vector<std::string> missingDependencies;
  std::unique_ptr<FolderIndex> disk = std::make_unique<FolderIndex>();

  /// Whether any package has this file or folder, beneath any of the profile's roots, in any letter case and
  /// with either slash. Any thread may ask.
  bool hasFile(llvm::StringRef path, bool ofGame = false) const;
  /// Whether a names file gives only the outline of this package's files.
  bool isOutlined(uint32_t package) const { return names && packages[package].isGame; }
  /// Whether a reported mod has the folder, with or without its root, under `replace_path`.
  bool replaces(llvm::StringRef folder) const;

  /// Whether one mod overriding the other is likely to be an accident.
  bool areRivals(uint32_t earlier, uint32_t later) const {
    return earlier != 0 && earlier != later && !packages[later].dependencies.contains(earlier);
  }
};

/// Finds the project that `options.path` is in, reads its manifests and lists its files. Throws Failure.
Project discoverProject(const ProjectOptions& options, FileStore& store);

} // namespace bsm
