#pragma once

#include "frontend/project/project.h"

#include <forward_list>

namespace bsm {

/// A definition as one file gives it: all that can be known without reading its body.
struct Declaration {
  Content content;
  llvm::StringRef name;
  SourceRange nameRange;
  FileId file;
  /// The entry whose value is the body. For an Include, the file's root.
  const SyntaxNode* node = nullptr;
  /// As written: the table of `scope = ...`, or an existing game's type of event.
  llvm::StringRef scope;
  bool hasParameters = false;
  /// Only its own file can name it.
  bool local = false;
  /// A condition, formula or effect that a tool runs by itself, on a row of `scope`.
  bool probe = false;
  /// It adds to an earlier definition of the name, and does not replace it.
  bool merges = false;
  /// The actions named in `on`; for a polled block, its category.
  llvm::SmallVector<llvm::StringRef, 0> related;
  /// For a polled block: what the profile says of it, and the definition that it stands in.
  const Profile::PolledBlock* block = nullptr;
  const SyntaxNode* owner = nullptr;
};

struct FileDeclarations {
  uint64_t revision = 0;
  std::vector<Declaration> declarations;
  Diagnostics diagnostics;
  /// Holds the names that are not in the file's text.
  std::forward_list<std::string> madeNames;
};

/// `profile` is null for a game built on bsm.
FileDeclarations findDeclarations(const ProjectFile& file, const ParsedFile& parsed, const Profile* profile);

/// The first entry of `block` with this key, in any letter case, or null.
const SyntaxNode* findEntry(const SyntaxTree& tree, const SyntaxNode& block, llvm::StringRef key);

} // namespace bsm
