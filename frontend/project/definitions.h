#pragma once

#include "frontend/project/declarations.h"

namespace bsm {

using DefinitionId = Id<struct DefinitionTag>;

/// What a name stands for once every mod has had its say.
struct Definition {
  Content content;
  llvm::StringRef name;
  /// Tell it from others of its name and content: the file that it is local to, and the polled block.
  FileId localTo;
  const Profile::PolledBlock* block = nullptr;

  /// Empty if nothing defines it any more. Several where an existing game merges definitions.
  llvm::SmallVector<const Declaration*, 1> parts;
  /// In an existing game, the declarations that have lost to those.
  llvm::SmallVector<const Declaration*, 0> overridden;
  /// For an action, the rules that name it in `on`, in load order. For a polled block, its category.
  llvm::SmallVector<DefinitionId, 0> related;
  /// The latest package that has a part.
  uint32_t package = 0;
  /// Changes whenever the text of a part, or of a related definition, may have.
  uint64_t stamp = 0;
  /// Changes when something that its users depend on does; 0 if it is not defined.
  uint64_t signature = 0;

  const Declaration& declaration() const { return *parts.front(); }
};

/// How a product finds its definitions, and chooses among those of one name.
class Indexer {
public:
  virtual ~Indexer() = default;

  /// Changes whenever index() may give something else.
  virtual uint64_t revisionOf(const ProjectFile& file) const = 0;
  /// Any thread may call it.
  virtual FileDeclarations index(const ProjectFile& file) const = 0;
  /// Its `parts` are all of its several declarations, in load order. Leaves those that stand.
  virtual void settle(Definition& definition) = 0;
};

/// The index of all definitions. An id lasts as long as the index, whatever is edited.
class Definitions {
public:
  /// Follows the project's files, and gives the fingerprints of the names whose signature has changed.
  std::vector<uint32_t> update(const Project& project, const FileStore& store, Indexer& indexer);

  /// The definition that a name has in the file `from`, or none.
  DefinitionId find(SoughtName name, Content content, FileId from) const {
    return filter_.mayHold(name.fingerprint) ? search(name.text, content, from) : DefinitionId();
  }
  const Definition& operator[](DefinitionId id) const { return all_[id]; }
  size_t size() const { return all_.size(); }

  std::vector<DefinitionId> inLoadOrder;
  Diagnostics diagnostics;

private:
  DefinitionId search(llvm::StringRef name, Content content, FileId from) const;
  void reindexChangedFiles(const Project& project, const Indexer& indexer);
  DefinitionId intern(const Declaration& declaration);
  void relate(DefinitionId id);
  uint64_t stampOf(const Definition& definition, const FileStore& store) const;

  struct IndexedFile {
    uint64_t revision = 0;
    FileDeclarations found;
    /// One for each declaration.
    std::vector<DefinitionId> ids;
  };

  /// In the order of the project's files.
  std::vector<IndexedFile> files_;
  NameFilter<32768> filter_;
  IdVector<DefinitionId, Definition> all_;
  llvm::StringMap<llvm::SmallVector<DefinitionId, 1>> byName_;
};

} // namespace bsm
