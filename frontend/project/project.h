#pragma once

#include "frontend/content.h"
#include "frontend/profile/profile.h"
#include "frontend/project/options.h"
#include "frontend/read/file_store.h"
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
  /// Given by `--base`: it is read only as far as it is used, and nothing is reported in it.
  bool base = false;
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
};

/// Which files make up a project, and what its manifests say. It knows nothing of what scripts hold.
struct Project {
  /// In load order. The first is the game, unless there is a profile.
  std::vector<Package> packages;
  /// In load order, less those that a mod has removed.
  std::vector<ProjectFile> files;
  Settings settings;
  LintSettings lint;
  /// From lint.bsm: tables' expected sizes.
  std::vector<LintSettings::Threshold> tableSizes;
  /// Null for a game built on bsm.
  std::unique_ptr<Profile> profile;
  /// Folders that were listed, and files other than scripts that were read.
  std::vector<std::string> otherInputs;
  LoadFindings findings;
  Diagnostics diagnostics;

  /// Whether one mod overriding the other is likely to be an accident.
  bool areRivals(uint32_t earlier, uint32_t later) const {
    return !profile && earlier != 0 && earlier != later && !packages[later].dependencies.contains(earlier);
  }
};

/// The nearest folder at or above `path` that holds one of `markers`.
std::optional<std::string> findAbove(llvm::StringRef path, llvm::ArrayRef<std::string_view> markers,
                                     const FileStore& store = {});

/// The folder of the game or mod that `options.path` is in. Throws Failure.
std::string findProjectRoot(const ProjectOptions& options, const FileStore& store = {});

/// The same, but nothing if there is none.
std::optional<std::string> tryFindProjectRoot(const ProjectOptions& options);

/// Finds the project that `options.path` is in, reads its manifests and lists its files. Throws Failure.
Project discoverProject(const ProjectOptions& options, FileStore& store);

} // namespace bsm
