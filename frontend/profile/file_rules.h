#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace bsm {

class EntryReader;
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

  /// A word before the `:` of a definition's name.
  struct Prefix {
    std::string word;
    /// It adds to the definition, and does not replace it.
    bool adds = false;
    /// It is a mistake if there is no such definition.
    bool needsTarget = false;
  };
  /// In the order that the game applies them.
  std::vector<Prefix> prefixes;
  PathSet takesPrefixes;
  /// Where a prefix cannot add.
  PathSet replaceOnly;
  /// Of two plain definitions of a name the last stands, but for `firstStands` less `lastStands`.
  PathSet firstStands;
  PathSet lastStands;
  /// Where blocks of one key are all read.
  PathSet addsUp;

  /// Where the game loses a file that has no byte-order mark, where it complains of one, and where the mark
  /// spoils the first word. `anyMark` are the exceptions to the last two.
  PathSet needsMark;
  PathSet expectsMark;
  PathSet refusesMark;
  PathSet anyMark;

  const Prefix* findPrefix(llvm::StringRef word) const;
  bool keepsFirst(llvm::StringRef path) const { return firstStands.holds(path) && !lastStands.holds(path); }
  /// Whether only a prefix lets a definition there take another's place.
  bool needsPrefix(llvm::StringRef path) const { return takesPrefixes.holds(path) && keepsFirst(path); }
  /// The place in `roots` of the one that `path` is beneath; `roots.size()` if none.
  size_t rootOf(llvm::StringRef path) const;
  /// The language that a localisation file's name gives it, or empty.
  llvm::StringRef languageOf(llvm::StringRef path) const;
};

FileRules takeFileRules(EntryReader& in, KeyedBlock& keys);

} // namespace bsm
