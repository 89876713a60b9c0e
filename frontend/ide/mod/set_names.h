#pragma once

#include "frontend/games/knowledge/knowledge.h"
#include "frontend/read/file_store.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace bsm::ide {

/// A variable, flag, list or saved scope, at one place.
struct SetName {
  /// The profile's noun for it. Names of two sorts are different things.
  llvm::StringRef sort;
  llvm::StringRef word;
  bool sets = false;
};

/// Finds the names that scripts set and read as the game runs, by the profile's `set_names`. It goes by an
/// entry's words alone, so it needs no logs. Each thread needs its own.
class SetNameReader {
public:
  struct Words {
    llvm::StringRef key;
    llvm::StringRef value;
    llvm::StringRef parentKey;
    /// It is the first entry of its block.
    bool leads = false;
  };

  explicit SetNameReader(const games::Knowledge& knowledge)
      : knowledge_(knowledge), dialect_(knowledge.profile.dialect) {}

  void read(const Words& entry, llvm::function_ref<void(const SetName&)> visit);
  /// Of a statement's key, or of a prefix with its `:`. Empty for one that names nothing.
  llvm::StringRef sortOf(llvm::StringRef word);

private:
  void readPrefixes(llvm::StringRef text, llvm::function_ref<void(const SetName&)> visit);

  const games::Knowledge& knowledge_;
  const Dialect& dialect_;
  games::NameMap<llvm::StringRef> sorts_;
};

/// The set names of each file that has been asked about. It lasts across edits.
class SetNameCache {
public:
  struct Entry {
    std::string sort;
    SourceRange range;
  };

  /// Reads those of `files` that have changed, in parallel.
  void update(llvm::ArrayRef<FileId> files, const FileStore& store, const games::Knowledge& knowledge);
  /// In order of place.
  const std::vector<Entry>& operator[](FileId file) const { return files_.at(file).entries; }

private:
  struct File {
    uint64_t revision = 0;
    std::vector<Entry> entries;
  };
  std::map<FileId, File> files_;
};

} // namespace bsm::ide
