#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace bsm {

class KeyedBlock;

/// Whether `path` is `folder` or lies beneath it, in any letter case.
bool isWithin(llvm::StringRef path, llvm::StringRef folder);

/// Folders and files, by their paths from a root.
struct PathSet {
  std::vector<std::string> paths;

  bool holds(llvm::StringRef path) const;
  /// Whether anything in `folder` can be in the set.
  bool reaches(llvm::StringRef folder) const;
};

/// Which files an existing game reads, and how: the "Files" keys of docs/profiles.md.
struct FileRules {
  /// In load order. Each ends in a slash, or is empty.
  std::vector<std::string> roots;
  PathSet scripts;
  /// Scripts that are large and teach nothing, so a base's are not read.
  PathSet art;
  PathSet texts;
  PathSet interface;
  std::vector<std::string> languages;
  /// Folders beside an installation's `game`, which load before it.
  std::vector<std::string> engineFolders;
  /// Folders of the game, each of whose subfolders loads after it.
  std::vector<std::string> addOnFolders;

  /// The place in `roots` of the one that `path` is beneath; `roots.size()` if none.
  size_t rootOf(llvm::StringRef path) const;
  /// The language that a localisation file's name gives it, or empty.
  llvm::StringRef languageOf(llvm::StringRef path) const;
};

FileRules takeFileRules(KeyedBlock& keys);

} // namespace bsm
